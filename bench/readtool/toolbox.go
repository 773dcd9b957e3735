package readtool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/model/gateway"
)

// toolbox is an MCP server's tools as a model meets them, for one trial.
type toolbox struct {
	server  *mcp.Session
	offered []offeredTool
	crash   string // describes the first call that the server did not outlive
}

// call returns what the model is told, and the time inside the tool. An error ends the trial.
func (b *toolbox) call(ctx context.Context, call toolCall) (result.Step, time.Duration, error) {
	at := slices.IndexFunc(b.offered, func(tool offeredTool) bool { return tool.alias == call.name })
	if at < 0 {
		return failed("There is no tool named %q.", call.name), 0, nil
	}
	tool := b.offered[at]
	arguments, err := argumentObject(call.arguments)
	if err != nil {
		return failed("The tool was not called: %v.", err), 0, nil
	}
	if err := b.server.Revive(ctx); err != nil {
		return failed("The tool's server did not start."), 0, err
	}
	replies, err := b.server.Call(ctx, mcp.Call{Tool: tool.Name, Arguments: arguments})
	reply := replies[0]
	step := result.Step{IsError: reply.IsError}
	switch {
	case reply.TimedOut:
		step = gateway.TimedOut(reply.Took)
	case reply.Crashed: // without its stderr, which no agent would see and which might give the answer away
		step = failed("The tool call failed: %v.", reply.Cause)
		if err == nil {
			b.crash = cmp.Or(b.crash, fmt.Sprintf("%s %.200s failed: %v", call.name, call.arguments, reply.Cause))
		}
	default:
		step.Text, step.Truncated = gateway.Cut(reply.Text)
	}
	step.ReadOnly = tool.Annotations != nil && tool.Annotations.ReadOnlyHint
	return step, reply.Took, context.Cause(ctx)
}

func failed(format string, args ...any) result.Step {
	return result.Step{Text: fmt.Sprintf(format, args...), IsError: true}
}

// argumentObject checks what a model wrote as arguments. Writing nothing means no arguments.
func argumentObject(arguments string) (string, error) {
	arguments = strings.TrimSpace(arguments)
	if arguments == "" {
		arguments = "{}"
	}
	if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
		return "", errors.New("its arguments are not a valid JSON object")
	}
	return arguments, nil
}

// offeredTool is an MCP tool in the form that providers accept.
type offeredTool struct {
	*sdk.Tool
	alias  string
	schema map[string]any
}

// MCP allows dots and 128 characters in a name. OpenAI does not.
const maxAlias = 64

var notInAlias = lazy.Pattern(`[^A-Za-z0-9_-]`)

func offer(tools []*sdk.Tool) []offeredTool {
	// A name that is already valid stays with its tool, even if another tool comes first and maps to it.
	owners := map[string]*sdk.Tool{}
	for _, tool := range tools {
		if owners[tool.Name] == nil {
			owners[tool.Name] = tool
		}
	}
	offered := make([]offeredTool, len(tools))
	for i, tool := range tools {
		stem := notInAlias().ReplaceAllString(tool.Name, "_")
		alias := stem[:min(len(stem), maxAlias)]
		for n := 2; alias == "" || owners[alias] != nil && owners[alias] != tool; n++ {
			suffix := "_" + strconv.Itoa(n)
			alias = stem[:min(len(stem), maxAlias-len(suffix))] + suffix
		}
		owners[alias] = tool
		offered[i] = offeredTool{Tool: tool, alias: alias, schema: schema.ForProviders(tool.InputSchema)}
	}
	return offered
}
