package probe

import (
	"path"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// Planted is a small file of the workspace, in a folder, on which tools are tried.
type Planted struct {
	Path string
	// Word is searched for, and Beside stands on the same line.
	Word, Beside string
}

// Tried says, for each role that was tried to the end, whether its tool showed the planted file.
// A role is left out if its call hung, since that settles nothing.
type Tried map[roles.Role]bool

// Try tries the tools in those roles on a planted file, since a role is only a guess and the tool may be for something
// else. Like Next, it follows its plan through the results so far. It gives the next call, or none at the end.
func (p *Probe) Try(t result.Transcript, file Planted, due []roles.Role) (result.Step, Tried) {
	set, err := p.Roles(t.Tools)
	if err != nil {
		return result.Step{}, nil
	}
	s, tried := newSession(toolboxOf(set, nil), t.Steps), Tried{}
	for _, role := range due {
		if set.Tool(role) == nil || set.IsConfigured(role) {
			continue
		}
		first := s.used
		shown := s.shows(set.Tool(role), file)
		if s.next != nil {
			return *s.next, tried
		}
		if shown || !s.over() && !s.hungSince(first) {
			tried[role] = shown
		}
	}
	return result.Step{}, tried
}

// shows looks only for what is not in the call, so that an echo shows nothing.
func (s *session) shows(tool *roles.Tool, file Planted) bool {
	dir, name := path.Dir(file.Path), path.Base(file.Path)
	switch tool.Role {
	case roles.Read:
		return strings.Contains(s.read(file.Path, span{}).text, file.Beside)
	case roles.Search:
		hits := s.search(tool, dir, file.Word)
		if hits.failed() && tool.Has(roles.Path) { // some tools search only one file
			return strings.Contains(s.search(tool, file.Path, file.Word).text, file.Beside)
		}
		return strings.Contains(hits.text, name) || strings.Contains(hits.text, file.Beside)
	case roles.Find:
		for _, pattern := range namePatterns(strings.TrimSuffix(name, path.Ext(name))) {
			if strings.Contains(s.search(tool, dir, pattern).text, name) {
				return true
			}
		}
		return false
	default:
		return strings.Contains(s.search(tool, dir, "").text, name)
	}
}

func (s *session) hungSince(first int) bool {
	return slices.ContainsFunc(s.recorded[first:s.used], func(step result.Step) bool { return step.TimedOut })
}
