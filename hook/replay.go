package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/benchbot/benchbot/internal/proc"
)

const replayAdvice = "set hook.fill to auto, or use smaller hook.scales"

// announceReplay says how long it will take to replay that many events on these sides, and refuses if that is too long.
func (s *Suite) announceReplay(ctx context.Context, seeds []*seeding, events int) error {
	var estimate time.Duration
	for _, seeded := range seeds {
		estimate += seeded.perEvent() * time.Duration(max(0, events-len(seeded.fired)))
	}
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

var errNoCorpusEvent = errors.New("the store does not grow, since the hook takes none of the events that are replayed")

// replayer sends a side the events of earlier sessions.
type replayer struct {
	side *side
	next int // the number of the next corpus event, handled or not
	sent int // how many had a handler, with those that created the store
	// failedExit describes the last handler that did not exit with 0.
	failedExit string
}

const (
	// maxLingering keeps a hook that leaves a process behind on every event from filling the machine.
	maxLingering = 16
	// maxUnhandled is more than a session's events, so that every kind has come by.
	maxUnhandled = 100
)

func (r *replayer) add(ctx context.Context, _, to int) error {
	err := r.replayWhile(ctx, func() bool { return r.sent < to })
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the time budget ran out after replaying %d of %d events (%w); %s", r.sent, to, err, replayAdvice)
	}
	return err
}

// replayUntil stops before the corpus event of that number.
func (r *replayer) replayUntil(ctx context.Context, number int) error {
	return r.replayWhile(ctx, func() bool { return r.next < number })
}

func (r *replayer) replayWhile(ctx context.Context, more func() bool) error {
	session := &session{side: r.side}
	defer session.stop()
	for unhandled := 0; more(); {
		handled, err := r.sendNext(ctx, session)
		if err != nil {
			return err
		}
		unhandled++
		if handled {
			r.sent, unhandled = r.sent+1, 0
		}
		if unhandled == maxUnhandled {
			return errNoCorpusEvent
		}
		if session.lingers() && len(session.processes) > maxLingering {
			session.drain(ctx)
			session.stop()
		}
	}
	session.drain(ctx)
	return ctx.Err()
}

func (r *replayer) sendNext(ctx context.Context, session *session) (handled bool, err error) {
	past := r.side.dirs.session
	if r.side.resident && len(session.processes) == 0 {
		if err := session.open(ctx, past.CorpusEvent(r.side.harness, 0)); err != nil {
			return false, err
		}
	}
	session.fired = nil // a replay keeps no log
	event := past.CorpusEvent(r.side.harness, r.next)
	r.next++
	fired, err := session.send(ctx, event)
	if err != nil {
		return false, err
	}
	if fired.failure != "" {
		return false, fmt.Errorf("replaying a %s event: %s", event.Name(), fired.failure)
	}
	if i := slices.IndexFunc(fired.outcomes, exitedBadly); i >= 0 {
		r.failedExit = r.side.describeExit(fired.outcomes[i])
	}
	return len(fired.outcomes) > 0, nil
}

func exitedBadly(outcome proc.Outcome) bool { return outcome.ExitCode != 0 }
