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
// If only CPU time is still in doubt by then, the other pairs take that alone.
func (c *cell) wantedInScreen() []job {
	if c.EarlyReps < minReps {
		return c.missing(result.Screen, 0, c.Reps)
	}
	if jobs := c.missing(result.Screen, 0, c.EarlyReps); len(jobs) > 0 {
		return jobs
	}
	wentOn := len(c.missing(result.Screen, c.EarlyReps, 1)) == 0 && c.phaseOf(c.EarlyReps+1) == result.Screen
	open := c.openAfterEarlyPairs()
	checksHold := len(c.brokenChecks()) == 0
	if !wentOn && len(open) == 0 && checksHold {
		c.Reps = c.EarlyReps
	}
	jobs := c.missing(result.Screen, 0, c.Reps)
	if len(open) == 1 && checksHold && open[0].needsOnlyCPU() {
		for i := range jobs {
			jobs[i].times = []result.Metric{open[0].spec.Name}
		}
	}
	return jobs
}

// needsOnlyCPU reports whether this is a CPU time whose further pairs may skip all else. Where a case has failed
// they still need its score, since a gain may come from failing fast. An open wait keeps its CPU time beside it:
// that would save little, and lose some of the small changes that only CPU time shows.
func (s sample) needsOnlyCPU() bool {
	return s.spec.CPU && s.evidenceFor(down).size() == s.size()
}

func (c *cell) phaseOf(rep int) result.Phase {
	for _, pair := range c.pairs {
		if pair.Rep == rep {
			return pair.Phase
		}
	}
	return ""
}

// openAfterEarlyPairs returns the early pairs of each metric in which the sides are not plainly equal.
// It looks at no later ones, so that they cannot change its answer.
func (c *cell) openAfterEarlyPairs() []sample {
	var open []sample
	for _, a := range c.assessments {
		early := a.sample.where(func(o observation) bool { return o.pair.Rep <= c.EarlyReps })
		if early.size() > 0 && (early.fair().size() < c.EarlyReps || !early.plainlyEqual()) {
			open = append(open, early)
		}
	}
	return open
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
