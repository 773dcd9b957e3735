package main

import (
	"math"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// quickRuns can show only a gross fault. The full table takes minutes.
const quickRuns = 50

func TestTheJudgeIsNearEveryTarget(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			const runs = 16
			target := max(s.atLeast, s.atMost)
			slack := 2.5 * math.Sqrt(target*(1-target)/runs)
			if r := s.measure(runs); !s.meets(r, slack) {
				t.Errorf("got %+v, want %s", r, s.target())
			}
		})
	}
}

func TestAChangeOfTheStatedSmallestSizeIsUsuallyFound(t *testing.T) {
	for metric, touches := range map[result.Metric]func(result.CellID) bool{result.SpawnMS: oneHookCell, result.TotalTokens: oneTaskCell} {
		found := 0
		for seed := range uint64(quickRuns) {
			for _, stated := range unchanged("", conditions{}).simulate(seed).Sensitivity {
				if stated.Metric != metric || stated.Variant != models[0] && stated.Variant != scales[1] {
					continue
				}
				if s := planted("", conditions{}, edit{touches, metric, 1 + stated.Change}, 0); s.claimed(s.simulate(seed)) {
					found++
				}
			}
		}
		t.Logf("%s: found in %d of %d runs", metric, found, quickRuns)
		if found < quickRuns*7/10 {
			t.Errorf("%s: a change of the stated size was found in only %d of %d runs", metric, found, quickRuns)
		}
	}
}
