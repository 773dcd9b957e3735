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

	"github.com/benchbot/benchbot/internal/plainjson"
)

// rawResult is what a model is not shown of a result, and a strict client checks.
type rawResult struct {
	structured any
	invalid    string // why it was no valid result, if it was none
}

// call calls a tool. If the reply is lost, the server has been stopped.
func (c *client) call(ctx context.Context, call Call, limit time.Duration) (Reply, rawResult) {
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
		reply.OnlyStructured = got.StructuredContent != nil && !slices.ContainsFunc(got.Content, saysSomething)
		return reply, rawResult{structured: got.StructuredContent, invalid: flaw}
	case refusal != nil:
		return Reply{Text: refusal.Message, IsError: true, Took: took}, rawResult{}
	case errors.Is(err, errTimeout):
		return Hang(limit), rawResult{}
	case c.stopped.Load():
		reply := Crash(err)
		reply.Took = time.Since(began)
		return reply, rawResult{}
	default:
		text := "The tool's reply could not be read: " + err.Error()
		return Reply{Text: text, IsError: true, Took: took}, rawResult{invalid: err.Error()}
	}
}

// render gives the structured part in place of the text, as Claude Code and Codex do. An error keeps its
// text, which is where its message is.
func render(reply *sdk.CallToolResult, preferText bool) string {
	useText := len(reply.Content) > 0 && (preferText || reply.IsError)
	var parts []string
	structured := reply.StructuredContent != nil && !useText
	if structured {
		parts = append(parts, plainjson.Text(reply.StructuredContent))
	}
	for _, content := range reply.Content {
		if !structured || isMedia(content) {
			parts = append(parts, renderPart(content))
		}
	}
	return strings.Join(parts, "\n")
}

func saysSomething(content sdk.Content) bool { return strings.TrimSpace(renderPart(content)) != "" }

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
