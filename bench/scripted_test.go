package bench_test

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

const correct result.Metric = "correct"

// scriptedRun plans a scripted suite of that many cases.
func scriptedRun(cases int) result.Run {
	run := planOf("calls", "", cases, 1)
	score := result.MetricSpec{Name: correct, Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true}
	run.Suites = result.Suites{{
		Name: "calls", Score: correct, Metrics: []result.MetricSpec{score},
		Scripted: true, ScoredByChecks: true, Transcripts: true,
	}}
	return run
}

// checked is a trial of one call, with a check named a, b and so on for each outcome.
func checked(text string, outcomes ...bool) result.Trial {
	trial := result.Trial{Transcript: &result.Transcript{Steps: []result.Step{{Tool: "read", Arguments: "{}", Text: text}}}}
	for i, passed := range outcomes {
		trial.Checks = append(trial.Checks, result.Check{Name: string(rune('a' + i)), Passed: passed, Step: new(0)})
	}
	return trial
}

// sidesOfFirst gives case0 the two functions' trials, and passes every other case.
func sidesOfFirst(base, head func(rep int) result.Trial) func(result.CellID, result.Side, int) result.Trial {
	return func(id result.CellID, side result.Side, rep int) result.Trial {
		switch {
		case id.Case != "case0":
			return checked("ok", true, true)
		case side == result.Base:
			return base(rep)
		default:
			return head(rep)
		}
	}
}

func TestRulingsOnAScriptedCase(t *testing.T) {
	passes, absent := always(checked("ok", true, true)), always(result.Trial{})
	choice := func(made bool) func(int) result.Trial {
		trial := checked("ok", true, made)
		trial.Checks[1].Choice = true
		return always(trial)
	}
	failsOn := func(fails func(rep int) bool) func(int) result.Trial {
		return func(rep int) result.Trial { return checked("ok", true, !fails(rep)) }
	}
	for name, c := range map[string]struct {
		base, head func(int) result.Trial
		verdict    result.Verdict
		pairs      int
		flag       result.FlagCode
		inLabels   bool // the verdict is the same for two labels
	}{
		"a tie is done": {base: passes, head: passes, verdict: result.NoChange, pairs: 1, inLabels: true},
		"a known gap": {base: always(checked("ok", true, false)), head: always(checked("ok", true, false)),
			verdict: result.NoChange, pairs: 1, flag: result.AlreadyFailing, inLabels: true},
		"a broken check": {base: passes, head: always(checked("ok", true, false)),
			verdict: result.Regressed, pairs: 8, flag: result.CheckBroken, inLabels: true},
		"a mended check": {base: always(checked("ok", true, false)), head: passes,
			verdict: result.Improved, pairs: 8, inLabels: true},
		"one broken and one mended": {base: always(checked("ok", true, false)), head: always(checked("ok", false, true)),
			verdict: result.Regressed, pairs: 8, flag: result.CheckBroken, inLabels: true},
		"a choice that is gained": {base: choice(false), head: choice(true), verdict: result.NoChange, pairs: 1, inLabels: true},
		"a choice that is lost":   {base: choice(true), head: choice(false), verdict: result.Regressed, pairs: 8, inLabels: true},
		"a check that only head makes, and fails": {base: passes, head: always(checked("ok", true, true, false)),
			verdict: result.NoChange, pairs: 1, inLabels: true},
		"a gap that becomes a hang": {base: always(checked("ok", false)), head: always(result.Trial{Error: "timed out"}),
			verdict: result.Regressed, pairs: 8, flag: result.Errored, inLabels: true},
		"one failure by chance": {base: passes, head: failsOn(func(rep int) bool { return rep == 1 }),
			verdict: result.NoChange, pairs: 8, flag: result.Nondeterministic, inLabels: true},
		"a race that head loses half the time": {base: passes, head: failsOn(func(rep int) bool { return rep%2 == 1 }),
			verdict: result.Regressed, pairs: 40, flag: result.CheckBroken},
		"flaky on both sides": {
			base: failsOn(func(rep int) bool { return rep%2 == 0 }), head: failsOn(func(rep int) bool { return rep%2 == 1 }),
			verdict: result.NoChange, pairs: 2, inLabels: true},
		"neither side has the tool": {base: absent, head: absent,
			verdict: result.NoChange, pairs: 1, flag: result.NotApplicable, inLabels: true},
		"a new tool fails nothing": {base: absent, head: always(checked("ok", false)),
			verdict: result.NoChange, pairs: 1, flag: result.NewCase, inLabels: true},
		"a lost tool": {base: passes, head: absent, verdict: result.Regressed, pairs: 8, inLabels: true},
		"a lost tool that never worked": {base: always(checked("ok", false)), head: absent,
			verdict: result.NoChange, pairs: 1, inLabels: true},
		"a reworded result": {base: passes, head: always(checked("fine", true, true)),
			verdict: result.NoChange, pairs: 2, flag: result.Changed, inLabels: true},
	} {
		t.Run(name, func(t *testing.T) {
			run, trial := scriptedRun(5), sidesOfFirst(c.base, c.head)
			report := judge(t, run, trial)
			cell := report.Cells[0]
			if report.Verdict != c.verdict || cell.Pairs != c.pairs || report.Cells[1].Pairs != 1 {
				t.Errorf("got %s (%s) on %d pairs, want %s on %d", report.Verdict, report.Reason, cell.Pairs, c.verdict, c.pairs)
			}
			if c.flag != "" && !result.HasFlag(cell.Flags, c.flag) {
				t.Errorf("flags are %v, want %s among them", cell.Flags, c.flag)
			}
			if labels := judgeLabels(t, run, trial); c.inLabels && (labels.Verdict != c.verdict || labels.Cells[1].Pairs != 3) {
				t.Errorf("labels gave %s (%s) on %d trials", labels.Verdict, labels.Reason, labels.Cells[1].Pairs)
			}
		})
	}
}

func TestAScriptedSuiteIsAskedForOneRepetitionAfterAnother(t *testing.T) {
	suite := &scripted{trial: func(id result.CellID, side result.Side, rep int) result.Trial {
		if side == result.Base {
			return checked("ok", true)
		}
		return map[string]result.Trial{
			"case0": checked("ok", false),
			"case1": checked("reworded", rep == 1),
			"case2": checked("ok", rep%2 == 0),
			"case3": checked("ok", true),
		}[id.Case]
	}}
	measure(t, scriptedRun(4), bench.Options{Suite: suite})
	if !slices.IsSortedFunc(suite.requests, func(a, b bench.Request) int { return a.Rep - b.Rep }) {
		t.Errorf("the requests were %v", suite.requests)
	}
}

func TestCasesThatDoNotApplyAreCountedApartAndNotesAreAllKept(t *testing.T) {
	noted := checked("ok", true)
	noted.Flags = []result.Flag{{Code: result.Listed, Message: "new tool a"}, {Code: result.Listed, Message: "new tool b"}}
	report := judge(t, scriptedRun(3), func(id result.CellID, _ result.Side, _ int) result.Trial {
		return map[string]result.Trial{"case0": noted}[id.Case]
	})
	if want := (result.Coverage{Planned: 1, Usable: 1, NotApplicable: 2}); report.Coverage != want {
		t.Errorf("coverage is %+v", report.Coverage)
	}
	if !slices.Equal(report.Cells[0].Flags, noted.Flags) {
		t.Errorf("flags are %v", report.Cells[0].Flags)
	}
}

func TestLabelsWhoseCasesApplyToNeitherAreInconclusiveAsAComparisonIs(t *testing.T) {
	doesNotApply := func(result.CellID, result.Side, int) result.Trial { return result.Trial{} }
	paired, apart := judge(t, scriptedRun(2), doesNotApply), judgeLabels(t, scriptedRun(2), doesNotApply)
	if apart.Verdict != result.Inconclusive || apart.Reason != paired.Reason {
		t.Errorf("the labels are %s: %s; want inconclusive: %s", apart.Verdict, apart.Reason, paired.Reason)
	}
}
