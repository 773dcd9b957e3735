package main

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// blocks is one metric of one cell, measured as all of base and then all of head.
type blocks struct {
	id         result.CellID
	spec       result.MetricSpec
	base, head []float64
}

// measureInBlocks runs the screen's trials as most tools would: unpaired, unshared and unconfirmed.
func (s scenario) measureInBlocks(seed uint64) []blocks {
	w := newSimulator(s.conditions, s.edit, seed)
	var all []blocks
	for _, cell := range w.plan() {
		suite, _ := suites.Find(cell.Suite)
		values := map[result.Side]map[result.Metric][]float64{result.Base: {}, result.Head: {}}
		for i, side := range []result.Side{result.Base, result.Head} {
			for range cell.Reps {
				trial := w.trial(cell.CellID, side, 1-w.firstSlot*float64(1-i))
				if cell.Suite == result.Hook && trial.Error == "" {
					trial.Values[cpuMS] = w.cpuInTurn(cell.CellID, side)
				}
				if trial.Error != "" && !trial.ProviderFault {
					trial.Values = map[result.Metric]float64{suite.Score: 0}
				}
				for metric, value := range trial.Values {
					values[side][metric] = append(values[side][metric], value)
				}
			}
		}
		for _, spec := range suite.MetricsOf(cell.Variant) {
			if base, head := values[result.Base][spec.Name], values[result.Head][spec.Name]; len(base) > 0 && len(head) > 0 {
				all = append(all, blocks{cell.CellID, spec, base, head})
			}
		}
	}
	return all
}

// baselineReport words what another rule found as a report, so that it is counted as ours is.
func baselineReport(all []blocks, differ func(blocks) bool) *result.Report {
	report := &result.Report{Verdict: result.NoChange}
	for _, b := range all {
		if !differ(b) {
			continue
		}
		status, verdict := result.Worse, result.Regressed
		if (stats.Mean(b.head) > stats.Mean(b.base)) == b.spec.HigherIsBetter() {
			status, verdict = result.Better, result.Improved
		}
		if report.Verdict != result.NoChange && report.Verdict != verdict {
			verdict = result.Mixed
		}
		report.Verdict = verdict
		report.Cells = append(report.Cells, result.Cell{
			CellID: b.id, Metrics: map[result.Metric]result.Comparison{b.spec.Name: {Status: status}},
		})
	}
	return report
}

func pastThreePercent(b blocks) bool {
	return math.Abs(stats.Mean(b.head)-stats.Mean(b.base)) > result.Band*stats.Mean(b.base)
}

// uTestRejects is Mann and Whitney's test at 5%, two-sided, by the normal curve.
func uTestRejects(b blocks) bool {
	u := 0.0
	for _, base := range b.base {
		for _, head := range b.head {
			if head > base {
				u++
			} else if head == base {
				u += 0.5
			}
		}
	}
	m, n := float64(len(b.base)), float64(len(b.head))
	return (math.Abs(u-m*n/2)-0.5)/math.Sqrt(m*n*(m+n+1)/12) > stats.NormalQuantile(0.975)
}
