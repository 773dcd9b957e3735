package bench_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func judgeLabels(t *testing.T, run result.Run, trial func(result.CellID, result.Side, int) result.Trial) *result.Report {
	t.Helper()
	suite := &scripted{trial: trial}
	base, head := measure(t, run, bench.Options{Suite: suite, Only: result.Base}), measure(t, run, bench.Options{Suite: suite, Only: result.Head})
	return bench.JudgeLabels(result.Run{Suites: run.Suites}, append(base, head...))
}

func TestLabelsAreDecidedByExactMetricsAndNeverByTimes(t *testing.T) {
	for name, c := range map[string]struct {
		run         result.Run
		usual, head result.Trial
		want        result.Verdict
	}{
		"an exact loss":          {planOf(result.Readtool, result.Probe, 3, 3), task(1, 1000), task(0, 10), result.Regressed},
		"on too few reps":        {planOf(result.Readtool, result.Probe, 3, 2), task(1, 1000), task(0, 10), result.Inconclusive},
		"a model, 3 of 3 to 0":   {planOf(result.Readtool, "m", 3, 3), task(1, 1000), task(0, 10), result.NoChange},
		"a model, 12 of 12 to 0": {planOf(result.Readtool, "m", 3, 12), task(1, 1000), task(0, 10), result.Regressed},
		"ten times the time":     {planOf(result.Hook, "100", 1, 40), event(1, 10), event(1, 100), result.NoChange},
	} {
		if got := judgeLabels(t, c.run, headOfFirst(always(c.head), c.usual)); got.Verdict != c.want || !result.HasFlag(got.Flags, result.Unpaired) {
			t.Errorf("%s: got %s with %v, want %s", name, got.Verdict, got.Flags, c.want)
		}
	}
}

func TestNoisyLabelsRarelyDifferButShowALargeShift(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	changed := func(factor float64) (count int) {
		for range 500 {
			report := judgeLabels(t, planOf(result.Readtool, "m", 9, 3), func(_ result.CellID, side result.Side, _ int) result.Trial {
				return task(1, 10000*math.Exp(0.35*random.NormFloat64())*map[result.Side]float64{result.Base: 1, result.Head: factor}[side])
			})
			if report.Cells[0].Metrics[result.TotalTokens].Interval == nil {
				t.Fatal("a noisy metric has no interval")
			}
			if report.Verdict != result.NoChange {
				count++
			}
		}
		return count
	}
	if alarms, found := changed(1), changed(0.5); alarms > 5 || found < 490 {
		t.Errorf("in 500 runs: %d false alarms, and a halving found %d times", alarms, found)
	}
}
