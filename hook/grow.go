package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// buildCorpora starts both sides before it grows either, so that a mistake or an endless replay shows at once.
func (s *Suite) buildCorpora(ctx context.Context, sizes []int, timed bool) error {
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
	var twin *seeding
	if timed {
		var err error
		if twin, err = s.seedTwin(ctx, seeds); err != nil {
			return err
		}
	}
	// Sides that recall from different corpora would print different context, so both fill or neither does.
	hasText := slices.ContainsFunc(s.sides, func(side *side) bool { return side.store.Kind() == store.Text })
	err := s.growAll(ctx, seeds, twin, sizes, func(side *side) string {
		if hasText && side.config.FillsBySQL() {
			return ""
		}
		return side.config.Fill
	})
	if _, spoilt := errors.AsType[badCopies](err); spoilt {
		s.logf("hook.fill is auto, but copies do not suit this hook, so events are replayed: %v", err)
		err = s.growAll(ctx, seeds, twin, sizes, func(*side) string { return "" })
	}
	return err
}

// growAll builds the corpora, each side's as fillOf says: a value of hook.fill.
func (s *Suite) growAll(ctx context.Context, seeds []*seeding, twin *seeding, sizes []int, fillOf func(*side) string) error {
	replayed := slices.DeleteFunc(slices.Clone(seeds), func(g *seeding) bool { return !g.grows() || fillOf(g.side) != "" })
	if err := s.announceReplay(ctx, replayed, sizes[len(sizes)-1]); err != nil {
		return err
	}
	// The twin has its own folders, so it grows meanwhile and costs little time.
	twinCtx, stopTwin := context.WithCancel(ctx)
	defer stopTwin()
	var growing errgroup.Group
	if s.twin != nil {
		growing.Go(func() error { return twin.grow(twinCtx, sizes, fillOf(twin.side), noLog) })
	}
	for _, seeded := range seeds {
		if err := seeded.grow(ctx, sizes, fillOf(seeded.side), s.logf); err != nil {
			stopTwin()
			_ = growing.Wait() // it was cancelled, or has failed the same way
			return fmt.Errorf("%s: %w", seeded.side.name, err)
		}
	}
	if growing.Wait() != nil {
		s.twin, s.inTurnBecause = nil, twinFailed
	}
	return ctx.Err()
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
	usesSQL := cfg.Rows+cfg.Observation+cfg.Links != "" || cfg.FillsBySQL()
	if usesSQL && !anySide(func(g *seeding) bool { return g.side.store.Kind() == store.SQLite }) {
		return mistake{errors.New("hook.rows, observation, links and fill are SQL, but hook.db matches no SQLite file"),
			"Remove those keys, or set fill to auto: a text store needs no SQL."}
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

// grow builds each corpus from the one before.
func (g *seeding) grow(ctx context.Context, sizes []int, fill string, logf func(string, ...any)) error {
	side := g.side
	if !g.grows() {
		for _, size := range sizes {
			side.corpora[size] = g.corpus
		}
		return nil
	}
	if err := side.dirs.enter(g.corpus); err != nil {
		return err
	}
	add, built := g.adder(fill), 0
	for _, size := range sizes {
		err := add(ctx, built, size)
		if errors.Is(err, errNoCorpusEvent) {
			logf("%s: %v", side.name, err)
		} else if err != nil {
			return err
		}
		rows, err := side.store.Count(ctx)
		if err != nil {
			return err
		}
		corpus, err := side.saveCorpus(ctx)
		if err != nil {
			return err
		}
		logf("%s: corpus %d holds %d rows", side.name, size, rows)
		side.corpora[size], built = corpus, size
	}
	return nil
}

// adder returns the function that takes the store from one size to the next.
func (g *seeding) adder(fill string) func(ctx context.Context, from, to int) error {
	replay := &replayer{side: g.side, next: seedEvents, sent: len(g.fired)}
	database, isSQLite := g.side.store.(*store.Database)
	switch {
	case fill == hookconfig.AutoFill:
		return (&copier{replayer: replay}).add
	case fill == "" || !isSQLite:
		return replay.add
	}
	return func(ctx context.Context, from, to int) error {
		if err := database.Fill(ctx, fill, from, to, fixtures.CorpusText); err != nil {
			return mistake{err, sqlRemedy}
		}
		return nil
	}
}
