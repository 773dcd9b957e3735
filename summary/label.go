package summary

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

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
