package bench

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// Why a cost that moved has the status Unknown.
const (
	scoredDifferently = "not tested, since the sides scored differently"
	savedByFailing    = "not counted as a gain, since the case fails"
)

// finite keeps NaN and infinity out of a report.
func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

// figure is what a report shows for one side, over all its trials.
func (c *cell) figure(side result.Side, spec metric) *float64 {
	source := spec
	if spec.P95Of != "" {
		source.MetricSpec = &result.MetricSpec{Name: spec.P95Of}
	}
	values := c.values(side, source)
	switch {
	case len(values) == 0:
		return nil
	case spec.P95Of != "":
		return finite(stats.Quantile(values, 0.95))
	default:
		return finite(spec.average(values))
	}
}

// setChange fills in a change that nothing has confirmed.
func setChange(comparison *result.Comparison, moved change) {
	comparison.Basis = moved.basis()
	if comparison.Exact {
		moved.Estimate = stats.Exactly(moved.Value)
	}
	comparison.Change, comparison.Interval = finite(moved.Value), nil
	if finite(moved.Low) != nil && finite(moved.High) != nil {
		comparison.Interval = &[2]float64{moved.Low, moved.High}
	}
	comparison.Status = result.Same
	if moved.way != flat {
		comparison.Status = result.Unconfirmed
	}
}

// plainComparison sets two figures side by side, with no test and no interval.
func plainComparison(spec metric, base, head *float64) result.Comparison {
	comparison := result.Comparison{Base: base, Head: head, Status: result.Unknown}
	switch {
	case base == nil && head == nil:
		comparison.Note = "not measured"
	case base == nil:
		comparison.Note = "no data on base"
	case head == nil:
		comparison.Note = "no data on head"
	default:
		setChange(&comparison, changeBetween(spec, *base, *head))
	}
	return comparison
}

// compare gives one metric of a cell that was measured in pairs.
func (c *cell) compare(spec metric) result.Comparison {
	comparison := plainComparison(spec, c.figure(result.Base, spec), c.figure(result.Head, spec))
	if c.suite.Scripted && spec.isScore() {
		return c.compareScripted(comparison)
	}
	a := c.assessmentOf(spec.Name)
	if a == nil {
		s := sampleOf(c.usable, spec).where(func(o observation) bool { return !o.errored })
		if s.size() > 0 {
			comparison.Exact = spec.canBeExact() && s.repeats()
			setChange(&comparison, s.change())
		}
		return comparison
	}

	comparison.Exact = a.exact
	moved, testable := a.sample.movement()
	switch {
	case a.status.Moved():
		setChange(&comparison, a.change)
	case testable && comparison.Status != result.Unknown:
		setChange(&comparison, moved)
	case comparison.Status == result.Unconfirmed:
		comparison.Status, comparison.Note = result.Unknown, scoredDifferently
		if a.sample.fair().size() > 0 {
			comparison.Note = savedByFailing
		}
	}
	comparison.PValue, comparison.Alpha = a.pValue, a.alpha
	if a.status != "" {
		comparison.Status, comparison.Note = a.status, a.note
	}
	return comparison
}

func (c *cell) assessmentOf(name result.Metric) *assessment {
	for _, a := range c.assessments {
		if a.sample.spec.Name == name {
			return a
		}
	}
	return nil
}

// stages compares the medians of each stage that the subject reported.
func (c *cell) stages() map[string]result.Comparison {
	values := map[string]map[result.Side][]float64{}
	for side, trials := range c.trials {
		for _, trial := range trials {
			for name, ms := range trial.Stages {
				if values[name] == nil {
					values[name] = map[result.Side][]float64{}
				}
				values[name][side] = append(values[name][side], ms)
			}
		}
	}
	stages := map[string]result.Comparison{}
	for name, sides := range values {
		base, head := summarise(sides[result.Base], stats.Median), summarise(sides[result.Head], stats.Median)
		stages[name] = plainComparison(c.stageMetric(), base, head)
	}
	return stages
}

// stageMetric is the metric that stages add up to, whose floor they share.
func (v *variant) stageMetric() metric {
	spec, _ := v.suite.Metric(v.suite.StagesOf)
	return metric{MetricSpec: &spec}
}

func summarise(values []float64, summary func([]float64) float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	return finite(summary(values))
}
