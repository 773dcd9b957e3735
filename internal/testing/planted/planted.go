// Package planted holds a suite's checks to their planted faults. A check that no fault trips may be one that cannot fail.
package planted

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
)

// Cover fails the test unless the names, which are those that a suite's planted faults trip, are the declared checks.
func Cover(t testing.TB, declared []check.Check, names []string) {
	t.Helper()
	for _, c := range declared {
		if !slices.Contains(names, c.Name) {
			t.Errorf("no planted fault trips the check %s; add one to this package's table of faults", c.Name)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(declared, func(c check.Check) bool { return c.Name == name }) {
			t.Errorf("a planted fault names the check %s, which is not declared", name)
		}
	}
}

// Trips fails the test unless the sound side passed the check, and the side with the fault failed it and said why.
func Trips(t testing.TB, name string, sound, faulty result.Trial) {
	t.Helper()
	named := check.Check{Name: name}
	if !check.List(sound.Checks).Passed(named) {
		t.Errorf("the sound side does not pass %s: %+v %s", name, sound.Checks, sound.Error)
	}
	if outcome := check.List(faulty.Checks).Find(named); outcome == nil || outcome.Passed || outcome.Detail == "" {
		t.Errorf("the fault does not fail %s with a detail: %+v %s", name, faulty.Checks, faulty.Error)
	}
}
