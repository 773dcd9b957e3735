package bench_test

import (
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func TestALabelOfTheFirstReleaseIsComparedByItsOwnCount(t *testing.T) {
	const prompt, turns, own = 900, 3, 400
	for added, want := range map[float64]result.Verdict{0: result.NoChange, 500: result.Regressed} {
		var pairs []result.Pair
		for rep := 1; rep <= 3; rep++ {
			cell := result.CellID{Suite: result.Readtool, Case: "past_eof", Variant: result.Probe}
			old := &result.Trial{Values: map[result.Metric]float64{
				result.Accuracy: 1, result.APITurns: turns, result.TotalTokens: turns*prompt + own,
			}}
			recent := &result.Trial{Values: map[result.Metric]float64{
				result.Accuracy: 1, result.APITurns: turns, result.TotalTokens: own + added, result.PromptTokens: prompt,
			}}
			pairs = append(pairs, result.Pair{Cell: cell, Rep: rep, Base: old}, result.Pair{Cell: cell, Rep: rep, Head: recent})
		}
		report := bench.JudgeLabels(result.Run{}, pairs)
		if stored := pairs[1].Head.Values[result.TotalTokens]; report.Verdict != want || stored != own+added {
			t.Errorf("%v more tokens: %s (%s), and the trial now has %v", added, report.Verdict, report.Reason, stored)
		}
	}
}
