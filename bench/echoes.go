package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// One fault often shows in dozens of scripted cases, and each repetition of each costs several starts of the subject.
// So only the first few cases with a symptom, its leaders, get all their pairs. Once one of those has confirmed it, the
// verdict stands, and any other case needs only to echo it on minReps pairs.
const (
	leadersOfSymptom = 3
	// echoAlpha admits three failures against none. The leader has already paid for any false alarm.
	echoAlpha = 0.06
)

// symptom is a check or an exact cost, and the way in which head differs in it.
type symptom struct {
	check  string
	cost   result.Metric
	status result.Status
}

// spareEchoes cuts short the repetitions of one suite's cases that only echo others.
func spareEchoes(cells []*cell) {
	leaders := map[symptom][]*cell{}
	for _, c := range cells {
		if !c.suite.Scripted || c.sharesProcess || c.Reps != 1 {
			continue
		}
		symptoms, _ := c.symptomsUpTo(1)
		leads := false
		for _, s := range symptoms {
			if len(leaders[s]) < leadersOfSymptom {
				leaders[s], leads = append(leaders[s], c), true
			}
		}
		if len(symptoms) > 0 && !leads && len(c.wanted) > 0 && len(c.usable) <= minReps {
			c.follow(symptoms, leaders)
		}
	}
}

// follow leaves the cell to its usual repetitions unless it shows the same symptoms each time, and they are confirmed.
func (c *cell) follow(symptoms []symptom, leaders map[symptom][]*cell) {
	if early := slices.DeleteFunc(slices.Clone(c.wanted), func(j job) bool { return j.rep > minReps }); len(early) > 0 {
		c.wanted = early
		return
	}
	if again, steady := c.symptomsUpTo(minReps); !steady || !slices.Equal(again, symptoms) || len(c.usable) < minReps {
		return
	}
	for _, s := range symptoms {
		if slices.ContainsFunc(leaders[s], s.confirmedIn) {
			continue
		}
		if slices.ContainsFunc(leaders[s], func(leader *cell) bool { return len(leader.wanted) > 0 }) {
			c.wanted = nil // it is asked again once they are done
		}
		return
	}
	c.wanted = nil
	c.settleAsEcho()
}

// symptomsUpTo lists the differences in the first pairs. It reports whether each check's was in all of them.
func (c *cell) symptomsUpTo(lastRep int) (symptoms []symptom, steady bool) {
	steady = true
	for _, t := range c.tallyPairs(lastRep) {
		if status, _ := t.test(); status != result.Same {
			symptoms = append(symptoms, symptom{check: t.Name, status: status})
			steady = steady && t.splits()
		}
	}
	for _, a := range c.assessments {
		first := a.sample.where(func(o observation) bool { return o.rep <= lastRep })
		if moved, ok := first.movement(); ok && moved.way != flat && !first.spec.isScore() {
			symptoms = append(symptoms, symptom{cost: first.spec.Name, status: moved.way.status(first.spec)})
			steady = steady && a.exactDifference(first) != flat
		}
	}
	return symptoms, steady
}

func (s symptom) confirmedIn(c *cell) bool {
	if s.cost != "" {
		return c.assessmentOf(s.cost).status == s.status
	}
	return slices.ContainsFunc(c.checks, func(t checkTally) bool { return t.Name == s.check && t.Status == s.status })
}

func (c *cell) settleAsEcho() {
	checks := c.tallyPairs(minReps)
	checks.decide(0)
	for i, t := range checks {
		if status, _ := t.test(); status != result.Same {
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
