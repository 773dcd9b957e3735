package readtool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/mcpclient"
	"github.com/benchbot/benchbot/internal/proc"
)

// toolbox is an MCP server for one trial. A hang, a crash or a flood costs one call, and the next call starts it again.
type toolbox struct {
	offered      []offeredTool
	instructions string

	command               proc.Command
	startLimit, callLimit time.Duration
	client                *mcpclient.Client
}

func openToolbox(ctx context.Context, command proc.Command, startLimit, callLimit time.Duration) (*toolbox, error) {
	client, err := mcpclient.Start(ctx, command, startLimit)
	if err != nil {
		return nil, err
	}
	return &toolbox{
		offered: offer(client.Tools), instructions: client.Instructions,
		command: command, startLimit: startLimit, callLimit: callLimit, client: client,
	}, nil
}

func (b *toolbox) close() { b.client.Stop() }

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
	if b.client.Stopped() {
		client, err := mcpclient.Start(ctx, b.command, b.startLimit)
		if err != nil {
			return failed("The tool's server did not start."), 0, fmt.Errorf("the MCP server did not start again: %w", err)
		}
		b.client = client
	}
	reply, err := b.client.Call(ctx, tool.Name, arguments, b.callLimit)
	step := result.Step{IsError: reply.IsError}
	switch {
	case errors.Is(err, mcpclient.ErrTimeout):
		step = gateway.TimedOut(b.callLimit)
	case err != nil: // without its stderr, which no agent would see and which might give the answer away
		step = failed("The tool call failed: %v.", err)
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
func argumentObject(arguments string) (json.RawMessage, error) {
	arguments = strings.TrimSpace(arguments)
	if arguments == "" {
		arguments = "{}"
	}
	if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
		return nil, errors.New("its arguments are not a valid JSON object")
	}
	return json.RawMessage(arguments), nil
}
