package corpus

import (
	"context"
	"errors"
	"fmt"

	"github.com/benchbot/benchbot/hook/internal/harness"
)

const replayAdvice = "set hook.fill to auto, or use smaller hook.scales"

var errNoCorpusEvent = errors.New("the store does not grow, since the hook takes none of the events that are replayed")

// replayer sends a side the events of earlier sessions.
type replayer struct {
	side *Side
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
	session := &harness.Session{Hook: r.side.Hook}
	defer session.Stop()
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
		if session.Lingering() > maxLingering {
			session.Drain(ctx)
			session.Stop()
		}
	}
	session.Drain(ctx)
	return ctx.Err()
}

func (r *replayer) sendNext(ctx context.Context, session *harness.Session) (handled bool, err error) {
	past := r.side.Folders.Session
	if r.side.Resident && !session.Lingers() {
		if err := session.Open(ctx, past.CorpusEvent(r.side.Harness, 0)); err != nil {
			return false, err
		}
	}
	session.Fired = nil // a replay keeps no log
	event := past.CorpusEvent(r.side.Harness, r.next)
	r.next++
	fired, err := session.Send(ctx, event)
	if err != nil {
		return false, err
	}
	if fired.Failure != "" {
		return false, fmt.Errorf("replaying a %s event: %s", event.Name(), fired.Failure)
	}
	if failed := fired.FailedExit(); failed != nil {
		r.failedExit = r.side.DescribeExit(*failed)
	}
	return len(fired.Outcomes) > 0, nil
}
