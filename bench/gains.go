package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// withholdGains takes back the savings that a broken check may explain, since dropping text is the cheapest way
// to save. Those are every cost in the suite where it broke, and tokens in any suite. Suites with transcripts
// call the same tools, so they count as one: a search that finds nothing is quick in all of them.
func withholdGains(groups []group) {
	brokeIn, brokeUnder, toolBrokeUnder := map[result.CellID]bool{}, map[string]bool{}, map[string]bool{}
	for _, g := range groups {
		for i, row := range g.rows {
			if slices.ContainsFunc(row.Checks, func(c result.CheckComparison) bool { return c.Status == result.Worse }) {
				brokeIn[suiteOf(g.cells[i])], brokeUnder[row.Setting] = true, true
				toolBrokeUnder[row.Setting] = toolBrokeUnder[row.Setting] || g.cells[i].suite.Transcripts
			}
		}
	}
	for _, g := range groups {
		for _, spec := range slices.Concat(g.metrics(), g.lead().overheads) {
			suspect := brokeIn[suiteOf(g.lead())] || brokeUnder[g.total.Setting] && spec.Unit == result.Tokens ||
				toolBrokeUnder[g.total.Setting] && g.lead().suite.Transcripts
			if !suspect || spec.isScore() {
				continue
			}
			g.withhold(spec, "a check broke", func(*result.Cell) bool { return true })
		}
	}
}

// withholdCPUGains takes back a saving of CPU time where the caller now waits longer.
func withholdCPUGains(groups []group) {
	for _, g := range groups {
		metrics := g.metrics()
		waitsLonger := func(row *result.Cell) bool {
			return slices.ContainsFunc(metrics, func(spec metric) bool {
				return spec.Latency && (row.Metrics[spec.Name].Status == result.Worse ||
					g.total.Metrics[spec.Name].Status == result.Worse)
			})
		}
		anyWaitsLonger := slices.ContainsFunc(g.rows, waitsLonger)
		for _, spec := range metrics {
			if spec.CPU && anyWaitsLonger {
				g.withhold(spec, "the wait grew", func(row *result.Cell) bool { return row == g.total || waitsLonger(row) })
			}
		}
	}
}

// withhold makes the metric's gains unknown, in the rows that are chosen.
func (g group) withhold(spec metric, cause string, chosen func(*result.Cell) bool) {
	totalGained := g.total.Metrics[spec.Name].Status == result.Better
	for _, row := range append(slices.Clone(g.rows), g.total) {
		c := row.Metrics[spec.Name]
		if c.Status == result.Better && chosen(row) || c.WithTotal && totalGained {
			c.Status, c.WithTotal, c.Note = result.Unknown, false, "not counted as a gain, since "+cause
			row.Metrics[spec.Name] = c
		}
	}
}
