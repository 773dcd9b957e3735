package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// reading is one metric of one cell or total. Its figures cover every trial, unless onBasis made it.
type reading struct {
	result.Comparison
	cell *cell
	spec result.MetricSpec
}

// readings lists a cell's metrics in their suite's order, then a few that its description lacks.
func readings(c *cell) []reading {
	specs := c.suite.MetricsOf(c.Variant)
	for _, name := range slices.Sorted(maps.Keys(c.Metrics)) {
		if name == result.CrashRate {
			specs = append(specs, result.CrashRateSpec())
		} else if _, described := c.suite.Metric(name); !described && len(specs) < mostMetrics {
			specs = append(specs, result.MetricSpec{Name: name, Decides: c.Metrics[name].Status.Moved()})
		}
	}
	var all []reading
	for _, spec := range specs {
		if comparison, ok := c.Metrics[spec.Name]; ok {
			all = append(all, reading{comparison, c, spec})
		}
	}
	return all
}

// readingOf returns a known metric of a cell. If the cell lacks it, the values are missing.
func readingOf(c *cell, metric result.Metric) reading {
	spec, _ := c.suite.Metric(metric)
	return reading{c.Metrics[metric], c, spec}
}

func (r reading) metric() string { return name(string(r.spec.Name)) }
func (r reading) base() string   { return amount(r.spec.Unit, r.Base) }
func (r reading) head() string   { return amount(r.spec.Unit, r.Head) }

// label is what tables call the metric.
func (r reading) label() string {
	if r.cell.plainWords {
		return r.title()
	}
	return r.metric()
}

func (r reading) id() result.Change { return result.Change{CellID: r.cell.CellID, Metric: r.spec.Name} }

func (r reading) isScore() bool { return r.spec.Name == r.cell.suite.Score }

func (r reading) measured() bool     { return orNull(r.Base) != nil || orNull(r.Head) != nil }
func (r reading) hasBothSides() bool { return orNull(r.Base) != nil && orNull(r.Head) != nil }

// change returns the change between the two figures, to order and to draw by. A report prints only confirmedChange.
// It is false when a side is missing, or when a cost rose from 0.
func (r reading) change() (float64, bool) {
	base, hasBase := known(r.Base)
	head, hasHead := known(r.Head)
	if !hasBase || !hasHead {
		return 0, false
	}
	change := head - base
	if r.spec.Unit != result.Share && change != 0 {
		change /= math.Abs(base)
	}
	return known(&change)
}

// size orders changes by how far they went, so that half and double are equal.
func (r reading) size() float64 {
	change, ok := r.change()
	switch {
	case ok && r.spec.Unit == result.Share:
		return math.Abs(change)
	case !ok || change <= -1:
		return math.MaxFloat64
	}
	return math.Abs(math.Log1p(change))
}

func (r reading) leansWorse() bool {
	change, _ := r.change()
	return change < 0 == r.spec.HigherIsBetter()
}

// values writes both sides, or one figure when they agree.
func (r reading) values() string {
	if r.base() == r.head() {
		return r.base()
	}
	base, head := r.base(), r.head()
	if figure, unit, ok := strings.Cut(base, " "); ok && strings.HasSuffix(head, " "+unit) {
		base = figure
	}
	return base + " → " + head
}

const withTotal = "with total"

// status is the word for a metric that decides. A status that this version does not know is unknown.
func (r reading) status() string {
	switch {
	case r.WithTotal && !r.Status.Moved():
		return withTotal
	case r.Status.Moved(), r.Status == result.Same, r.Status == result.Unconfirmed:
		return string(r.Status)
	}
	return string(result.Unknown)
}

// statusSpan is the status as a table shows it.
func (r reading) statusSpan() page.Span {
	return page.Text(r.statusText()).In(statusTone(r.status()))
}

func (r reading) statusText() string {
	switch {
	case r.Accepted != nil:
		return r.status() + ", accepted"
	case r.sameOnlyInPairs():
		return r.status() + " in like runs"
	}
	return r.status()
}

func statusTone(status string) page.Tone {
	switch result.Status(status) {
	case result.Better:
		return page.Good
	case result.Worse:
		return page.Bad
	case result.Unknown:
		return page.Warning
	}
	return page.Quiet
}
