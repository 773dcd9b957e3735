// Package mcpclient talks to an MCP stdio server that may hang, die or flood its output.
//
// Every call has a limit in time and size, after which the server is killed.
// Whether to start it again, and what to tell a model, is the caller's choice.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/proc"
)

// Client is one run of a server.
type Client struct {
	// Tools and Instructions are what the server declared when it started.
	Tools        []*mcp.Tool
	Instructions string

	process *proc.Process
	pipe    *pipe
	session *mcp.ClientSession
	stopped bool
}

// ErrTimeout is the cause of a call or a start that outlasted its limit.
var ErrTimeout = errors.New("no reply in time")

const (
	// Later versions open with a method that stalls or kills older servers.
	protocolVersion = "2025-11-25"
	// maxTools also ends a listing whose cursor repeats.
	maxTools = 1000
)

// Start starts the server and lists its tools. The caller must call Stop.
func Start(ctx context.Context, command proc.Command, limit time.Duration) (*Client, error) {
	process, err := proc.Start(command)
	if err != nil {
		return nil, err
	}
	c := &Client{process: process, pipe: newPipe(process.Stdin, process.Stdout)}
	err = c.within(ctx, limit, c.handshake)
	if err == nil {
		return c, nil
	}
	c.Stop()
	if errors.Is(err, ErrTimeout) {
		err = fmt.Errorf("no answer to the MCP handshake within %s", limit)
	}
	if noise := c.pipe.firstNoise(); noise != "" {
		err = fmt.Errorf("%w; its stdout, which must carry only MCP messages, had %q", err, noise)
	}
	return nil, c.withStderr(err)
}

// withStderr adds the end of a stopped server's stderr to an error.
func (c *Client) withStderr(err error) error {
	if stderr := c.process.Stderr(); stderr != "" {
		return fmt.Errorf("%w; its stderr ends:\n%s", err, stderr)
	}
	return err
}

func (c *Client) handshake(ctx context.Context) (err error) {
	// With roots advertised, a server would drop the folders named in its command for our empty list.
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "benchbot", Version: buildinfo.Version}, options)
	if c.session, err = client.Connect(ctx, c.pipe, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion}); err != nil {
		return err
	}
	c.Instructions = c.session.InitializeResult().Instructions
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		c.Tools = append(c.Tools, tool)
		if len(c.Tools) > maxTools {
			return fmt.Errorf("it lists more than %d tools", maxTools)
		}
	}
	return nil
}

// within runs an exchange. If that times out or the connection ends, it stops the server and says why.
func (c *Client) within(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrTimeout)
	defer cancel()
	// Only killing the server ends a write that it does not read.
	spare := context.AfterFunc(ctx, c.process.Stop)
	err := exchange(ctx)
	if !spare() || ctx.Err() != nil { // the exchange may see the deadline before the function does
		c.Stop()
		return context.Cause(ctx)
	}
	if broken := c.pipe.failure(); err != nil && broken != nil {
		err = c.explain(broken)
		c.Stop()
	}
	return err
}

func (c *Client) explain(broken error) error {
	if errors.Is(broken, ErrTooLarge) {
		return broken
	}
	select {
	case <-c.process.Exited():
		return fmt.Errorf("the server exited with code %d", c.process.ExitCode())
	case <-time.After(time.Second):
		return errors.New("the server closed its stdin or stdout")
	}
}

// Stopped reports whether the server has been killed, by Stop or by a call that went wrong.
func (c *Client) Stopped() bool { return c.stopped }

// Stop kills the server and all that it started. It may be called again.
func (c *Client) Stop() {
	if c.stopped {
		return
	}
	c.stopped = true
	c.process.StopAll()
	if c.session != nil {
		_ = c.session.Close() // it can only report the death that we caused
	}
	_ = c.pipe.Close()
}
