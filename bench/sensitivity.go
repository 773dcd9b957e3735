package bench

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// A change must pass the screen and then confirmation. Nine in ten at each is four in five overall.
const stagePower = 0.9

// sensitivity gives, for each deciding metric, the smallest loss in one cell that the run would likely find.
func (g group) sensitivity(run result.Run) []result.Sensitivity {
	var all []result.Sensitivity
	g = g.sampled()
	if len(g.cells) == 0 {
		return nil
	}
	for _, spec := range g.metrics() {
		total := g.total.Metrics[spec.Name]
		if !spec.Decides || total.Base == nil || g.cells[0].Reps < minReps {
			continue
		}
		if smallest, ok := g.smallestChange(run, spec, total); ok && finite(smallest) != nil {
			all = append(all, result.Sensitivity{
				Suite: g.total.Suite, Variant: g.total.Variant, Setting: g.total.Setting, Metric: spec.Name, Change: smallest,
			})
		}
	}
	return all
}

func (g group) smallestChange(run result.Run, spec metric, total result.Comparison) (float64, bool) {
	// The screen's planned size counts, since a cell that has changed does not stop early.
	reps, method := float64(run.Cells[g.cells[0].index].Reps), methodFor(spec)
	lastLook := method.looks[len(method.looks)-1]
	if spec.Unit == result.Share {
		if total.Exact {
			return 0, true
		}
		// The screen must see the case fail at least once, and the sign test needs about a dozen such pairs.
		return max(1-math.Pow(0.2, 1/reps), 15/float64(lastLook.pairs)), true
	}
	smallest := max(spec.Threshold(), spec.Floor / *total.Base)
	if total.Exact {
		return smallest, true
	}
	stdDev, ok := g.stdDev(spec)
	first := g.cells[0]
	competing := 0 // cells, for a place on the shortlist
	for _, planned := range run.Cells {
		sameFamily := planned.Shard == first.Shard && first.suite.UsesModel(planned.Variant) == first.usesModel
		if planned.Suite == first.Suite && sameFamily && !first.suite.IsScripted(planned.Case) {
			competing++
		}
	}
	zPower := stats.NormalQuantile(stagePower)
	zShortlist := stats.NormalQuantile(max(0.5, 1-float64(method.candidates)/float64(competing)))
	alpha := alphaFor(run, first.usesModel) * lastLook.alphaShare / float64(2*method.candidates)
	screen := (zShortlist + zPower) * stdDev / math.Sqrt(reps)
	confirm := (stats.NormalQuantile(1-alpha) + zPower) * stdDev / math.Sqrt(float64(lastLook.pairs))
	if spec.CPU {
		confirm += cpuBias
	}
	if pairs := first.assessmentOf(spec.Name).sample.withSharedBias(g.cells, up); spec.IsTime() && pairs.size() > 0 {
		confirm += pairs.observations[0].bias
	}
	return max(smallest, math.Expm1(max(screen, confirm))), ok
}

// stdDev is the standard deviation of a pair's difference. Shared responses make pairs tie,
// which a changed case would not, so for all but times it comes from each side's own values.
func (g group) stdDev(spec metric) (float64, bool) {
	var groups [][]float64
	for _, c := range g.cells {
		if spec.IsTime() {
			groups = append(groups, c.assessmentOf(spec.Name).sample.fair().differences(up))
			continue
		}
		for _, side := range bothSides {
			groups = append(groups, scaledAll(spec, c.values(side, spec)))
		}
	}
	stdDev, ok := stats.PooledStdDev(groups)
	if !spec.IsTime() {
		stdDev *= math.Sqrt2
	}
	return stdDev, ok
}

func scaledAll(spec metric, values []float64) []float64 {
	all := make([]float64, len(values))
	for i, value := range values {
		all[i] = scaled(spec, value)
	}
	return all
}
