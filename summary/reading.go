package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// reading is one metric of one cell or total.
type reading struct {
	result.Comparison
	cell *cell
	spec result.MetricSpec
	// estimated says that Head is worked out from Base and the change.
	estimated bool
}

// estimateMark stands before such a figure.
const estimateMark = "≈"

// newReading makes the change agree with the two figures. The judge estimates a change from the pairs, and each figure
// from one side's trials, so they can differ. Where both tell the same story, the change is the one between the figures.
// Where they do not, the judge's is right, and head's figure gives way.
func newReading(comparison result.Comparison, c *cell, spec result.MetricSpec) reading {
	r := reading{Comparison: comparison, cell: c, spec: spec}
	judged, hasJudged := known(r.Change)
	r.Change = nil
	own, hasOwn := r.change()
	if !hasOwn || !hasJudged {
		r.Interval = nil
		return r
	}
	low, high, hasInterval := r.interval()
	inInterval := !hasInterval || low <= own && own <= high
	side := func(change float64) float64 {
		if math.Abs(change) <= spec.Threshold() || math.Abs(change**r.Base) < spec.Floor {
			return 0
		}
		return math.Copysign(1, change)
	}
	misleads := side(own) != side(judged) && r.Status != result.Same || r.Status.Moved() && !inInterval ||
		r.Status == result.Same && side(own) != 0 && side(judged) == 0
	if misleads && spec.Unit != result.Share && spec.Decides && *r.Base > 0 {
		r.Head, r.estimated = new(*r.Base*(1+judged)), true
	} else if !inInterval {
		r.Interval = nil
	}
	return r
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
			all = append(all, newReading(comparison, c, spec))
		}
	}
	return all
}

// readingOf returns a known metric of a cell. If the cell lacks it, the values are missing.
func readingOf(c *cell, metric result.Metric) reading {
	spec, _ := c.suite.Metric(metric)
	return newReading(c.Metrics[metric], c, spec)
}

func (r reading) metric() string { return name(string(r.spec.Name)) }
func (r reading) base() string   { return amount(r.spec.Unit, r.Base) }

func (r reading) head() string {
	if r.estimated {
		return estimateMark + amount(r.spec.Unit, r.Head)
	}
	return amount(r.spec.Unit, r.Head)
}

// label is what tables call the metric.
func (r reading) label() string {
	if r.cell.plainWords {
		return r.title()
	}
	return r.metric()
}

func (r reading) isScore() bool { return r.spec.Name == r.cell.suite.Score }

func (r reading) measured() bool     { return orNull(r.Base) != nil || orNull(r.Head) != nil }
func (r reading) hasBothSides() bool { return orNull(r.Base) != nil && orNull(r.Head) != nil }

// change returns the change between the two figures.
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

func (r reading) interval() (low, high float64, ok bool) {
	if r.Interval == nil || r.Exact {
		return 0, 0, false
	}
	low, hasLow := known(&r.Interval[0])
	high, hasHigh := known(&r.Interval[1])
	return low, high, hasLow && hasHigh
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

func (r reading) changeText() string {
	if change, ok := r.change(); ok {
		return signed(r.spec.Unit, change)
	}
	if !r.hasBothSides() {
		return missing
	}
	return "from 0"
}

func (r reading) changeWithInterval() string {
	if low, high, ok := r.interval(); ok {
		return r.changeText() + " (" + signedRange(r.spec.Unit, low, high) + ")"
	}
	if r.Exact && r.hasBothSides() {
		return r.changeText() + " (exact)"
	}
	return r.changeText()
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

// valuesAndChange adds the change when it is past the band.
func (r reading) valuesAndChange() string {
	if r.Status == result.Same || r.base() == r.head() || !r.hasBothSides() {
		return r.values()
	}
	return r.values() + " (" + r.changeText() + ")"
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
	if r.Accepted != nil {
		return r.status() + ", accepted"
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
