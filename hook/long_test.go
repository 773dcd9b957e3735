//go:build e2e

package hook_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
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

func TestLongTheReferenceHooksFaultsAreCaughtAndNamed(t *testing.T) {
	const unaffected = "claude/unknown-event"
	wants := map[string]struct {
		metric result.Metric
		named  string
	}{
		"claude/prompt-cjk": {metric: result.Fidelity, named: "characters are kept, not 2000"},
		"claude/failure":    {metric: result.Fidelity, named: "no new record holds"},
		"codex/shell":       {metric: result.StoredTokens, named: "stored_tokens"},
	}
	head := files{"settings.json": `{"cut_by_rune": false, "failure_text": false, "store_once": false}`}
	report, done := plant(t, head, "--tasks", strings.Join(slices.Collect(maps.Keys(wants)), ",")+","+unaffected)
	if done.Code != 1 || len(report.Cells) != len(wants)+1 {
		t.Errorf("exit %d\n%s", done.Code, done.Stdout)
	}
	for _, cell := range report.Cells {
		isWorse := func(metric result.Metric) bool { return cell.Metrics[metric].Status == result.Worse }
		if cell.Case == unaffected {
			if isWorse(result.Fidelity) || isWorse(result.StoredTokens) {
				t.Errorf("%s: %+v", cell.Case, cell.Metrics)
			}
			continue
		}
		want := wants[cell.Case]
		if !isWorse(want.metric) || !strings.Contains(done.Stdout, cell.Case) || !strings.Contains(done.Stdout, want.named) {
			t.Errorf("%s: %s is %s\n%s", cell.Case, want.metric, cell.Metrics[want.metric].Status, done.Stdout)
		}
	}
}
