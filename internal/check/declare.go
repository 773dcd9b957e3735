// Package check is what every suite's checks have in common: how one is declared, how a trial's are
// collected and scored, and how two sides' are compared.
//
// It runs nothing and does no I/O. A suite says what each side did, and package bench decides whether a
// difference holds over repetitions.
package check

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// Kind says what it means to fail a check. Whatever its kind, passing on base and failing on head is worse.
type Kind string

// The kinds.
const (
	// Required is what every subject should do. Failing it on both sides is a known gap.
	Required Kind = "required"
	// Optional is what a subject may leave undone by design. Gaining it is better.
	Optional Kind = "optional"
	// Choice is a design choice, or a harm that a dead subject cannot do either. It counts in no score,
	// so gaining it is not better.
	Choice Kind = "choice"
)

// Check is the declaration of one check.
type Check struct {
	// Name is stored in results, and labels are compared by it. A check whose meaning changes needs a new one.
	Name string
	// Sentence says what holds when it passes. Reports and the docs show it.
	Sentence string
	Kind     Kind
	// Note tells the docs what the sentence leaves out, such as when the check is made.
	Note string
	// OnlyWhenFailed marks a check that a trial leaves out unless it fails, so that it lifts no score.
	OnlyWhenFailed bool

	byBreak bool
}

// As returns the check with another kind, for a case that asks more or less of the subject.
func (c Check) As(kind Kind) Check {
	c.Kind = kind
	return c
}

// ByBreak returns the check as a choice whose breaks are compared one by one, so that a break which both sides
// have cannot hide a new one. Each break must be worded alike on every run.
func (c Check) ByBreak() Check {
	c.Kind, c.byBreak = Choice, true
	return c
}

// Outcome is the check as a trial stores it. It has passed unless there is a problem, which says what was seen.
func (c Check) Outcome(problem string) result.Check {
	return result.Check{
		Name: c.Name, Passed: problem == "", Detail: problem,
		Optional: c.Kind == Optional, Choice: c.Kind == Choice, ByBreak: c.byBreak,
	}
}

// Group is some of a suite's checks, which the docs show in one table.
type Group struct {
	Title  string
	checks []Check
}

// Declare adds a check to the group, and returns it. Call it to initialise a package's variable.
func (g *Group) Declare(c Check) Check {
	g.checks = append(g.checks, c)
	return c
}

// Checks lists the group's checks in the order of their declarations.
func (g *Group) Checks() []Check { return slices.Clone(g.checks) }

// Groups is all of a suite's checks.
type Groups []*Group

// Checks lists the checks of every group.
func (l Groups) Checks() (all []Check) {
	for _, group := range l {
		all = append(all, group.checks...)
	}
	return all
}
