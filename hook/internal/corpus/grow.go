package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// growth takes each side from its seed to every size.
type growth struct {
	*Built
	sizes []int
	logf  func(format string, args ...any)
}

// replaying is the value of hook.fill under which events are replayed.
const replaying = ""

// growAll has both sides fill their stores, or neither. Sides that recall from different corpora would print different context.
func (g growth) growAll(ctx context.Context) error {
	hasText := slices.ContainsFunc(g.Sides, func(side *Side) bool { return side.Store.Kind() == store.Text })
	err := g.growBy(ctx, func(side *Side) string {
		if hasText && side.Config.FillsBySQL() {
			return replaying
		}
		return side.Config.Fill
	})
	if _, spoilt := errors.AsType[badCopies](err); spoilt {
		g.logf("hook.fill is auto, but copies do not suit this hook, so events are replayed: %v", err)
		err = g.growBy(ctx, func(*Side) string { return replaying })
	}
	return err
}

// growBy builds the corpora, each side's as fillOf says: a value of hook.fill.
func (g growth) growBy(ctx context.Context, fillOf func(*Side) string) error {
	if err := g.announceReplay(ctx, fillOf); err != nil {
		return err
	}
	// The twin has its own folders, so it grows meanwhile and costs little time.
	twinCtx, stopTwin := context.WithCancel(ctx)
	defer stopTwin()
	var growing errgroup.Group
	if g.Twin != nil {
		growing.Go(func() error { return g.Twin.grow(twinCtx, g.sizes, fillOf(g.Twin), noLog) })
	}
	for _, side := range g.Sides {
		if err := side.grow(ctx, g.sizes, fillOf(side), g.logf); err != nil {
			stopTwin()
			_ = growing.Wait() // it was cancelled, or has failed the same way
			return fmt.Errorf("%s: %w", side.Name, err)
		}
	}
	if growing.Wait() != nil {
		g.Twin, g.WhyNoTwin = nil, twinFailed
	}
	return ctx.Err()
}

// announceReplay says how long it will take to replay events on the sides that do, and refuses if that is too long.
func (g growth) announceReplay(ctx context.Context, fillOf func(*Side) string) error {
	events := slices.Max(g.sizes)
	var estimate time.Duration
	for _, side := range g.Sides {
		if side.seed.grows() && fillOf(side) == replaying {
			estimate += side.seed.perEvent() * time.Duration(max(0, events-len(side.seed.fired)))
		}
	}
	if estimate == 0 {
		return nil
	}
	forecast := fmt.Sprintf("replaying %d events a side to build the corpora will take about %s", events, roughly(estimate))
	if deadline, limited := ctx.Deadline(); limited && estimate > time.Until(deadline) {
		return fmt.Errorf("%s, and the time budget has %s left; %s", forecast, roughly(time.Until(deadline)), replayAdvice)
	}
	g.logf("%s; to skip that, %s", forecast, replayAdvice)
	return nil
}

func roughly(d time.Duration) time.Duration { return max(d.Round(time.Second), time.Second) }

// grow builds each corpus from the one before.
func (s *Side) grow(ctx context.Context, sizes []int, fill string, logf func(string, ...any)) error {
	seeded := &Corpus{s, s.seed.image}
	if !s.seed.grows() {
		for _, size := range sizes {
			s.corpora[size] = seeded
		}
		return nil
	}
	if err := s.seed.shelf.enter(seeded.image); err != nil {
		return err
	}
	add, built := s.adder(fill), 0
	for _, size := range sizes {
		err := add(ctx, built, size)
		if errors.Is(err, errNoCorpusEvent) {
			logf("%s: %v", s.Name, err)
		} else if err != nil {
			return err
		}
		rows, err := s.Store.Count(ctx)
		if err != nil {
			return err
		}
		saved, err := s.seed.shelf.save(ctx, s.Hook, s.Store)
		if err != nil {
			return err
		}
		logf("%s: corpus %d holds %d rows", s.Name, size, rows)
		s.corpora[size], built = &Corpus{s, saved}, size
	}
	return nil
}

// adder returns the function that takes the store from one size to the next.
func (s *Side) adder(fill string) func(ctx context.Context, from, to int) error {
	replay := &replayer{side: s, next: seedEvents, sent: len(s.seed.fired)}
	database, isSQLite := s.Store.(*store.Database)
	switch {
	case fill == hookconfig.AutoFill:
		return (&copier{replayer: replay}).add
	case fill == replaying || !isSQLite:
		return replay.add
	}
	return func(ctx context.Context, from, to int) error {
		if err := database.Fill(ctx, fill, from, to, fixtures.CorpusText); err != nil {
			return mistake{err, sqlRemedy}
		}
		return nil
	}
}
