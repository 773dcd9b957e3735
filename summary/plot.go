package summary

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// changePlot shows one metric's change in every cell, on one axis. Positions run from 0 to 100.
type changePlot struct {
	Metric, Title, Remark     string
	Ticks                     []tick
	Zero, BandFrom, BandWidth float64
	Rows                      []changeRow // the totals and what moved
	Others                    []changeRow // folded
	OthersTitle               string
	Open                      bool
}

type changeRow struct {
	Case, Variant, Values, Change, Status string
	Tone                                  page.Tone
	Total, Drawn                          bool
	At, Low, High                         float64
}

// changePlots returns a plot for each metric that decides, those that moved first.
func (v view) changePlots() []changePlot {
	const mostPlots = 12
	var all []reading
	for _, c := range v.cells {
		for _, r := range readings(c) {
			if r.Status.Moved() || r.WithTotal {
				r = r.onBasis()
			}
			all = append(all, r)
		}
	}
	all = slices.DeleteFunc(all, func(r reading) bool {
		return !r.spec.Decides || !r.measured() || r.cell.isScripted() && !r.Status.Moved()
	})
	groups := lists.GroupBy(all, func(r reading) [2]string { return [2]string{r.cell.Suite, string(r.spec.Name)} })
	rank := map[result.Metric]int{}
	for i, s := range slices.Backward(v.shifts) {
		rank[s.lead().spec.Name] = i - len(v.shifts)
	}
	slices.SortStableFunc(groups, func(a, b []reading) int { return rank[a[0].spec.Name] - rank[b[0].spec.Name] })
	var plots []changePlot
	for _, group := range first(groups, mostPlots) {
		plot := plotChanges(group)
		plot.Remark, plot.Open = v.plotRemark(group)
		plots = append(plots, plot)
	}
	return plots
}

// plotRemark sums a plot up. Those that moved are open; if none did, those that came nearest.
func (v view) plotRemark(group []reading) (remark string, open bool) {
	direction := "lower is better"
	if group[0].spec.HigherIsBetter() {
		direction = "higher is better"
	}
	switch {
	case slices.ContainsFunc(group, func(r reading) bool { return r.Status.Moved() }):
		return direction, true
	case slices.ContainsFunc(group, func(r reading) bool { return r.Status != result.Same }):
		return "no confirmed change; " + direction, len(v.shifts) == 0
	}
	return "same in every case", false
}

func plotChanges(group []reading) changePlot {
	const mostOpen, mostFolded = 8, 300
	slices.SortStableFunc(group, func(a, b reading) int {
		return cmp.Or(
			trueFirst(a.Status == result.Worse, b.Status == result.Worse),
			trueFirst(a.Status.Moved(), b.Status.Moved()),
			trueFirst(a.cell.isTotal(), b.cell.isTotal()),
			cmp.Compare(b.size(), a.size()),
		)
	})
	shown := first(group, mostOpen+mostFolded)
	axis := newChangeAxis(shown)
	band, _ := known(new(group[0].spec.Threshold()))
	plot := changePlot{
		Metric: group[0].metric(), Title: capitalised(group[0].title()), Ticks: axis.ticks(),
		Zero: axis.position(0), BandFrom: axis.position(-band),
		BandWidth: axis.position(band) - axis.position(-band),
	}
	if group[0].title() == plot.Metric {
		plot.Metric = ""
	}
	for _, r := range shown {
		if len(plot.Rows) < mostOpen && (r.Status.Moved() || r.cell.isTotal()) {
			plot.Rows = append(plot.Rows, axis.row(r))
		} else {
			plot.Others = append(plot.Others, axis.row(r))
		}
	}
	plot.OthersTitle = count(len(plot.Others), "more row")
	if len(shown) < len(group) {
		plot.OthersTitle += " (" + decimal(float64(len(group)-len(shown)), 0) + " others are in metrics.json)"
	}
	return plot
}

// changeAxis is linear for a share. For a cost it is logarithmic, so half and double are equally far.
type changeAxis struct {
	unit     result.Unit
	from, to float64
}

func newChangeAxis(group []reading) changeAxis {
	axis := changeAxis{unit: group[0].spec.Unit, from: -0.12, to: 0.12}
	for _, r := range group {
		change, ok := r.change()
		switch {
		case !r.hasBothSides(), r.contradictsStatus():
			continue
		case !ok: // from 0, which no axis holds: leave room, and draw it at the edge
			change = 3
		case change <= -1 && axis.unit != result.Share:
			change = -0.9
		}
		low, high, _ := r.interval()
		for _, value := range []float64{change, low, high} {
			axis.from, axis.to = min(axis.from, axis.scale(value)), max(axis.to, axis.scale(value))
		}
	}
	margin := (axis.to - axis.from) * 0.09
	axis.from, axis.to = axis.from-margin, axis.to+margin
	return axis
}

func (a changeAxis) scale(change float64) float64 {
	if a.unit == result.Share {
		return max(-1, min(1, change))
	}
	return math.Log(max(1e-4, min(1e4, 1+change)))
}

func (a changeAxis) position(change float64) float64 {
	return 100 * max(0, min(1, (a.scale(change)-a.from)/(a.to-a.from)))
}

// ticks picks round changes, the roundest first, that leave room for each other's labels.
func (a changeAxis) ticks() []tick {
	const leastApart, edge = 20, 4
	round := []float64{0, -0.5, 1, -0.9, 9, -0.99, 99, -0.999, 999, 29, -0.97, -0.75, 3, -0.25, 0.5, 0.25, -0.1, 0.1}
	if a.unit == result.Share {
		round = []float64{0, -1, 1, -0.5, 0.5, -0.2, 0.2, -0.1, 0.1}
	}
	var ticks []tick
	for _, change := range round {
		at := a.position(change)
		crowded := slices.ContainsFunc(ticks, func(t tick) bool { return math.Abs(t.At-at) < leastApart })
		if !crowded && at > edge && at < 100-edge {
			ticks = append(ticks, tick{at, signed(a.unit, change)})
		}
	}
	return ticks
}

func (a changeAxis) row(r reading) changeRow {
	row := changeRow{
		Case: r.cell.caseName(), Variant: r.cell.variantName(), Values: r.evidentValues(), Change: r.changeWithInterval(),
		Status: r.statusText(), Tone: statusTone(r.status()), Total: r.cell.isTotal(),
		Drawn: r.hasBothSides() && !r.contradictsStatus(), At: 100,
	}
	if change, ok := r.change(); ok {
		row.At = a.position(change)
	}
	row.Low, row.High = row.At, row.At
	if low, high, ok := r.interval(); ok {
		row.Low, row.High = a.position(low), a.position(high)
	}
	return row
}

// plottedRow gives a template a row together with its plot's axis.
type plottedRow struct {
	Plot changePlot
	Row  changeRow
}

// With is called from the template, which can pass only one value.
func (p changePlot) With(row changeRow) plottedRow { return plottedRow{p, row} }
