package bench_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

const cpuMS result.Metric = "cpu_ms"

// eventsWithCPU plans events whose screen may end after 4 of 8 pairs.
func eventsWithCPU(cases int) result.Run {
	run := planOf(result.Hook, "100", cases, 8)
	run.Suites = describedIn("../hook/suite.json")
	for i := range run.Cells {
		run.Cells[i].EarlyReps = 4
	}
	return run
}

// headTimes multiplies head's wait and CPU time in case0. Every time has 0.5% of noise.
func headTimes(wait, cpu float64) func(result.CellID, result.Side, int) result.Trial {
	return func(id result.CellID, side result.Side, rep int) result.Trial {
		random := rand.New(rand.NewPCG(uint64(rep), uint64(side[0])))
		noisy := func(ms float64) float64 { return ms * math.Exp(0.005*random.NormFloat64()) }
		trial := event(1, noisy(50))
		trial.Values[cpuMS] = noisy(40)
		if id.Case == "case0" && side == result.Head {
			trial.Values[result.SpawnMS] *= wait
			trial.Values[cpuMS] *= cpu
		}
		return trial
	}
}

func TestCPUTimeDecidesBesideTheWait(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		wait, cpu float64
		verdict   result.Verdict
		status    result.Status
		pairs     int
	}{
		"equal sides stop early":                    {1, 1, result.NoChange, result.Same, 4},
		"more CPU":                                  {1, 1.06, result.Regressed, result.Worse, 8 + 20},
		"less CPU":                                  {1, 0.9, result.Improved, result.Better, 8 + 20},
		"twice the time needs 10 fresh pairs":       {2, 2, result.Regressed, result.Worse, 8 + 10},
		"less CPU beside a longer wait is no gain":  {1.3, 0.9, result.Regressed, result.Unknown, 8 + 20},
		"the bias between two copies is not a loss": {1, 1.024, result.NoChange, result.Same, 8 + 40},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(t, eventsWithCPU(6), headTimes(test.wait, test.cpu))
			first, other := report.Cells[0], report.Cells[1]
			if status := first.Metrics[cpuMS].Status; report.Verdict != test.verdict || status != test.status {
				t.Errorf("%s, with CPU time %s: %s", report.Verdict, status, report.Reason)
			}
			if first.Pairs != test.pairs || other.Pairs != 4 {
				t.Errorf("the changed cell got %d pairs, and an unchanged one %d", first.Pairs, other.Pairs)
			}
		})
	}
}

func TestScreenWithNoEarlySizeGetsAllItsPairs(t *testing.T) {
	t.Parallel()
	run := eventsWithCPU(1)
	run.Cells[0].EarlyReps = 0
	if report := judge(t, run, headTimes(1, 1)); report.Cells[0].Pairs != 8 {
		t.Errorf("%d pairs", report.Cells[0].Pairs)
	}
}

func TestConfirmingCPUTimeAsksForNothingElse(t *testing.T) {
	t.Parallel()
	subject := &scripted{trial: headTimes(1, 1.06)}
	measure(t, eventsWithCPU(1), bench.Options{Suite: subject})
	if last := subject.requests[len(subject.requests)-1]; !last.TimeOnly || !last.Needs(cpuMS) || last.Needs(result.SpawnMS) {
		t.Errorf("%+v", last)
	}
}

func TestRestOfTheScreenTakesCPUTimeAloneIfNothingElseIsInDoubt(t *testing.T) {
	t.Parallel()
	failing := func(id result.CellID, side result.Side, rep int) result.Trial {
		trial := headTimes(1, 0.9)(id, side, rep)
		trial.Values[result.Fidelity] = 0
		return trial
	}
	for name, test := range map[string]struct {
		trial   func(result.CellID, result.Side, int) result.Trial
		cpuOnly bool
	}{
		"CPU time differs":          {trial: headTimes(1, 1.06), cpuOnly: true},
		"the wait differs":          {trial: headTimes(1.3, 1)},
		"both differ":               {trial: headTimes(1.3, 1.06)},
		"less CPU in a failed case": {trial: failing},
	} {
		subject := &scripted{trial: test.trial}
		measure(t, eventsWithCPU(1), bench.Options{Suite: subject})
		for _, request := range subject.requests[:8] {
			want := test.cpuOnly && request.Rep > 4
			if request.TimeOnly != want || request.Needs(result.SpawnMS) == want || !request.Needs(cpuMS) {
				t.Errorf("%s: %+v", name, request)
			}
		}
	}
}

func TestRunWithEarlyStopsResumesAnywhere(t *testing.T) {
	t.Parallel()
	run, trial := eventsWithCPU(3), headTimes(1, 1.06)
	whole := measure(t, run, bench.Options{Suite: &scripted{trial: trial}})
	for cut := range whole {
		done := slices.Clone(whole[:cut])
		if partial := bench.Judge(run, done); partial.Verdict == result.NoChange || partial.Verdict == result.Improved {
			t.Errorf("%s after %d of %d pairs", partial.Verdict, cut, len(whole))
		}
		resumed := measure(t, run, bench.Options{Suite: &scripted{trial: trial}, Done: done})
		if len(resumed) != len(whole) || bench.Judge(run, resumed).Verdict != result.Regressed {
			t.Errorf("resumed after %d pairs, it took %d and not %d", cut, len(resumed), len(whole))
		}
	}
}
