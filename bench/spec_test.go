package bench_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// ownRun plans a suite that is not built in, with a score and the further metrics.
func ownRun(further ...result.MetricSpec) result.Run {
	run := planOf("own", "", 4, 3)
	score := result.MetricSpec{Name: "ok", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true}
	run.Suites = result.Suites{{Name: "own", Score: "ok", Metrics: append([]result.MetricSpec{score}, further...)}}
	return run
}

func TestAMetricIsJudgedAsItIsDescribed(t *testing.T) {
	for name, c := range map[string]struct {
		spec       result.MetricSpec
		base, head float64
		want       result.Verdict
		pairs      int
	}{
		"a count that should fall": {
			spec: result.MetricSpec{Unit: result.Count, Better: result.Lower, Noise: result.Exact, Decides: true},
			base: 10, head: 20, want: result.Regressed, pairs: 8},
		"a count that should rise": {
			spec: result.MetricSpec{Unit: result.Count, Better: result.Higher, Noise: result.Exact, Decides: true},
			base: 10, head: 20, want: result.Improved, pairs: 8},
		"a share that should fall": {
			spec: result.MetricSpec{Unit: result.Share, Better: result.Lower, Noise: result.Exact, Decides: true},
			base: 0.1, head: 0.2, want: result.Regressed, pairs: 8},
		"under its floor": {
			spec: result.MetricSpec{Unit: result.Count, Better: result.Lower, Noise: result.Exact, Floor: 11, Decides: true},
			base: 10, head: 20, want: result.NoChange, pairs: 3},
		"one that does not decide": {
			spec: result.MetricSpec{Unit: result.Count, Better: result.Lower, Noise: result.Exact},
			base: 10, head: 20, want: result.NoChange, pairs: 3},
		"a sampled one needs fresh pairs": {
			spec: result.MetricSpec{Unit: result.Count, Better: result.Lower, Noise: result.Sampled, Decides: true},
			base: 10, head: 20, want: result.Regressed, pairs: 3 + 6},
		"a time needs more": {
			spec: result.MetricSpec{Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing, Decides: true},
			base: 10, head: 12, want: result.Regressed, pairs: 3 + 20},
		"but fewer if it has doubled": {
			spec: result.MetricSpec{Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing, Decides: true},
			base: 10, head: 20, want: result.Regressed, pairs: 3 + 10},
	} {
		c.spec.Name = "m"
		trial := func(value float64) result.Trial { return result.Trial{Values: values{"ok": 1, "m": value}} }
		report := judge(t, ownRun(c.spec), headOfFirst(always(trial(c.head)), trial(c.base)))
		if report.Verdict != c.want || report.Cells[0].Pairs != c.pairs {
			t.Errorf("%s: %s on %d pairs, want %s on %d", name, report.Verdict, report.Cells[0].Pairs, c.want, c.pairs)
		}
	}
}

func TestACrashZeroesTheScoreAndNoOtherShare(t *testing.T) {
	run := ownRun(result.MetricSpec{Name: "waste", Unit: result.Share, Better: result.Lower, Noise: result.Exact, Decides: true})
	report := judge(t, run, headOfFirst(always(result.Trial{Error: "crashed"}), result.Trial{Values: values{"ok": 1, "waste": 0.5}}))
	if waste := report.Cells[0].Metrics["waste"]; report.Verdict != result.Regressed || waste.Status != result.Unknown {
		t.Errorf("got %s, with waste %s", report.Verdict, waste.Status)
	}
}

func TestWhatIsNotDescribedIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*result.Run){
		`unknown suite "own"`:            func(run *result.Run) { run.Suites = nil },
		`its score, "okay", must`:        func(run *result.Run) { run.Suites[0].Score = "okay" },
		`its score, "ok", must`:          func(run *result.Run) { run.Suites[0].Metrics[0].Decides = false },
		`better must be higher or lower`: func(run *result.Run) { run.Suites[0].Metrics[0].Better = "" },
		`noise must be`:                  func(run *result.Run) { run.Suites[0].Metrics[0].Noise = "" },
		`unit must be one of`:            func(run *result.Run) { run.Suites[0].Metrics[0].Unit = "furlongs" },
		`described twice`:                func(run *result.Run) { run.Suites = append(run.Suites, run.Suites[0]) },
		`its name must match`:            func(run *result.Run) { run.Suites[0].Name = "../own" },
	} {
		run := ownRun()
		suite := &scripted{trial: headOfFirst(always(result.Trial{Values: values{"ok": 0}}), result.Trial{Values: values{"ok": 1}})}
		pairs := measure(t, run, bench.Options{Suite: suite})
		spoil(&run)
		if _, _, err := bench.Measure(t.Context(), run, bench.Options{Suite: suite}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Measure gave %v, want %s", err, want)
		}
		for _, report := range []*result.Report{bench.Judge(run, pairs), bench.JudgeLabels(run, pairs), bench.Describe(run, pairs)} {
			if report.Verdict != result.Error || !strings.Contains(report.Reason, want) {
				t.Errorf("got %s: %s; want an error with %s", report.Verdict, report.Reason, want)
			}
		}
	}
}

func TestAMisspeltMetricIsAnError(t *testing.T) {
	suite := &scripted{trial: func(result.CellID, result.Side, int) result.Trial { return result.Trial{Values: values{"okay": 1}} }}
	if _, _, err := bench.Measure(t.Context(), ownRun(), bench.Options{Suite: suite}); err == nil || !strings.Contains(err.Error(), `"okay"`) {
		t.Errorf("got %v", err)
	}
}

func TestEveryFlagThatBlocksAPassDoes(t *testing.T) {
	run := ownRun()
	pairs := measure(t, run, bench.Options{Suite: &scripted{trial: func(result.CellID, result.Side, int) result.Trial {
		return result.Trial{Values: values{"ok": 1}}
	}}})
	for _, flag := range result.FlagSpecs() {
		run.Flags = []result.Flag{{Code: flag.Code, Message: "why"}}
		report := bench.Judge(run, pairs)
		if blocked := report.Verdict == result.Inconclusive && report.Reason == "why"; blocked != (flag.Effect != result.Warning) {
			t.Errorf("%s gave %s: %s", flag.Code, report.Verdict, report.Reason)
		}
	}
}
