package summary_test

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary"
)

// describedReport adds a suite that is not built in, at two sizes, to regressedReport.
func describedReport() *result.Report {
	report := regressedReport()
	report.Suites = append(report.Suites, result.SuiteSpec{
		Name: "index", Title: "Queries", CaseNoun: "lookup", VariantNoun: "shelf", SizeUnit: "book", Score: "found", StagesOf: "scan_ms",
		Metrics: []result.MetricSpec{
			{Name: "found", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
			{Name: "wait_ms", Title: "waiting", Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing, Decides: true, Latency: true},
			{Name: "scan_ms", Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing},
		},
	})
	for _, size := range []string{"10", "500"} {
		cell := result.Cell{CellID: result.CellID{Suite: "index", Case: "by_author", Variant: size}, Pairs: 8, Metrics: metrics{
			"found": exact(1, 0.25, -0.75, result.Worse), "wait_ms": timed(2, 2, result.Same), "scan_ms": timed(1, 1, result.Same),
		}}
		report.Cells = append(report.Cells, cell)
		cell.Case = result.AllCases
		report.Totals = append(report.Totals, cell)
	}
	return report
}

func TestASuiteIsShownInItsOwnWords(t *testing.T) {
	report := describedReport()
	wantIn(t, summary.Comment(report, published), "1 index lookup with 10 and 500 books stored", `all lookups +\| 500 books +\| found +\| 100% +\| 25% `,
		`Queries \(base → head\)`, "Waiting by shelf size", "Index stages", "Spawn time by corpus size")
	wantIn(t, summary.Terminal(report, false), `Index \(base → head\)`, "From 10 to 500 books, waiting goes from 2 ms")
	wantIn(t, checkHTML(t, report, nil), "<h2>Waiting by shelf size</h2>", "<h2>Spawn time by corpus size</h2>")

	line := summary.HistoryLine(report, published)
	wantIn(t, string(line), `"metric":"found","unit":"share"`)
	wantNotIn(t, string(line), "wait_ms")
	wantIn(t, drawChart(t, slices.Concat(line, line)), ">found<", "PR 12: 25%")
}

func TestASuiteWithNoDescriptionIsNotTakenForAnother(t *testing.T) {
	report := describedReport()
	report.Suites = quietReport().Suites
	text := summary.Terminal(report, false)
	wantIn(t, text, `index \(base → head\)`, `all cases +500 +found`)
	wantNotIn(t, text, `(?s)Tasks.*by_author.*index \(base`)
}

func TestFlagsWithOneCauseShareALine(t *testing.T) {
	report := quietReport()
	for i, detail := range []string{"one", "two"} {
		report.Cells[i].Flags = []result.Flag{{Code: result.Errored, Cause: "read: a broke", Message: "read: a broke: " + detail}}
	}
	report.Cells[2].Flags = []result.Flag{{Code: result.Errored, Cause: "read: b broke", Message: "read: b broke"}}
	wantIn(t, summary.Terminal(report, false), `\(past_eof and fifo_hang\): read: a broke, for example: one\.`, `: read: b broke\.`)
}
