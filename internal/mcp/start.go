package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/proc"
)

// The revisions of MCP that we open with. The handshake is tried first, since the
// stateless revision opens with a method that stalls or kills older servers.
const (
	handshakeVersion = "2025-11-25"
	statelessVersion = "2026-07-28"
)

var errRefused = errors.New("the server refused the MCP handshake")

// Start starts the server and lists its tools. The caller must call Stop.
func Start(ctx context.Context, server Server, limit time.Duration) (*Client, error) {
	began := time.Now()
	client, err := startWith(ctx, server, handshakeVersion, limit)
	if !errors.Is(err, errRefused) {
		return client, err
	}
	// A server that refused for another reason may never answer this, so it gets less time.
	limit = min(limit, 5*time.Second+3*time.Since(began))
	client, statelessErr := startWith(ctx, server, statelessVersion, limit)
	switch {
	case statelessErr == nil:
		return client, nil
	case errors.Is(statelessErr, errNoTools):
		return nil, statelessErr
	default:
		return nil, err
	}
}

func startWith(ctx context.Context, server Server, version string, limit time.Duration) (*Client, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	process, err := proc.Start(server.Command)
	if err != nil {
		return nil, err
	}
	c := &Client{server: server, process: process}
	if server.URL == "" {
		c.link = newPipe(process.Stdin, process.Stdout)
	} else {
		c.link = newHTTPLink(server, process)
	}
	err = c.within(ctx, limit, func(ctx context.Context) error { return c.handshake(ctx, version) })
	if err == nil {
		return c, nil
	}
	c.Stop()
	return nil, c.whyNotStarted(err, limit)
}

var errNoTools = errors.New("its tools could not be listed")

func (c *Client) handshake(ctx context.Context, version string) error {
	// With roots advertised, a server would drop the folders named in its command for our empty list.
	options := &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}
	client := sdk.NewClient(&sdk.Implementation{Name: "benchbot", Version: buildinfo.Version}, options)
	session, err := client.Connect(ctx, c.link, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return err
	}
	c.session = session
	c.Instructions = session.InitializeResult().Instructions
	c.Tools, err = collect(paged(ctx, c.toolsPage))
	if refusalIn(err) != nil && c.capabilities().Tools == nil {
		return nil // it has only prompts or resources
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errNoTools, err)
	}
	return nil
}

// IsStateless reports whether the server speaks only MCP 2026-07-28 or later.
func (c *Client) IsStateless() bool {
	return c.session.InitializeResult().ProtocolVersion >= statelessVersion
}

// whyNotStarted words the error of a start, with what the stopped server wrote.
func (c *Client) whyNotStarted(err error, limit time.Duration) error {
	web, overHTTP := c.link.(*httpLink)
	_, hasStatus := errors.AsType[*statusError](err)
	refusal := refusalIn(err)
	switch {
	case errors.Is(err, ErrTimeout) && overHTTP && !web.listening:
		err = fmt.Errorf("nothing listened at %s within %s; does the command use $PORT?", c.server.URL, limit)
	case errors.Is(err, ErrTimeout):
		err = fmt.Errorf("no answer to the MCP handshake within %s", limit)
	case c.session == nil && refusal != nil:
		err = fmt.Errorf("%w: %q (code %d)", errRefused, quotable(refusal.Message), refusal.Code)
	case c.session == nil && hasStatus:
		err = fmt.Errorf("%w: %w", errRefused, err)
	}
	if stray := c.TakeStray(); stray != "" {
		err = fmt.Errorf("%w; its stdout, which must carry only MCP messages, had %q", err, stray)
	}
	if stderr := c.process.Stderr(); stderr != "" {
		err = fmt.Errorf("%w; its stderr ends:\n%s", err, stderr)
	}
	return err
}

func quotable(text string) string { return text[:min(len(text), maxQuote)] }
