package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/stats"
)

// checkAlpha is the level at which one check of a scripted case is broken or mended.
// Eight failures against none just meet it. It is not split over the cases, since only a flaky one can spend it.
const checkAlpha = 1e-4

// scriptedLooks count all of a case's pairs. The cases that go on pass through them together,
// so the suite is asked for one repetition after another, and can keep one process for each.
var scriptedLooks = []look{
	{pairs: 2, futility: 1},
	{pairs: exactPairs, futility: 0.25},
	{pairs: 20, futility: 0.06},
	{pairs: 40},
}

// scoreByChecks gives a scripted trial the score that its checks imply, if the suite gave none.
func (v *variant) scoreByChecks(trial *result.Trial) {
	if !v.suite.Scripted || len(trial.Checks) == 0 || v.scored(trial) {
		return
	}
	if trial.Values == nil {
		trial.Values = map[result.Metric]float64{}
	}
	trial.Values[v.suite.Score] = check.List(trial.Checks).Score()
}

// appliesTo reports whether a scripted case applied in any of that side's trials.
func (c *cell) appliesTo(side result.Side) bool { return slices.ContainsFunc(c.trials[side], c.scored) }

func (c *cell) appliesToNeither() bool {
	return c.suite.Scripted && len(c.usable) > 0 && !c.appliesTo(result.Base) && !c.appliesTo(result.Head)
}

// checksOf gives a scripted trial's own checks, and the judge's.
func (c *cell) checksOf(trial *result.Trial) []result.Check {
	checks := []result.Check{{Name: result.CheckFinishes, Passed: trial.Error == "", Detail: trial.Error}}
	if trial.Error == "" && len(trial.Checks) == 0 {
		return append(checks, result.Check{Name: result.CheckScore, Passed: trial.Values[c.suite.Score] == 1})
	}
	return append(checks, trial.Checks...)
}

// tallyPairs counts each check over the pairs up to that repetition. A check that only one side
// made is not compared, unless the other crashed, which fails them all.
func (c *cell) tallyPairs(lastRep int) tallies {
	var all tallies
	for _, pair := range c.usable {
		if pair.Rep > lastRep || !c.scored(pair.Base) {
			continue // a case that is new on head fails nothing
		}
		passed := func(check result.Check) bool { return check.Passed && check.Name != result.CheckFinishes }
		worked := pair.Base.Error == "" && slices.ContainsFunc(c.checksOf(pair.Base), passed)
		all.count(result.Base, result.Check{Name: result.CheckApplies, Passed: true})
		all.count(result.Head, result.Check{
			Name: result.CheckApplies, Passed: c.scored(pair.Head) || !worked,
			Detail: flagMessage(pair.Head.Flags, result.NotApplicable),
		})
		if !c.scored(pair.Head) {
			continue
		}
		for _, side := range bothSides {
			other := pair.Trial(side.Other())
			others := c.checksOf(other)
			for _, check := range c.checksOf(pair.Trial(side)) {
				if slices.ContainsFunc(others, named(check.Name)) {
					all.count(side, check)
				} else if other.Error != "" {
					all.count(side, check)
					all.count(side.Other(), result.Check{Name: check.Name})
				}
			}
		}
	}
	return all
}

// leaning gives the status that the tally would have, if it were confirmed.
func (t checkTally) leaning() result.Status {
	switch gap := t.HeadFailures*t.baseTrials - t.BaseFailures*t.headTrials; {
	case gap > 0:
		return result.Worse
	case gap < 0 && !t.Choice:
		return result.Better
	default:
		return result.Same
	}
}

// splits reports whether the check always failed on one side, and never on the other.
func (t checkTally) splits() bool {
	return max(t.BaseFailures, t.HeadFailures) == t.headTrials && min(t.BaseFailures, t.HeadFailures) == 0
}

// decide gives each check its status. It reports whether one may yet be decided by more pairs.
func (l tallies) decide(futility float64) (open bool) {
	for i, t := range l {
		status, pValue := t.leaning(), 1.0
		if status != result.Same {
			pValue = stats.FisherTest(t.BaseFailures, t.baseTrials, t.HeadFailures, t.headTrials) / 2
		}
		l[i].pValue = pValue
		switch {
		case pValue <= checkAlpha:
			l[i].Status = status
		case status != result.Same && pValue <= futility:
			l[i].Status, open = result.Unknown, true
		case t.alwaysFails() || t.Choice && t.HeadFailures == 0:
			l[i].Status = result.Same
		default:
			l[i].Status = result.Unconfirmed
		}
	}
	return open
}

func (l tallies) has(status result.Status) bool {
	return slices.ContainsFunc(l, func(t checkTally) bool { return t.Status == status })
}

// assessScripted wants a scripted case's first pair, and more only for as long as its sides differ.
func (c *cell) assessScripted() {
	costsDiffer := false
	for _, spec := range c.metrics {
		if !spec.Decides {
			continue
		}
		a := &assessment{cell: c, sample: sampleOf(c.usable, spec)}
		c.assessments = append(c.assessments, a)
		if !spec.isScore() {
			costsDiffer = a.decideScriptedCost() || costsDiffer
		}
	}
	c.wanted = c.missing(result.Screen, 0, c.Reps)
	if len(c.wanted) > 0 {
		return
	}
	upTo := func(pairs int) []job { return c.missing(result.Repeat, c.Reps, max(0, pairs-c.Reps)) }
	checks := c.tallyPairs(c.Reps)
	open := checks.decide(1)
	if c.Reps == 1 {
		c.suspicions, _ = c.suspicionsUpTo(1, checks)
	}
	for i, look := range scriptedLooks {
		// Results that differ get a second pair, from which to learn what is volatile.
		learning := i == 0 && c.resultsDiffer()
		repeatsCost := costsDiffer && look.pairs <= exactPairs
		if !open && !learning && !repeatsCost || checks.has(result.Worse) {
			break
		}
		if c.wanted = upTo(look.pairs); len(c.wanted) > 0 {
			break
		}
		checks = c.tallyPairs(max(c.Reps, look.pairs))
		open = checks.decide(look.futility)
	}
	c.judgeByChecks(checks, open, checkAlpha)
}

// judgeByChecks gives the case's score the status of its checks, which were tested at that level.
func (c *cell) judgeByChecks(checks tallies, open bool, alpha float64) {
	c.checks = checks
	score := c.assessmentOf(c.suite.Score)
	switch {
	case checks.has(result.Worse):
		score.status = result.Worse
	case open:
		score.leaveUnknown("differed, but the run ended after %s", phrase.Count(len(c.usable), "pair"))
	case checks.has(result.Better):
		score.status = result.Better
	}
	for _, t := range checks {
		if t.Status == score.status && (score.pValue == nil || t.pValue < *score.pValue) {
			score.pValue, score.alpha = new(t.pValue), new(alpha)
		}
	}
}

// decideScriptedCost judges an exact metric other than the score. It reports whether the sides differ on every pair.
func (a *assessment) decideScriptedCost() bool {
	a.exact = a.sample.repeats() && a.sample.fair().size() == a.sample.size()
	if a.sample.size() != 1 {
		a.decideIfExact()
		return a.status != ""
	}
	if moved, ok := a.sample.movement(); ok && moved.way != flat {
		a.leaveUnknown("differed on 1 pair, of the %d needed", exactPairs)
	}
	return a.status != ""
}

// assessScriptedLabels judges a scripted case from two labels, which cannot be asked for more.
// A check is broken or mended when it is so in every one of at least 3 trials a side.
func (c *cell) assessScriptedLabels() {
	score := &assessment{cell: c, sample: sample{spec: c.scoreMetric()}}
	c.assessments = append(c.assessments, score)
	checks := c.tallyPairs(len(c.usable))
	checks.decide(0)
	for i, t := range checks {
		status := t.leaning()
		split := t.splits()
		if status == result.Same {
			continue
		}
		if split && t.headTrials >= minReps {
			checks[i].Status = status
		} else if split && len(c.usable) < minReps {
			score.leaveUnknown("differed on %s, of the %d needed", phrase.Count(len(c.usable), "trial"), minReps)
		}
	}
	c.checks = checks
	if checks.has(result.Worse) {
		score.status = result.Worse
	} else if checks.has(result.Better) {
		score.status = result.Better
	}
}

func (v *variant) scoreMetric() metric {
	return v.metrics[slices.IndexFunc(v.metrics, metric.isScore)]
}

// resultsDiffer reports whether a call was answered differently in the latest pair, where the case applies to both sides.
func (c *cell) resultsDiffer() bool {
	if len(c.usable) == 0 {
		return false
	}
	last := c.usable[len(c.usable)-1]
	return last.Difference != nil && last.Difference.Diff != "" && c.scored(last.Base) && c.scored(last.Head)
}

// compareScripted gives a scripted case's score the status that its checks have earned.
func (c *cell) compareScripted(comparison result.Comparison) result.Comparison {
	spec := c.scoreMetric()
	if comparison.Base != nil && comparison.Head != nil {
		comparison.Exact = stats.Identical(c.values(result.Base, spec)) && stats.Identical(c.values(result.Head, spec))
		setChange(&comparison, changeBetween(spec, *comparison.Base, *comparison.Head))
		if comparison.Exact {
			comparison.Status = result.Same // unless a check says otherwise
		}
	} else if len(c.usable) > 0 {
		comparison.Note = "does not apply to " + c.sidesLacking()
	}
	if a := c.assessmentOf(spec.Name); a != nil && a.status != "" {
		comparison.Status, comparison.Note = a.status, cmp.Or(a.note, comparison.Note)
		comparison.PValue, comparison.Alpha = a.pValue, a.alpha
	}
	return comparison
}

func (c *cell) sidesLacking() string {
	switch {
	case c.appliesTo(result.Base):
		return "head"
	case c.appliesTo(result.Head):
		return "base"
	default:
		return "either side"
	}
}

func (c *cell) flagScripted(flags *flagList, row *result.Cell) {
	status := row.Metrics[c.suite.Score].Status
	switch {
	case len(c.usable) == 0:
	case c.appliesToNeither():
		reason := flagMessage(c.usable[0].Head.Flags, result.NotApplicable)
		flags.addDetailed(result.NotApplicable, "does not apply to either side", reason)
	case !c.appliesTo(result.Base):
		head := c.usable[0].Head
		failed := slices.DeleteFunc(c.checksOf(head), func(check result.Check) bool { return check.Passed || check.Choice || check.Optional })
		detail := ""
		if len(failed) > 0 && c.scored(head) {
			detail = fmt.Sprintf("%s fails%s", failed[0].Name, prefixed(": ", failed[0].Detail))
		}
		flags.addDetailed(result.NewCase, "applies only to head", detail)
	case status == result.Same && c.resultsDiffer() && !tallies(c.checks).varies():
		flags.add(result.Changed, "a result differs, and no check broke")
	}
}

// varies reports whether a check failed in some trials and not in others.
func (l tallies) varies() bool {
	return slices.ContainsFunc(l, func(t checkTally) bool {
		return t.BaseFailures+t.HeadFailures > 0 && t.Status == result.Unconfirmed
	})
}
