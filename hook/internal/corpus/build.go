package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/proc"
)

// Builder builds corpora.
type Builder struct {
	// TimedEvents lists the events that a hook will be timed on, as that session would send them.
	TimedEvents func(*harness.Hook, fixtures.Session) []fixtures.Event
	Logf        func(format string, args ...any)
}

// Built is the sides with their corpora.
type Built struct {
	Sides []*Side // base first
	// Twin is head once more, in folders of its own, since sides that run at once cannot share theirs. It may be nil.
	Twin *Side
	// WhyNoTwin says why two working sides cannot run at once.
	WhyNoTwin string
}

const twinFailed = "the hook did not work alike in a second set of folders"

// Build builds a corpus of each size for the hooks, which share their folders and have base first. The twin may be nil.
// It starts both sides before it grows either, so that a mistake or an endless replay shows at once.
// The context's deadline is the time budget.
func (b Builder) Build(ctx context.Context, hooks []*harness.Hook, twin *harness.Hook, sizes []int) (*Built, error) {
	var seeds []*seed
	shared := &shelf{folders: hooks[0].Folders}
	for i, hook := range hooks {
		sown, err := b.sow(ctx, hook, shared)
		if err == nil && i == 0 {
			// Once the first side works with this config, a fault is the change's doing: a regression to measure.
			err = sown.fault
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", hook.Name, err)
		}
		seeds = append(seeds, sown)
	}
	if err := checkStores(seeds); err != nil {
		return nil, err
	}
	built := &Built{}
	for _, sown := range seeds {
		b.logOddities(sown, namesStore(seeds))
		built.Sides = append(built.Sides, sideOf(sown, seeds))
	}
	if twin != nil && len(seeds) == 2 && seeds[1].fault == nil && !built.Sides[1].Untimed {
		built.Twin, built.WhyNoTwin = b.sowTwin(ctx, twin, seeds)
	}
	return built, growth{Built: built, sizes: sizes, logf: b.Logf}.growAll(ctx)
}

// sowTwin starts the twin, or says why the sides must run in turn.
func (b Builder) sowTwin(ctx context.Context, twin *harness.Hook, seeds []*seed) (_ *Side, whyNot string) {
	switch {
	case !proc.CanHold():
		return nil, "this system cannot keep a program on one CPU"
	case slices.ContainsFunc(seeds, func(s *seed) bool { return s.habits.Resident }):
		return nil, "the hook leaves a daemon running, and two might want the same port"
	}
	b.Logf = noLog
	sown, err := b.sow(ctx, twin, &shelf{folders: twin.Folders})
	if err != nil || sown.fault != nil || sown.store.Kind() != seeds[1].store.Kind() {
		return nil, twinFailed
	}
	return sideOf(sown, seeds), ""
}

func noLog(string, ...any) {}

func namesStore(seeds []*seed) bool {
	return slices.ContainsFunc(seeds, func(s *seed) bool { return s.hook.Config.NamesStore() })
}

// checkStores refuses a config whose store is on no side. The sides may differ: one may have moved it, or have none.
func checkStores(seeds []*seed) error {
	first, last := seeds[0], seeds[len(seeds)-1]
	inPlace := slices.ContainsFunc(seeds, func(s *seed) bool { return s.found == "" && s.store.Kind() != store.None })
	firstFailed := first.store.Kind() == store.None && first.failedExit() != ""
	if namesStore(seeds) && (!inPlace || firstFailed) {
		return fmt.Errorf("%s: %w", first.hook.Name, first.explainNoStore())
	}
	hasSQLite := slices.ContainsFunc(seeds, func(s *seed) bool { return s.store.Kind() == store.SQLite })
	if last.hook.Config.UsesSQL() && !hasSQLite {
		return mistake{errors.New("hook.rows, observation, links and fill are SQL, but hook.db matches no SQLite file"),
			"Remove those keys, or set fill to auto: a text store needs no SQL."}
	}
	return nil
}

// logOddities says what is wrong with a side that is measured all the same.
func (b Builder) logOddities(s *seed, storeIsNamed bool) {
	switch {
	case s.fault != nil:
		b.Logf("%s: %v", s.hook.Name, s.fault)
	case storeIsNamed && s.found != "":
		b.Logf("%s: its store is not at hook.db, and is read at %s", s.hook.Name, s.foundAt())
	case storeIsNamed && s.store.Kind() == store.None:
		b.Logf("%s: %v", s.hook.Name, s.explainNoStore())
	}
}

// sideOf sums up what one side's first events showed, beside those of all sides.
func sideOf(s *seed, seeds []*seed) *Side {
	side := &Side{
		Hook: s.hook.Knowing(s.location, seeds[0].perEvent()), habits: s.habits, Store: s.store,
		ChecksStore:   namesStore(seeds),
		StoresNothing: !slices.ContainsFunc(seeds, func(s *seed) bool { return s.records > 0 }),
		Untimed:       seeds[0].grows() && !s.grows(),
		seed:          s, corpora: map[int]*Corpus{},
	}
	if s.fault == nil && s.found != "" && !side.ChecksStore {
		side.UnreadStore = s.foundAt()
	}
	return side
}

// FindStore sends a few events to a hook whose config names no store, in fresh folders.
// It returns a glob for the files in which the hook kept them, or "".
func (b Builder) FindStore(ctx context.Context, hook *harness.Hook) (string, error) {
	sown, err := b.sow(ctx, hook, &shelf{folders: hook.Folders})
	switch {
	case err != nil:
		return "", err
	case sown.found != "":
		return sown.foundAt(), nil
	case sown.fault == nil && sown.failedExit() != "":
		return "", mistake{fmt.Errorf("the hook stored nothing, and %s", sown.failedExit()), exitRemedy}
	}
	return "", sown.fault
}

// Close releases the corpora. Their files are the caller's to remove.
func (b *Built) Close() error {
	var err error
	for _, side := range b.Sides {
		err = errors.Join(err, side.close())
	}
	if b.Twin != nil {
		err = errors.Join(err, b.Twin.close())
	}
	return err
}
