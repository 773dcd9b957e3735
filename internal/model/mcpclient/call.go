package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Result is a tool's reply, as text for a model.
type Result struct {
	Text    string
	IsError bool
	// Took ends at the reply's last byte, before our own decoding.
	Took time.Duration
}

// Call calls a tool. A failure that the server reports is a Result. An error means that it sent
// no reply and has been stopped; Took is still set, to exactly the limit after ErrTimeout.
func (c *Client) Call(ctx context.Context, tool string, arguments json.RawMessage, limit time.Duration) (Result, error) {
	var reply *mcp.CallToolResult
	began := time.Now()
	err := c.within(ctx, limit, func(ctx context.Context) (err error) {
		reply, err = c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		return err
	})
	switch {
	case errors.Is(err, ErrTimeout):
		return Result{Took: limit}, err
	case c.stopped:
		return Result{Took: time.Since(began)}, err
	}
	took := max(c.pipe.lastReply().Sub(began), 0)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return Result{Text: refusal.Message, IsError: true, Took: took}, nil
	}
	if err != nil {
		return Result{Text: "The tool's reply could not be read: " + err.Error(), IsError: true, Took: took}, nil
	}
	return Result{Text: render(reply), IsError: reply.IsError, Took: took}, nil
}

func render(reply *mcp.CallToolResult) string {
	if len(reply.Content) == 0 && reply.StructuredContent != nil { // beside content, it only repeats it
		data, _ := json.Marshal(reply.StructuredContent) // it was decoded from JSON
		return string(data)
	}
	parts := make([]string, len(reply.Content))
	for i, content := range reply.Content {
		parts[i] = renderPart(content)
	}
	return strings.Join(parts, "\n")
}

// renderPart names what is not text, since a tool message can hold nothing else.
func renderPart(content mcp.Content) string {
	switch part := content.(type) {
	case *mcp.TextContent:
		return part.Text
	case *mcp.ImageContent:
		return fmt.Sprintf("[image: %s]", part.MIMEType)
	case *mcp.AudioContent:
		return fmt.Sprintf("[audio: %s]", part.MIMEType)
	case *mcp.ResourceLink:
		return fmt.Sprintf("[link: %s]", part.URI)
	case *mcp.EmbeddedResource:
		if resource := part.Resource; resource != nil && len(resource.Blob) > 0 {
			return fmt.Sprintf("[binary resource: %s]", resource.MIMEType)
		} else if resource != nil {
			return resource.Text
		}
	}
	return "[unsupported content]"
}
