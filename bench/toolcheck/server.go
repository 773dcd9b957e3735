package toolcheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/proc"
)

// server drives an MCP server, and notes what a real client would object to in its calls.
type server struct {
	spec       mcp.Server
	startLimit time.Duration
	patience   *patience

	client     *mcp.Client
	banner     string // a stray line from before the first call
	validators map[string]schema.Validator
	objections objections
}

// objections is what we pass over so that a run can go on, and real clients do not.
type objections struct {
	stray   string            // the first line on stdout that was not MCP, and the call that it came with
	results map[string]string // what was wrong with a result, by tool
}

func newServer(command proc.Command, url string, cfg *config.Toolcheck, patience *patience) *server {
	return &server{
		spec:       mcp.Server{Command: command, URL: url, TextResults: cfg.ReadsText()},
		startLimit: max(30*time.Second, cfg.Timeout), patience: patience,
		validators: map[string]schema.Validator{}, objections: objections{results: map[string]string{}},
	}
}

func (s *server) start(ctx context.Context) ([]result.Tool, error) {
	client, err := mcp.Start(ctx, s.spec, s.startLimit)
	if err != nil {
		return nil, fmt.Errorf("the MCP server did not start: %w", err)
	}
	s.client, s.banner = client, client.TakeStray()
	tools := make([]result.Tool, len(client.Tools))
	for i, tool := range client.Tools {
		tools[i] = result.Tool{Name: tool.Name, Description: tool.Description, Schema: encode(tool.InputSchema)}
	}
	return tools, nil
}

func (s *server) stop() {
	if s.client != nil {
		s.client.Stop()
	}
}

// revive starts the server again if a hang or a crash has ended it.
func (s *server) revive(ctx context.Context) error {
	if !s.client.Stopped() {
		return nil
	}
	_, err := s.start(ctx)
	return err
}

// Call makes the calls at once.
func (s *server) Call(ctx context.Context, calls ...files.Call) ([]files.Reply, error) {
	replies := make([]files.Reply, len(calls))
	if err := s.revive(ctx); err != nil {
		for i := range replies {
			replies[i] = files.Reply{Text: err.Error(), IsError: true, Crashed: true}
		}
		s.patience.noteCrash()
		return replies, ctx.Err()
	}
	limit := s.patience.limit()
	results, failures := make([]mcp.Result, len(calls)), make([]error, len(calls))
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() {
			results[i], failures[i] = s.client.Call(ctx, call.Tool, json.RawMessage(call.Arguments), limit)
		})
	}
	running.Wait()

	// The first call to time out kills the server, which the others would report as a crash.
	hung := errors.Is(errors.Join(failures...), mcp.ErrTimeout)
	for i, call := range calls {
		switch {
		case failures[i] == nil:
			replies[i] = files.Reply{Text: results[i].Text, IsError: results[i].IsError, Media: results[i].Media}
			s.patience.noteAnswer(results[i].Took)
			s.validate(call.Tool, results[i])
		case hung:
			replies[i] = files.Reply{Text: "The call timed out.", IsError: true, TimedOut: true}
		default:
			replies[i] = files.Reply{Text: fmt.Sprintf("The call failed: %v.", failures[i]), IsError: true, Crashed: true}
		}
	}
	if hung {
		s.patience.noteHang(limit)
	} else if s.client.Stopped() {
		s.patience.noteCrash()
	}
	if len(calls) > 0 {
		s.noteStray("a call of " + calls[0].Tool)
	}
	return replies, ctx.Err()
}

func (s *server) noteStray(during string) {
	line := s.client.TakeStray()
	if line != "" && s.objections.stray == "" {
		s.objections.stray = fmt.Sprintf("during %s, the server printed %q to stdout", during, line)
	}
}

// maxValidated is the size of a result beyond which the client may have dropped some of it.
const maxValidated = 256 << 10

// validate holds a result to its tool's output schema, as the SDKs' clients do.
func (s *server) validate(tool string, got mcp.Result) {
	at := slices.IndexFunc(s.client.Tools, func(t *sdk.Tool) bool { return t.Name == tool })
	switch {
	case s.objections.results[tool] != "":
	case got.Invalid != "":
		s.objections.results[tool] = fmt.Sprintf("%s gave a result that is not valid MCP (%s)", tool, brief(got.Invalid))
	case got.IsError || at < 0 || s.client.Tools[at].OutputSchema == nil || len(got.Text) > maxValidated:
	case got.Structured == nil:
		s.objections.results[tool] = tool + " has an output schema, but gave no structured content"
	default:
		if _, read := s.validators[tool]; !read {
			s.validators[tool] = schema.NewValidator(s.client.Tools[at].OutputSchema)
		}
		if err := s.validators[tool].Check(got.Structured); err != nil {
			s.objections.results[tool] = fmt.Sprintf("%s gave a result that breaks its output schema (%s)", tool, brief(err.Error()))
		}
	}
}

// takeObjections returns those since it was last called.
func (s *server) takeObjections() objections {
	taken := s.objections
	s.objections = objections{results: map[string]string{}}
	return taken
}

// encode gives JSON with sorted keys, and with <, > and & as they are.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value here was read from JSON or from the config
	return strings.TrimSuffix(text.String(), "\n")
}

// decode reads what encode wrote. Text that a secret's placeholder has garbled gives the zero value.
func decode[T any](text string) T {
	var value T
	_ = json.Unmarshal([]byte(text), &value)
	return value
}
