// Package hookconfig is the hook suite's section of the config.
package hookconfig

import "github.com/benchbot/benchbot/internal/config"

// The section's types.
type (
	Section      = config.Hook
	Subject      = config.HookSubject
	Ceilings     = config.Ceilings
	EventExpect  = config.EventExpect
	OutputExpect = config.OutputExpect
	Event        = config.Event
)

// AutoFill is the value of hook.fill that grows a corpus from copies of the hook's own records.
const AutoFill = config.AutoFill

// Suite describes the section.
var Suite = config.Suite{Key: "hook"}

// Of returns a config's section, or nil if it has none.
func Of(cfg *config.Config) *Section { return cfg.Hook }

// CheckEventPattern refuses a key of hook.expect that matches none of the names.
func CheckEventPattern(pattern string, names []string) error {
	return config.CheckEventPattern(pattern, names)
}
