package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

const (
	goServerBinary = "bin/mcp-server"
	goServes       = `mcp\.NewServer\(|StdioTransport\b|NewStdioServer|ServeStdio\(|NewMCPServer\(`
)

var (
	goFile = lazy.Pattern(`\.go$`)
	goMain = lazy.Pattern(`(?m)^package main\b`)
)

func goServerAt(t tree, source string) *server {
	// The server may be a library, with its main package elsewhere.
	programs := goPrograms(t)
	program := path.Dir(source)
	if !slices.Contains(programs, program) {
		program = likeliest(importers(t, program, programs))
		if program == "" {
			return nil
		}
	}
	module, _ := t.above(program, "go.mod")
	return &server{
		language: "Go", source: source, project: module, home: program,
		build: []string{goBuild(t, program, goServerBinary)}, command: inRev(goServerBinary),
	}
}

// goPrograms lists the folders that hold a main package.
func goPrograms(t tree) []string {
	var dirs []string
	for _, file := range t.grep(goFile(), goMain()) {
		if !slices.Contains(dirs, path.Dir(file)) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	return dirs
}

// importers narrows programs to those that import the library directly, if any does.
func importers(t tree, library string, programs []string) []string {
	module, _ := t.above(library, "go.mod")
	var direct []string
	for _, file := range t.grep(goFile(), regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8("/"+below(module, library)+`"`, "")))) {
		if slices.Contains(programs, path.Dir(file)) {
			direct = append(direct, path.Dir(file))
		}
	}
	if len(direct) == 0 {
		return programs
	}
	return direct
}

// goBuild builds the main package in program. Both paths are from the repository's root.
func goBuild(t tree, program, output string) string {
	module, inModule := t.above(program, "go.mod")
	if !inModule {
		return "go build -o " + shellWord(output) + " " + shellWord(program) + "/*.go"
	}
	if module != "." {
		output = strings.Repeat("../", strings.Count(module, "/")+1) + output
	}
	target := below(module, program)
	if target != "." {
		target = "./" + target
	}
	return inDir(module, "go build -o "+shellWord(output)+" "+shellWord(target))
}
