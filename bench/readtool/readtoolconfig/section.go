// Package readtoolconfig is the readtool suite's section of the config.
package readtoolconfig

import "github.com/benchbot/benchbot/internal/config"

// The section's types.
type (
	Section    = config.Readtool
	Subject    = config.ReadtoolSubject
	Task       = config.Task
	Expect     = config.Expect
	FileExpect = config.FileExpect
)

// Suite describes the section.
var Suite = config.Suite{Key: "readtool"}

// Of returns a config's section, or nil if it has none.
func Of(cfg *config.Config) *Section { return cfg.Readtool }

// WorkspacePath returns a key of expect.files as a path from the workspace.
func WorkspacePath(file string) string { return config.WorkspacePath(file) }
