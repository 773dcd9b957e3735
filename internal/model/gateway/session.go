package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// Trial says how one trial's calls are served.
type Trial struct {
	Upstream Upstream
	Model    string
	// Prompt is the task, which a script tells apart from what an agent wraps around it.
	Prompt string
	// Mask holds this side's paths.
	Mask volatile.Mask
	// KeepIDs leaves volatile ids in the transcript, for a grader that may look for one.
	KeepIDs  bool
	Timeout  time.Duration
	MaxTurns int
	// Record is set for the first trial of a pair that shares, and Replay for the second.
	Record, Replay *Tape

	// Key lets an agent program reach the trial through the relay.
	Key string
	// ToolTimeout, if set, ends the trial when a call's result does not come back in time.
	ToolTimeout time.Duration
}

// Session is the gateway as one trial sees it.
type Session struct {
	gateway *Gateway
	trial   Trial
	ctx     context.Context
	stop    context.CancelCauseFunc
	clock   *clock

	mu              sync.Mutex
	task, auxiliary conversation
	usage           result.Usage
	protocol        wire.Protocol
	refusal         *Fault // the fault of the task's last call, which an agent may recover from
	watchdog        *time.Timer
	stray           *Stray
	secrets         secrets.Set

	waitingFor   string // the upstream that is being asked, or empty
	waitingSince time.Duration
}

// call is a request on its way through the gateway.
type call struct {
	*wire.Request
	header http.Header
	// auxiliary marks a request that is no part of the task, such as one for a title.
	auxiliary bool
	// ownLoop marks a request that we wrote, and no agent.
	ownLoop bool
	// without names the default fields that this call has no room for.
	without     []string
	results     []wire.ToolResult
	fingerprint wire.Fingerprint
	scan        *volatile.Scan
}

var errEnded = errors.New("the trial has ended")

// Begin starts a trial's clock. The caller must call End.
func (g *Gateway) Begin(ctx context.Context, trial Trial) *Session {
	s := &Session{gateway: g, trial: trial}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock = startClock(trial.Timeout, s.expire)
	if trial.Key != "" {
		g.sessions.Store(trial.Key, s)
	}
	return s
}

// HideInRequests names the secrets that an agent program holds. They are hidden as its requests arrive.
func (s *Session) HideInRequests(hidden secrets.Set) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.secrets = hidden
}

func (s *Session) hidden() secrets.Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.secrets
}

// Context ends when the trial must: at its deadline, its last turn, or a fault that it cannot outlive.
func (s *Session) Context() context.Context { return s.ctx }

func (s *Session) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waitingFor != "" && s.clock.elapsed()-s.waitingSince > s.trial.Timeout/2 {
		s.stop(&Fault{
			Message: fmt.Sprintf("%s stalled: one call took over half of the trial's %s", s.waitingFor, s.trial.Timeout),
		})
	}
	s.stop(fmt.Errorf("timed out after %s", s.trial.Timeout))
}

func (s *Session) waitFor(upstream string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waitingFor, s.waitingSince = upstream, s.clock.elapsed()
}

// exchange answers one request. An error means that the trial is over or the caller has gone.
func (s *Session) exchange(caller context.Context, request *wire.Request, header http.Header) (answer, error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()

	c := call{Request: request, header: header, results: request.NewResults(), ownLoop: s.trial.Key == ""}
	c.auxiliary = !c.ownLoop && !request.OffersTools() && len(c.results) == 0
	if _, remote := s.trial.Upstream.(*Remote); remote {
		return s.passThrough(ctx, c)
	}
	s.hear(c)
	if ctx.Err() != nil {
		return answer{}, context.Cause(ctx)
	}
	if s.trial.Key != "" || s.trial.Record != nil || s.trial.Replay != nil {
		c.scan = s.trial.Mask.Scan()
		c.fingerprint = request.Fingerprint(c.scan.Hide)
	}
	a := s.answerShared(ctx, c)
	if s.clock.expired() { // a shared answer's latency can use up what was left
		s.expire()
	}
	s.settle(c, a, ctx.Err() != nil)
	if ctx.Err() != nil {
		return answer{}, context.Cause(ctx)
	}
	return a, nil
}

// hear takes what a request says about the trial, and ends the trial if it may go no further.
func (s *Session) hear(c call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	talk := s.conversationOf(c)
	opens := !talk.opened
	talk.hear(c)
	if opens && talk.size <= maxConversation {
		talk.opening = s.openingOf(c)
	}
	if !c.auxiliary || s.protocol == "" {
		s.protocol = c.Protocol
	}
	if !c.auxiliary {
		s.stopWatchdog()
	}
	s.checkSize()
	if talk.turns+talk.repeats >= s.trial.MaxTurns {
		s.stop(fmt.Errorf("no answer within max_turns, %d", s.trial.MaxTurns))
	}
}

// settle records an answer, or ends the trial on a fault that the subject cannot mend.
func (s *Session) settle(c call, a answer, abandoned bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case abandoned:
	case a.fault == nil && len(a.reply.Calls) > maxCalls:
		s.stop(fmt.Errorf("the model made %d tool calls in one reply; the limit is %d", len(a.reply.Calls), maxCalls))
	case a.fault == nil:
		if repeated := s.conversationOf(c).answer(c, a); repeated {
			s.usage.Retries++
		}
		if !c.auxiliary {
			s.refusal = nil
			s.startWatchdog(len(a.reply.Calls))
		}
		s.checkSize()
	case a.fault.Kind == Fatal, !c.auxiliary && a.fault.Kind != Overflow && a.fault.Kind != Rejected:
		s.stop(a.fault)
	case !c.auxiliary || !s.task.opened:
		s.refusal = a.fault
	}
}

func (s *Session) conversationOf(c call) *conversation {
	if c.auxiliary {
		return &s.auxiliary
	}
	return &s.task
}

// startWatchdog limits an agent's tool calls. We cannot interrupt one, so a hang ends the trial.
func (s *Session) startWatchdog(calls int) {
	s.stopWatchdog()
	if s.trial.ToolTimeout == 0 || calls == 0 {
		return
	}
	limit := s.trial.ToolTimeout * time.Duration(calls)
	var watchdog *time.Timer
	watchdog = time.AfterFunc(limit, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.watchdog == watchdog && s.ctx.Err() == nil {
			s.stop(fmt.Errorf("the agent's %s call timed out after %s", s.task.timeOut(limit), limit))
		}
	})
	s.watchdog = watchdog
}

func (s *Session) stopWatchdog() {
	if s.watchdog != nil {
		s.watchdog.Stop()
		s.watchdog = nil
	}
}

// Resolve records the outcome of a call in the last answer. It is for our own loop, which knows more than the wire shows.
func (s *Session) Resolve(index int, outcome result.Step, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.task.resolve(index, outcome, took)
	s.checkSize()
}
