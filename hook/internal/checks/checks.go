// Package checks declares the hook suite's checks, and decides what needs both sides.
//
// It runs nothing. Packages single, scenario, guard and timing make the checks on one side, and leave in the trial
// what Decide needs to set that side against another, in a pair or from labels.
package checks

import "github.com/benchbot/benchbot/internal/check"

// All is every check of the suite.
var All = check.Groups{answers, decisions, writes, memory, safety, secrets}

// RequiredIf makes a check required when the config asked for it, or when the hook plainly means to pass it.
func RequiredIf(asked bool, c check.Check) check.Check {
	if asked {
		return c.As(check.Required)
	}
	return c
}

// EarnedIf is for a check that wants something absent. A hook that did nothing passes it without earning it,
// so for that hook it is only a choice.
func EarnedIf(acted bool, c check.Check) check.Check {
	if acted {
		return c
	}
	return c.As(check.Choice)
}
