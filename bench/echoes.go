package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/cause"
)

// One fault often shows in dozens of scripted cases. So only the first few cases with a cause, its leaders, get all their
// pairs. Once one of those has confirmed it, the verdict stands, and any other case needs only to echo it on minReps pairs.
const (
	leadersOfCause = 3
	// echoAlpha admits three failures against none. The leader has already paid for any false alarm.
	echoAlpha = 0.06
)

// suspicion is a cause that a case's first pairs point to, and the way in which head differs by it.
type suspicion struct {
	result.Cause
	status result.Status
}

// spareEchoes cuts short the repetitions of one suite's cases that only echo others.
func spareEchoes(cells []*cell) {
	leaders := map[suspicion][]*cell{}
	for _, c := range cells {
		if len(c.suspicions) == 0 {
			continue
		}
		leads := false
		for _, s := range c.suspicions {
			if len(leaders[s]) < leadersOfCause {
				leaders[s], leads = append(leaders[s], c), true
			}
		}
		if !leads && len(c.wanted) > 0 && len(c.usable) <= minReps {
			c.follow(leaders)
		}
	}
}

// follow leaves the cell to its usual repetitions unless it shows the same causes each time, and they are confirmed.
func (c *cell) follow(leaders map[suspicion][]*cell) {
	early := slices.DeleteFunc(slices.Clone(c.wanted), func(j job) bool { return j.rep > minReps })
	if len(early) > 0 {
		c.wanted = early
		return
	}
	checks := c.tallyPairs(minReps)
	again, steady := c.suspicionsUpTo(minReps, checks)
	if !steady || !slices.Equal(again, c.suspicions) || len(c.usable) < minReps {
		return
	}
	for _, s := range c.suspicions {
		if slices.ContainsFunc(leaders[s], s.confirmedIn) {
			continue
		}
		if slices.ContainsFunc(leaders[s], func(leader *cell) bool { return len(leader.wanted) > 0 }) {
			c.wanted = nil // it is asked again once they are done
		}
		return
	}
	c.wanted = nil
	c.settleAsEcho(checks)
}

// suspicionsUpTo lists what differs in the first pairs, which have those checks. It reports whether all of them showed it.
func (c *cell) suspicionsUpTo(lastRep int, checks tallies) (suspicions []suspicion, steady bool) {
	steady = true
	for _, t := range checks {
		if status := t.leaning(); status != result.Same {
			suspicions = append(suspicions, suspicion{cause.OfCheck(t.Name, c.usable[0].Difference), status})
			steady = steady && t.splits()
		}
	}
	for _, a := range c.assessments {
		if a.sample.spec.isScore() {
			continue
		}
		first := a.sample.where(func(o observation) bool { return o.pair.Rep <= lastRep })
		if moved, ok := first.movement(); ok && moved.way != flat {
			suspicions = append(suspicions, suspicion{cause.OfMetric(*first.spec.MetricSpec), moved.way.status(first.spec)})
			steady = steady && a.exactDifference(first) != flat
		}
	}
	return suspicions, steady
}

func (s suspicion) confirmedIn(c *cell) bool {
	if s.Kind == result.SameMetric {
		return c.assessmentOf(result.Metric(s.Name)).status == s.status
	}
	return slices.ContainsFunc(c.checks, func(t checkTally) bool { return t.Name == s.Name && t.Status == s.status })
}

func (c *cell) settleAsEcho(checks tallies) {
	checks.decide(0)
	for i, t := range checks {
		if status := t.leaning(); status != result.Same {
			checks[i].Status = status
		}
	}
	for _, a := range c.assessments {
		a.status, a.note = "", ""
		if way := a.exactDifference(a.sample); way != flat && !a.sample.spec.isScore() {
			a.status, a.change = way.status(a.sample.spec), a.sample.change()
		}
	}
	c.judgeByChecks(checks, false, echoAlpha)
}
