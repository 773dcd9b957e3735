package probe

import (
	"errors"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/toolname"
)

// toolbox is the subject's tools by what the probe uses them for. Only the reader is sure to be there.
type toolbox struct {
	reader          reader
	contents, names *tool // searches
	poller          *tool // fetches the results of a search that runs in the background
	lister          *tool
}

const queryAliases = "pattern query regex regexp keyword searchterm term searchtext search text needle glob globpattern name q"

func mapTools(tools []result.Tool) (toolbox, error) {
	var offers []offer
	for _, t := range tools {
		// Going by the name first saves reading most schemas on every turn.
		if toolname.Acts(t.Name) {
			continue
		}
		if o := readOffer(t); !o.mayAct() {
			offers = append(offers, o)
		}
	}
	read, ok := best(offers, readRank)
	if !ok {
		return toolbox{}, noReadTool(tools)
	}
	box := toolbox{reader: newReader(read)}
	if o, ok := best(offers, contentRank); ok {
		box.contents = o.searcher(true)
	}
	if o, ok := best(offers, nameRank); ok {
		box.names = o.searcher(false)
	}
	if o, ok := best(offers, pollRank); ok {
		box.poller = o.tool()
		box.poller.query = o.text(sessionAliases)
	}
	if o, ok := best(offers, listRank); ok {
		box.lister = o.tool()
	}
	return box, nil
}

// best returns the first offer of the highest rank above 0. A deprecated tool is a last resort.
func best(offers []offer, rank func(offer) int) (offer, bool) {
	var chosen offer
	highest := 0
	for _, o := range offers {
		score := rank(o)
		if score > 0 && !o.deprecated() {
			score += 100
		}
		if score > highest {
			chosen, highest = o, score
		}
	}
	return chosen, highest > 0
}

func noReadTool(tools []result.Tool) error {
	var names []string
	for _, t := range tools {
		if o := readOffer(t); toolname.Has(t.Name, "read") && len(o.names) == 0 {
			return fmt.Errorf("the input schema of %s declares no arguments, so it cannot be given a path", t.Name)
		}
		names = append(names, t.Name)
	}
	if len(names) == 0 {
		return errors.New("the subject offers no tools")
	}
	return fmt.Errorf("no tool takes a path and only reads it (offered: %s); such a subject needs a real model",
		strings.Join(names, ", "))
}

// searches is false for a search of the web, of memories or of past sessions.
func (o offer) searches() bool {
	if !toolname.Has(o.Name, "search", "grep", "ripgrep", "rg", "find", "glob") || o.text(queryAliases) == "" {
		return false
	}
	return o.text(pathAliases) != "" || len(toolname.Words(o.Name)) == 1 ||
		toolname.Has(o.Name, "file", "files", "code", "grep", "glob", "text", "content", "contents", "workspace")
}

var (
	aboutContents = pattern(`(?i)\b(contents?|grep|ripgrep|inside|regex|regular expression|text|lines?)\b`)
	aboutNames    = pattern(`(?i)\b((file ?)?names?|glob|files and directories)\b`)
)

// subjectOfSearch tells what a search looks at by default, from its name or else its description. Both may be false.
func (o offer) subjectOfSearch() (contents, names bool) {
	if toolname.Has(o.Name, "grep", "ripgrep", "rg", "code", "text", "content", "contents") {
		return true, false
	}
	if toolname.Has(o.Name, "glob", "name", "names") {
		return false, true
	}
	// What is said first is the tool's purpose: "search text in the files that match a glob".
	about := o.Description + " " + o.input.Properties[o.text(queryAliases)].Description
	about = about[:min(len(about), 600)]
	content, name := aboutContents().FindStringIndex(about), aboutNames().FindStringIndex(about)
	contents = content != nil && (name == nil || content[0] < name[0])
	return contents, name != nil && !contents
}

// mode returns the argument, if any, that switches a search between contents and names.
func (o offer) mode(contents bool) (name string, value any) {
	if flag := o.argument("contentsearch searchcontent searchcontents", "boolean"); flag != "" {
		return flag, contents
	}
	if contents {
		return o.choice("content", "contents", "text")
	}
	if name, value := o.choice("files", "filename", "filenames", "name", "names"); !strings.Contains(name, "output") {
		return name, value
	}
	return "", nil
}

// searchRank prefers a tool made for the job, then one with a mode for it, then one that does not say.
func searchRank(o offer, wantContents bool) int {
	if !o.searches() {
		return 0
	}
	contents, names := o.subjectOfSearch()
	mode, _ := o.mode(wantContents)
	switch {
	case contents && wantContents || names && !wantContents:
		return 3
	case mode != "":
		return 2
	case !contents && !names:
		return 1
	}
	return 0
}

func contentRank(o offer) int { return searchRank(o, true) }
func nameRank(o offer) int    { return searchRank(o, false) }

func (o offer) searcher(contents bool) *tool {
	t := o.tool()
	t.query = o.text(queryAliases)
	if name, value := o.mode(contents); name != "" {
		t.fixed[name] = value
	}
	return t
}

const sessionAliases = "sessionid searchid"

func pollRank(o offer) int {
	if toolname.Has(o.Name, "search") && toolname.Has(o.Name, "results", "more") && o.text(sessionAliases) != "" {
		return 1
	}
	return 0
}

func listRank(o offer) int {
	if toolname.Has(o.Name, "list", "ls", "listdir") && o.text(pathAliases) != "" {
		return max(1, 10-len(toolname.Words(o.Name))) // list_directory before list_directory_with_sizes
	}
	return 0
}
