package hook_test

import (
	"context"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/suite"
)

// untimed leaves times out, which would make a verdict depend on the machine.
type untimed struct{ bench.Suite }

func (u untimed) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	trials, err := u.Suite.RunPair(ctx, request)
	for _, trial := range trials {
		delete(trial.Values, result.SpawnMS)
		delete(trial.Values, cpuMS)
	}
	return trials, err
}

// judge measures the cases as a comparison would, at the size 5.
func (f fixture) judge(measured bench.Suite, names ...string) *result.Report {
	f.t.Helper()
	spec := hook.Definition.Spec(suite.Plan{})
	run := result.Run{Format: result.Format, Suites: result.Suites{spec}, Filter: "--tasks " + strings.Join(names, ",")}
	for _, name := range names {
		planned := result.PlannedCell{CellID: cell(name, 5), Reps: 3}
		if spec.IsScripted(name) {
			planned.Reps = 1
		}
		run.Cells = append(run.Cells, planned)
	}
	pairs, _, err := bench.Measure(f.t.Context(), run, bench.Options{Suite: measured})
	if err != nil {
		f.t.Fatal(err)
	}
	return bench.Judge(run, pairs)
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		before, change, cases string
		want                  result.Verdict
	}{
		{change: "denies by exit code 2", cases: "before/bash guard/git-reset-hard guard/asked-again", want: result.NoChange},
		{change: "renames a field, and reads the old one", cases: "claude/prompt store/upgrade", want: result.NoChange},
		{change: "stamps each record", cases: "claude/prompt claude/read", want: result.NoChange},
		{change: "rewords its context", cases: "claude/session-start", want: result.NoChange},
		{change: "moves to SQLite", cases: "claude/prompt claude/session-start store/upgrade store/first-run", want: result.NoChange},
		{change: "welcomes at length", cases: "recall/nothing-on-resume", want: result.Regressed},
		{change: "recalls whole texts", cases: "claude/session-start", want: result.Regressed},
		// It also stops a wrapped command now, which is no gain when harmless ones are stopped too.
		{change: "matches anywhere", cases: "guard/git-in-sh guard/safe-commit-message", want: result.Regressed},
		// The lost rule no longer stops a harmless call that quotes it.
		{before: "matches anywhere", change: "reads the first command only", cases: "guard/git-in-sh guard/safe-echo-danger",
			want: result.Regressed},
		// The long prompt only saves tokens, which is no gain beside the loss.
		{change: "keeps 12 characters", cases: "claude/prompt claude/prompt-long", want: result.Regressed},
	} {
		t.Run(test.change, func(t *testing.T) {
			section := notebookConfig
			if !strings.Contains(test.cases, "asked-again") { // a mended decision has every other call asked about
				section += "  expect: {guard/*: {skip: true}, guard/git-in-sh: {}, guard/safe-commit-message: {}, guard/safe-echo-danger: {}}"
			}
			f := preparedFor(t, section, notebookWith(test.before), notebookWith(test.change), 5, strings.Fields(test.cases)...)
			if report := f.judge(untimed{f.Running}, strings.Fields(test.cases)...); report.Verdict != test.want {
				t.Errorf("%s, %s: %+v", report.Verdict, report.Reason, report.Cells)
			}
		})
	}
}

func TestANewWaitIsWorse(t *testing.T) {
	t.Parallel()
	hooks := func(async, more string) files {
		return files{"hooks.json": `{"hooks": {` + more + `"Stop": [{"hooks": [{"type": "command", "command": "sleep 0.01"` + async + `}]}]}}`}
	}
	const sleeper = `[{"hooks": [{"type": "command", "command": "sleep 0.01"}]}], `
	head := hooks("", `"UserPromptSubmit": `+sleeper+`"PreCompact": `+sleeper)
	f := prepared(t, "\n  hooks_json: hooks.json", hooks(`, "async": true`, ""), head, 5)
	report := f.judge(f.Running, "claude/stop", "claude/prompt", "event/pre-compact")
	for i, metric := range []result.Metric{result.SpawnMS, result.SpawnMS, result.Fidelity} {
		if got := report.Cells[i].Metrics[metric]; got.Status != result.Worse || metric == result.SpawnMS && *got.Base != 0 {
			t.Errorf("%s: %s is %+v", report.Cells[i].Case, metric, got)
		}
	}
	if report.Verdict != result.Regressed {
		t.Error(report.Verdict)
	}
}

func TestALabelOfAnEarlierReleaseIsNotHeldToNewChecks(t *testing.T) {
	t.Parallel()
	added := result.Check{Name: "row_added", Passed: true}
	old := &result.Trial{Values: map[result.Metric]float64{result.Fidelity: 1}, Checks: []result.Check{added}}
	now := &result.Trial{
		Values: map[result.Metric]float64{result.Fidelity: 0.5},
		Checks: []result.Check{added, {Name: "end_kept", Optional: true}},
	}
	err := hook.Definition.CompareLabels(result.Run{}, cell("claude/read", 5), []*result.Trial{old}, []*result.Trial{now})
	if err != nil || now.Values[result.Fidelity] != 1 || old.Values[result.Fidelity] != 1 {
		t.Errorf("%v: %+v, then %+v", err, old, now)
	}
}
