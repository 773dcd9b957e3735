package summary

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

func everyMetric(reading) bool { return true }
func deciding(r reading) bool  { return r.spec.Decides }

// grid gives a row to each cell and a column to each metric.
type grid struct {
	page.Table
	cells []*cell
}

func newGrid(cells []*cell, show func(reading) bool, write func(reading) string) *grid {
	const mostColumns = 12
	var metrics, labels []string
	for _, c := range cells {
		for _, r := range readings(c) {
			if show(r) && r.measured() && len(metrics) < mostColumns && !slices.Contains(metrics, r.metric()) {
				metrics, labels = append(metrics, r.metric()), append(labels, r.label())
			}
		}
	}
	g := &grid{page.Table{Header: append([]string{"case", "variant"}, labels...)}, cells}
	for _, c := range cells {
		values := make([]page.Span, len(metrics))
		for _, r := range readings(c) {
			if column := slices.Index(metrics, r.metric()); column >= 0 {
				values[column] = page.Text(write(r))
			}
		}
		g.Rows = append(g.Rows, append(page.Texts(c.caseName(), c.variantName()), values...))
	}
	return g
}

func (g *grid) addColumn(title string, write func(*cell) page.Span) {
	g.Header = append(g.Header, title)
	for i, c := range g.cells {
		g.Rows[i] = append(g.Rows[i], write(c))
	}
}

func (g *grid) blocks() []page.Block { return table(g.Header, g.Rows, mostRows) }

func withRows(cells []*cell) []*cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return !c.hasRow() })
}

func means(cells []*cell, show func(reading) bool) []page.Block {
	grid := newGrid(withRows(cells), show, reading.valuesAndChange)
	grid.addColumn("status", statusSpan)
	grid.addColumn("flags", flagsSpan)
	return grid.blocks()
}

// narrowMeans leaves changes and flags to other sections, so as to fit a terminal.
func narrowMeans(cells []*cell) []page.Block {
	grid := newGrid(withRows(cells), deciding, reading.explainedValues)
	grid.addColumn("status", statusSpan)
	return grid.blocks()
}

func statusSpan(c *cell) page.Span {
	status, tone := cellStatus(c)
	return page.Text(status).In(tone)
}

func flagsSpan(c *cell) page.Span { return page.Text(flagCodes(c)).In(page.Warning) }

// sameNote says why figures that differ can be the same, when some of the cells need that said.
func sameNote(cells []*cell) []page.Block {
	var floored []reading
	var notes []string
	scoredApart, sameInPairs := false, false
	for _, c := range withRows(cells) {
		score := readingOf(c, c.suite.Score)
		scoredApart = scoredApart || score.base() != score.head()
		for _, r := range readings(c) {
			sameInPairs = sameInPairs || r.sameOnlyInPairs()
			if r.spec.Decides && r.Status == result.Same && r.isPastBand() && r.isUnderFloor() {
				floored = append(floored, r)
			}
		}
	}
	if len(floored) > 0 {
		floors := lists.Keys(floored, func(r reading) string {
			return amount(r.spec.Unit, &r.spec.Floor) + " for " + r.label()
		})
		notes = append(notes, "A change of under "+some(floors, len(floors))+" is too small to count.")
	}
	if scoredApart {
		notes = append(notes, "Costs are judged only where both sides scored alike.")
	}
	if sameInPairs {
		notes = append(notes, "The figures cover every run, so they can differ where like runs were the same.")
	}
	return paragraph(strings.Join(notes, " "))
}

func (v suiteView) casesTitle() string { return v.suite.Title + " (base → head)" }

func (v suiteView) caseSection() []page.Block {
	return v.section(v.casesTitle(), slices.Concat(means(v.cells, everyMetric), sameNote(v.cells), v.scriptedTable())...)
}

// separator keeps a title of several words apart from its status.
func (r reading) separator() string {
	if r.cell.plainWords {
		return ": "
	}
	return " "
}

// cellStatus is "same", or else each deciding metric that is not.
func cellStatus(c *cell) (string, page.Tone) {
	var parts []string
	tone, judged := page.Quiet, false
	gravity := []page.Tone{page.Quiet, page.Warning, page.Good, page.Bad}
	for _, r := range readings(c) {
		if !r.spec.Decides || !r.measured() && r.spec.Name != c.suite.Score {
			continue
		}
		judged = true
		if r.status() != string(result.Same) {
			parts = append(parts, r.label()+r.separator()+r.statusText())
		}
		if next := statusTone(r.status()); slices.Index(gravity, next) > slices.Index(gravity, tone) {
			tone = next
		}
	}
	switch {
	case !judged || !isMeasured(c):
		return string(result.Unknown), page.Warning
	case len(parts) == 0:
		return string(result.Same), tone
	}
	return strings.Join(parts, ", "), tone
}

// unknowns explains the metrics that could not be judged, each reason once.
func (v view) unknowns() page.List {
	var noted []reading
	for _, c := range v.cells {
		for _, r := range readings(c) {
			if r.spec.Decides && r.Note != "" && (r.hasBothSides() || r.measured() && !c.isScripted()) && r.status() == string(result.Unknown) {
				noted = append(noted, r)
			}
		}
	}
	var items page.List
	for _, same := range lists.GroupBy(noted, func(r reading) string { return r.Note }) {
		cells := cellNames(lists.Keys(same, func(r reading) *cell { return r.cell }), 4)
		items = append(items, page.Line{
			page.Code(string(result.Unknown)).In(page.Warning),
			page.Textf(" (%s of %s): %s", some(lists.Keys(same, reading.label), 3), cells, sentence(message(same[0].Note))),
		})
	}
	return shortList(items, v.problems)
}
