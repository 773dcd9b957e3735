package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// guess is what one config says.
type guess struct {
	server *server
	hook   *hookFile
	build  []string
}

// detect adds the repository's hooks to a server, which may be nil.
func detect(t tree, found *server) guess {
	g := guess{server: found, hook: detectHook(t)}
	if g.server != nil {
		g.build = slices.Clone(g.server.build)
	}
	if g.hook != nil {
		for _, step := range g.hook.build {
			if !slices.Contains(g.build, step) {
				g.build = append(g.build, step)
			}
		}
	}
	return g
}

func (g guess) foundNothing() bool { return g.server == nil && g.hook == nil }

func (g guess) describe() []string {
	if g.foundNothing() {
		return []string{"Found no MCP server in Go, Node or Python, and no hooks.json."}
	}
	var lines []string
	if g.server != nil {
		lines = append(lines, g.server.describe()...)
	}
	if g.hook != nil {
		lines = append(lines, "Found hooks: "+g.hook.path)
	}
	return lines
}

func (s *server) describe() []string {
	lines := []string{"Found an MCP server in " + s.language + ": " + s.source}
	if !s.readsFiles {
		lines = append(lines, "It seems to have no tool that reads files, so only the toolcheck suite is set up for it.")
	}
	if s.http != nil {
		lines = append(lines, "It serves Streamable HTTP, at "+s.http.route+".")
	}
	if len(s.madeUp) > 0 {
		lines = append(lines, "It gets made-up values for "+strings.Join(slices.Sorted(maps.Keys(s.madeUp)), ", ")+".")
	}
	if s.openAPI != "" {
		lines = append(lines, "Replies to its web requests come from "+s.openAPI+".")
	}
	return lines
}

var plainWord = lazy.Pattern(`^[\w./@-]+$`)

func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// inRev names a file of the side's checkout, as one word.
func inRev(file string) string {
	return `"$REV/` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace(file) + `"`
}

// inDir runs a step in a folder, and leaves the next step at the root.
func inDir(dir, step string) string {
	if dir == "." {
		return step
	}
	return "(cd " + shellWord(dir) + " && " + step + ")"
}
