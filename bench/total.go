package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// group is the cells of one variant, with their rows in the report.
type group struct {
	cells []*cell
	rows  []*result.Cell
	total *result.Cell
}

func (g group) metrics() []metric { return g.lead().metrics }

// lead returns the cell that stands for the group: the first that is not scripted, if there is one.
func (g group) lead() *cell {
	return g.cells[max(0, slices.IndexFunc(g.cells, func(c *cell) bool { return !c.suite.Scripted }))]
}

// sampled returns the group without its scripted cells, which have too few pairs for a test.
func (g group) sampled() group {
	rest := group{total: g.total}
	for i, c := range g.cells {
		if !c.suite.Scripted {
			rest.cells, rest.rows = append(rest.cells, c), append(rest.rows, g.rows[i])
		}
	}
	return rest
}

// meanOfMeans averages the cells that both sides have. When there are none, each side keeps its own.
func meanOfMeans(spec metric, comparisons []result.Comparison) result.Comparison {
	var base, head, anyBase, anyHead []float64
	for _, c := range comparisons {
		if c.Base != nil {
			anyBase = append(anyBase, *c.Base)
		}
		if c.Head != nil {
			anyHead = append(anyHead, *c.Head)
		}
		if c.Base != nil && c.Head != nil {
			base, head = append(base, *c.Base), append(head, *c.Head)
		}
	}
	if len(anyBase) == 0 || len(anyHead) == 0 {
		base, head = anyBase, anyHead
	}
	return plainComparison(spec, summarise(base, stats.Mean), summarise(head, stats.Mean))
}

func (g group) column(name result.Metric) []result.Comparison {
	column := make([]result.Comparison, len(g.rows))
	for i, row := range g.rows {
		column[i] = row.Metrics[name]
	}
	return column
}

// sumUp fills in the total's figures. Of its metrics, only exact ones get a status here.
func (g group) sumUp() {
	*g.total = result.Cell{CellID: g.cells[0].Total(), Flags: []result.Flag{}}
	g.total.Metrics = map[result.Metric]result.Comparison{}
	stages := map[string][]result.Comparison{}
	for _, row := range g.rows {
		g.total.Pairs += row.Pairs
		for name, stage := range row.Stages {
			stages[name] = append(stages[name], stage)
		}
	}
	g.total.Stages = map[string]result.Comparison{}
	for name, column := range stages {
		// A case that skips a stage spends no time in it, and the stages should still add up.
		for range g.rowsWithStages() - len(column) {
			column = append(column, result.Comparison{Base: zeroIf(column[0].Base), Head: zeroIf(column[0].Head)})
		}
		g.total.Stages[name] = meanOfMeans(g.cells[0].stageMetric(), column)
	}
	for _, spec := range g.metrics() {
		g.total.Metrics[spec.Name] = g.sumUpMetric(spec)
	}
	for _, spec := range g.cells[0].overheads {
		g.judgeOverhead(spec)
	}
	g.total.Flags = append(g.total.Flags, g.stageDrift()...)
}

func zeroIf(present *float64) *float64 {
	if present == nil {
		return nil
	}
	return new(float64)
}

func (g group) rowsWithStages() int {
	count := 0
	for _, row := range g.rows {
		if len(row.Stages) > 0 {
			count++
		}
	}
	return count
}

func (g group) sumUpMetric(spec metric) result.Comparison {
	column := g.column(spec.Name)
	total := meanOfMeans(spec, column)
	varies := slices.ContainsFunc(g.sampled().column(spec.Name), func(c result.Comparison) bool {
		return !c.Exact && (c.Status == result.Unconfirmed || c.Interval != nil)
	})
	oneRep := g.lead().Reps == 1 && !g.lead().suite.Scripted
	if total.Status == result.Unknown || !spec.canBeExact() || oneRep || varies {
		return total
	}
	total.Exact = true
	moved := changeBetween(spec, *total.Base, *total.Head)
	setChange(&total, moved)
	if moved.way == flat || !spec.Decides {
		return total
	}
	// An exact total takes its status from its cells, which have repeated and were compared fairly.
	if status := moved.way.status(spec); hasStatus(column, status) {
		total.Status = status
	} else if hasStatus(column, result.Unknown) {
		total.Status, total.Note = result.Unknown, "moved with cells that were not tested"
	}
	return total
}

func hasStatus(column []result.Comparison, status result.Status) bool {
	return slices.ContainsFunc(column, func(c result.Comparison) bool { return c.Status == status })
}

// pooledTest is the one look at a total's whole screen, which catches a small shift in everything.
type pooledTest struct {
	group
	spec metric
}

func pooledTests(groups []group) []pooledTest {
	var tests []pooledTest
	for _, g := range groups {
		for _, spec := range g.metrics() {
			total := g.total.Metrics[spec.Name]
			if spec.Decides && !total.Exact && total.Status != result.Unknown && !g.lead().suite.Scripted {
				tests = append(tests, pooledTest{g.sampled(), spec})
			}
		}
	}
	return tests
}

// gatedAlpha is the level for one variant once a wider test, the gate, has shown a shift that way.
// On unchanged code the gate has already paid for any error, so this spends none of the run's alpha.
const gatedAlpha = 0.025

// pooledWeight is a test's part in the split of alpha. CPU time is so steady that it needs little.
func pooledWeight(spec metric) float64 {
	if spec.CPU {
		return 0.1
	}
	return 1
}

// gateWeight multiplies a gate's weight, since a gate stands for several totals.
const gateWeight = 5

// gateID is the same for the tests of one metric in all of a suite's variants.
type gateID struct {
	suite  string
	metric result.Metric
}

func (t pooledTest) gate() gateID { return gateID{t.total.Suite, t.spec.Name} }

// judgeTotals splits alpha over the tests. An alpha of 0 gives their estimates alone.
func judgeTotals(tests []pooledTest, alpha float64) {
	// One variant has too few pairs to show 5% on a busy machine, so such a time is also tested over all of them.
	gates := map[gateID]sample{}
	for _, test := range tests {
		if pooled, complete := test.pool(); complete && (test.spec.Latency || test.spec.CPU) {
			gates[test.gate()] = sample{test.spec, append(gates[test.gate()].observations, pooled.observations...)}
		}
	}
	weights := 0.0
	for _, test := range tests {
		weights += pooledWeight(test.spec)
	}
	for _, gate := range gates {
		weights += gateWeight * pooledWeight(gate.spec)
	}
	for _, test := range tests {
		oneSided := alpha * pooledWeight(test.spec) / weights / 2
		pooled, complete := test.pool()
		moved, testable := pooled.movement()
		if !testable {
			continue
		}
		total := test.total.Metrics[test.spec.Name]
		confirmed := false
		if complete && alpha > 0 && moved.way != flat {
			pValue, level := pooled.pValue(moved.way), oneSided
			gate, gated := gates[test.gate()]
			if gated && pValue > level && gate.pValue(moved.way) <= gateWeight*oneSided {
				level = gatedAlpha
			}
			confirmed, total.PValue, total.Alpha = pValue <= level, &pValue, &level
		}
		setChange(&total, moved)
		// A total also takes the status of its confirmed cells when it is past the band and its interval excludes zero.
		column, status := test.column(test.spec.Name), moved.way.status(test.spec)
		if confirmed || moved.way != flat && moved.Low*moved.High > 0 && hasStatus(column, status) {
			total.Status = status
		}
		if len(column) == 1 && column[0].Status.Moved() {
			total = column[0]
		}
		test.total.Metrics[test.spec.Name] = total
		if confirmed && test.unconfirmedCells().pValue(moved.way) <= gatedAlpha {
			test.markCellsWithTotal(moved.way)
		}
	}
}

// unconfirmedCells pools the cells with no status of their own. Unless they shift too, the total says nothing of them.
func (t pooledTest) unconfirmedCells() sample {
	confirmed := func(c *cell) bool { return c.assessmentOf(t.spec.Name).status.Moved() }
	t.cells = slices.DeleteFunc(slices.Clone(t.cells), confirmed)
	pooled, _ := t.pool()
	return pooled
}

// pool gathers the screen's pairs. Only a complete screen is tested, or a resumed run would look twice.
func (t pooledTest) pool() (pooled sample, complete bool) {
	pooled, complete = sample{spec: t.spec}, true
	for _, c := range t.cells {
		screened := c.assessmentOf(t.spec.Name).sample.screened()
		pooled.observations = append(pooled.observations, screened.observations...)
		complete = complete && c.Reps >= minReps && len(c.missing(result.Screen, 0, c.Reps)) == 0
	}
	return pooled, complete
}

func (s sample) pValue(way direction) float64 {
	differences := s.evidenceFor(way).testedDifferences(way)
	if s.spec.Unit == result.Share {
		return stats.SignTest(differences)
	}
	return stats.SignedRankTest(differences)
}

// markCellsWithTotal marks the unconfirmed cells that went the way of a confirmed total.
func (t pooledTest) markCellsWithTotal(way direction) {
	if !t.total.Metrics[t.spec.Name].Status.Moved() {
		return
	}
	for _, row := range t.rows {
		c := row.Metrics[t.spec.Name]
		if c.Status == result.Unconfirmed && c.Change != nil && *c.Change*float64(way) > 0 {
			c.WithTotal = true
			row.Metrics[t.spec.Name] = c
		}
	}
}
