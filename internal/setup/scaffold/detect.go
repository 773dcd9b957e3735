package scaffold

import (
	"regexp"
	"slices"
	"strings"
)

// server is a guess at an MCP server.
type server struct {
	language string
	source   string   // the file that gave it away
	build    []string // shell commands, each run from the root
	command  string   // without its arguments
	env      map[string]string
}

// guess is what a repository seems to hold.
type guess struct {
	server *server
	hook   *hookFile
	build  []string
}

// handWritten matches a server that speaks the protocol with no SDK.
const handWritten = `["']tools/list["']`

func detect(t tree) guess {
	g := guess{hook: detectHook(t)}
	for _, each := range []*server{detectGo(t), detectNode(t), detectPython(t)} {
		if each != nil && (g.server == nil || remoteness(each.source) < remoteness(g.server.source)) {
			g.server = each
		}
	}
	if g.server != nil {
		g.build = g.server.build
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

func (g guess) findings() []string {
	if g.foundNothing() {
		return []string{"Found no MCP server in Go, Node or Python, and no hooks.json."}
	}
	var lines []string
	if g.server != nil {
		lines = append(lines, "Found an MCP server in "+g.server.language+": "+g.server.source)
	}
	if g.hook != nil {
		lines = append(lines, "Found hooks: "+g.hook.path)
	}
	return lines
}

var plainWord = regexp.MustCompile(`^[\w./@-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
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
