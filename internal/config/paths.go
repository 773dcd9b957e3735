package config

import (
	"slices"
	"strings"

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
