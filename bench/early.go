package bench

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// The sides are plainly equal in a time when their pairs are this close, as a log ratio.
const (
	equalCPU     = 0.02 // on average
	equalWait    = 0.05 // in the median
	equalOneWait = 0.12 // in each pair but one, since any one may have been interrupted
)

// wantedInScreen lists the pairs that the screen lacks. If it ends early, Reps is lowered to match.
func (c *cell) wantedInScreen() []job {
	if c.EarlyReps < minReps {
		return c.missing(result.Screen, 0, c.Reps)
	}
	if jobs := c.missing(result.Screen, 0, c.EarlyReps); len(jobs) > 0 {
		return jobs
	}
	wentOn := len(c.missing(result.Screen, c.EarlyReps, 1)) == 0 && c.phaseOf(c.EarlyReps+1) == result.Screen
	if !wentOn && c.plainlyEqual() {
		c.Reps = c.EarlyReps
	}
	return c.missing(result.Screen, 0, c.Reps)
}

func (c *cell) phaseOf(rep int) result.Phase {
	for _, pair := range c.pairs {
		if pair.Rep == rep {
			return pair.Phase
		}
	}
	return ""
}

// plainlyEqual looks only at the early pairs, so that later ones cannot change its answer.
func (c *cell) plainlyEqual() bool {
	for _, f := range c.findings {
		early := f.sample.where(func(o observation) bool { return o.rep <= c.EarlyReps })
		if early.size() > 0 && (early.fair().size() < c.EarlyReps || !early.plainlyEqual()) {
			return false
		}
	}
	return len(c.brokenChecks()) == 0
}

func (s sample) plainlyEqual() bool {
	differences := s.differences(up)
	apart := 0
	for i, o := range s.observations {
		if s.spec.IsTime() && math.Abs(differences[i]) > equalOneWait || !s.spec.IsTime() && o.base != o.head {
			apart++
		}
	}
	switch {
	case s.spec.CPU:
		return math.Abs(stats.Mean(differences)) <= equalCPU
	case s.spec.IsTime():
		return apart <= 1 && math.Abs(stats.Median(differences)) <= equalWait
	default:
		return apart == 0
	}
}
