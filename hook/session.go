package hook

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/proc"
)

// maxStdout is far more than a harness would show to a model.
const maxStdout = 1 << 20

// session fires events at one side, and owns the processes that they leave running.
type session struct {
	side      *side
	env       []string // added to every handler's
	processes []*proc.Process
}

// firing is how an event's handlers ended.
type firing struct {
	outcomes []proc.Outcome
	// elapsed is the time of the slowest handler that the harness waits for, or of the slowest if it waits for none.
	elapsed time.Duration
	// failure says why the event as a whole cannot be judged.
	failure string
}

// fire runs the handlers side by side, as the harnesses do. The only error is the context's.
func (s *session) fire(ctx context.Context, handlers []handler, stdin []byte) (firing, error) {
	f := firing{outcomes: make([]proc.Outcome, len(handlers))}
	var running sync.WaitGroup
	for i, h := range handlers {
		h.command.Env = slices.Concat(h.command.Env, s.env)
		process, err := proc.Start(h.command)
		if err != nil {
			f.failure = s.side.hide(err.Error())
			break
		}
		s.processes = append(s.processes, process)
		running.Go(func() {
			f.outcomes[i], _ = process.Finish(ctx, stdin, proc.Limits{Timeout: h.timeout, MaxStdout: maxStdout})
		})
	}
	running.Wait()

	waited := slices.ContainsFunc(handlers, func(h handler) bool { return !h.async })
	for i, outcome := range f.outcomes {
		if outcome.TimedOut {
			outcome.Elapsed, f.failure = handlers[i].timeout, fmt.Sprintf("the hook timed out after %s", handlers[i].timeout)
		} else if outcome.Overflowed {
			f.failure = fmt.Sprintf("the hook printed more than %d MiB", maxStdout>>20)
		}
		if !handlers[i].async || !waited {
			f.elapsed = max(f.elapsed, outcome.Elapsed)
		}
	}
	return f, ctx.Err()
}

// send fires an event that is not a case. With no handler for it, the firing has no outcomes.
func (s *session) send(ctx context.Context, event fixtures.Event) (firing, error) {
	handlers, err := s.side.handlersOf(event)
	if err != nil {
		return firing{}, err
	}
	stdin, err := event.Stdin()
	if err != nil {
		return firing{}, err
	}
	return s.fire(ctx, handlers, stdin)
}

// lingers reports whether anything that the events started is still running.
func (s *session) lingers() bool {
	s.processes = slices.DeleteFunc(s.processes, func(process *proc.Process) bool {
		if process.Lingers() {
			return false
		}
		process.Stop()
		return true
	})
	return len(s.processes) > 0
}

func (s *session) stop() {
	for _, process := range s.processes {
		process.StopAll()
	}
	s.processes = nil
}

const pollInterval = 5 * time.Millisecond

// await gives lingering processes up to limit to write. With none, as after any synchronous
// hook, nothing can write and it returns at once. It also returns when the store has been
// still for the quiet time and enough says so.
func (s *session) await(ctx context.Context, limit, quiet time.Duration, enough func() bool) {
	began := time.Now()
	seen, changed, asked := "", began, false
	for s.lingers() && time.Since(began) < limit && ctx.Err() == nil {
		if now := s.side.store.fingerprint(); now != seen {
			seen, changed, asked = now, time.Now(), false
		} else if !asked && time.Since(changed) >= quiet {
			asked = true
			if enough() {
				return
			}
		}
		time.Sleep(pollInterval)
	}
}

// settle waits for one event's writes.
func (s *session) settle(ctx context.Context, enough func() bool) {
	s.await(ctx, s.side.config.Settle, s.side.config.Settle/10, enough)
}

// drain waits for a backlog of writes.
func (s *session) drain(ctx context.Context) {
	s.await(ctx, s.side.config.Settle+s.side.config.Timeout, s.side.config.Settle, func() bool { return true })
}
