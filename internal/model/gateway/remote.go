package gateway

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// Remote is an upstream that hands each of an agent's requests to its owner, who answers when it likes.
// Nothing of its trial is recorded or counted, so a trial may last for thousands of turns.
type Remote struct {
	turns   chan *Turn
	replies atomic.Int64
}

// Turn is a request that waits for its answer.
type Turn struct {
	*wire.Request
	// Results are those of the last answer's calls.
	Results []wire.ToolResult

	ctx   context.Context
	calls chan []wire.Call
}

// NewRemote returns an upstream for one trial.
func NewRemote() *Remote { return &Remote{turns: make(chan *Turn)} }

// Turns yields the requests that offer tools or hold results.
func (r *Remote) Turns() <-chan *Turn { return r.turns }

// Answer makes the calls. With none, it tells the agent that it is done. It may be called once.
func (t *Turn) Answer(calls ...wire.Call) { t.calls <- calls }

// Abandoned reports whether the agent has stopped waiting.
func (t *Turn) Abandoned() bool { return t.ctx.Err() != nil }

func (r *Remote) answer(ctx context.Context, s *Session, c call) answer {
	// Agents decide by the reported usage when to compact their history, so it stays small.
	reply := wire.Reply{Model: s.trial.Model, Usage: &wire.Usage{Input: 100, Output: 10}}
	if !c.auxiliary {
		turn := &Turn{Request: c.Request, Results: c.results, ctx: ctx, calls: make(chan []wire.Call, 1)}
		select {
		case r.turns <- turn:
		case <-ctx.Done():
		}
		select {
		case reply.Calls = <-turn.calls:
		case <-ctx.Done():
		}
	}
	if len(reply.Calls) == 0 {
		reply.Text = "Done."
	}
	form := wire.Form{ID: fmt.Sprint("remote_", r.replies.Add(1)), Stream: c.Stream}
	return answer{status: http.StatusOK, body: wire.WriteReply(c.Protocol, reply, form), reply: reply}
}

// passThrough answers a call, and records only enough to say why its agent ended.
func (s *Session) passThrough(ctx context.Context, c call) (answer, error) {
	s.mu.Lock()
	s.protocol = c.Protocol
	s.mu.Unlock()
	a := s.trial.Upstream.answer(ctx, s, c)
	s.mu.Lock()
	defer s.mu.Unlock()
	talk := s.conversationOf(c)
	talk.opened, talk.turns = true, talk.turns+1
	talk.pending = make([]pendingCall, len(a.reply.Calls))
	return a, context.Cause(ctx)
}
