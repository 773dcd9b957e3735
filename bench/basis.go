package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/stats"
)

// This file finds the measured figures that a report shows beside a change. No status depends on them.

// average is what stands for a side's values: the mean, or for short times, which have long tails, the median.
func (m metric) average(values []float64) float64 {
	if m.Unit == result.Milliseconds {
		return stats.Median(values)
	}
	return stats.Mean(values)
}

// basis gives each side's figure in the pairs that the change came from, and nil if it is within the band.
func (moved change) basis() *result.Basis {
	s := moved.pairs
	if moved.way == flat || s.size() == 0 {
		return nil
	}
	if !s.spec.IsTime() { // the estimate is the change between these two means
		base, head := s.sides()
		return finiteBasis(result.Basis{Base: stats.Mean(base), Head: stats.Mean(head)})
	}

	// A time is estimated pair by pair. When the machine's speed jumps, the averages may say what no case does.
	var cases []stats.Stratum
	low, high := moved.Low, moved.High
	for _, ofCase := range lists.GroupBy(s.observations, func(o observation) string { return o.pair.Cell.Case }) {
		own := sample{s.spec, ofCase}
		base, head := own.sides()
		cases = append(cases, stats.Stratum{First: base, Second: head})
		estimate := own.change().Value
		low, high = min(low, estimate), max(high, estimate)
	}
	averages := averagesOf(s.spec, cases)
	const rounding = 1e-9
	between := relative(averages.Base, averages.Head)
	if moved.way.goes(averages) && low-rounding <= between && between <= high+rounding {
		return finiteBasis(averages)
	}
	return moved.typicalPair()
}

// goes reports whether the figures are past the band in this direction.
func (d direction) goes(figures result.Basis) bool {
	return float64(d)*relative(figures.Base, figures.Head) > result.Band
}

// typicalPair returns the pair that went the way of the change and is nearest to it in size.
func (moved change) typicalPair() *result.Basis {
	var pairs []result.Basis
	for _, o := range moved.pairs.observations {
		if pair := (result.Basis{Base: o.base, Head: o.head, OnePair: true}); moved.way.goes(pair) {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	distance := func(pair result.Basis) float64 {
		return math.Abs(math.Log1p(relative(pair.Base, pair.Head)) - math.Log1p(moved.Value))
	}
	return finiteBasis(slices.MinFunc(pairs, func(a, b result.Basis) int { return cmp.Compare(distance(a), distance(b)) }))
}

// basisOfStrata is the basis of a change between labels, which have no pairs.
func basisOfStrata(spec metric, strata []stats.Stratum, moved change) *result.Basis {
	if moved.way == flat {
		return nil
	}
	return finiteBasis(averagesOf(spec, strata))
}

// averagesOf gives each side's mean over the cases of their own averages, as a total does.
func averagesOf(spec metric, cases []stats.Stratum) result.Basis {
	var base, head []float64
	for _, sides := range cases {
		base, head = append(base, spec.average(sides.First)), append(head, spec.average(sides.Second))
	}
	return result.Basis{Base: stats.Mean(base), Head: stats.Mean(head)}
}

func finiteBasis(basis result.Basis) *result.Basis {
	if finite(basis.Base) == nil || finite(basis.Head) == nil {
		return nil
	}
	return &basis
}
