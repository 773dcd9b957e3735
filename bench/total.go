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

func (g group) metrics() []metric { return g.cells[0].metrics }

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
	varies := slices.ContainsFunc(column, func(c result.Comparison) bool {
		return !c.Exact && (c.Status == result.Unconfirmed || c.Interval != nil)
	})
	if total.Status == result.Unknown || !spec.canBeExact() || g.cells[0].Reps == 1 || varies {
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
