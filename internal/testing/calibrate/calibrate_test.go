package main

import (
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/benchbot/benchbot/bench/result"
)

func TestATargetOfOnePercentIsAlmostSurelyMissedAtThree(t *testing.T) {
	for _, s := range scenarios {
		if s.atMost == 0 {
			continue
		}
		alarms, chanceToPass := distuv.Binomial{N: runsOfRow, P: 0.03}, 0.0
		for count := 0.0; count <= runsOfRow; count++ {
			if s.meets(rates{judge: count / runsOfRow}) {
				chanceToPass += alarms.Prob(count)
			}
		}
		if chanceToPass == 0 || chanceToPass > 1.0/40_000 {
			t.Errorf("%s: false alarms in 3%% of runs would pass with a chance of %g", s.name, chanceToPass)
		}
	}
}

const quickRuns = 50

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
