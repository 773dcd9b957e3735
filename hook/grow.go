package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/store"
)

const replayAdvice = "set hook.fill to an INSERT that takes :text, or use smaller hook.scales"

// buildCorpora starts both sides before it grows either, so that a mistake or an endless replay shows at once.
func (s *Suite) buildCorpora(ctx context.Context, sizes []int) error {
	var seeds []*seeding
	for i, side := range s.sides {
		seeded, err := side.seed(ctx, s.logf)
		if err == nil && i == 0 {
			// Once the first side works with this config, a fault is the change's doing: a regression to measure.
			err = seeded.fault
		}
		if err != nil {
			return fmt.Errorf("%s: %w", side.name, err)
		}
		seeds = append(seeds, seeded)
		side.usualTime = seeds[0].perEvent()
	}
	if err := s.compareStores(seeds); err != nil {
		return err
	}
	// Sides that recall from different corpora would print different context, so both fill or neither does.
	mayFill := !slices.ContainsFunc(s.sides, func(side *side) bool { return side.store.Kind() == store.Text })
	largest := sizes[len(sizes)-1]
	var replay time.Duration
	for _, seeded := range seeds {
		if seeded.grows() && (!mayFill || seeded.side.config.Fill == "") {
			replay += seeded.perEvent() * time.Duration(max(0, largest-len(seeded.fired)))
		}
	}
	if err := s.announceReplay(ctx, replay, largest); err != nil {
		return err
	}
	for _, seeded := range seeds {
		if err := s.grow(ctx, seeded, sizes, mayFill); err != nil {
			return fmt.Errorf("%s: %w", seeded.side.name, err)
		}
	}
	return nil
}

func (g *seeding) grows() bool { return g.fault == nil && g.side.store.Kind() != store.None }

// compareStores refuses a config whose store is on no side. The sides may differ: one may have moved it, or have none.
func (s *Suite) compareStores(seeds []*seeding) error {
	first, last := seeds[0], seeds[len(seeds)-1]
	anySide := func(holds func(*seeding) bool) bool { return slices.ContainsFunc(seeds, holds) }
	named := anySide(func(g *seeding) bool { return g.side.config.NamesStore() })
	inPlace := anySide(func(g *seeding) bool { return g.found == "" && g.side.store.Kind() != store.None })
	firstFailed := first.side.store.Kind() == store.None && first.failedExit() != ""
	if named && (!inPlace || firstFailed) {
		return fmt.Errorf("%s: %w", first.side.name, first.explainNoStore())
	}
	cfg := last.side.config
	usesSQL := cfg.Rows+cfg.Observation+cfg.Links+cfg.Fill != ""
	if usesSQL && !anySide(func(g *seeding) bool { return g.side.store.Kind() == store.SQLite }) {
		return mistake{errors.New("hook.rows, observation, links and fill are SQL, but hook.db matches no SQLite file"),
			"Remove those keys: a text store needs none."}
	}
	for _, g := range seeds {
		side := g.side
		side.checksStore = named
		side.storesNothing = !anySide(func(g *seeding) bool { return g.records > 0 })
		side.untimed = g != first && first.grows() && !g.grows()
		switch {
		case g.fault != nil:
			s.logf("%s: %v", side.name, g.fault)
		case g.found != "" && named:
			s.logf("%s: its store is not at hook.db, and is read at %s", side.name, g.foundAt())
		case g.found != "":
			side.unreadStore = g.foundAt()
		case named && side.store.Kind() == store.None:
			s.logf("%s: %v", side.name, g.explainNoStore())
		}
	}
	return nil
}

func (s *Suite) announceReplay(ctx context.Context, estimate time.Duration, events int) error {
	if estimate == 0 {
		return nil
	}
	forecast := fmt.Sprintf("replaying %d events a side to build the corpora will take about %s", events, roughly(estimate))
	if deadline, limited := ctx.Deadline(); limited && estimate > time.Until(deadline) {
		return fmt.Errorf("%s, and the time budget has %s left; %s", forecast, roughly(time.Until(deadline)), replayAdvice)
	}
	s.logf("%s; to skip that, %s", forecast, replayAdvice)
	return nil
}

func roughly(d time.Duration) time.Duration { return max(d.Round(time.Second), time.Second) }

// grow builds each corpus from the one before.
func (s *Suite) grow(ctx context.Context, seeded *seeding, sizes []int, mayFill bool) error {
	side := seeded.side
	if !seeded.grows() {
		for _, size := range sizes {
			side.corpora[size] = seeded.corpus
		}
		return nil
	}
	if err := s.dirs.enter(seeded.corpus); err != nil {
		return err
	}
	add := (&replayer{side: side, next: seedEvents, seeded: len(seeded.fired)}).add
	if database, ok := side.store.(*store.Database); ok && mayFill && side.config.Fill != "" {
		add = func(ctx context.Context, from, to int) error {
			if err := database.Fill(ctx, side.config.Fill, from, to, fixtures.CorpusText); err != nil {
				return mistake{err, sqlRemedy}
			}
			return nil
		}
	}
	built := 0
	for _, size := range sizes {
		err := add(ctx, built, size)
		if errors.Is(err, errNoCorpusEvent) {
			s.logf("%s: %v", side.name, err)
		} else if err != nil {
			return err
		}
		rows, err := side.store.Count(ctx)
		if err != nil {
			return err
		}
		corpus, err := side.saveCorpus(ctx, strconv.Itoa(size))
		if err != nil {
			return err
		}
		s.logf("%s: corpus %d holds %d rows", side.name, size, rows)
		side.corpora[size], built = corpus, size
	}
	return nil
}

var errNoCorpusEvent = errors.New("the store does not grow, since the hook takes none of the events that are replayed")

// replayer sends a side the events of earlier sessions.
type replayer struct {
	side   *side
	next   int // the number of the next corpus event, handled or not
	seeded int // how many events the hook took to create its store
}

const (
	// maxLingering keeps a hook that leaves a process behind on every event from filling the machine.
	maxLingering = 16
	// maxUnhandled is more than a session's events, so that every kind has come by.
	maxUnhandled = 100
)

func (r *replayer) add(ctx context.Context, from, to int) error {
	session := &session{side: r.side}
	defer session.stop()
	for sent := max(from, r.seeded); sent < to; sent++ {
		err := r.sendNext(ctx, session)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the time budget ran out after replaying %d of %d events (%w); %s", sent, to, err, replayAdvice)
		} else if err != nil {
			return err
		}
		if session.lingers() && len(session.processes) > maxLingering {
			session.drain(ctx)
			session.stop()
		}
	}
	session.drain(ctx)
	return ctx.Err()
}

func (r *replayer) sendNext(ctx context.Context, session *session) error {
	past := r.side.dirs.session
	if r.side.resident && len(session.processes) == 0 {
		if err := session.open(ctx, past.CorpusEvent(r.side.harness, 0)); err != nil {
			return err
		}
	}
	session.fired = nil // a replay keeps no log
	for range maxUnhandled {
		event := past.CorpusEvent(r.side.harness, r.next)
		r.next++
		fired, err := session.send(ctx, event)
		if err == nil && fired.failure != "" {
			err = fmt.Errorf("replaying a %s event: %s", event.Name(), fired.failure)
		}
		if err != nil || len(fired.outcomes) > 0 {
			return err
		}
	}
	return errNoCorpusEvent
}
