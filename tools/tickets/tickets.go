// Package tickets is an MCP stdio server that wraps the web API of a made-up help desk.
//
// It is the reference subject for servers that wrap an API. No such host exists, so its tool works only where the
// stand-in for the web answers. The setting send_tags, turned off, makes it lose an argument.
package tickets

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/tools/settings"
)

const api = "https://helpdesk.example/v2"

// Main serves until stdin ends, and returns the exit code. args is [--settings FILE].
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("tickets", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprintln(stderr, "usage: tickets [--settings FILE]") }
	settingsPath := flags.String("settings", "", "")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() != 0 {
		flags.Usage()
		return 2
	}
	loaded, err := settings.Load(*settingsPath)
	if err != nil {
		fmt.Fprintln(stderr, "tickets:", err)
		return 2
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "tickets", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "update_ticket", Description: "Change a ticket's subject or tags."}, desk{loaded}.update)
	if err := server.Run(context.Background(), &mcp.IOTransport{Reader: io.NopCloser(stdin), Writer: keptOpen{stdout}}); err != nil {
		fmt.Fprintln(stderr, "tickets:", err)
		return 1
	}
	return 0
}

// keptOpen leaves a writer to its owner.
type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

type desk struct{ settings settings.Settings }

// change is the arguments of update_ticket.
type change struct {
	TicketID int      `json:"ticket_id"`
	Subject  string   `json:"subject,omitempty"`
	Tags     []string `json:"tags,omitempty"`
}

// ticket is what the API takes.
type ticket struct {
	Subject string   `json:"subject,omitempty"`
	Tags    []string `json:"tags,omitempty"`
}

func (d desk) update(ctx context.Context, _ *mcp.CallToolRequest, asked change) (*mcp.CallToolResult, any, error) {
	fields := ticket{Subject: asked.Subject}
	if d.settings.Enabled("send_tags") {
		fields.Tags = asked.Tags
	}
	if err := put(ctx, fmt.Sprintf("/tickets/%d", asked.TicketID), map[string]ticket{"ticket": fields}); err != nil {
		return nil, nil, err
	}
	text := fmt.Sprintf("Updated ticket %d.", asked.TicketID)
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}

// put sends a value as JSON. A refusal's error has the API's reason.
func put(ctx context.Context, path string, value any) error {
	const mostReasonBytes = 1000
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, api+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, mostReasonBytes)) // the status says enough without it
	return fmt.Errorf("the help desk answered %s: %s", response.Status, reason)
}
