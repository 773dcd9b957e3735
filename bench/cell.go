package bench

import (
	"cmp"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// metric is one of a suite's metrics, as it applies to a cell's variant.
type metric struct {
	*result.MetricSpec
	score result.Metric // the suite's
}

func (m metric) isScore() bool { return m.Name == m.score }

// canBeExact reports whether the metric repeats identically when the subject is deterministic.
func (m metric) canBeExact() bool { return m.Noise == result.Exact }

// variant is what the cells of one total have in common. Its scripted cases, if it has others too, have one of their own.
type variant struct {
	suite result.SuiteSpec // Scripted says whether these cells are
	// sharesProcess says that the whole suite is scripted, so that its cases share one process a repetition.
	sharesProcess bool
	usesModel     bool
	metrics       []metric
	overheads     []metric // judged on the total alone
}

// variantOf looks a cell up in descriptions that have passed Suites.Check.
func variantOf(suites result.Suites, id result.CellID) *variant {
	suite, _ := suites.Find(id.Suite)
	v := &variant{suite: suite, usesModel: suite.UsesModel(id.Variant), sharesProcess: suite.Scripted}
	v.suite.Scripted = suite.IsScripted(id.Case)
	for _, spec := range v.suite.MetricsOf(id.Variant) {
		if spec.Overhead {
			v.overheads = append(v.overheads, metric{&spec, suite.Score})
		} else {
			v.metrics = append(v.metrics, metric{&spec, suite.Score})
		}
	}
	return v
}

// cell is a planned cell with all that has been measured of it.
type cell struct {
	result.PlannedCell
	*variant
	index  int            // in the plan
	pairs  []*result.Pair // by rep
	usable []*result.Pair // those with both sides and no provider fault
	// retests count towards the suite's rate of crashes, and nothing else.
	retests []*result.Pair
	// trials holds each side's trials that count towards its means.
	trials map[result.Side][]*result.Trial
	// assessments has an entry for each metric that decides.
	assessments []*assessment
	checks      []checkTally // of a scripted case
	// suspicions is what the first pair of a scripted case points to.
	suspicions []suspicion
	wanted     []job
	// muchSlower says that a large rise in one of its times is confirmed.
	muchSlower bool
}

// job is a pair that is still to be run.
type job struct {
	cell     *cell
	rep      int
	phase    result.Phase
	position int // within the phase, from 0
	// times names the only metrics that are needed, if those are all times.
	times []result.Metric
	next  []result.CellID // for the Request
}

func (j job) timeOnly() bool { return len(j.times) > 0 }

// cellsOf sorts pairs into the cells that the run is to measure.
func cellsOf(run result.Run, pairs []result.Pair) []*cell {
	var cells []*cell
	type kind struct {
		total    result.CellID
		scripted bool
	}
	variants := map[kind]*variant{}
	for index, planned := range run.Cells {
		if planned.Family || run.Shard.Count != 0 && planned.Shard != run.Shard.Index {
			continue
		}
		suite, _ := run.Suites.Find(planned.Suite)
		k := kind{planned.Total(), suite.IsScripted(planned.Case)}
		if variants[k] == nil {
			variants[k] = variantOf(run.Suites, planned.CellID)
		}
		cells = append(cells, &cell{PlannedCell: planned, variant: variants[k], index: index})
	}
	addPairs(run, cells, pairs)
	return cells
}

// addPairs replaces each cell that has new pairs by one that has them too, and is not yet assessed.
func addPairs(run result.Run, cells []*cell, pairs []result.Pair) {
	added := map[result.CellID][]*result.Pair{}
	for i, pair := range pairs {
		added[pair.Cell] = append(added[pair.Cell], &pairs[i])
	}
	for i, old := range cells {
		if len(added[old.CellID]) == 0 {
			continue
		}
		cells[i] = &cell{PlannedCell: run.Cells[old.index], variant: old.variant, index: old.index}
		cells[i].take(slices.Concat(old.pairs, old.retests, added[old.CellID]))
	}
}

// take gives a new cell its pairs.
func (c *cell) take(pairs []*result.Pair) {
	slices.SortStableFunc(pairs, func(a, b *result.Pair) int { return cmp.Compare(a.Rep, b.Rep) })
	var base, head []*result.Trial
	for _, pair := range pairs {
		isWhole := pair.Base != nil && pair.Head != nil
		if pair.Phase == result.Retest && isWhole {
			c.retests = append(c.retests, pair)
			continue
		}
		c.pairs = append(c.pairs, pair)
		if pair.HasProviderFault() {
			continue
		}
		if pair.Base != nil {
			base = append(base, pair.Base)
		}
		if pair.Head != nil {
			head = append(head, pair.Head)
		}
		if isWhole {
			c.usable = append(c.usable, pair)
		}
	}
	c.trials = map[result.Side][]*result.Trial{result.Base: base, result.Head: head}
}

var bothSides = []result.Side{result.Base, result.Head}

// missing lists the jobs of a phase that starts after rep `after` and has `count` pairs.
func (c *cell) missing(phase result.Phase, after, count int) []job {
	byRep := func(p *result.Pair, rep int) int { return cmp.Compare(p.Rep, rep) }
	var jobs []job
	for position := range count {
		rep := after + position + 1
		if _, done := slices.BinarySearchFunc(c.pairs, rep, byRep); !done {
			jobs = append(jobs, job{cell: c, rep: rep, phase: phase, position: position})
		}
	}
	return jobs
}

// values returns what one side's mean is taken over. An errored trial has a score, 0, but no costs.
func (c *cell) values(side result.Side, spec metric) []float64 {
	var values []float64
	for _, trial := range c.trials[side] {
		if value, ok := valueOf(trial, spec); ok && (trial.Error == "" || spec.isScore()) {
			values = append(values, value)
		}
	}
	return values
}

// scored reports whether the trial has a score. An errored one has: it is 0.
func (v *variant) scored(trial *result.Trial) bool {
	_, ok := trial.Values[v.suite.Score]
	return ok || trial.Error != "" && !trial.TimeOnly
}

// failedChecks returns the checks that failed whenever that side made them, as first seen.
func (c *cell) failedChecks(side result.Side) []result.Check { return c.steadyChecks(side, false) }

func (c *cell) steadyChecks(side result.Side, passed bool) []result.Check {
	var steady []result.Check
	seen := map[string]bool{}
	for _, trial := range c.trials[side] {
		for _, check := range trial.Checks {
			if check.Passed != passed {
				steady = slices.DeleteFunc(steady, named(check.Name))
			} else if !seen[check.Name] {
				steady = append(steady, check)
			}
			seen[check.Name] = true
		}
	}
	return steady
}

// brokenChecks returns the checks that always passed on base and always failed on head.
func (c *cell) brokenChecks() []result.Check {
	passing := c.steadyChecks(result.Base, true)
	return slices.DeleteFunc(c.failedChecks(result.Head), func(check result.Check) bool {
		return !slices.ContainsFunc(passing, named(check.Name))
	})
}

func named(name string) func(result.Check) bool {
	return func(check result.Check) bool { return check.Name == name }
}
