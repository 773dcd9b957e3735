package readtoolconfig

import (
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
)

// Expect is met when all of its conditions are.
type Expect struct {
	Contains   []string `yaml:"contains" weaker:"shrunk" doc:"Texts that must appear."`
	Matches    []string `yaml:"matches" weaker:"shrunk" doc:"Regular expressions that must match."`
	NotMatches []string `yaml:"not_matches" weaker:"shrunk" doc:"Regular expressions that must not match."`

	Files map[string]FileExpect `yaml:"files" weaker:"shrunk" doc:"What the workspace holds afterwards, by path."`
}

// FileExpect is what a file should hold. A lone text stands for equals.
type FileExpect struct {
	Equals     *string  `yaml:"equals" lone:"true" weaker:"shrunk" doc:"The file's whole text."`
	Contains   []string `yaml:"contains" weaker:"shrunk" doc:"Texts that must appear in it."`
	Matches    []string `yaml:"matches" weaker:"shrunk" doc:"Regular expressions that must match."`
	NotMatches []string `yaml:"not_matches" weaker:"shrunk" doc:"Regular expressions that must not match."`
	Exists     bool     `yaml:"exists" default:"true" weaker:"changed" doc:"Whether anything is at the path."`
}

// Check checks the conditions that are written at a path.
func (e Expect) Check(c *config.Checker, at string) {
	for i, text := range e.Contains {
		if strings.TrimSpace(text) == "" {
			c.Fail(config.Item(at+".contains", i), "is empty, which every reply contains")
		}
	}
	c.CheckRegexps(at+".matches", e.Matches)
	c.CheckRegexps(at+".not_matches", e.NotMatches)
	for file, expect := range e.Files {
		expect.check(c, config.Entry(at+".files", file), WorkspacePath(file))
	}
}

func (f FileExpect) check(c *config.Checker, at, path string) {
	if !filepath.IsLocal(path) || strings.HasPrefix(path, "$") || strings.HasPrefix(path, "~/") {
		c.FailKey(at, "must be a path inside the workspace, such as out/notes.txt")
	}
	Expect{Contains: f.Contains, Matches: f.Matches, NotMatches: f.NotMatches}.Check(c, at)
	hasText := f.Equals != nil || len(f.Contains)+len(f.Matches)+len(f.NotMatches) > 0
	if hasText && !f.Exists {
		c.FailKey(at, "cannot both be absent and hold a text; keep exists: false or the other conditions")
	}
}

// WorkspacePath returns a key of expect.files as a path from the workspace.
func WorkspacePath(file string) string {
	return strings.TrimPrefix(strings.TrimPrefix(file, "$WORKSPACE/"), "${WORKSPACE}/")
}
