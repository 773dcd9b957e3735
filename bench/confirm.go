package bench

import (
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// confirmFamily tests the cells that moved most, on fresh pairs alone. Those pairs had no
// part in the choice, so alpha need be split only among the cells chosen.
func confirmFamily(cells []*cell, alpha float64) {
	if !readyToConfirm(cells) {
		for _, mover := range movers(cells) {
			mover.leaveUnknown("the run ended before confirmation began")
		}
		return
	}
	candidates := shortlist(movers(cells))
	weights := 0.0
	for _, c := range candidates {
		weights += c.method().weight
	}
	// CPU times go first: they are the surest, and a large one settles its cell.
	for _, cpu := range []bool{true, false} {
		for _, c := range candidates {
			if c.sample.spec.CPU == cpu {
				c.confirm(alpha*c.method().weight/weights, c.cell.peersIn(cells))
			}
		}
	}
}

// readyToConfirm waits for the pairs that choose the shortlist. Repeats that are wanted once confirmation
// has begun come from grading again, and must not undo what was confirmed.
func readyToConfirm(cells []*cell) bool {
	wanted, begun := map[result.Phase]bool{}, false
	for _, c := range cells {
		if len(c.wanted) > 0 {
			wanted[c.wanted[0].phase] = true
		}
		begun = begun || slices.ContainsFunc(c.pairs, func(p *result.Pair) bool { return p.Phase == result.Confirm })
	}
	return !wanted[result.Screen] && (begun || !wanted[result.Repeat])
}

// method is chosen from the screen alone, as the candidate was, so the choice cannot sway the fresh pairs' test.
func (c candidate) method() *method {
	if c.sample.spec.IsTime() && c.size >= math.Log(largeMove) {
		return largeTimeMethod
	}
	return methodFor(c.sample.spec)
}

// confirm goes through the planned looks, and stops at a decision or at one whose pairs are still wanted.
func (c candidate) confirm(alpha float64, peers []*cell) {
	spec, method := c.sample.spec, c.method()
	after := c.cell.lastRepBeforeConfirmation()
	for i, look := range method.looks {
		if jobs := c.cell.missing(result.Confirm, after, look.pairs); len(jobs) > 0 {
			c.cell.want(jobs, c.onlyTimes())
			c.leaveUnknown("confirmation stopped at %d of %d pairs", look.pairs-len(jobs), look.pairs)
			return
		}
		inLook := func(o observation) bool { return o.pair.Rep > after && o.pair.Rep <= after+look.pairs }
		fresh := c.sample.where(inLook).evidenceFor(c.way)
		pValue, moved := 1.0, change{}
		if fresh.size() >= minReps {
			moved = fresh.change()
		}
		// A CPU time just inside the band still gets its test at first, or a short look would end many a true 5% change.
		isShort := i < len(method.looks)/2
		if moved.way == c.way || spec.CPU && isShort && fresh.size() >= minReps {
			pValue = method.pValue(look, fresh.withSharedBias(peers, c.way).testedDifferences(c.way))
		}
		c.pValue, c.alpha = new(pValue), new(alpha*look.alphaShare)
		if pValue <= alpha*look.alphaShare && moved.way == c.way {
			c.status, c.change = c.way.status(spec), moved
			c.cell.muchSlower = c.cell.muchSlower || method == largeTimeMethod && c.way == up
			return
		}
		if c.cell.muchSlower && spec.IsTime() && c.way == up {
			return // more pairs could only say it again
		}
		drop, faults := c.scoreDrop(fresh), c.cell.faultsBetween(after, after+look.pairs)
		thin := float64(look.pairs-faults) < minCoverage*float64(look.pairs)
		// A look with few usable pairs cannot show futility, so go on, unless the provider failed them all.
		worthMore := pValue <= look.futility || drop >= unresolvedDrop || thin && faults < look.pairs
		if worthMore && i < len(method.looks)-1 {
			continue
		}
		if thin {
			c.leaveUnknown("provider faults took %d of the %d confirming pairs", faults, look.pairs)
		} else if drop >= unresolvedDrop {
			c.leaveUnknown("down %.0f points over %d fresh pairs, yet not confirmed", 100*drop, fresh.size())
		}
		return
	}
}

func (c candidate) scoreDrop(fresh sample) float64 {
	if !fresh.spec.isScore() || c.way != down || fresh.size() == 0 {
		return 0
	}
	return stats.Mean(fresh.differences(down))
}

// onlyTimes names the candidate's metric if fresh pairs may skip all else. A gain where a case has
// failed still needs the scores, since it may come from failing fast.
func (c candidate) onlyTimes() []result.Metric {
	first := c.sample.beforeConfirmation()
	if (first.spec.Latency || first.spec.CPU) && (c.way == up || first.evidenceFor(c.way).size() == first.size()) {
		return []result.Metric{first.spec.Name}
	}
	return nil
}

// want adds jobs to those that the cell's other metrics asked for. One pair serves them all.
func (c *cell) want(jobs []job, times []result.Metric) {
	if len(c.wanted) > 0 {
		if c.wanted[0].phase != result.Confirm {
			return // its repeats come first
		}
		if times != nil && c.wanted[0].timeOnly() {
			times = slices.Concat(c.wanted[0].times, times)
		} else {
			times = nil
		}
		// Take the nearer look: the further one is asked for again afterwards.
		jobs = jobs[:min(len(jobs), len(c.wanted))]
	}
	for i := range jobs {
		jobs[i].times = times
	}
	c.wanted = jobs
}

func (c *cell) lastRepBeforeConfirmation() int {
	last := c.Reps
	for _, pair := range c.pairs {
		if pair.Phase != result.Confirm {
			last = max(last, pair.Rep)
		}
	}
	return last
}

func (c *cell) faultsBetween(after, last int) int {
	faults := 0
	for _, pair := range c.pairs {
		if pair.Rep > after && pair.Rep <= last && pair.HasProviderFault() {
			faults++
		}
	}
	return faults
}
