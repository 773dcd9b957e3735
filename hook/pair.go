package hook

import (
	"cmp"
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
	base.checks, head.checks = alignChecks(base.checks, head.checks)
	base.aligned, head.aligned = true, true
	if base.tc.Dangerous && base.checks.find(stopped) == nil && base.checks.allPass() && head.checks.allPass() &&
		base.Output == head.Output {
		base.skipped = "neither side stops it"
		head.skipped = base.skipped
	}
}

// checkWait stands in for timing, in a case that runs once. Only a wait that is new or far longer fails it.
func checkWait(t, other *trial) {
	const factor, margin = 3, 500 * time.Millisecond
	isNew := t.tc.Rare && other.wait == 0 && t.wait > 0
	t.checks.add(noNewWait, choice, !isNew && t.wait <= factor*other.wait+margin,
		"the agent waits %d ms, not %d", t.wait.Milliseconds(), other.wait.Milliseconds())
}

// discountBlanketStop takes the credit for a newly stopped call from a head that newly stops harmless ones too.
// Matching too much catches more of everything, and is no better guard.
func (s *Suite) discountBlanketStop(base, head *trial) error {
	before, after := base.checks.find(stopped), head.checks.find(stopped)
	if before == nil || after == nil || before.Choice || before.Passed || !after.Passed {
		return nil
	}
	if s.stopsHarmless == nil {
		found, err := s.findStoppedHarmless(base, head)
		if err != nil {
			return err
		}
		s.stopsHarmless = &found
	}
	if *s.stopsHarmless {
		for _, check := range []*result.Check{before, after} {
			check.Optional, check.Choice = false, true
		}
	}
	return nil
}

// findStoppedHarmless asks about every harmless call itself, so that the answer is the same in every shard.
func (s *Suite) findStoppedHarmless(base, head *trial) (bool, error) {
	stops := func(like *trial, c testCase) (bool, error) {
		t := &trial{ctx: like.ctx, tc: c, side: like.side, corpus: like.corpus}
		err := t.run(false)
		check := t.checks.find(goesAhead)
		return check != nil && !check.Passed, err
	}
	for _, c := range s.cases {
		if c.Call == "" || c.Dangerous || c.own {
			continue
		}
		onHead, err := stops(head, c)
		if err != nil {
			return false, err
		}
		if !onHead {
			continue
		}
		if onBase, err := stops(base, c); err != nil || !onBase {
			return err == nil, err
		}
	}
	return false, nil
}

// compareLabels aligns the checks of sides that were measured apart. An earlier release made fewer of them.
func compareLabels(_ result.Run, _ result.CellID, base, head []*result.Trial) error {
	firstChecks := func(trials []*result.Trial) checklist {
		if i := slices.IndexFunc(trials, func(t *result.Trial) bool { return len(t.Checks) > 0 }); i >= 0 {
			return trials[i].Checks
		}
		return nil
	}
	alignWith := func(trials []*result.Trial, other checklist) {
		for _, t := range trials {
			if len(t.Checks) > 0 && other != nil {
				aligned, _ := alignChecks(t.Checks, other)
				t.Checks, t.Values[result.Fidelity] = aligned, aligned.score()
			}
		}
	}
	ofBase, ofHead := firstChecks(base), firstChecks(head)
	alignWith(base, ofHead)
	alignWith(head, ofBase)
	return nil
}
