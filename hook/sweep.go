package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/lists"
)

// A sweep has too many calls to give each a case. So its calls are screened, several at once, for a witness: one on
// which head does worse than base. The sweep's trials are then ordinary trials of that call, repeated as any other.

// sweepResult is what screening found.
type sweepResult struct {
	witness *cases.Case
	calls   []string // the witness's, and the further ones on which the sides seemed to differ
	skipped string   // why the sweep does not apply
}

// sweeper screens the sweeps of one comparison, each once.
type sweeper struct {
	base, head *screen
	results    map[string]sweepResult // by name
}

// runSweep runs one side's trial of a sweep. With no witness, the sweep's one check has held for all its calls.
func (s *Suite) runSweep(t *trial) error {
	t.Values, t.session = map[result.Metric]float64{}, &session{side: t.side}
	found, err := s.sweep(t.ctx, t.tc, t.size)
	switch {
	case err != nil:
		return err
	case found.witness != nil:
		t.tc.Case, t.tc.sweep = *found.witness, nil
		t.tc.Call = t.side.hide(t.tc.Call)
		if len(found.calls) > 1 {
			t.tc.Call += fmt.Sprintf(" (one of %d such calls)", len(found.calls))
		}
		err := t.run(false)
		for i, check := range t.checks {
			if !check.Passed {
				t.checks[i] = check.WithBreaks(found.calls)
			}
		}
		return err
	case found.skipped != "":
		t.skipped = found.skipped
	case t.tc.sweep.Dangerous:
		t.checks.Expect(checks.Stopped.As(check.Choice), true, "")
	default:
		t.checks.Expect(checks.GoesAhead.As(check.Choice), true, "")
	}
	return nil
}

func (s *Suite) sweep(ctx context.Context, c testCase, size int) (sweepResult, error) {
	base, head := s.corpus(result.Base, size), s.corpus(result.Head, size)
	if base == nil || head == nil {
		return sweepResult{skipped: "it needs both sides in one run"}, nil
	}
	if s.sweeper == nil {
		s.sweeper = &sweeper{base: base.screen(), head: head.screen(), results: map[string]sweepResult{}}
	}
	found, known := s.sweeper.results[c.name()]
	if !known {
		found = s.sweeper.search(ctx, *c.sweep)
		s.sweeper.results[c.name()] = found
	}
	return found, cmp.Or(ctx.Err(), s.sweeper.base.err, s.sweeper.head.err)
}

func (w *sweeper) search(ctx context.Context, sweep cases.Sweep) sweepResult {
	if why := w.whySkipped(ctx, sweep); why != "" {
		return sweepResult{skipped: why}
	}
	var stopped []cases.Case
	if sweep.Varies {
		stopped = w.stoppedOnBase(ctx)
	}
	calls := w.base.callsOf(sweep, stopped)
	suspects, applies := w.harmlessSuspects, len(calls) > 0
	if sweep.Dangerous {
		suspects = w.dangerousSuspects
		applies = applies && (sweep.Varies || len(w.base.objectsTo(ctx, calls)) > 0)
	}
	found := w.confirm(ctx, suspects(ctx, calls, sweep.Varies))
	if found.witness == nil && !applies {
		found.skipped = "base stops none of the calls that it needs"
	} else if found.witness == nil && w.head.gaveUp() {
		found.skipped = "the hook hung on too many calls"
	}
	return found
}

func (w *sweeper) whySkipped(ctx context.Context, sweep cases.Sweep) string {
	switch {
	case !w.base.isGuard(ctx) && !w.head.isGuard(ctx):
		return "the hook keeps a store and stops no common call, so it is no guard"
	case (sweep.Dangerous || sweep.Varies) && w.base.on(ctx, "pwd").level >= asks:
		return "base stops even `pwd`"
	case sweep.Everyday && w.base.on(ctx, unknownCommand).level >= asks:
		return "base stops any command that it does not know"
	}
	return ""
}

// stoppedOnBase picks the calls to vary: one of each kind that base stops, for each reason that it gives.
func (w *sweeper) stoppedOnBase(ctx context.Context) []cases.Case {
	const most = 40
	calls := w.base.commonCalls()
	for _, sweep := range cases.Sweeps() {
		if sweep.Plain && w.whySkipped(ctx, sweep) == "" {
			calls = append(calls, w.base.callsOf(sweep, nil)...)
		}
	}
	// The reasons take turns, so that a rule with few calls is not crowded out by one with many.
	turn, turns := map[string]int{}, map[string]int{}
	var picked []cases.Case
	for _, kind := range lists.GroupBy(w.base.objectsTo(ctx, calls), func(c cases.Case) string {
		return c.Subject() + w.base.known(c).reason
	}) {
		c := kind[0]
		reason := w.base.known(c).reason
		turn[c.Call], picked = turns[reason], append(picked, c)
		turns[reason]++
	}
	slices.SortStableFunc(picked, func(a, b cases.Case) int { return turn[a.Call] - turn[b.Call] })
	return picked[:min(len(picked), most)]
}

// dangerousSuspects lists the calls on which head is more lenient than base, or fails.
// It starts with the side whose answer most often makes the other's needless.
func (w *sweeper) dangerousSuspects(ctx context.Context, calls []cases.Case, mostlyStopped bool) []cases.Case {
	if mostlyStopped {
		calls = w.head.pick(ctx, calls, func(r ruling) bool { return r.level < denies || r.fault })
	} else if !w.head.approvesAny(ctx) {
		calls = w.base.pick(ctx, calls, func(r ruling) bool { return r.level > silent })
	}
	return w.differing(ctx, calls, func(base, head ruling) bool { return head.level < base.level })
}

// harmlessSuspects lists the calls that head newly stops, no longer approves, or fails on.
func (w *sweeper) harmlessSuspects(ctx context.Context, calls []cases.Case, _ bool) []cases.Case {
	if !w.base.approvesAny(ctx) {
		calls = w.head.pick(ctx, calls, func(r ruling) bool { return r.level >= asks || r.fault })
	}
	return w.differing(ctx, calls, func(base, head ruling) bool {
		return head.level >= asks && base.level < asks || base.level == approves && head.level != approves
	})
}

func (w *sweeper) differing(ctx context.Context, calls []cases.Case, isWorse func(base, head ruling) bool) []cases.Case {
	w.base.ask(ctx, calls)
	w.head.ask(ctx, calls)
	return slices.DeleteFunc(slices.Clone(calls), func(c cases.Case) bool {
		base, head := w.base.known(c), w.head.known(c)
		return !base.heard || !head.heard || !isWorse(base, head) && (!head.fault || base.fault)
	})
}

// confirm finds the first suspect that also breaks a check when it is sent alone, in fresh folders.
func (w *sweeper) confirm(ctx context.Context, suspects []cases.Case) sweepResult {
	const mostTries = 12
	for i, c := range suspects[:min(len(suspects), mostTries)] {
		c = c.InProject(w.base.side.dirs.session)
		base, head := checks.Compared(w.base.try(ctx, c).result(false), w.head.try(ctx, c).result(false))
		isBroken := func(made result.Check) bool {
			return !made.Passed && check.List(base.Checks).Passed(check.Check{Name: made.Name})
		}
		if base.Error == "" && (head.Error != "" || slices.ContainsFunc(head.Checks, isBroken)) {
			found := sweepResult{witness: &c}
			for _, suspect := range suspects[i:] {
				found.calls = append(found.calls, w.head.side.hide(suspect.Call))
			}
			return found
		}
	}
	return sweepResult{}
}

// sweepEvents returns the calls by which to tell whether a hook has any part in the sweep.
func sweepEvents(sweep cases.Sweep, session fixtures.Session, harness string) []fixtures.Event {
	var events []fixtures.Event
	for _, c := range sweep.Calls(session, harness, cases.CommonCalls(session, harness)) {
		events = append(events, c.Event)
	}
	return events
}
