package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

// seedEvents is enough of a corpus to hold a session's start, a prompt and some tool calls.
const seedEvents = 5

// seedSession is a number that neither the measured session nor a corpus's has.
const seedSession = 1 << 30

// seeding is what a side's first events showed.
type seeding struct {
	corpus *corpus
	fired  []firing
}

// errNoStore is the one failure of a side that can still be measured.
var errNoStore = errors.New("the hook created no SQLite store")

// seed has the hook create its own store, since a change may alter the schema.
func (s *side) seed(ctx context.Context, logf func(string, ...any)) (seeding, error) {
	err := s.dirs.create()
	if err == nil && s.plugin != nil {
		err = s.plugin.install(s.host.Scope(s.launch(s.harness)))
	}
	if err = errors.Join(err, os.RemoveAll(s.dirs.timings)); err != nil {
		return seeding{}, err
	}
	var seeded seeding
	if seeded.fired, err = s.fireFirstEvents(ctx); err != nil {
		return seeding{}, err
	}
	_, err = readTimings(s.dirs.timings)
	s.reportsStages = err == nil
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		logf("%s: no stages are shown: %v", s.name, err)
	}
	if seeded.corpus, err = s.saveCorpus(ctx, "seed"); err != nil {
		return seeding{}, err
	}
	if !s.hasStore(ctx) {
		return seeded, s.explainNoStore(seeded.fired)
	}
	return seeded, s.checkQueries(ctx)
}

func (s *side) fireFirstEvents(ctx context.Context) ([]firing, error) {
	var events []fixtures.Event
	for n := range seedEvents {
		events = append(events, s.dirs.session.CorpusEvent(s.harness, n))
	}
	// A hook that ignores those gets the cases too, as another session would send them.
	other := s.dirs.session
	other.Number = seedSession
	for _, event := range allEvents(s.config, other) {
		if len(s.handlers[event.Case]) > 0 {
			events = append(events, event)
		}
	}
	session := &session{side: s, env: s.dirs.timingsEnv()}
	defer session.stop()
	var fired []firing
	for n, event := range events {
		if n == seedEvents {
			session.drain(ctx)
			if s.hasStore(ctx) {
				return fired, ctx.Err()
			}
		}
		f, err := session.send(ctx, event)
		if err != nil {
			return nil, err
		}
		if f.failure != "" {
			return nil, fmt.Errorf("on its first %s event: %s", event.Name(), f.failure)
		}
		if len(f.outcomes) > 0 {
			fired = append(fired, f)
		}
		if n == 0 {
			session.drain(ctx)
			s.resident = session.lingers()
		}
	}
	session.drain(ctx)
	return fired, ctx.Err()
}

func (s *side) hasStore(ctx context.Context) bool {
	return slices.ContainsFunc(s.store.files(), func(file string) bool { return sqlitediff.HasTables(ctx, file) })
}

// What a shell exits with when it cannot run, or cannot find, a program.
const notExecutable, notFound = 126, 127

func (s *side) explainNoStore(fired []firing) error {
	where := s.hide(s.store.root + "/" + s.store.pattern)
	if other := s.store.elsewhere(); other != "" {
		return fmt.Errorf("hook.db is %s, but the hook wrote to %s", where, s.hide(other))
	}
	hint := "it ran without error, so check hook.db and hook.env"
	if len(fired) == 0 {
		hint = "it has a handler for none of the events"
	}
	for _, f := range fired {
		for _, outcome := range f.outcomes {
			if outcome.ExitCode == notExecutable || outcome.ExitCode == notFound {
				return fmt.Errorf("cannot start the hook: %s", s.describeExit(outcome))
			} else if outcome.ExitCode != 0 {
				hint = s.describeExit(outcome)
			}
		}
	}
	return fmt.Errorf("%w at %s: %s", errNoStore, where, hint)
}

func (s *side) checkQueries(ctx context.Context) error {
	_, err := s.countRows(ctx, "rows", s.config.Rows)
	if err == nil && s.config.Observation != "" {
		_, err = s.countRows(ctx, "observation", s.config.Observation)
	}
	if files := s.store.files(); err == nil && s.config.Links != "" {
		err = onEach(files, "links", func(i int) error {
			_, err := sqlitediff.Number(ctx, files[i], s.config.Links)
			return err
		})
	}
	return cmp.Or(ctx.Err(), err)
}

func (s *side) countRows(ctx context.Context, key, query string) (int, error) {
	total, files := 0, s.store.files()
	err := onEach(files, key, func(i int) error {
		count, err := sqlitediff.CountRows(ctx, files[i], query)
		total += count
		return err
	})
	return total, err
}

// perEvent is the median time of the first events.
func (s seeding) perEvent() time.Duration {
	if len(s.fired) == 0 {
		return 0
	}
	byTime := slices.SortedFunc(slices.Values(s.fired), func(a, b firing) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return byTime[(len(byTime)-1)/2].elapsed
}
