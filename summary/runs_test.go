package summary_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// This file makes up runs in which a paired estimate and the two sides' averages part most: the machine's speed
// jumps, times have long tails, trials hang or fail, and checks break while others are mended.

var madeUpSuites = result.Suites{{
	Name: "jobs", CaseNoun: "job", Models: true, Score: "right",
	Metrics: []result.MetricSpec{
		{Name: "right", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
		{Name: "text", Unit: result.Tokens, Better: result.Lower, Noise: result.Exact, Floor: 50, Decides: true},
		{Name: "busy", Unit: result.Seconds, Better: result.Lower, Noise: result.Timing, Floor: 0.05, Decides: true},
		{Name: "turns", Unit: result.Count, Better: result.Lower, Noise: result.Exact},
	},
}, {
	Name: "signals", CaseNoun: "signal", SizeUnit: "row", Score: "held", ScoredByChecks: true, StagesOf: "writing",
	Metrics: []result.MetricSpec{
		{Name: "held", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
		{Name: "wait", Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing, Floor: 0.5, Decides: true, Latency: true},
		{Name: "writing", Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing},
	},
}}

// madeUpRun is a run, its trials, and what the judge made of them.
type madeUpRun struct {
	run      result.Run
	pairs    []result.Pair
	report   *result.Report
	asLabels bool
}

// fault is what head does differently in one cell.
type fault struct {
	factor float64 // on every cost
	kind   string
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func makeUpRun(seed uint64) madeUpRun {
	random := rand.New(rand.NewPCG(seed, 0))
	run := result.Run{Format: result.Format, Suites: madeUpSuites}
	faults, costs := map[result.CellID]fault{}, map[string]float64{}
	drawFactor := func() float64 { return pick(random, 1, 1, 1, 1.1, 1.3, 0.8, 3, 0.004, 150) }
	everywhere := pick(random, 0, drawFactor())
	plan := func(suite string, cases, variants, kinds []string, setting string) {
		for _, variant := range variants {
			for _, name := range cases[:1+random.IntN(len(cases))] {
				id := result.CellID{Suite: suite, Case: name, Variant: variant, Setting: setting}
				run.Cells = append(run.Cells, result.PlannedCell{CellID: id, Reps: 3 + random.IntN(6)})
				faults[id], costs[name] = fault{drawFactor(), pick(random, kinds...)}, pick(random, 4, 30, 300.0)
				if everywhere != 0 {
					faults[id] = fault{everywhere, faults[id].kind}
				}
			}
		}
	}
	for _, setting := range pick(random, []string{""}, []string{""}, []string{""}, []string{"K=a", "K=b"}) {
		plan("jobs", []string{"alpha", "bravo", "delta"}, []string{pick(random, result.Probe, result.Probe, "model")},
			[]string{"", "", "", "hangs", "mended", "flaky", "errs"}, setting)
		plan("signals", []string{"kilo", "lima", "oscar", "tango"}, []string{"10", "1000"}[:1+random.IntN(2)],
			[]string{"", "", "", "", "swaps", "loses a choice", "errs"}, setting)
	}

	speed, jumpiness := 1.0, pick(random, 0, 0.2, 0.2)
	pairs := measured(run, func(id result.CellID, side result.Side, _ int) result.Trial {
		if random.Float64() < jumpiness {
			speed = math.Exp(random.NormFloat64())
		}
		cost := costs[id.Case]
		if side == result.Head {
			cost *= faults[id].factor
		}
		took := cost * speed * math.Exp(0.05*random.NormFloat64()) * pick(random, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 20.0)
		trial := signalTrial(faults[id].kind, side, took)
		if id.Suite == "jobs" {
			trial = jobTrial(random, id, faults[id].kind, side, cost, took)
		}
		if faults[id].kind == "errs" && side == result.Head && random.IntN(3) == 0 {
			trial.Error, trial.Stages = "it timed out", nil
		}
		return trial
	})
	for _, pair := range pairs {
		for _, trial := range []*result.Trial{pair.Base, pair.Head} {
			if trial.TimeOnly { // a real suite checks nothing then
				delete(trial.Values, "held")
				trial.Checks = nil
			}
		}
	}

	switch random.IntN(6) {
	case 0:
		pairs = slices.DeleteFunc(pairs, func(p result.Pair) bool { return p.Phase == result.Retest || p.Head.TimeOnly })
		return madeUpRun{run, pairs, bench.JudgeLabels(run, apart(pairs)), true}
	case 1:
		pairs = pairs[:len(pairs)*3/4] // the budget ran out
	}
	return madeUpRun{run, pairs, bench.Judge(run, pairs), false}
}

func jobTrial(random *rand.Rand, id result.CellID, kind string, side result.Side, cost, took float64) result.Trial {
	values := map[result.Metric]float64{"right": 1, "text": 100 + math.Round(40*cost), "busy": took / 1000, "turns": 2}
	if id.Variant != result.Probe {
		values["text"] = 100 + math.Round(40*took)
	}
	switch {
	case kind == "hangs" && side == result.Head, kind == "mended" && side == result.Base:
		values["right"], values["busy"], values["turns"] = 0, 1, 3
	case kind == "flaky" && random.IntN(3) == 0:
		values["right"], values["text"] = 0, 110
	}
	return result.Trial{Values: values}
}

func signalTrial(kind string, side result.Side, took float64) result.Trial {
	trial := result.Trial{
		Values: map[result.Metric]float64{"held": 1, "wait": took, "writing": took / 2},
		Stages: map[string]float64{"saving": took / 2},
	}
	onBase := side == result.Base
	switch kind {
	case "swaps":
		trial.Values["held"] = 0.5
		trial.Checks = []result.Check{{Name: "first", Passed: onBase}, {Name: "second", Passed: !onBase}}
	case "loses a choice":
		trial.Checks = []result.Check{{Name: "guards", Passed: onBase, Choice: true}}
	}
	return trial
}

// apart splits pairs into the trials of two labels.
func apart(pairs []result.Pair) (single []result.Pair) {
	for _, pair := range pairs {
		base, head := pair, pair
		base.Head, head.Base = nil, nil
		single = append(single, base, head)
	}
	return single
}

// What follows works out from the trials alone which figures a report may show. It shares no code with the judge.

// figures are what the two sides measured in some trials. A side with none is NaN.
type figures struct{ base, head float64 }

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func average(spec result.MetricSpec, values []float64) float64 {
	if spec.Unit != result.Milliseconds || len(values) == 0 {
		return mean(values)
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func scoreOf(trial *result.Trial) float64 {
	if trial.Error != "" {
		return 0
	}
	return trial.Values["right"] + trial.Values["held"]
}

// selection chooses the trials of one cell that a figure is taken over.
type selection func(pairs []result.Pair) (base, head []*result.Trial)

func pairsWhere(keep func(result.Pair) bool) selection {
	return func(pairs []result.Pair) (base, head []*result.Trial) {
		for _, pair := range pairs {
			if keep(pair) {
				base, head = append(base, pair.Base), append(head, pair.Head)
			}
		}
		return base, head
	}
}

func trialsWhere(keep func(*result.Trial) bool) selection {
	return func(pairs []result.Pair) (base, head []*result.Trial) {
		base, head = pairsWhere(func(result.Pair) bool { return true })(pairs)
		drop := func(trial *result.Trial) bool { return !keep(trial) }
		return slices.DeleteFunc(base, drop), slices.DeleteFunc(head, drop)
	}
}

// everyTrial is what a side's own figure covers: a trial that failed as a whole has a score, but no costs.
func everyTrial(spec result.MetricSpec) selection {
	return trialsWhere(func(trial *result.Trial) bool { return trial.Error == "" || spec.Unit == result.Share })
}

// bestCommonScore is what a cost of two labels is compared on.
func bestCommonScore(pairs []result.Pair) (base, head []*result.Trial) {
	for _, score := range []float64{1, 0.5, 0} {
		base, head = trialsWhere(func(trial *result.Trial) bool { return trial.Error == "" && scoreOf(trial) == score })(pairs)
		if len(base) > 0 && len(head) > 0 {
			return base, head
		}
	}
	return nil, nil
}

// testedPairs lists the sets of whole pairs that docs/method-reference.md lets a change come from.
func testedPairs() (all []selection) {
	alike := func(p result.Pair) bool {
		return p.Base.Error == "" && p.Head.Error == "" && scoreOf(p.Base) == scoreOf(p.Head)
	}
	earned := func(p result.Pair) bool {
		return alike(p) && (scoreOf(p.Head) > 0 || p.Head.TimeOnly) && len(p.Head.Checks) == 0
	}
	for _, counts := range []func(result.Pair) bool{func(result.Pair) bool { return true }, alike, earned} {
		for _, phases := range [][]result.Phase{
			{result.Screen}, {result.Screen, result.Repeat}, {result.Screen, result.Repeat, result.Confirm},
		} {
			all = append(all, pairsWhere(func(p result.Pair) bool { return counts(p) && slices.Contains(phases, p.Phase) }))
		}
		for _, look := range []int{6, 10, 12, 20, 30, 40, 80} {
			all = append(all, func(pairs []result.Pair) (base, head []*result.Trial) {
				fresh := slices.DeleteFunc(slices.Clone(pairs), func(p result.Pair) bool { return p.Phase != result.Confirm })
				return pairsWhere(counts)(fresh[:min(len(fresh), look)])
			})
		}
	}
	return all
}

func valuesOf(spec result.MetricSpec, trials []*result.Trial) (values []float64) {
	for _, trial := range trials {
		if trial.TimeOnly && spec.Unit == result.Share {
			continue
		}
		if spec.Unit == result.Share {
			values = append(values, scoreOf(trial))
		} else if value, ok := trial.Values[spec.Name]; ok {
			values = append(values, value)
		} else if value, ok := trial.Stages[string(spec.Name)]; ok {
			values = append(values, value)
		}
	}
	return values
}

// cellsOf returns the pairs of a cell, or of each cell of a total, in order.
func (m madeUpRun) cellsOf(id result.CellID) (cells [][]result.Pair) {
	for _, planned := range m.run.Cells {
		if planned.CellID == id || planned.Total() == id {
			own := slices.DeleteFunc(slices.Clone(m.pairs), func(p result.Pair) bool {
				return p.Cell != planned.CellID || p.Phase == result.Retest
			})
			slices.SortStableFunc(own, func(a, b result.Pair) int { return a.Rep - b.Rep })
			cells = append(cells, own)
		}
	}
	return cells
}

// over gives the mean of the cells' averages, and the average of all their trials taken together.
func over(cells [][]result.Pair, spec result.MetricSpec, chosen selection) (ofCells, pooled figures) {
	var bases, heads, allBase, allHead []float64
	for _, pairs := range cells {
		baseTrials, headTrials := chosen(pairs)
		base, head := valuesOf(spec, baseTrials), valuesOf(spec, headTrials)
		if len(base) > 0 && len(head) > 0 || len(cells) == 1 {
			bases, heads = append(bases, average(spec, base)), append(heads, average(spec, head))
			allBase, allHead = append(allBase, base...), append(allHead, head...)
		}
	}
	return figures{mean(bases), mean(heads)}, figures{average(spec, allBase), average(spec, allHead)}
}

// truth is all that was measured of one metric in one cell or total.
type truth struct {
	id     result.CellID
	spec   result.MetricSpec
	status result.Status
	// overall covers every trial, tested has each set of trials that a change may come from, and single each pair.
	overall        figures
	tested, single []figures
}

// crashRates gives the share of starts that failed in each set of a suite's cells, since not all of them are pooled.
func (m madeUpRun) crashRates(total result.CellID) (rates []figures) {
	type tally struct{ starts, failed float64 }
	sets := []tally{{}}
	for _, planned := range m.run.Cells {
		if planned.Suite != total.Suite || planned.Setting != total.Setting {
			continue
		}
		started, failed := map[int]bool{}, map[int]bool{}
		for _, pair := range m.pairs {
			if pair.Cell == planned.CellID {
				started[pair.Rep] = true
			}
			if pair.Cell == planned.CellID && pair.Head.Error != "" {
				failed[pair.Rep] = true
			}
		}
		own := tally{float64(len(started)), float64(len(failed))}
		for _, set := range sets {
			sets = append(sets, tally{set.starts + own.starts, set.failed + own.failed})
			rates = append(rates, figures{0, (set.failed + own.failed) / (set.starts + own.starts)})
		}
	}
	return rates
}

func (m madeUpRun) truths() (all []truth) {
	tested := testedPairs()
	if m.asLabels {
		tested = []selection{bestCommonScore}
	}
	for _, row := range slices.Concat(m.report.Cells, m.report.Totals) {
		suite, _ := madeUpSuites.Find(row.Suite)
		cells := m.cellsOf(row.CellID)
		for _, spec := range append(slices.Clone(suite.Metrics), result.MetricSpec{Name: "saving", Unit: result.Milliseconds}) {
			t := truth{id: row.CellID, spec: spec, status: row.Metrics[spec.Name].Status}
			t.overall, _ = over(cells, spec, everyTrial(spec))
			if spec.Decides && t.status != result.Same {
				for _, chosen := range tested {
					ofCells, pooled := over(cells, spec, chosen)
					t.tested = append(t.tested, ofCells, pooled)
				}
				for _, pair := range slices.Concat(cells...) {
					t.single = append(t.single, figures{pair.Base.Values[spec.Name], pair.Head.Values[spec.Name]})
				}
			}
			all = append(all, t)
		}
		if rate, ok := row.Metrics[result.CrashRate]; ok {
			t := truth{id: row.CellID, spec: result.CrashRateSpec(), status: rate.Status}
			if stored := (figures{*rate.Base, *rate.Head}); slices.Contains(m.crashRates(row.CellID), stored) {
				t.overall = stored
			}
			all = append(all, t)
		}
	}
	return all
}
