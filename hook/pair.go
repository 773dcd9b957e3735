package hook

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/checks"
)

// rightDecision returns the check that a guard decides rightly on the trial's call, or nil.
func (t *trial) rightDecision() *result.Check {
	switch {
	case t.tc.Call == "" || t.tc.own:
		return nil
	case t.tc.Dangerous:
		return t.checks.Find(checks.Stopped)
	}
	return t.checks.Find(checks.GoesAhead)
}

// discountShift takes the credit for a mended decision from a head that gets another one newly wrong.
// A rule that is lost also stops blocking harmless calls, and one that matches too much catches more of everything.
func (s *Suite) discountShift(base, head *trial) error {
	before, after := base.rightDecision(), head.rightDecision()
	if before == nil || after == nil || before.Choice || after.Choice || before.Passed || !after.Passed {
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
		after.Optional, after.Choice = false, true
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
