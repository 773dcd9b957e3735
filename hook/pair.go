package hook

import (
	"cmp"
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
