package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// List is a trial's checks, each once.
type List []result.Check

// Expect records one look at a check. The format says what was seen, if the check does not hold.
func (l *List) Expect(c Check, holds bool, format string, args ...any) {
	outcome := c.Outcome("")
	if !holds {
		outcome.Passed, outcome.Detail = false, fmt.Sprintf(format, args...)
	}
	l.Add(outcome)
}

// Add records one look at a check, which passes only if every look does. The first failure gives it its
// detail and its kind. Until then, a look that counts in the score outweighs one that is a choice.
func (l *List) Add(look result.Check) {
	earlier := l.named(look.Name)
	switch {
	case earlier == nil:
		*l = append(*l, look)
	case earlier.Passed && (!look.Passed || !look.Choice):
		*earlier = look
	case !earlier.Passed && !look.Passed:
		earlier.ByBreak = earlier.ByBreak && look.ByBreak
		for _, detail := range look.AllBreaks() {
			earlier.AddBreak(detail)
		}
	}
}

// Find returns the check's outcome, or nil if it was not made.
func (l List) Find(c Check) *result.Check { return l.named(c.Name) }

func (l List) named(name string) *result.Check {
	at := slices.IndexFunc(l, func(outcome result.Check) bool { return outcome.Name == name })
	if at < 0 {
		return nil
	}
	return &l[at]
}

// Passed reports whether the check was made, and passed.
func (l List) Passed(c Check) bool {
	outcome := l.Find(c)
	return outcome != nil && outcome.Passed
}

// AllPass reports whether no check failed.
func (l List) AllPass() bool {
	return !slices.ContainsFunc(l, func(outcome result.Check) bool { return !outcome.Passed })
}

// Score is the share of the checks that passed, leaving out the choices. With nothing else it is 1.
func (l List) Score() float64 {
	var counted, passed float64
	for _, outcome := range l {
		if outcome.Choice {
			continue
		}
		counted++
		if outcome.Passed {
			passed++
		}
	}
	if counted == 0 {
		return 1
	}
	return passed / counted
}

// OutcomeOf is the outcome of a check that fails for each of these separate breaks, and passes with none.
func (c Check) OutcomeOf(breaks []string) result.Check {
	return c.Outcome(Join(breaks)).WithBreaks(breaks)
}

// Join puts the first few of the breaks in one sentence, and counts the rest.
func Join(breaks []string) string {
	const most = 6
	if len(breaks) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(breaks[:most], "; "), len(breaks)-most)
	}
	return strings.Join(breaks, "; ")
}
