package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// seedEvents is enough of a corpus to hold a session's start, a prompt and some tool calls.
const seedEvents = 5

// seedSession is a number that neither the measured session nor a corpus's has.
const seedSession = 1 << 30

// seeding is what a side's first events showed.
type seeding struct {
	side    *side
	corpus  *corpus
	layout  workspace.Snapshot // the files before any event
	fired   []*firing          // those that had a handler
	words   []string           // that only the events hold
	records int
	// found is a glob for what seems to be the store, if that is not where the config says.
	found string
	// fault says why the side does not work at all.
	fault error
}

// seed has the hook create its own store, since a change may alter the schema.
func (s *side) seed(ctx context.Context, logf func(string, ...any)) (*seeding, error) {
	err := errors.Join(s.dirs.create(), s.install(s.dirs.session.Workspace), os.RemoveAll(s.dirs.timings))
	if err != nil {
		return nil, err
	}
	seeded := &seeding{side: s, layout: s.location.Snapshot()}
	if err := seeded.fireFirstEvents(ctx); err != nil {
		return nil, err
	}
	_, err = readTimings(s.dirs.timings)
	s.reportsStages = err == nil
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		logf("%s: no stages are shown: %v", s.name, err)
	}
	seeded.openStore(ctx)
	if seeded.records, err = s.store.Count(ctx); err != nil {
		return nil, cmp.Or[error](ctx.Err(), mistake{err, sqlRemedy})
	}
	seeded.corpus, err = s.saveCorpus(ctx)
	return seeded, err
}

func (g *seeding) fireFirstEvents(ctx context.Context) error {
	s := g.side
	session := &session{side: s, env: s.dirs.timingsEnv()}
	defer session.stop()
	for n := range seedEvents {
		g.words = append(g.words, fixtures.CorpusLabel(n))
		if err := g.send(ctx, session, s.dirs.session.CorpusEvent(s.harness, n)); err != nil {
			return err
		}
		if n == 0 {
			session.drain(ctx)
			s.resident = session.lingers()
		}
	}
	session.drain(ctx)
	if g.fault != nil || g.hasStored(ctx) {
		return ctx.Err()
	}
	// A hook that ignores those gets the timed cases too, as another session would send them.
	other := s.dirs.session
	other.Number = seedSession
	timed := slices.DeleteFunc(loadCases(s.config, other), func(c testCase) bool { return c.scripted })
	for _, c := range timed {
		if c.Marker != "" {
			g.words = append(g.words, c.Marker)
		}
		if err := g.send(ctx, session, c.Event); err != nil {
			return err
		}
	}
	// Among the cases, the end of a session comes before there is anything to say of it.
	err := errors.Join(g.send(ctx, session, other.Stop(s.harness, "Done.")), g.send(ctx, session, other.End(s.harness)))
	session.drain(ctx)
	return cmp.Or(err, ctx.Err())
}

// What a shell exits with when it cannot run, or cannot find, a program. Python exits 2, as a hook that denies does.
const notExecutable, notFound = 126, 127

var missingScript = regexp.MustCompile(`can't open file|cannot open .*No such file`)

func (g *seeding) send(ctx context.Context, session *session, event fixtures.Event) error {
	if g.fault != nil {
		return nil
	}
	f, err := session.send(ctx, event)
	if err != nil {
		return err
	}
	if f.failure != "" {
		g.fault = mistake{fmt.Errorf("on its first %s event: %s", event.Name(), f.failure), hangRemedy}
	}
	if len(f.outcomes) < len(f.handlers) { // the config names a program that is not there
		return mistake{errors.Unwrap(g.fault), startRemedy}
	}
	if len(f.outcomes) > 0 {
		g.fired = append(g.fired, f)
	}
	if a := f.answer; a.Decision != answer.Allow || a.Context != "" {
		g.side.answersEvents = true
	}
	return nil
}

func notStarted(outcome proc.Outcome) bool {
	code := outcome.ExitCode
	return code == notExecutable || code == notFound || code != 0 && missingScript.MatchString(outcome.Stderr)
}

// cannotStart returns an error if no event got as far as running the hook.
func (g *seeding) cannotStart() error {
	var err error
	for _, f := range g.fired {
		if slices.ContainsFunc(f.outcomes, func(outcome proc.Outcome) bool { return !notStarted(outcome) }) {
			return nil
		}
		err = mistake{fmt.Errorf("cannot start the hook: %s", g.side.describeExit(f.outcomes[0])), startRemedy}
	}
	return err
}

func (g *seeding) written() []string { return g.side.location.Snapshot().WrittenSince(g.layout) }

func (g *seeding) hasStored(ctx context.Context) bool {
	return store.Find(ctx, g.side.dirs.dir, g.written(), g.words) != ""
}

// openStore takes the store at hook.db, or else the one that the hook seems to have made elsewhere.
func (g *seeding) openStore(ctx context.Context) {
	s, written := g.side, g.written()
	queries := store.Queries{Rows: s.config.Rows, Observation: s.config.Observation, Links: s.config.Links}
	s.store = store.Open(ctx, s.location, queries, written)
	if s.store.Kind() == store.None {
		g.found = store.Find(ctx, s.dirs.dir, written, g.words)
		if g.found != "" && s.config.NamesStore() {
			s.location.Pattern = g.found
			s.store = store.Open(ctx, s.location, queries, written)
		}
	}
	if s.store.Kind() == store.None && g.fault == nil {
		g.fault = g.cannotStart()
	}
}

// foundAt gives the glob for what was found, as a config would.
func (g *seeding) foundAt() string { return g.side.hide(g.side.dirs.dir + "/" + g.found) }

// failedExit describes the last handler that ended in an error, or returns "".
func (g *seeding) failedExit() string {
	described := ""
	for _, f := range g.fired {
		for _, outcome := range f.outcomes {
			denies := outcome.ExitCode == answer.BlockingExit && answer.HeedsBlockingExit(f.event.Name())
			if outcome.ExitCode != 0 && !denies || notStarted(outcome) {
				described = g.side.describeExit(outcome)
			}
		}
	}
	return described
}

func (g *seeding) explainNoStore() error {
	where := cmp.Or(g.side.config.DB, "$DB")
	none := func(cause, remedy string) error {
		return mistake{fmt.Errorf("the hook created no store at %s: %s", where, cause), remedy}
	}
	switch {
	case g.found != "":
		return mistake{fmt.Errorf("hook.db is %s, but the hook wrote to %s", where, g.foundAt()), "Set hook.db to " + g.foundAt()}
	case g.failedExit() != "":
		return none(g.failedExit(), exitRemedy)
	case len(g.fired) == 0:
		return none("it has a handler for none of the timed events", "Add an event that it stores under hook.events.")
	}
	return none("it ran without error, so check hook.db and hook.env", silentRemedy)
}

// perEvent is the median time of the first events.
func (g *seeding) perEvent() time.Duration {
	if len(g.fired) == 0 {
		return 0
	}
	byTime := slices.SortedFunc(slices.Values(g.fired), func(a, b *firing) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return byTime[(len(byTime)-1)/2].elapsed
}

// FindStore sends a few events to the hook in fresh folders, and returns a glob for the files in which it kept
// them, or "". It is for a suite whose config names no store, and takes the place of Prepare.
func (s *Suite) FindStore(ctx context.Context) (string, error) {
	seeded, err := s.sides[len(s.sides)-1].seed(ctx, s.logf)
	switch {
	case err != nil:
		return "", err
	case seeded.found != "":
		return seeded.foundAt(), nil
	case seeded.fault == nil && seeded.failedExit() != "":
		return "", mistake{fmt.Errorf("the hook stored nothing, and %s", seeded.failedExit()), exitRemedy}
	}
	return "", seeded.fault
}
