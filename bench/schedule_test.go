package bench_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func steady(id result.CellID, _ result.Side, _ int) result.Trial {
	if id.Suite == result.Hook {
		return event(1, 10)
	}
	return task(1, 1000)
}

func TestOrderIsBalancedSeededAndInRounds(t *testing.T) {
	requestsFor := func(seed uint64) []bench.Request {
		run, suite := planOf(result.Hook, "100", 6, 8), &scripted{trial: steady}
		run.Seed = seed
		measure(t, run, bench.Options{Suite: suite})
		return suite.requests
	}
	requests := requestsFor(1)
	leadsInCell, leadsInRound := map[string]int{}, map[int]int{}
	for i, request := range requests {
		if request.Rep != i/6+1 {
			t.Fatalf("pair %d is of rep %d", i, request.Rep)
		}
		if request.Order[0] == result.Base {
			leadsInCell[request.Cell.Case]++
			leadsInRound[request.Rep]++
		}
	}
	for _, request := range requests {
		if leadsInCell[request.Cell.Case] != 4 || leadsInRound[request.Rep] != 3 {
			t.Fatalf("base led %v by cell and %v by round", leadsInCell, leadsInRound)
		}
	}
	if !cmp.Equal(requests, requestsFor(1)) || cmp.Equal(requests, requestsFor(2)) {
		t.Error("the order should depend on the seed and on nothing else")
	}
}

func TestARequestNamesTheCellsThatFollowInItsRepetition(t *testing.T) {
	const cells = 4
	suite := &scripted{trial: steady}
	measure(t, planOf(result.Hook, "100", cells, 3), bench.Options{Suite: suite})
	for i, request := range suite.requests {
		var following []result.CellID
		for _, later := range suite.requests[i+1 : (i/cells+1)*cells] {
			following = append(following, later.Cell)
		}
		if !slices.Equal(request.Next, following) {
			t.Errorf("pair %d names %v, and then came %v", i, request.Next, following)
		}
	}
}

func TestDriftAndALeadersAdvantageAreNoChange(t *testing.T) {
	for seed := range uint64(20) {
		run, clock := planOf(result.Hook, "100", 18, 8), 0
		run.Seed = seed
		report := judge(t, run, func(result.CellID, result.Side, int) result.Trial {
			clock++
			return event(1, (10+0.05*float64(clock)+3*math.Sin(float64(clock)/9))*(1-0.3*float64(clock%2)))
		})
		if report.Verdict != result.NoChange {
			t.Errorf("seed %d gave %s", seed, report.Verdict)
		}
	}
}

func TestModelPairsRunSideBySideAndTimedOnesAlone(t *testing.T) {
	run := planOf(result.Readtool, "m", 4, 3)
	run.Cells = append(run.Cells, planOf(result.Hook, "100", 4, 3).Cells...)
	var running atomic.Int32
	var once sync.Once
	allFour := make(chan struct{})
	suite := &scripted{trial: func(id result.CellID, side result.Side, rep int) result.Trial {
		defer running.Add(-1)
		switch now := running.Add(1); {
		case id.Suite == result.Hook && now > 1 || now > 4:
			t.Errorf("%s ran as one of %d", id, now)
		case now == 4:
			once.Do(func() { close(allFour) })
		}
		select {
		case <-allFour:
		case <-time.After(10 * time.Second):
			once.Do(func() { close(allFour) })
			t.Error("four model pairs never ran at once")
		}
		return steady(id, side, rep)
	}}
	measure(t, run, bench.Options{Suite: suite, Parallel: 4})
}

func TestBudgetsStopAtAPairBoundary(t *testing.T) {
	run := planOf(result.Readtool, "m", 4, 3)
	run.Cells = append(run.Cells, planOf(result.Hook, "100", 1, 8).Cells...)
	priced := &scripted{trial: func(id result.CellID, side result.Side, rep int) result.Trial {
		trial := steady(id, side, rep)
		if id.Suite == result.Readtool && id.Variant != result.Probe {
			trial.Usage.USD = new(0.25)
		}
		return trial
	}}
	for word, c := range map[string]struct {
		budget bench.Budget
		pairs  int
	}{
		"token":  {bench.Budget{Tokens: 4500}, 3 + 8},
		"dollar": {bench.Budget{USD: 1}, 2 + 8},
		"time":   {bench.Budget{Deadline: time.Now()}, 0},
	} {
		pairs, cutShort, err := bench.Measure(t.Context(), run, bench.Options{Suite: priced, Budget: c.budget})
		if err != nil || len(pairs) != c.pairs || !strings.Contains(cutShort, word) {
			t.Errorf("%s budget: %d pairs, %q, %v", word, len(pairs), cutShort, err)
		}
	}
}

func TestARunInterruptedAnywhereResumesToTheSameReport(t *testing.T) {
	run := planOf(result.Readtool, "m", 3, 3)
	trial := headOfFirst(func(rep int) result.Trial { return task(1, 300+float64(rep)) }, task(1, 1000))
	whole := measure(t, run, bench.Options{Suite: &scripted{trial: trial}})
	for stop := 1; stop < len(whole); stop++ {
		ctx, cancel := context.WithCancel(t.Context())
		finished := 0
		done, cutShort, _ := bench.Measure(ctx, run, bench.Options{Suite: &scripted{trial: trial}, Finished: func(result.Pair) error {
			if finished++; finished == stop {
				cancel()
			}
			return nil
		}})
		cancel()
		if verdict := bench.Judge(run, done).Verdict; len(done) != stop || cutShort == "" || verdict != result.Inconclusive {
			t.Fatalf("stopped after %d: %d pairs, %q, %s", stop, len(done), cutShort, verdict)
		}
		slices.Reverse(done)
		rest := &scripted{trial: trial}
		resumed := measure(t, run, bench.Options{Suite: rest, Done: done})
		if diff := cmp.Diff(bench.Judge(run, whole), bench.Judge(run, resumed)); diff != "" || len(rest.requests) != len(whole)-stop {
			t.Fatalf("stopped after %d, then ran %d more\n%s", stop, len(rest.requests), diff)
		}
	}
}
