package mcp

import (
	"context"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

// Caller answers calls of tools. It is a server's Session, or an agent that is driven through the gateway.
type Caller interface {
	// Call sends all the calls before it waits for any, and returns their replies in the same order.
	// The subject's own failure is in a reply. An error ends the whole run.
	Call(ctx context.Context, calls ...Call) ([]Reply, error)
}

// Call is one call of a tool.
type Call struct {
	Tool      string
	Arguments string // a JSON object
}

// Reply is a tool's result as a model would receive it, with real paths.
type Reply struct {
	Text string
	// IsError is the error mark. Many tools fail without one, so ask Failed whether the call failed.
	IsError bool
	// Media says that it holds an image, a document or another part that is not text.
	Media bool
	// OnlyStructured says that a client which reads no structured part is left with nothing.
	OnlyStructured bool
	// Invalid says why a client would reject it, in a session that validates.
	Invalid string
	// Stray is a line that the server printed to stdout during the call, and that was not MCP.
	Stray string

	TimedOut bool
	// Crashed says that the subject ended, or broke the connection, before it answered. Cause says how.
	Crashed bool
	Cause   error

	// Took ends at the last byte of a server's reply, before our own decoding. After a hang it is exactly the limit.
	Took time.Duration
}

// Hang is the reply to a call that outlasted its limit.
func Hang(limit time.Duration) Reply {
	return Reply{Text: "The call timed out.", IsError: true, TimedOut: true, Took: limit}
}

// Crash is the reply to a call that the subject did not outlive.
func Crash(cause error) Reply {
	return Reply{Text: "The call failed: " + cause.Error() + ".", IsError: true, Crashed: true, Cause: cause}
}

// Lost reports whether no answer came, because of a hang or a crash.
func (r Reply) Lost() bool { return r.TimedOut || r.Crashed }

// Step gives the call with its reply, as a transcript stores them.
func (c Call) Step(reply Reply) result.Step {
	return result.Step{
		Tool: c.Tool, Arguments: c.Arguments, Text: reply.Text, IsError: reply.IsError, TimedOut: reply.TimedOut,
	}
}
