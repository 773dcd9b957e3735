package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/stats"
)

// A subject that crashes now and then fails no one case often enough to show, so crashes are pooled over
// the suite. The test is Wald's sequential one, on the pairs in which one side alone crashed. Its likelihood
// ratio may be looked at after every pair, so pairs that were run for any other reason count too.
const (
	crashAlpha     = 0.0005
	headCrashShare = 0.9 // of one-sided crashes, if head is the cause; by chance it is a half

	suspectRatio    = 10 // from here, retests go on even after a batch with no crash
	unresolvedRatio = 20 // from here, a run that could not confirm it is no pass

	retestBatch      = 40
	maxRetestBatches = 6
	maxPaidBatches   = 2 // when every pair needs a model
	casesPerProcess  = 5 // that a scripted suite is asked for in each retest
)

// crashOf says how a trial crashed or timed out, or nothing if it did not.
func crashOf(trial *result.Trial) string {
	how := cmp.Or(trial.Error, flagMessage(trial.Flags, result.CallCrashed), flagMessage(trial.Flags, result.CallTimedOut))
	if how == "" && trial.CountCalls().TimedOut > 0 {
		return "a tool call timed out"
	}
	return how
}

func (c *cell) headCrashed() bool {
	crashed := func(pair *result.Pair) bool { return crashOf(pair.Head) != "" }
	return slices.ContainsFunc(c.usable, crashed) || slices.ContainsFunc(c.retests, crashed)
}

// crashTally counts the starts of a suite's subject, and those that ended badly.
type crashTally struct {
	starts             int
	base, head         int
	baseOnly, headOnly int
	retests            int // starts
	headOnlyInRetests  int
	first              string // of head's own crashes
	firstIn            *cell
}

func (t crashTally) likelihoodRatio() float64 {
	forHead, forBase := math.Log(2*headCrashShare), math.Log(2*(1-headCrashShare))
	return math.Exp(float64(t.headOnly)*forHead + float64(t.baseOnly)*forBase)
}

func (t crashTally) confirmed() bool { return t.likelihoodRatio() >= 1/crashAlpha }

// poolable leaves out the cells that speak for themselves: their score moved, or a side always crashes.
func poolable(cells []*cell) []*cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool {
		alwaysCrashes := func(side result.Side) bool {
			return !slices.ContainsFunc(c.usable, func(pair *result.Pair) bool { return crashOf(pair.Trial(side)) == "" })
		}
		score := c.assessmentOf(c.suite.Score)
		tooFewReps := c.Reps < minReps && !c.suite.Scripted
		return tooFewReps || score != nil && score.status.Moved() || slices.ContainsFunc(bothSides, alwaysCrashes)
	})
}

// tallyCrashes counts each pair as a start. Where cases share a process, one bad start
// fails many of them, so there each repetition counts once.
func tallyCrashes(cells []*cell) (t crashTally) {
	type key struct{ cell, shard, rep int }
	type start struct{ base, head, retest bool }
	starts := map[key]start{}
	for _, c := range cells {
		for _, pair := range slices.Concat(c.usable, c.retests) {
			k := key{c.index, c.Shard, pair.Rep}
			if c.sharesProcess {
				k.cell = 0
			}
			s := starts[k]
			s.retest = pair.Phase == result.Retest
			if !pair.HasProviderFault() {
				base, head := crashOf(pair.Base), crashOf(pair.Head)
				s.base, s.head = s.base || base != "", s.head || head != ""
				if base == "" && head != "" && t.firstIn == nil {
					t.first, t.firstIn = head, c
				}
			}
			starts[k] = s
		}
	}
	count := func(sum *int, happened bool) {
		if happened {
			*sum++
		}
	}
	for _, s := range starts {
		t.starts++
		count(&t.base, s.base)
		count(&t.head, s.head)
		count(&t.baseOnly, s.base && !s.head)
		count(&t.headOnly, s.head && !s.base)
		count(&t.retests, s.retest)
		count(&t.headOnlyInRetests, s.retest && s.head && !s.base)
	}
	return t
}

// suiteOf is what crashes are pooled over.
func suiteOf(c *cell) result.CellID { return result.CellID{Suite: c.Suite, Setting: c.Setting} }

// wantRetests asks for more pairs of one shard's suite, for as long as head seems to crash more than base.
// It uses free pairs if the suite has any.
func wantRetests(suite []*cell) {
	if !slices.ContainsFunc(suite, (*cell).headCrashed) {
		return
	}
	cells := poolable(suite)
	tally := tallyCrashes(cells)
	leastRatio, mostBatches := 1.0, maxRetestBatches
	cells = slices.DeleteFunc(cells, func(c *cell) bool { return !c.appliesTo(result.Base) || !c.appliesTo(result.Head) })
	free := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.usesModel })
	if len(free) > 0 {
		cells = free
	} else {
		leastRatio, mostBatches = 2*headCrashShare, maxPaidBatches // one crash is not worth paying for
	}
	ratio, batches := tally.likelihoodRatio(), tally.retests/retestBatch
	tooRare := tally.headOnlyInRetests < batches && ratio < suspectRatio
	if len(cells) == 0 || tally.confirmed() || ratio <= leastRatio+1e-9 || tooRare || batches >= mostBatches {
		return
	}
	lastRep := 0
	for _, c := range suite {
		lastRep = max(lastRep, c.lastRep())
	}
	retests := func(c *cell) int { return len(c.retests) + len(c.wanted) }
	fewest := func(a, b *cell) int { return retests(a) - retests(b) }
	for start := range retestBatch - tally.retests%retestBatch {
		if !cells[0].sharesProcess {
			c := slices.MinFunc(cells, fewest)
			rep := c.lastRep() + len(c.wanted) + 1
			c.wanted = append(c.wanted, job{cell: c, rep: rep, phase: result.Retest, position: retests(c)})
			continue
		}
		slices.SortStableFunc(cells, fewest)
		for _, c := range cells[:min(len(cells), casesPerProcess)] {
			c.wanted = append(c.wanted, job{cell: c, rep: lastRep + start + 1, phase: result.Retest, position: start})
		}
	}
}

func (c *cell) lastRep() int {
	last := c.Reps
	for _, pair := range slices.Concat(c.pairs, c.retests) {
		last = max(last, pair.Rep)
	}
	return last
}

// judgeCrashes gives the crash rate of each suite in which head crashed more, on the total of its first crash.
func judgeCrashes(groups []group) {
	var all []*cell
	totals := map[result.CellID]*result.Cell{}
	for _, g := range groups {
		all = append(all, g.cells...)
		totals[g.total.CellID] = g.total
	}
	for _, suite := range lists.GroupBy(all, suiteOf) {
		if !slices.ContainsFunc(suite, (*cell).headCrashed) {
			continue
		}
		tally := tallyCrashes(poolable(suite))
		retesting := slices.ContainsFunc(suite, func(c *cell) bool {
			return len(c.wanted) > 0 && c.wanted[0].phase == result.Retest
		})
		if tally.likelihoodRatio() < unresolvedRatio && !retesting || tally.firstIn == nil {
			continue
		}
		base, head := float64(tally.base)/float64(tally.starts), float64(tally.head)/float64(tally.starts)
		interval := stats.ShareDifference(tally.differences())
		rate := result.Comparison{
			Base: &base, Head: &head, Change: new(head - base), Interval: &[2]float64{interval.Low, interval.High},
			Status: result.Worse, PValue: new(min(1, 1/tally.likelihoodRatio())), Alpha: new(crashAlpha),
		}
		total := totals[tally.firstIn.Total()]
		flags := flagList(total.Flags)
		counts := fmt.Sprintf("head crashed or timed out on %d of %d starts, and base on %d", tally.head, tally.starts, tally.base)
		if tally.confirmed() {
			flags.addDetailed(result.HeadCrashes, counts, tally.first)
		} else {
			rate.Status, rate.Note = result.Unknown, "too few crashes to confirm, and too many to rule out"
			flags.addDetailed(result.Unresolved, counts, tally.first)
		}
		total.Metrics[result.CrashRate], total.Flags = rate, flags
	}
}

// differences has a value for each start: 1 if head alone crashed, -1 if base alone did, and otherwise 0.
func (t crashTally) differences() []float64 {
	return slices.Concat(
		slices.Repeat([]float64{1}, t.headOnly),
		slices.Repeat([]float64{-1}, t.baseOnly),
		make([]float64, t.starts-t.headOnly-t.baseOnly),
	)
}
