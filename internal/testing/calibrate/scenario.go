package main

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// scenario is a row of the table.
type scenario struct {
	name string
	conditions
	edit edit
	// claim is what is counted: a status on the edited cells' metric, or one of the false claims below.
	claim result.Status
	// The targets. Zero is none. The cost is in model calls, against a plain A/B of 3 reps.
	atLeast, atMost, maxCost, maxInconclusive float64
	// maxFresh, if set, counts a change as found only if that many fresh pairs confirmed it.
	maxFresh int
}

const (
	anyChange  result.Status = "any change"
	improvedBy result.Status = "improved"
	noPass     result.Status = "not a pass"
)

var (
	shared    = conditions{sharing: true}
	busy      = conditions{sharing: true, busyWalls: true}
	compiled  = conditions{sharing: true, compiled: true}
	slowTools = conditions{tasksOnly: true, slowTools: true}
	// A tool change reaches every model that is given the task.
	oneTask     = func(id result.CellID) bool { return id.Case == "task4" }
	oneTaskCell = func(id result.CellID) bool { return oneTask(id) && id.Variant == models[0] }
	everyTask   = func(id result.CellID) bool { return id.Suite == result.Readtool }
	oneHookCell = func(id result.CellID) bool { return id.Case == "event7" && id.Variant == scales[1] }
	everyHook   = func(id result.CellID) bool { return id.Suite == result.Hook }
	oneScripted = func(id result.CellID) bool { return id.Case == "check400" }
)

func unchanged(name string, c conditions) scenario {
	return scenario{name: "Unchanged, " + name, conditions: c, claim: anyChange, atMost: 0.01}
}

func planted(name string, c conditions, e edit, atLeast float64) scenario {
	s := scenario{name: name, conditions: c, edit: e, claim: result.Worse, atLeast: atLeast}
	if e.metric != result.Accuracy && e.metric != correctness && e.factor < 1 {
		s.claim = result.Better
	}
	return s
}

func (s scenario) costing(limit float64) scenario {
	s.maxCost = limit
	return s
}

func (s scenario) within(freshPairs int) scenario {
	s.maxFresh = freshPairs
	return s
}

func (s scenario) rarelyInconclusive() scenario {
	s.maxInconclusive = 0.01
	return s
}

func crashing(name string, c conditions) scenario {
	return scenario{name: name, conditions: c, edit: edit{metric: result.CrashRate, factor: 0.1}, claim: noPass, atLeast: 0.9}
}

var scenarios = []scenario{
	unchanged("sharing on", shared).costing(0.5),
	unchanged("sharing off", conditions{}),
	unchanged("85% accuracy", conditions{failureRate: 0.15}),
	unchanged("heavy tails", conditions{heavyTails: true}),
	unchanged("two token counts a task", conditions{twoCosts: true}),
	unchanged("leader 10% cheaper, machine drifting", conditions{firstSlot: 0.1, drift: 0.1}),
	unchanged("5% of trials lost to the provider", conditions{providerLoss: 0.05}).rarelyInconclusive(),
	unchanged("a machine at load 12", busy),
	unchanged("a compiled hook whose two copies differ", compiled),
	unchanged("3 shards", conditions{shards: 3}),
	unchanged("both sides crash on one start in ten, probe alone", conditions{tasksOnly: true, crashRate: 0.1}).rarelyInconclusive(),
	unchanged("slow tools, probe alone", slowTools),
	unchanged("1 of 500 scripted cases flaky", conditions{flakyCases: 1}).rarelyInconclusive(),
	unchanged("25 of 500 scripted cases flaky", conditions{flakyCases: 25}).rarelyInconclusive(),
	planted("One of 54 hook cells takes 10% more CPU", busy, edit{oneHookCell, cpuMS, 1.10}, 0.95),
	planted("One of 54 hook cells takes 6% more CPU", busy, edit{oneHookCell, cpuMS, 1.06}, 0.80),
	planted("One of 54 hook cells takes twice the CPU", busy, edit{oneHookCell, cpuMS, 2}, 0.99).within(10),
	planted("One of 54 hook cells only waits twice as long", shared, edit{oneHookCell, result.SpawnMS, 2}, 0.99),
	planted("One of 54 hook cells only waits twice as long, on few pairs", shared, edit{oneHookCell, result.SpawnMS, 2}, 0.9).within(10),
	planted("One of 54 hook cells only waits 25% longer", shared, edit{oneHookCell, result.SpawnMS, 1.25}, 0.70),
	planted("Every hook cell takes 5% more CPU", shared, edit{everyHook, cpuMS, 1.05}, 0.80),
	planted("Every hook cell only waits 5% longer", shared, edit{everyHook, result.SpawnMS, 1.05}, 0.80),
	planted("One of a compiled hook's 54 cells takes 15% more CPU", compiled, edit{oneHookCell, cpuMS, 1.15}, 0.95),
	planted("Every cell of a compiled hook takes 15% more CPU", compiled, edit{everyHook, cpuMS, 1.15}, 0.80),
	planted("One task's tools take 40% longer, probe alone", slowTools, edit{oneTask, result.ToolS, 1.4}, 0.70),
	planted("One task's tokens down 79%", shared, edit{oneTask, result.TotalTokens, 0.21}, 0.99).costing(0.85),
	planted("One task's tokens down 79%, on one model", shared, edit{oneTaskCell, result.TotalTokens, 0.21}, 0.99).costing(0.85),
	planted("One task's tokens down 43%", shared, edit{oneTask, result.TotalTokens, 0.57}, 0.90),
	planted("One task's tokens down 43%, on one model", shared, edit{oneTaskCell, result.TotalTokens, 0.57}, 0.90),
	planted("One task's tokens down 43%, sharing off", conditions{}, edit{oneTask, result.TotalTokens, 0.57}, 0.75),
	planted("One task's tokens down 43%, on one model, sharing off", conditions{}, edit{oneTaskCell, result.TotalTokens, 0.57}, 0.75),
	planted("One task's accuracy to 0, on one model", shared, edit{oneTaskCell, result.Accuracy, 0}, 0.99),
	planted("One task's accuracy to 50%, on one model", shared, edit{oneTaskCell, result.Accuracy, 0.5}, 0.75),
	{name: "Head fails half its trials, cheaply", conditions: shared, edit: edit{everyTask, result.Accuracy, 0.5},
		claim: improvedBy, atMost: 0.01},
	crashing("Head crashes on one start in ten", shared),
	crashing("Head crashes on one start in ten, probe alone", conditions{tasksOnly: true}),
	planted("One scripted case broken, beside 25 flaky", conditions{flakyCases: 25}, edit{oneScripted, correctness, 0}, 0.99),
	planted("One scripted case fails 4 times in 5", conditions{flakyCases: 25}, edit{oneScripted, correctness, 0.2}, 0.75),
}

// simulate puts one seeded simulation through the real scheduler and judge.
func (s scenario) simulate(seed uint64) *result.Report {
	w := newSimulator(s.conditions, s.edit, seed)
	run := result.Run{Format: result.Format, Seed: seed, Cells: w.plan(), Suites: suites}
	var all []result.Pair
	for index := min(1, s.shards); index <= s.shards; index++ {
		part := run
		part.Shard = result.Shard{Index: index, Count: s.shards}
		pairs, _, err := bench.Measure(context.Background(), part, bench.Options{Suite: w})
		if err != nil {
			panic(err) // the simulated suite has no way to fail
		}
		all = append(all, pairs...)
	}
	return bench.Judge(run, all)
}

// claimed reports whether a report says what the scenario counts.
func (s scenario) claimed(report *result.Report) bool {
	switch s.claim {
	case anyChange:
		return report.Verdict != result.NoChange && report.Verdict != result.Inconclusive
	case noPass:
		return report.Verdict != result.NoChange && report.Verdict != result.Improved
	case improvedBy:
		return report.Verdict == result.Improved
	}
	// A total counts only for an edit to all of its cells, which is when touches accepts it.
	return slices.ContainsFunc(slices.Concat(report.Cells, report.Totals), func(cell result.Cell) bool {
		inTime := s.maxFresh == 0 || cell.Pairs <= eventReps+s.maxFresh
		return inTime && s.edit.touches(cell.CellID) && cell.Metrics[s.edit.metric].Status == s.claim
	})
}
