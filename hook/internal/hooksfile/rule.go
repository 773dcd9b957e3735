package hooksfile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"
)

// allows applies one of Claude Code's permission rules, such as "Edit" or "Bash(git *)", to a tool call.
func (c Call) allows(rule string) bool {
	if rule == "" {
		return true
	}
	tool, pattern, hasPattern := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	if tool != c.Payload["tool_name"] {
		return false
	}
	input, _ := c.Payload["tool_input"].(map[string]any)
	if !hasPattern || pattern == "*" {
		return true
	}
	if path, ok := input["file_path"].(string); ok {
		return c.pathMatches(pattern, path)
	}
	command, _ := input["command"].(string)
	return commandMatches(pattern, command)
}

// pathMatches reads a pattern as in .gitignore. It starts at "//" for the root, "~/" for the home and "/" for the project.
func (c Call) pathMatches(pattern, path string) bool {
	cwd, _ := c.Payload["cwd"].(string)
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	from := cwd
	switch {
	case strings.HasPrefix(pattern, "//"):
		from, pattern = "/", pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		from, pattern = c.Home, pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		from, pattern = c.Project, pattern[1:]
	case !strings.Contains(pattern, "/"):
		pattern = "**/" + pattern
	}
	relative, err := filepath.Rel(from, path)
	matched, _ := doublestar.Match(strings.TrimPrefix(pattern, "./"), relative)
	return err == nil && filepath.IsLocal(relative) && matched
}

// commandMatches tries a wildcard on each simple command of a script. One that cannot be parsed matches any rule.
func commandMatches(pattern, script string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	source := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	if prefix, ok := strings.CutSuffix(source, " .*"); ok {
		source = prefix + "( .*)?"
	}
	wildcard, err := regexp.Compile("(?s)^" + source + "$")
	if err != nil {
		return false
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return true
	}
	matched := false
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				words = append(words, script[word.Pos().Offset():word.End().Offset()])
			}
			matched = matched || wildcard.MatchString(strings.Join(words, " ")) ||
				wildcard.MatchString(strings.Join(unwrapped(words), " "))
		}
		return !matched
	})
	return matched
}

// unwrapped drops a program that only runs another, with its options and numbers.
func unwrapped(words []string) []string {
	for len(words) > 0 && slices.Contains([]string{"timeout", "time", "nice", "nohup", "stdbuf"}, words[0]) {
		words = words[1:]
		for len(words) > 0 && strings.ContainsAny(words[0][:1], "-0123456789") {
			words = words[1:]
		}
	}
	return words
}
