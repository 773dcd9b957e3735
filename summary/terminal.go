package summary

import (
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// Terminal returns the report as text that is safe on a terminal and in a
// runner's log. What moved and the verdict come last, where the eye lands.
func Terminal(report *result.Report, color bool) string {
	v := newView(report, Context{}, complete)
	// A terminal has no fold in which to find the other cases that moved.
	v.perShift, v.differences = mostRows, brief.differences
	return page.Terminal(color, slices.Concat(
		[]page.Block{v.scopeLine(true)},
		each(v.plain, func(s suiteView) []page.Block {
			return s.section(s.casesTitle(), append(narrowMeans(s.cells), sameNote(s.cells)...)...)
		}),
		each(v.sized, func(s suiteView) []page.Block {
			totals := narrowMeans(s.where((*cell).isTotal))
			return s.section(capitalised(s.suite.Name)+" (base → head)", append(totals, s.growthSentences()...)...)
		}),
		v.section("Settings side by side", v.settingTables(true)...),
		v.section("Flags", list(v.runFlags(), v.flagLegend(), v.unknowns())...),
		v.section("Problems", list(v.problemList())...),
		v.section("Moved", v.movedTable()...),
		v.firstDifferences(),
		[]page.Block{v.costLine(), v.reproduceLine(), v.verdictLine("")},
		v.logTail(),
	)...)
}

// Table returns a table for the terminal. Its cells may hold untrusted text.
func Table(header []string, rows [][]string) string {
	table := page.Table{Header: header}
	for _, row := range rows {
		table.Rows = append(table.Rows, page.Texts(row...))
	}
	return page.Terminal(false, table)
}

// Plan returns what a run would measure, for --dry-run.
func Plan(run result.Run) string {
	planned := &result.Report{Base: run.Base, Head: run.Head, Filter: run.Filter, Flags: run.Flags, Suites: run.Suites}
	v := newView(planned, Context{}, complete)
	var rows [][]page.Span
	pairs, paid := 0, 0
	for _, c := range run.Cells {
		shard := ""
		if run.Shard.Count > 1 {
			if c.Shard != run.Shard.Index {
				continue
			}
			shard = fmt.Sprintf("%d/%d", c.Shard, run.Shard.Count)
		}
		named := v.cellNamed(c.CellID)
		rows = append(rows, page.Texts(named.suite.Name, named.caseName(), named.variantName(), fmt.Sprint(c.Reps), shard))
		pairs += c.Reps
		if named.suite.UsesModel(c.Variant) {
			paid += c.Reps
		}
	}
	cost := "None calls a model."
	if paid > 0 {
		cost = "Models are called in " + count(2*paid, "trial") + "."
	}
	return page.Terminal(false, slices.Concat(
		[]page.Block{v.scopeLine(true)},
		table([]string{"suite", "case", "variant", "pairs", "shard"}, rows, len(rows)),
		list(v.runFlags()),
		paragraph(fmt.Sprintf("Planned: %s, %s, %s. %s Cells that move get more pairs, to confirm.",
			count(len(rows), "cell"), count(pairs, "pair"), count(2*pairs, "trial"), cost)),
	)...)
}

// Label returns a terminal table of one side measured alone, which the report
// holds as head. With nothing to compare, it gives no verdict and no status.
func Label(report *result.Report) string {
	v := newView(report, Context{}, complete)
	return page.Terminal(false, slices.Concat(
		[]page.Block{page.Line(revisionSpans("label", v.Head, true))},
		each(v.plain, func(s suiteView) []page.Block { return s.headMeans(everyMetric) }),
		each(v.sized, func(s suiteView) []page.Block { return s.headMeans(deciding) }),
		v.section("Flags", list(v.runFlags(), v.flagLegend())...),
		v.section("Problems", list(v.problemList())...),
		paragraph(v.spend()),
		paragraph(sentence(v.reason())), v.logTail(),
	)...)
}

func (v suiteView) headMeans(show func(reading) bool) []page.Block {
	grid := newGrid(v.cells, show, reading.head)
	grid.addColumn("trials", func(c *cell) page.Span { return page.Textf("%d", c.Pairs) })
	return v.section(v.suite.Title, grid.blocks()...)
}
