package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Result is a tool's reply, as text for a model.
type Result struct {
	Text    string
	IsError bool
	// Media says that the result has a part that is not text.
	Media bool
	// Structured is the result's structured part, or nil.
	Structured any
	// Invalid says why the reply was no valid result, if it was none.
	Invalid string
	// Took ends at the reply's last byte, before our own decoding.
	Took time.Duration
}

// Call calls a tool. A failure that the server reports is a Result. An error means that it sent
// no reply and has been stopped; Took is still set, to exactly the limit after ErrTimeout.
func (c *Client) Call(ctx context.Context, tool string, arguments json.RawMessage, limit time.Duration) (Result, error) {
	var reply *sdk.CallToolResult
	began := time.Now()
	err := c.within(ctx, limit, func(ctx context.Context) (err error) {
		reply, err = c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
		return err
	})
	took := max(c.link.lastReply().Sub(began), 0)
	refusal, flaw := refusalIn(err), c.link.takeFlaw()
	switch {
	case err == nil:
		return Result{
			Text: render(reply, c.server.TextResults), IsError: reply.IsError, Took: took,
			Media: slices.ContainsFunc(reply.Content, isMedia), Structured: reply.StructuredContent, Invalid: flaw,
		}, nil
	case refusal != nil:
		return Result{Text: refusal.Message, IsError: true, Took: took}, nil
	case errors.Is(err, ErrTimeout):
		return Result{Took: limit}, err
	case c.Stopped():
		return Result{Took: time.Since(began)}, err
	default:
		text := "The tool's reply could not be read: " + err.Error()
		return Result{Text: text, IsError: true, Invalid: err.Error(), Took: took}, nil
	}
}

// render gives the structured part in place of the text, as Claude Code and Codex do. An error keeps its
// text, which is where its message is.
func render(reply *sdk.CallToolResult, preferText bool) string {
	useText := len(reply.Content) > 0 && (preferText || reply.IsError)
	var parts []string
	structured := reply.StructuredContent != nil && !useText
	if structured {
		parts = append(parts, plainJSON(reply.StructuredContent))
	}
	for _, content := range reply.Content {
		if !structured || isMedia(content) {
			parts = append(parts, renderPart(content))
		}
	}
	return strings.Join(parts, "\n")
}

// plainJSON leaves <, > and & as they are, as clients in other languages do.
func plainJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

func isMedia(content sdk.Content) bool {
	switch part := content.(type) {
	case *sdk.ImageContent, *sdk.AudioContent:
		return true
	case *sdk.EmbeddedResource:
		return part.Resource != nil && len(part.Resource.Blob) > 0
	}
	return false
}

// renderPart names what is not text, since a tool message can hold nothing else.
func renderPart(content sdk.Content) string {
	switch part := content.(type) {
	case *sdk.TextContent:
		return part.Text
	case *sdk.ImageContent:
		return fmt.Sprintf("[image: %s]", part.MIMEType)
	case *sdk.AudioContent:
		return fmt.Sprintf("[audio: %s]", part.MIMEType)
	case *sdk.ResourceLink:
		return fmt.Sprintf("[link: %s]", part.URI)
	case *sdk.EmbeddedResource:
		if resource := part.Resource; resource != nil && len(resource.Blob) > 0 {
			return fmt.Sprintf("[binary resource: %s]", resource.MIMEType)
		} else if resource != nil {
			return resource.Text
		}
	}
	return "[unsupported content]"
}

// rawResult is what a model is not shown of a result, and a strict client checks.
type rawResult struct {
	structured any
	invalid    string // why it was no valid result, if it was none
}

// call calls a tool. If the reply is lost, the server has been stopped.
func (c *Client) call(ctx context.Context, call Call, limit time.Duration) (Reply, rawResult) {
	var got *sdk.CallToolResult
	began := time.Now()
	err := c.within(ctx, limit, func(ctx context.Context) (err error) {
		got, err = c.session.CallTool(ctx, &sdk.CallToolParams{Name: call.Tool, Arguments: json.RawMessage(call.Arguments)})
		return err
	})
	took := max(c.link.lastReply().Sub(began), 0)
	refusal, flaw := refusalIn(err), c.link.takeFlaw()
	switch {
	case err == nil:
		text, media := render(got, c.server.TextResults), slices.ContainsFunc(got.Content, isMedia)
		reply := Reply{Text: text, IsError: got.IsError, Media: media, Took: took}
		return reply, rawResult{structured: got.StructuredContent, invalid: flaw}
	case refusal != nil:
		return Reply{Text: refusal.Message, IsError: true, Took: took}, rawResult{}
	case errors.Is(err, ErrTimeout):
		return Hang(limit), rawResult{}
	case c.Stopped():
		reply := Crash(err)
		reply.Took = time.Since(began)
		return reply, rawResult{}
	default:
		text := "The tool's reply could not be read: " + err.Error()
		return Reply{Text: text, IsError: true, Took: took}, rawResult{invalid: err.Error()}
	}
}
