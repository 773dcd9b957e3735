package config

import (
	"path"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"

	"github.com/bmatcuk/doublestar/v4"
)

// Touches reports whether any changed file is selected by paths. With no paths, every change is.
func (c *Config) Touches(changed []string) bool {
	return len(c.Paths) == 0 || slices.ContainsFunc(changed, c.selects)
}

// selects follows GitHub's path filters: "!" excludes, and the last match decides.
// A folder also stands for everything in it.
func (c *Config) selects(file string) bool {
	selected := strings.HasPrefix(c.Paths[0], "!")
	for _, pattern := range c.Paths {
		glob, excludes := strings.CutPrefix(pattern, "!")
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		switch {
		case glob == "" || glob == ".":
		case doublestar.MatchUnvalidated(glob, file):
		case !strings.HasSuffix(glob, "*") && doublestar.MatchUnvalidated(glob+"/**", file):
		default:
			continue
		}
		selected = !excludes
	}
	return selected
}

var bracesPattern = lazy.Pattern(`\{.*\}`)

func (c *Checker) checkChangeGlob(at, glob string) {
	c.CheckGlob(at, glob)
	switch {
	case strings.ContainsAny(bracesPattern().ReplaceAllString(glob, ""), ",\n") || strings.Contains(glob, "* "):
		c.Fail(at, `is %s; write several globs as a list, such as ["src/**", "go.mod"]`, Quote(glob))
	case strings.Contains(glob, `\*`) || slices.Contains(strings.Split(glob, "/"), ".."):
		c.Fail(at, "is %s; write it from the repository's root, with forward slashes", Quote(glob))
	}
}

// MatchesCase applies a glob to a case's name. A star matches the slash too, so "*" is every case.
func MatchesCase(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}
