package fileserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/tools/fileserver"
)

type client struct {
	t       *testing.T
	session *mcp.ClientSession
}

// serve runs the server on dir, over the wire, with some behaviours off.
func serve(t *testing.T, dir string, off ...string) client {
	t.Helper()
	values := map[string]bool{}
	for _, name := range off {
		values[name] = false
	}
	text, _ := json.Marshal(values)
	settings := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(settings, text, 0o644); err != nil {
		t.Fatal(err)
	}
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	go func() {
		fileserver.Main([]string{"--settings", settings, dir}, stdin, stdout, os.Stderr)
		_ = stdout.Close()
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: requests}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = requests.Close() })
	return client{t, session}
}

func (c client) tools() []result.Tool {
	c.t.Helper()
	listed, err := c.session.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	var tools []result.Tool
	for _, tool := range listed.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		tools = append(tools, result.Tool{Name: tool.Name, Description: tool.Description, Schema: string(schema)})
	}
	return tools
}

func (c client) call(tool, arguments string, limit time.Duration) result.Step {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), limit)
	defer cancel()
	step := result.Step{Tool: tool, Arguments: arguments}
	reply, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if step.TimedOut = errors.Is(err, context.DeadlineExceeded); step.TimedOut {
		return step
	} else if err != nil {
		c.t.Fatal(err)
	}
	step.Text, step.IsError = reply.Content[0].(*mcp.TextContent).Text, reply.IsError
	return step
}

// do calls a tool with arguments that are given as Go values. A failure's text starts with "error: ".
func (c client) do(tool string, given arguments) string {
	c.t.Helper()
	text, err := json.Marshal(given)
	if err != nil {
		c.t.Fatal(err)
	}
	step := c.call(tool, string(text), time.Minute)
	if step.IsError {
		return "error: " + step.Text
	}
	return step.Text
}

type arguments = map[string]any
