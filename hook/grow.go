package hook

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
)

const replayAdvice = "set hook.fill to an INSERT that takes :text, or use smaller hook.scales"

// buildCorpora starts both sides before it grows either, so that a mistake or a hopeless replay shows at once.
func (s *Suite) buildCorpora(ctx context.Context, sizes []int) error {
	seeds := make([]seeding, len(s.sides))
	var replay time.Duration
	for i, side := range s.sides {
		var err error
		seeds[i], err = side.seed(ctx, s.logf)
		if errors.Is(err, errNoStore) && side.name == result.Head && len(s.sides) > 1 {
			// Base made one with this config, so this is the change's doing: a regression to measure.
			side.storeless = true
			s.logf("head: %v", err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", side.name, err)
		} else if side.config.Fill == "" {
			replay += seeds[i].perEvent() * time.Duration(max(0, sizes[len(sizes)-1]-len(seeds[i].fired)))
		}
	}
	if err := s.announceReplay(ctx, replay, sizes[len(sizes)-1]); err != nil {
		return err
	}
	for i, side := range s.sides {
		if err := s.grow(ctx, side, seeds[i], sizes); err != nil {
			return fmt.Errorf("%s: %w", side.name, err)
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
func (s *Suite) grow(ctx context.Context, side *side, seed seeding, sizes []int) error {
	if side.storeless {
		for _, size := range sizes {
			side.corpora[size] = seed.corpus
		}
		return nil
	}
	if err := s.dirs.enter(seed.corpus); err != nil {
		return err
	}
	add := (&replayer{side: side, next: seedEvents, seeded: len(seed.fired)}).add
	if side.config.Fill != "" {
		add = side.fill
	}
	built := 0
	for _, size := range sizes {
		if err := add(ctx, built, size); err != nil {
			return err
		}
		rows, err := side.countRows(ctx, "rows", side.config.Rows)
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

// fill adds rows to the first of the store's files that has the table.
func (s *side) fill(ctx context.Context, from, to int) error {
	var err error
	for _, file := range s.store.files() {
		err = sqlitediff.Fill(ctx, file, s.config.Fill, from, to, fixtures.CorpusText)
		if !sqlitediff.LacksSchema(err) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("hook.fill failed: %w", err)
	}
	return nil
}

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
		if _, err := session.send(ctx, past.CorpusEvent(r.side.harness, 0)); err != nil {
			return err
		}
		session.settle(ctx, func() bool { return true })
	}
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
	return errors.New("the hook takes none of the events that a corpus is replayed from; set hook.fill")
}
