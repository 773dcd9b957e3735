//go:build e2e

package hook_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func TestLongReferenceHookPassesTheScriptedCasesThatApplyToIt(t *testing.T) {
	t.Parallel()
	f := prepared(t, referenceConfig+"  expect: {guard/*: {skip: true}}", nil, allOn, 10) // it is no guard
	// It stores no event of these kinds, by design.
	ignored := regexp.MustCompile(`^before/|transcript|event/(permission|pre-|post-|subagent-st|notification)`)
	for _, name := range plannedCases(t, f.cfg)[len(eighteen()):] {
		trial := f.head(name, 10)
		if ignored.MatchString(name) {
			trial.Checks = slices.DeleteFunc(trial.Checks, func(check result.Check) bool { return check.Optional })
		}
		if failed(trial) != "" {
			t.Errorf("%s: %s", name, failed(trial))
		}
	}
}
