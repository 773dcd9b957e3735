package readtool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/model/gateway"
)

// toolbox is an MCP server for one trial. A hang, a crash or a flood costs one call, and the next call starts it again.
type toolbox struct {
	offered      []offeredTool
	instructions string

	server                mcp.Server
	startLimit, callLimit time.Duration
	client                *mcp.Client
	crash                 string // describes the first call that the server did not outlive
}

func openToolbox(ctx context.Context, server mcp.Server, startLimit, callLimit time.Duration) (*toolbox, error) {
	client, err := mcp.Start(ctx, server, startLimit)
	if err != nil {
		return nil, err
	}
	return &toolbox{
		offered: offer(client.Tools), instructions: client.Instructions,
		server: server, startLimit: startLimit, callLimit: callLimit, client: client,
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
		client, err := mcp.Start(ctx, b.server, b.startLimit)
		if err != nil {
			return failed("The tool's server did not start."), 0, fmt.Errorf("the MCP server did not start again: %w", err)
		}
		b.client = client
	}
	reply, err := b.client.Call(ctx, tool.Name, arguments, b.callLimit)
	step := result.Step{IsError: reply.IsError}
	switch {
	case errors.Is(err, mcp.ErrTimeout):
		step = gateway.TimedOut(b.callLimit)
	case err != nil: // without its stderr, which no agent would see and which might give the answer away
		step = failed("The tool call failed: %v.", err)
		if ctx.Err() == nil {
			b.crash = cmp.Or(b.crash, fmt.Sprintf("%s %.200s failed: %v", call.name, call.arguments, err))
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

// offeredTool is an MCP tool in the form that providers accept.
type offeredTool struct {
	*sdk.Tool
	alias  string
	schema map[string]any
}

// MCP allows dots and 128 characters in a name. OpenAI does not.
const maxAlias = 64

var notInAlias = regexp.MustCompile(`[^A-Za-z0-9_-]`)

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
		stem := notInAlias.ReplaceAllString(tool.Name, "_")
		alias := stem[:min(len(stem), maxAlias)]
		for n := 2; alias == "" || owners[alias] != nil && owners[alias] != tool; n++ {
			suffix := "_" + strconv.Itoa(n)
			alias = stem[:min(len(stem), maxAlias-len(suffix))] + suffix
		}
		owners[alias] = tool
		offered[i] = offeredTool{Tool: tool, alias: alias, schema: acceptedSchema(tool.InputSchema)}
	}
	return offered
}

// acceptedSchema mends what providers answer 400 to: a root that is not a plain object, and arrays with no items.
func acceptedSchema(declared any) map[string]any {
	root, _ := declared.(map[string]any)
	schema, properties := map[string]any{}, map[string]any{}
	maps.Copy(schema, root)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		branches, _ := schema[keyword].([]any)
		for _, branch := range branches {
			maps.Copy(properties, propertiesOf(branch))
		}
		delete(schema, keyword)
	}
	maps.Copy(properties, propertiesOf(root))
	schema["type"], schema["properties"] = "object", properties
	addItems(schema)
	return schema
}

func propertiesOf(schema any) map[string]any {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	return properties
}

func addItems(value any) {
	switch value := value.(type) {
	case map[string]any:
		if value["type"] == "array" && value["items"] == nil {
			value["items"] = map[string]any{}
		}
		for _, inner := range value {
			addItems(inner)
		}
	case []any:
		for _, inner := range value {
			addItems(inner)
		}
	}
}
