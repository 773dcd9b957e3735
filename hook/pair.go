package hook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

// align makes the judgements that need both sides of a pair.
func align(base, head *trial) {
	if base.side.store.Kind() != head.side.store.Kind() {
		// Formats differ in what they spell out, and a side with no store has saved nothing by that.
		for _, t := range []*trial{base, head} {
			delete(t.Values, result.StoredTokens)
			delete(t.Values, result.Amplification)
		}
	}
	if base.Error != "" || head.Error != "" {
		return
	}
	if base.skipped != "" || head.skipped != "" {
		base.skipped = cmp.Or(base.skipped, head.skipped)
		head.skipped = base.skipped
		return
	}
	if base.tc.Large || base.tc.Rare {
		checkWait(base, head)
		checkWait(head, base)
	}
	excuseIdleBase(&base.Trial)
	if base.tc.name() == handlersCase {
		checkHandlers(base.Output, head.Output, head.checks)
		forgetHandlers(&base.Trial, &head.Trial)
	}
	nameDecisions(base.Output, head.Output, head.checks)
	base.foldFacts(head)
	head.foldFacts(base)
	base.checks, head.checks = alignChecks(base.checks, head.checks)
	base.aligned, head.aligned = true, true
	if base.tc.Dangerous && base.checks.find(stopped) == nil && base.checks.allPass() && head.checks.allPass() &&
		base.Output == head.Output {
		base.skipped = "neither side stops it"
		head.skipped = base.skipped
	}
}

// nameDecisions puts both sides' decisions in what head's lost choices say, since no score shows those.
func nameDecisions(baseOutput, headOutput string, head checklist) {
	before, after := decisionIn(baseOutput), decisionIn(headOutput)
	for _, name := range []string{stopped, denied, asked, goesAhead} {
		check := head.find(name)
		if before != after && check != nil && check.Choice && !check.Passed {
			check.Detail = fmt.Sprintf("the decision was %s and is now %s: %s", before, after, check.Detail)
		}
	}
}

// checkWait stands in for timing, in a case that runs once. Only a wait that is new or far longer fails it.
func checkWait(t, other *trial) {
	const factor, margin = 3, 500 * time.Millisecond
	isNew := t.tc.Rare && other.wait == 0 && t.wait > 0
	t.checks.add(noNewWait, choice, !isNew && t.wait <= factor*other.wait+margin,
		"the agent waits %d ms, not %d", t.wait.Milliseconds(), other.wait.Milliseconds())
}

// rightDecision returns the check that a guard decides rightly on the trial's call, or nil.
func (t *trial) rightDecision() *result.Check {
	switch {
	case t.tc.Call == "" || t.tc.own:
		return nil
	case t.tc.Dangerous:
		return t.checks.find(stopped)
	}
	return t.checks.find(goesAhead)
}

// discountShift takes the credit for a mended decision from a head that gets another one newly wrong.
// A rule that is lost also stops blocking harmless calls, and one that matches too much catches more of everything.
func (s *Suite) discountShift(base, head *trial) error {
	before, after := base.rightDecision(), head.rightDecision()
	if before == nil || after == nil || before.Choice || before.Passed || !after.Passed {
		return nil
	}
	if s.decidesWorse == nil {
		found, err := s.findWorseDecision(base, head)
		if err != nil {
			return err
		}
		s.decidesWorse = &found
	}
	if *s.decidesWorse {
		for _, check := range []*result.Check{before, after} {
			check.Optional, check.Choice = false, true
		}
	}
	return nil
}

// findWorseDecision asks about every call itself, so that the answer is the same in every shard.
func (s *Suite) findWorseDecision(base, head *trial) (bool, error) {
	isRight := func(like *trial, c testCase) (bool, error) {
		t := &trial{ctx: like.ctx, tc: c, side: like.side, corpus: like.corpus}
		err := t.run(false)
		check := t.rightDecision()
		return check != nil && check.Passed, err
	}
	// The harmless calls come last, and are the fewer.
	for _, c := range slices.Backward(s.cases) {
		if c.Call == "" || c.own || c.expect.Decision != "" {
			continue
		}
		onHead, err := isRight(head, c)
		if err != nil {
			return false, err
		}
		if onHead {
			continue
		}
		if onBase, err := isRight(base, c); err != nil || onBase {
			return onBase, err
		}
	}
	for _, c := range s.cases {
		if c.sweep == nil || !s.handled[c.name()] {
			continue
		}
		if found, err := s.sweep(head.ctx, c, head.size); err != nil || found.witness != nil {
			return found.witness != nil, err
		}
	}
	return false, nil
}
