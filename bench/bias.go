package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// A bias is a gap between the sides' times that lasts for a whole run and is not the code's doing.
// More pairs only confirm it, so a test must show a move beyond it.

// cpuBias is how far two builds of one program may differ in CPU time.
const cpuBias = 0.02

// testedDifferences are the differences less any bias.
func (s sample) testedDifferences(way direction) []float64 {
	differences := s.differences(way)
	for i, o := range s.observations {
		if s.spec.CPU {
			differences[i] -= cpuBias
		}
		if s.spec.IsTime() {
			differences[i] -= o.bias
		}
	}
	return differences
}

// leastPeers is how many cases it takes to tell what they all share from a change in one.
const leastPeers = 5

// peersIn returns the cells of the same total.
func (c *cell) peersIn(cells []*cell) []*cell {
	return slices.DeleteFunc(slices.Clone(cells), func(other *cell) bool { return other.Total() != c.Total() })
}

// withSharedBias narrows the bias of one case's pairs to the shift that its peers share, since a bias moves them all.
func (s sample) withSharedBias(peers []*cell, way direction) sample {
	var shifts []float64
	for _, peer := range peers {
		screened := peer.assessmentOf(s.spec.Name).sample.screened().fair()
		if screened.size() > 0 {
			shifts = append(shifts, stats.Median(screened.differences(way)))
		}
	}
	if len(shifts) < leastPeers {
		return s
	}
	shared := stats.Median(shifts)
	// A short case has a larger share of the bias, which cpuBias covers in a CPU time. Other times
	// need room for that, and are too noisy for a shift the other way to be counted on.
	if !s.spec.CPU {
		shared = max(0, 1.5*shared)
	}
	s.observations = slices.Clone(s.observations)
	for i, o := range s.observations {
		s.observations[i].bias = max(-o.bias, min(o.bias, shared))
	}
	return s
}

func biasOf(pair *result.Pair) float64 { return max(0, pair.Base.Bias, pair.Head.Bias) }
