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
	tool, pattern := splitRule(rule)
	if tool != c.Payload["tool_name"] {
		return false
	}
	input, _ := c.Payload["tool_input"].(map[string]any)
	if pattern == "*" {
		return true
	}
	if path, ok := input["file_path"].(string); ok {
		return c.pathMatches(pattern, path)
	}
	command, _ := input["command"].(string)
	return commandMatches(pattern, command)
}

// splitRule gives "*" as the pattern of a rule that has none.
func splitRule(rule string) (tool, pattern string) {
	tool, pattern, hasPattern := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	if !hasPattern {
		return tool, "*"
	}
	return tool, pattern
}

// covers reports whether one rule for a tool allows all that another does.
// It tries the wide one on the narrow one's pattern, in which a wildcard is text that only a wildcard matches.
func covers(wide, narrow string) bool {
	tool, widePattern := splitRule(wide)
	_, pattern := splitRule(narrow)
	if widePattern == "*" || widePattern == pattern {
		return true
	}
	if pattern == "*" {
		return false
	}
	if tool == "Bash" {
		return commandMatches(widePattern, strings.Replace(pattern, ":*", " *", 1))
	}
	const project = "/project"
	call := Call{Project: project, Home: "/home", Payload: map[string]any{"cwd": project}}
	from, pattern := call.anchor(pattern)
	return call.pathMatches(widePattern, filepath.Join(from, strings.ReplaceAll(pattern, "**", "*/*")))
}

// pathMatches reads a pattern as in .gitignore.
func (c Call) pathMatches(pattern, path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.cwd(), path)
	}
	from, pattern := c.anchor(pattern)
	relative, err := filepath.Rel(from, path)
	matched, _ := doublestar.Match(pattern, relative)
	return err == nil && filepath.IsLocal(relative) && matched
}

// anchor splits off the folder at which a pattern starts: "//" for the root, "~/" for the home and "/" for the project.
func (c Call) anchor(pattern string) (from, rest string) {
	switch {
	case strings.HasPrefix(pattern, "//"):
		return "/", pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		return c.Home, pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		return c.Project, pattern[1:]
	case !strings.Contains(pattern, "/"):
		return c.cwd(), "**/" + pattern
	}
	return c.cwd(), strings.TrimPrefix(pattern, "./")
}

func (c Call) cwd() string {
	cwd, _ := c.Payload["cwd"].(string)
	return cwd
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
