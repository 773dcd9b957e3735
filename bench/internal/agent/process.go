package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/proc"
)

// process is a running agent whose tools we call, by playing its model. Between calls it waits for the model's answer.
type process struct {
	// tools are those that it offered in its first request.
	tools []result.Tool
	// marksErrors says that its model API has a field for a call that failed.
	marksErrors bool

	remote *gateway.Remote
	cancel context.CancelFunc
	ended  chan struct{}
	// failure says why it ended. It is set before ended is closed.
	failure error

	waiting *gateway.Turn
	calls   int
}

// errTimeout is the cause of a call that outlasted its limit.
var errTimeout = errors.New("no result in time")

// startProcess runs an agent up to its first request with tools. The command must reach the gateway with that key.
func startProcess(
	ctx context.Context, g *gateway.Gateway, key string, command proc.Command, limit time.Duration,
) (*process, error) {
	const forever = 1000 * time.Hour
	p := &process{remote: gateway.NewRemote(), ended: make(chan struct{})}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p.cancel = cancel
	session := g.Begin(life, gateway.Trial{Upstream: p.remote, Model: result.Probe, Key: key, Timeout: forever})
	go func() {
		defer close(p.ended)
		_, p.failure = Run(session, command)
	}()

	select {
	case p.waiting = <-p.remote.Turns():
		p.tools, p.marksErrors = p.waiting.Opening().Tools, p.waiting.Protocol == wire.Messages
		return p, nil
	case <-p.ended:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	p.stop()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.failure != nil:
		return nil, p.failure
	}
	return p, nil // it offers no tools
}

// stop ends the agent and all that it started.
func (p *process) stop() {
	p.cancel()
	<-p.ended
}

// closeGrace is how long an agent gets to save its state and exit after the model's last word.
const closeGrace = 3 * time.Second

// close ends the conversation, at which an agent exits, and stops one that does not.
func (p *process) close() {
	defer p.stop()
	if p.waiting != nil {
		p.waiting.Answer()
		p.waiting = nil
	}
	deadline := time.After(closeGrace)
	for {
		select {
		case turn := <-p.remote.Turns():
			turn.Answer()
		case <-p.ended:
			return
		case <-deadline:
			return
		}
	}
}

// ready reports whether the agent still waits for a call.
func (p *process) ready() bool { return p.waiting != nil && !p.waiting.Abandoned() }

// historySize is the bytes of the last request, which holds all turns so far.
func (p *process) historySize() int {
	if p.waiting == nil {
		return 0
	}
	return len(p.waiting.Body)
}

// call makes the calls in one turn, and returns their results in order. Their ids are filled in here.
// After an error the agent has been stopped, since a call cannot be taken back.
func (p *process) call(ctx context.Context, limit time.Duration, calls ...wire.Call) ([]wire.ToolResult, error) {
	calls = slices.Clone(calls)
	for i := range calls {
		p.calls++
		calls[i].ID = fmt.Sprint(callPrefix, p.calls)
	}
	if p.waiting != nil {
		p.waiting.Answer(calls...)
		p.waiting = nil
	}
	deadline := time.After(limit)
	for {
		select {
		case turn := <-p.remote.Turns():
			if results, ok := resultsOf(calls, turn.Results); ok {
				p.waiting = turn
				return results, nil
			}
			turn.Answer() // it is about something else, such as the agent's memory
		case <-p.ended:
			if p.failure != nil {
				return nil, p.failure
			}
			return nil, errors.New("the agent exited before it returned the call's result")
		case <-deadline:
			p.stop()
			return nil, errTimeout
		case <-ctx.Done():
			p.stop()
			return nil, ctx.Err()
		}
	}
}

// callPrefix starts the id of each of our calls, and of none that an agent makes up.
const callPrefix = "call_bench"

// resultsOf finds each call's result by its id, or by its position if the agent has renamed the calls.
func resultsOf(calls []wire.Call, heard []wire.ToolResult) ([]wire.ToolResult, bool) {
	results := make([]wire.ToolResult, len(calls))
	found := false
	for i, call := range calls {
		// Some agents run equal calls once, and some take only so many in a turn.
		results[i] = wire.ToolResult{Text: "The agent dropped this call.", IsError: true}
		if at := slices.IndexFunc(heard, func(r wire.ToolResult) bool { return r.CallID == call.ID }); at >= 0 {
			results[i], found = heard[at], true
		}
	}
	if found {
		return results, true
	}
	// An agent at its limit on turns may send its last request again, with the results of earlier calls.
	stale := slices.ContainsFunc(heard, func(r wire.ToolResult) bool { return strings.HasPrefix(r.CallID, callPrefix) })
	return heard, len(heard) == len(calls) && !stale
}
