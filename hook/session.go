package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/internal/proc"
)

const (
	// maxStdout is far more than a harness would show to a model.
	maxStdout = 1 << 20
	// claudeOutputGrace is how long Claude Code waits for a child that holds the hook's output open. Codex waits it out.
	claudeOutputGrace = 500 * time.Millisecond
)

// session fires events at one side, and owns the processes that they leave running.
type session struct {
	side *side
	at   place
	env  []string // added to every handler's
	// transcriptLags keeps events out of the transcript, as when the harness has not written them yet.
	transcriptLags bool
	processes      []*proc.Process
	fired          []*firing
}

// firing is an event and its handlers.
type firing struct {
	event     fixtures.Event
	stdin     []byte
	handlers  []handler
	processes []*proc.Process
	outcomes  []proc.Outcome
	answer    answer.Answer
	// elapsed is the time of the slowest handler, and wait that of the slowest one that the agent waits for.
	elapsed, wait time.Duration
	// failure says why the event as a whole cannot be judged.
	failure string
}

// fire runs the event's handlers side by side, as the harnesses do. With none, the firing has no outcomes.
func (s *session) fire(ctx context.Context, event fixtures.Event) (*firing, error) {
	f, err := s.start(event)
	if err != nil {
		return nil, err
	}
	s.finish(ctx, f)
	s.noteHang(f)
	return f, ctx.Err()
}

type starter func(proc.Command) (*proc.Process, error)

// start starts the handlers, which then wait for their input.
func (s *session) start(event fixtures.Event) (*firing, error) {
	handlers, err := s.side.handlersOf(event, s.at)
	if err != nil {
		return nil, err
	}
	return s.startWith(proc.Start, event, handlers)
}

func (s *session) startWith(start starter, event fixtures.Event, handlers []handler) (*firing, error) {
	stdin, err := event.Stdin()
	if err != nil {
		return nil, err
	}
	f := &firing{event: event, stdin: stdin, handlers: handlers}
	s.fired = append(s.fired, f)
	for _, h := range handlers {
		h.command.Env = slices.Concat(h.command.Env, s.env)
		process, err := start(h.command)
		if err != nil {
			f.failure = s.side.hide(err.Error())
			break
		}
		f.processes = append(f.processes, process)
	}
	s.processes = append(s.processes, f.processes...)
	return f, nil
}

func (s *session) finish(ctx context.Context, f *firing) {
	f.outcomes = make([]proc.Outcome, len(f.processes))
	grace := claudeOutputGrace
	if f.event.Harness == fixtures.Codex {
		grace = s.side.config.Settle
	}
	var running sync.WaitGroup
	for i, process := range f.processes {
		running.Go(func() {
			limits := proc.Limits{Timeout: s.timeout(f, i), MaxStdout: maxStdout}
			f.outcomes[i], _ = process.Finish(ctx, f.stdin, limits)
			if !f.handlers[i].async {
				f.outcomes[i].Elapsed += process.AwaitOutputClosed(ctx, grace)
			}
		})
	}
	running.Wait()

	answers := make([]answer.Answer, len(f.outcomes))
	for i, outcome := range f.outcomes {
		if outcome.TimedOut {
			outcome.Elapsed = s.timeout(f, i)
			f.failure = fmt.Sprintf("the hook timed out after %s%s", outcome.Elapsed, s.side.lastWords(outcome))
		} else if outcome.Overflowed {
			f.failure = fmt.Sprintf("the hook printed more than %d MiB", maxStdout>>20)
		}
		f.elapsed = max(f.elapsed, outcome.Elapsed)
		if !f.handlers[i].async {
			f.wait = max(f.wait, outcome.Elapsed)
		}
		answers[i] = answer.Read(f.event.Harness, f.event.Name(), answer.Output{
			ExitCode: outcome.ExitCode, Stdout: string(outcome.Stdout), Stderr: outcome.Stderr, Async: f.handlers[i].async,
		})
	}
	f.answer = answer.Merge(answers)
}

// timeout is shorter for an event on which the side has hung before, or confirming a hang would take hours.
func (s *session) timeout(f *firing, handler int) time.Duration {
	limit := f.handlers[handler].timeout
	if s.side.hangs[f.kind()] {
		return min(limit, max(2*time.Second, 20*s.side.usualTime).Round(time.Second))
	}
	return limit
}

func (s *session) noteHang(f *firing) {
	if slices.ContainsFunc(f.outcomes, func(outcome proc.Outcome) bool { return outcome.TimedOut }) {
		s.side.hangs[f.kind()] = true
	}
}

// kind is the same for events that a hook is likely to treat alike.
func (f *firing) kind() string {
	const large = 64 << 10
	return fmt.Sprint(f.event.Harness, f.event.Name(), f.event.Payload["tool_name"], len(f.stdin) > large)
}

// lastWords returns the end of stderr, on one line after a colon, or "".
func (s *side) lastWords(outcome proc.Outcome) string {
	const shown = 400
	said := s.hide(outcome.Stderr)
	if said == "" {
		return ""
	}
	if len(said) > shown {
		said = "..." + strings.ToValidUTF8(said[len(said)-shown:], "")
	}
	return ": " + strings.Join(strings.Fields(said), " ")
}

func (s *side) describeExit(outcome proc.Outcome) string {
	return fmt.Sprintf("it exited %d%s", outcome.ExitCode, s.lastWords(outcome))
}

// transcribe adds the event to its session's transcript, as the harness does before it sends it.
func (s *session) transcribe(event fixtures.Event) error {
	path := scalar(event.Payload["transcript_path"])
	if s.transcriptLags || filepath.Dir(path) != s.side.dirs.transcripts { // a user's event may name any file
		return nil
	}
	return appendFile(path, cases.TranscriptLines(event))
}

func appendFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// send is fire for an event of a conversation.
func (s *session) send(ctx context.Context, event fixtures.Event) (*firing, error) {
	if err := s.transcribe(event); err != nil {
		return nil, err
	}
	return s.fire(ctx, event)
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

// running counts the processes that the events have left.
func (s *session) running() int {
	count := 0
	if s.lingers() {
		for _, process := range s.processes {
			count += process.Count()
		}
	}
	return count
}

func (s *session) stop() {
	for _, process := range s.processes {
		process.StopAll()
	}
	s.processes = nil
}
