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
	plants    []plant
	twin      *plant
	whyNoTwin string
	sizes     []int
	logf      func(format string, args ...any)
}

// plant is a side that is being grown.
type plant struct {
	seed *seed
	side *Side
}

// replaying is the value of hook.fill under which events are replayed.
const replaying = ""

// growAll has both sides fill their stores, or neither. Sides that recall from different corpora would print different context.
func (g *growth) growAll(ctx context.Context) error {
	hasText := slices.ContainsFunc(g.plants, func(p plant) bool { return p.side.Store.Kind() == store.Text })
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
func (g *growth) growBy(ctx context.Context, fillOf func(*Side) string) error {
	if err := g.announceReplay(ctx, fillOf); err != nil {
		return err
	}
	// The twin has its own folders, so it grows meanwhile and costs little time.
	twinCtx, stopTwin := context.WithCancel(ctx)
	defer stopTwin()
	var growing errgroup.Group
	if g.twin != nil {
		growing.Go(func() error { return g.twin.grow(twinCtx, g.sizes, fillOf(g.twin.side), noLog) })
	}
	for _, p := range g.plants {
		if err := p.grow(ctx, g.sizes, fillOf(p.side), g.logf); err != nil {
			stopTwin()
			_ = growing.Wait() // it was cancelled, or has failed the same way
			return fmt.Errorf("%s: %w", p.side.Name, err)
		}
	}
	if growing.Wait() != nil {
		g.twin, g.whyNoTwin = nil, twinFailed
	}
	return ctx.Err()
}

// announceReplay says how long it will take to replay events on the sides that do, and refuses if that is too long.
func (g *growth) announceReplay(ctx context.Context, fillOf func(*Side) string) error {
	events := slices.Max(g.sizes)
	var estimate time.Duration
	for _, p := range g.plants {
		if p.seed.grows() && fillOf(p.side) == replaying {
			estimate += p.seed.perEvent() * time.Duration(max(0, events-len(p.seed.fired)))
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
func (p plant) grow(ctx context.Context, sizes []int, fill string, logf func(string, ...any)) error {
	side, seeded := p.side, &Corpus{p.side, p.seed.image}
	if !p.seed.grows() {
		for _, size := range sizes {
			side.corpora[size] = seeded
		}
		return nil
	}
	if err := side.shelf.enter(seeded.image); err != nil {
		return err
	}
	add, built := p.adder(fill), 0
	for _, size := range sizes {
		err := add(ctx, built, size)
		if errors.Is(err, errNoCorpusEvent) {
			logf("%s: %v", side.Name, err)
		} else if err != nil {
			return err
		}
		rows, err := side.Store.Count(ctx)
		if err != nil {
			return err
		}
		saved, err := side.shelf.save(ctx, side.Hook, side.Store)
		if err != nil {
			return err
		}
		logf("%s: corpus %d holds %d rows", side.Name, size, rows)
		side.corpora[size], built = &Corpus{side, saved}, size
	}
	return nil
}

// adder returns the function that takes the store from one size to the next.
func (p plant) adder(fill string) func(ctx context.Context, from, to int) error {
	replay := &replayer{side: p.side, next: seedEvents, sent: len(p.seed.fired)}
	database, isSQLite := p.side.Store.(*store.Database)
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
