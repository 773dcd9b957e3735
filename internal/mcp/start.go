package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/proc"
)

// The revisions of MCP that we open with. The handshake is tried first, since the
// stateless revision opens with a method that stalls or kills older servers.
const (
	handshakeVersion = "2025-11-25"
	statelessVersion = "2026-07-28"
)

var errRefused = errors.New("the server refused the MCP handshake")

// connect starts the server and lists its tools. The caller must call stop.
func connect(ctx context.Context, server Server, limit time.Duration) (*client, error) {
	began := time.Now()
	c, err := connectWith(ctx, server, handshakeVersion, limit)
	if !errors.Is(err, errRefused) {
		return c, err
	}
	// A server that refused for another reason may never answer this, so it gets less time.
	limit = min(limit, 5*time.Second+3*time.Since(began))
	c, statelessErr := connectWith(ctx, server, statelessVersion, limit)
	switch {
	case statelessErr == nil:
		return c, nil
	case errors.Is(statelessErr, errNoTools):
		return nil, statelessErr
	default:
		return nil, err
	}
}

func connectWith(ctx context.Context, server Server, version string, limit time.Duration) (*client, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	process, err := proc.Start(server.Command)
	if err != nil {
		return nil, err
	}
	c := &client{server: server, process: process}
	if server.URL == "" {
		c.link = newPipe(process.Stdin, process.Stdout)
	} else {
		c.link = newHTTPLink(server, process)
	}
	err = c.within(ctx, limit, func(ctx context.Context) error { return c.handshake(ctx, version) })
	if err == nil {
		return c, nil
	}
	c.stop()
	return nil, c.whyNotStarted(err, limit)
}

var errNoTools = errors.New("its tools could not be listed")

func (c *client) handshake(ctx context.Context, version string) error {
	// With roots advertised, a server would drop the folders named in its command for our empty list.
	options := &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}
	identity := &sdk.Implementation{Name: "benchbot", Version: buildinfo.Version}
	session, err := sdk.NewClient(identity, options).Connect(ctx, c.link, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return err
	}
	c.session = session
	c.tools, err = collect(ctx, session, toolsPage)
	if refusalIn(err) != nil && c.capabilities().Tools == nil {
		return nil // it has only prompts or resources
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errNoTools, err)
	}
	return nil
}

func (c *client) capabilities() sdk.ServerCapabilities {
	if declared := c.session.InitializeResult().Capabilities; declared != nil {
		return *declared
	}
	return sdk.ServerCapabilities{}
}

// whyNotStarted words the error of a start, with what the stopped server wrote.
func (c *client) whyNotStarted(err error, limit time.Duration) error {
	web, overHTTP := c.link.(*httpLink)
	_, hasStatus := errors.AsType[*statusError](err)
	refusal := refusalIn(err)
	switch {
	case errors.Is(err, errTimeout) && overHTTP && !web.listening:
		err = fmt.Errorf("nothing listened at %s within %s; does the command use $PORT?", c.server.URL, limit)
	case errors.Is(err, errTimeout):
		err = fmt.Errorf("no answer to the MCP handshake within %s", limit)
	case c.session == nil && refusal != nil:
		err = fmt.Errorf("%w: %q (code %d)", errRefused, phrase.Clip(refusal.Message, maxQuote), refusal.Code)
	case c.session == nil && hasStatus:
		err = fmt.Errorf("%w: %w", errRefused, err)
	}
	if stray := c.link.takeStray(); stray != "" {
		err = fmt.Errorf("%w; its stdout, which must carry only MCP messages, had %q", err, stray)
	}
	if stderr := c.process.Stderr(); stderr != "" {
		err = fmt.Errorf("%w; its stderr ends:\n%s", err, stderr)
	}
	return err
}
