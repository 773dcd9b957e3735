package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// screen wants the cell's first pairs, then enough more to decide on an exact difference.
func (c *cell) screen() {
	differs := false
	for _, spec := range c.metrics {
		if !spec.Decides {
			continue
		}
		a := &assessment{cell: c, sample: sampleOf(c.usable, spec)}
		c.assessments = append(c.assessments, a)
		if spec.canBeExact() {
			first := a.sample.beforeConfirmation()
			a.exact = first.repeats() && first.fair().size() == first.size()
			differs = differs || a.exactDifference(a.sample.screened()) != flat
		}
	}
	c.wanted = c.wantedInScreen()
	if c.Reps < minReps {
		return
	}
	if differs && len(c.wanted) == 0 {
		c.wanted = c.missing(result.Repeat, c.Reps, max(0, exactPairs-c.Reps))
	}
	for _, a := range c.assessments {
		a.decideIfExact()
	}
}

// exactDifference gives the way in which the sides differ identically on every pair of s.
func (a *assessment) exactDifference(s sample) direction {
	// One broken check is worse even when another was mended and the share stayed put.
	if s.spec.isScore() && s.size() > 0 && len(a.cell.brokenChecks()) > 0 {
		return down
	}
	if !s.repeats() || s.fair().size() < s.size() {
		return flat
	}
	if moved, ok := s.movement(); ok {
		return moved.way
	}
	return flat
}

func (a *assessment) decideIfExact() {
	first := a.sample.beforeConfirmation()
	if !first.spec.canBeExact() {
		return
	}
	way := a.exactDifference(first)
	switch {
	case way == flat:
	case first.size() < exactPairs:
		a.leaveUnknown("differed on %d pairs, of the %d needed", first.size(), exactPairs)
	default:
		a.status, a.change = way.status(first.spec), first.change()
	}
}

// candidate is an assessment that moved in the screen, and so may earn fresh pairs.
type candidate struct {
	*assessment
	way  direction
	size float64
}

// movers lists the open assessments that are past the band, largest move first.
func movers(cells []*cell) []candidate {
	var found []candidate
	for _, c := range cells {
		for _, a := range c.assessments {
			if a.exact || a.status != "" || c.Reps < minReps {
				continue
			}
			first := a.sample.beforeConfirmation()
			moved, ok := first.movement()
			if ok && moved.way == flat && first.spec.CPU {
				moved.way = first.nearlyPastBand(moved)
			}
			if ok && moved.way != flat {
				found = append(found, candidate{a, moved.way, sizeOf(first.evidenceFor(moved.way), moved)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.size, a.size) })
	return found
}

// nearlyPastBand gives the way of a move that is two thirds of the band or more. A screen can understate a change,
// and a few fresh pairs of CPU time settle it.
func (s sample) nearlyPastBand(moved change) direction {
	base, _ := s.sides()
	from := stats.Median(base)
	return pastBand(s.spec, from, from*(1+1.5*moved.Value))
}

func sizeOf(s sample, moved change) float64 {
	if s.spec.IsTime() {
		return math.Abs(math.Log1p(moved.Value))
	}
	return stats.Mean(s.differences(moved.way))
}

// shortlist keeps the largest few moves of each kind in each direction.
func shortlist(movers []candidate) []candidate {
	type kind struct {
		method *method
		way    direction
	}
	taken := map[kind]int{}
	return slices.DeleteFunc(movers, func(c candidate) bool {
		k := kind{methodFor(c.sample.spec), c.way}
		taken[k]++
		return taken[k] > k.method.candidates
	})
}
