package toolcheck

import (
	"context"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/protocol"
	"github.com/benchbot/benchbot/internal/mcp"
)

const protocolCase = interfacePrefix + "protocol"

// maxProtocolCalls is how many of a server's tools the protocol case calls.
const maxProtocolCalls = 3

// checkProtocol is the trial of interface/protocol.
func checkProtocol(ctx context.Context, side *side) (result.Trial, error) {
	known, err := side.anySession(ctx)
	if err != nil {
		return result.Trial{}, err
	}
	if known.server == nil || side.config.URL != "" || known.server.IsStateless() {
		return notApplicable("it needs an MCP server on stdio that opens with a handshake"), nil
	}
	side.closeShared()
	session, err := side.newSession(place{folder: aloneFolder})
	if err != nil {
		return result.Trial{}, err
	}
	side.patience.BeginCase(protocolCase)
	server := protocol.Server{
		Command: session.command, StartLimit: mcp.StartLimit(side.config.Timeout), Limit: side.patience.Limit(),
	}
	for _, call := range harmlessCalls(known.server.Tools, side.config) {
		if call.kind == plainCall && len(server.Harmless) < maxProtocolCalls {
			server.Harmless = append(server.Harmless, call.Tool)
		}
	}
	checks, err := protocol.Check(ctx, server)
	trial := result.Trial{Checks: checks, Transcript: &result.Transcript{}}
	session.tidy(&trial, nil)
	return trial, err
}

// runProtocolCase leaves the case out unless both sides have it, since a move to HTTP or to a later revision is no loss.
func runProtocolCase(ctx context.Context, sides []*side) (pair, error) {
	trials, err := onSides(ctx, sides, checkProtocol)
	if base, head, both := trials.bySide(sides); both {
		dropUnlessOnHead(base, head)
	}
	return trials, err
}

func dropUnlessOnHead(base, head *result.Trial) {
	if result.HasFlag(head.Flags, result.NotApplicable) {
		*base = *head
	}
}
