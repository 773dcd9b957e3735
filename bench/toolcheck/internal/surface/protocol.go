package surface

import (
	"context"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface/protocol"
	"github.com/benchbot/benchbot/internal/mcp"
)

// maxProtocolCalls is how many of a server's tools the protocol case calls.
const maxProtocolCalls = 3

// runProtocol makes a trial of interface/protocol.
func runProtocol(ctx context.Context, side *live.Side) (result.Trial, error) {
	known, err := side.Latest(ctx)
	if err != nil {
		return result.Trial{}, err
	}
	if known.Server == nil || side.Config.URL != "" || known.Server.IsStateless() {
		return live.NotApplicable("it needs an MCP server on stdio that opens with a handshake"), nil
	}
	command, paths, err := side.CommandAlone(ctx)
	if err != nil {
		return result.Trial{}, err
	}
	side.Patience.BeginCase(protocolCase)
	server := protocol.Server{Command: command, StartLimit: mcp.StartLimit(side.Config.Timeout), Limit: side.Patience.Limit()}
	for _, call := range harmlessCalls(known.Server.Tools, side.Config) {
		if call.kind == plainCall && len(server.Harmless) < maxProtocolCalls {
			server.Harmless = append(server.Harmless, call.Tool)
		}
	}
	checks, err := protocol.Check(ctx, server)
	return live.TrialOf(checks, nil, paths, nil), err
}
