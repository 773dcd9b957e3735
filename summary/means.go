package summary

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

func everyMetric(reading) bool { return true }
func deciding(r reading) bool  { return r.spec.Decides }

func (v view) tasks() []*result.Cell {
	return v.where(func(c *result.Cell) bool { return c.Suite != result.Hook })
}

func (v view) events() []*result.Cell {
	return v.where(func(c *result.Cell) bool { return c.Suite == result.Hook })
}

// means gives a row to each cell and a column to each metric.
func means(cells []*result.Cell, show func(reading) bool) []page.Block {
	const mostColumns = 12
	var metrics []string
	for _, cell := range cells {
		for _, r := range readings(cell) {
			if show(r) && r.measured() && len(metrics) < mostColumns && !slices.Contains(metrics, r.metric()) {
				metrics = append(metrics, r.metric())
			}
		}
	}
	var rows [][]page.Span
	for _, cell := range cells {
		values := make([]page.Span, len(metrics))
		for _, r := range readings(cell) {
			if column := slices.Index(metrics, r.metric()); column >= 0 {
				values[column] = page.Text(r.valuesAndChange())
			}
		}
		status, tone := cellStatus(cell)
		rows = append(rows, slices.Concat(page.Texts(caseName(cell.CellID), variantName(cell.CellID)), values,
			[]page.Span{page.Text(status).In(tone), page.Text(flagCodes(cell)).In(page.Warning)}))
	}
	return table(slices.Concat([]string{"case", "variant"}, metrics, []string{"status", "flags"}), rows, mostRows)
}

// cellStatus is "same", or else each deciding metric that is not.
func cellStatus(cell *result.Cell) (string, page.Tone) {
	var parts []string
	tone, judged := page.Quiet, false
	gravity := []page.Tone{page.Quiet, page.Warning, page.Good, page.Bad}
	for _, r := range readings(cell) {
		if !r.spec.Decides {
			continue
		}
		judged = true
		if r.status() != string(result.Same) {
			parts = append(parts, r.metric()+" "+r.status())
		}
		if next := statusTone(r.status()); slices.Index(gravity, next) > slices.Index(gravity, tone) {
			tone = next
		}
	}
	switch {
	case !judged:
		return string(result.Unknown), page.Warning
	case len(parts) == 0:
		return string(result.Same), tone
	}
	return strings.Join(parts, ", "), tone
}

// unknowns explains the metrics that could not be judged, each reason once.
func (v view) unknowns() page.List {
	var noted []reading
	for _, cell := range v.cells {
		for _, r := range readings(cell) {
			if r.spec.Decides && r.Note != "" && r.status() == string(result.Unknown) {
				noted = append(noted, r)
			}
		}
	}
	var items page.List
	for _, same := range groupBy(noted, func(r reading) string { return r.Note }) {
		var ids []result.CellID
		for _, ofCell := range groupBy(same, func(r reading) *result.Cell { return r.cell }) {
			ids = append(ids, ofCell[0].cell.CellID)
		}
		items = append(items, page.Line{
			page.Code(string(result.Unknown)).In(page.Warning),
			page.Textf(" (%s of %s): %s", some(distinct(same, reading.metric), 3), cellNames(ids, 4), sentence(message(same[0].Note))),
		})
	}
	return shortList(items, v.problems)
}
