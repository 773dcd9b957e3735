// Package probe is a scripted stand-in for a model: free, repeatable, and with no key.
//
// It makes the calls that a plain-minded agent would: read the file that the
// prompt names, search or tail a long one, follow a suggested name. It goes by
// the prompt, the tools' schemas and their results. It knows no answer and
// gives none; package graders scores what the tools returned. It never calls a
// terminal, or an operation that could write.
package probe

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

const (
	maxCalls = 24
	// maxHitsRead is how many of the files that a search names are opened.
	maxHitsRead = 2
	// linesAroundHit is the context read on each side of a search hit.
	linesAroundHit = 8
)

// Probe is the probe for one side of a comparison. The zero value goes by the schemas alone.
type Probe struct {
	Overrides roles.Overrides
	// Base has the other side's roles, when this side is head.
	Base *roles.Set
	// Withheld lists the roles whose tools failed in Try. No search or listing goes to them.
	Withheld []roles.Role

	mu      sync.Mutex
	offered []result.Tool
	set     *roles.Set
}

// Roles gives the tools their roles. It fails when an override does not fit, or when no tool reads.
func (p *Probe) Roles(tools []result.Tool) (*roles.Set, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.set == nil || !slices.Equal(tools, p.offered) {
		set, err := roles.Follow(p.Base, tools, p.Overrides)
		if err != nil {
			return nil, err
		}
		p.offered, p.set = slices.Clone(tools), set
	}
	if p.set.Tool(roles.Read) == nil {
		return nil, fmt.Errorf("%w: %s", ErrNoReader, p.set.WhyNoReader())
	}
	return p.set, nil
}

// ErrNoReader is the cause when a subject has no tool that reads a file.
var ErrNoReader = errors.New("the probe finds no read tool")

// Next returns the probe's next step: a tool call, or prose to end with.
// It keeps no state of a trial, and follows its plan from the start through the results so far.
func (p *Probe) Next(t result.Transcript) result.Step {
	set, err := p.Roles(t.Tools)
	if err != nil {
		return result.Step{Text: "No call was made, since " + err.Error() + "."}
	}
	s := newSession(toolboxOf(set, p.Withheld), t.Steps)
	ask := parsePrompt(t.Prompt)
	for _, target := range ask.paths {
		if strings.HasSuffix(target, "/") {
			s.exploreDir(path.Clean(target), ask.keyword)
		} else {
			s.exploreFile(target, ask)
		}
	}
	if s.next != nil {
		return *s.next
	}
	return result.Step{Text: fmt.Sprintf("The probe is done. Tool calls: %d.", s.used)}
}

func (s *session) exploreFile(file string, ask request) {
	page := s.read(file, ask.lines)
	if page.failed() || page.missing() {
		if other := s.otherName(file, page); other != "" {
			file, page = other, s.read(other, ask.lines)
		}
	}
	switch {
	case page.missing() || ask.lines != span{}:
	case ask.keyword == "":
		s.pageOn(file, page, "")
	case !s.searchFile(file, ask.keyword):
		s.browse(file, page, ask.keyword)
	}
}

// otherName returns what a file that could not be read may really be called.
// The probe never respells a name itself: that is the subject's job.
func (s *session) otherName(file string, failure outcome) string {
	if suggestion := failure.similarName(file); suggestion != "" || !failure.missing() {
		return suggestion
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	for _, pattern := range namePatterns(stem) {
		if found := s.search(s.box.names, path.Dir(file), pattern).similarName(file); found != "" {
			return found
		}
	}
	return ""
}

// namePatterns covers each kind of name search: by substring, by a glob on the path, and by one on the name.
func namePatterns(keyword string) []string {
	return []string{keyword, "**/*" + keyword + "*", "*" + keyword + "*"}
}

// searchFile reports whether a content search found the keyword.
func (s *session) searchFile(file, keyword string) bool {
	hits := s.search(s.box.contents, file, keyword)
	if !hits.found(keyword) && s.box.contents.Has(roles.Path) {
		hits = s.search(s.box.contents, path.Dir(file), keyword) // some tools search only folders
	}
	if !hits.found(keyword) {
		return false
	}
	if line := hits.lastHitLine(); line > 0 && s.box.reader.seeksLines() {
		s.read(file, span{first: max(1, line-linesAroundHit), count: 2*linesAroundHit + 1})
	}
	return true
}

// exploreDir opens the files under dir that hold the keyword or are named after it.
func (s *session) exploreDir(dir, keyword string) {
	if keyword == "" {
		s.search(s.box.lister, dir, "")
		return
	}
	files := s.search(s.box.contents, dir, keyword).sourceFiles(dir)
	for _, pattern := range namePatterns(keyword) {
		if len(files) == 0 {
			files = s.search(s.box.names, dir, pattern).sourceFiles(dir)
		}
	}
	if len(files) == 0 {
		files = s.search(s.box.lister, dir, "").sourceFiles(dir)
	}
	// Sorted, because parallel searches list their hits in any order.
	slices.Sort(files)
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !strings.Contains(strings.ToLower(path.Base(file)), strings.ToLower(keyword))
	})
	if len(named) > 0 {
		files = named
	}
	for _, file := range files[:min(len(files), maxHitsRead)] {
		s.read(file, span{})
	}
}
