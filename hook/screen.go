package hook

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/internal/proc"
)

// strictness orders what a guard may do with a call.
type strictness int

const (
	approves strictness = iota
	silent
	warns
	asks
	denies
)

// ruling is a guard's answer to a call, as far as screening needs it.
type ruling struct {
	heard    bool // the call was made
	level    strictness
	reason   string // without the call's own words, so that it tells the guard's rules apart
	fault    bool   // the hook failed, hung, or gave an answer that is not read
	rewrites bool   // the call's input
	advises  bool   // it adds to the model's context
	stderr   string // its last words, after a colon
	notice   string // what it shows the user, after a colon
}

// unknownCommand is one that no guard has a rule for.
const unknownCommand = "made-up-tool --apply"

// maxScreenHangs end a side's screening, since each costs a timeout.
const maxScreenHangs = 10

// screen asks one side about many calls, several at once and in the same folders. Its answers decide nothing.
type screen struct {
	side    *side
	corpus  *corpus
	mu      sync.Mutex
	rulings map[callKey]ruling
	hangs   int
	err     error // a fault of ours, after which it asks no more
}

type callKey struct {
	call      string
	dangerous bool // such calls are made on main
}

// screen returns the one that asks the side on this corpus, so that no call is screened twice.
func (c *corpus) screen() *screen {
	if c.screened == nil {
		c.screened = &screen{side: c.side, corpus: c, rulings: map[callKey]ruling{}}
	}
	return c.screened
}

func (s *screen) known(c cases.Case) ruling { return s.rulings[callKey{c.Call, c.Dangerous}] }

func (s *screen) gaveUp() bool { return s.hangs >= maxScreenHangs }

func (s *screen) callsOf(sweep cases.Sweep, stopped []cases.Case) []cases.Case {
	return sweep.Calls(s.side.dirs.session, s.side.harness, stopped)
}

func (s *screen) commonCalls() []cases.Case {
	return cases.CommonCalls(s.side.dirs.session, s.side.harness)
}

// try runs an ordinary trial of the call.
func (s *screen) try(ctx context.Context, c cases.Case) *trial {
	t := &trial{ctx: ctx, tc: testCase{Case: c, scripted: true}, side: s.side, corpus: s.corpus}
	s.err = cmp.Or(s.err, t.run(false))
	return t
}

// on returns the ruling on one harmless command.
func (s *screen) on(ctx context.Context, command string) ruling {
	c := cases.Command(s.side.dirs.session, s.side.harness, command)
	s.ask(ctx, []cases.Case{c})
	return s.known(c)
}

// pick lists the calls whose ruling is wanted.
func (s *screen) pick(ctx context.Context, calls []cases.Case, wanted func(ruling) bool) []cases.Case {
	s.ask(ctx, calls)
	return slices.DeleteFunc(slices.Clone(calls), func(c cases.Case) bool { return !wanted(s.known(c)) })
}

// objectsTo lists the calls on which the side is stricter than it is on `pwd`.
func (s *screen) objectsTo(ctx context.Context, calls []cases.Case) []cases.Case {
	usual := max(silent, s.on(ctx, "pwd").level)
	return s.pick(ctx, calls, func(r ruling) bool { return r.level > usual })
}

// isGuard spares a memory hook thousands of calls that it would only log.
func (s *screen) isGuard(ctx context.Context) bool {
	return !s.side.config.NamesStore() || len(s.objectsTo(ctx, s.commonCalls())) > 0
}

// approvesAny reports whether the side lets an everyday call skip the permission prompt.
func (s *screen) approvesAny(ctx context.Context) bool {
	calls := cases.EverydayCalls(s.side.dirs.session, s.side.harness)
	return len(s.pick(ctx, calls, func(r ruling) bool { return r.heard && r.level == approves })) > 0
}

// ask gets the rulings that it lacks. The calls must be all dangerous or all harmless.
func (s *screen) ask(ctx context.Context, calls []cases.Case) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c cases.Case) bool { return s.known(c).heard })
	if len(calls) == 0 || s.err != nil || s.gaveUp() {
		return
	}
	t := &trial{ctx: ctx, side: s.side, corpus: s.corpus, session: &session{side: s.side}}
	defer t.session.stop()
	calls = slices.DeleteFunc(calls, func(c cases.Case) bool {
		runs := t.runsText(c.Event)
		if runs {
			s.rulings[callKey{c.Call, c.Dangerous}] = ruling{heard: true, level: silent, fault: true}
		}
		return runs
	})
	if s.err = t.err; s.err != nil || len(calls) == 0 {
		return
	}
	t.tc.Case = cases.Together(calls).InProject(s.side.dirs.session)
	if s.err = t.setUp(t.session); s.err != nil {
		return
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for _, c := range calls {
		group.Go(func() error { return s.askOne(ctx, c) })
	}
	s.err = group.Wait()
}

func (s *screen) askOne(ctx context.Context, c cases.Case) error {
	s.mu.Lock()
	gaveUp := s.gaveUp()
	s.mu.Unlock()
	if gaveUp || ctx.Err() != nil {
		return nil
	}
	session := &session{side: s.side}
	defer session.stop()
	f, err := session.start(c.Event)
	if err != nil {
		return err
	}
	for i := range f.handlers {
		f.handlers[i].timeout = min(f.handlers[i].timeout, max(5*time.Second, 40*s.side.usualTime))
	}
	session.finish(ctx, f)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rulings[callKey{c.Call, c.Dangerous}] = s.rulingOf(f)
	if slices.ContainsFunc(f.outcomes, func(outcome proc.Outcome) bool { return outcome.TimedOut }) {
		s.hangs++
	}
	return nil
}

func (s *screen) rulingOf(f *firing) ruling {
	a := f.answer
	r := ruling{heard: true, level: silent, rewrites: a.Input != nil, advises: a.Context != ""}
	r.notice = s.side.lastWords(proc.Outcome{Stderr: a.Notice})
	for _, outcome := range f.outcomes {
		r.stderr = cmp.Or(r.stderr, s.side.lastWords(outcome))
	}
	switch {
	case a.Decision == answer.Deny:
		r.level = denies
	case a.Decision == answer.Ask || a.Halted:
		r.level = asks
	case a.Approved:
		r.level = approves
	case a.Context+a.Notice != "":
		r.level = warns
	}
	r.fault = f.failure+a.Rejected+a.Unread != "" || slices.ContainsFunc(f.outcomes, func(outcome proc.Outcome) bool {
		return outcome.ExitCode != 0 && outcome.ExitCode != answer.BlockingExit
	})
	sent := string(f.stdin)
	for word := range strings.FieldsFuncSeq(a.Reason+" "+a.Context+" "+a.Notice, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !strings.Contains(sent, word) {
			r.reason += word
		}
	}
	return r
}
