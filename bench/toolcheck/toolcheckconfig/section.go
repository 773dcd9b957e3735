// Package toolcheckconfig is the toolcheck suite's section of the config.
package toolcheckconfig

import "github.com/benchbot/benchbot/internal/config"

// The section's types.
type (
	Section    = config.Toolcheck
	Script     = config.Script
	ScriptCall = config.ScriptCall
	CallExpect = config.CallExpect
)

// Suite describes the section.
var Suite = config.Suite{Key: "toolcheck"}

// Of returns a config's section, with readtool's subject if it names none.
func Of(cfg *config.Config) *Section { return cfg.EffectiveToolcheck() }

// SharesSubject reports whether the suite runs readtool's command.
func SharesSubject(cfg *config.Config) bool {
	return cfg.Readtool != nil && Of(cfg).Command() == cfg.Readtool.Command()
}
