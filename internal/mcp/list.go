package mcp

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxListed bounds a listing's items, and its pages.
const maxListed = 1000

// ErrTooMany comes with the items that were listed before the limit.
var ErrTooMany = fmt.Errorf("it lists more than %d items", maxListed)

func collect[T any](listing iter.Seq2[*T, error]) ([]*T, error) {
	var items []*T
	for item, err := range listing {
		if err != nil {
			return items, err
		}
		if len(items) == maxListed {
			return items, ErrTooMany
		}
		if item != nil {
			items = append(items, item)
		}
	}
	return items, nil
}

func (c *Client) capabilities() sdk.ServerCapabilities {
	if declared := c.session.InitializeResult().Capabilities; declared != nil {
		return *declared
	}
	return sdk.ServerCapabilities{}
}

// Prompts lists the server's prompts. Like real clients, it asks only a server that declares some.
func (c *Client) Prompts(ctx context.Context, limit time.Duration) ([]*sdk.Prompt, error) {
	if c.capabilities().Prompts == nil {
		return nil, nil
	}
	return list(ctx, c, limit, c.promptsPage)
}

// Resources lists the server's resources, if it declares any.
func (c *Client) Resources(ctx context.Context, limit time.Duration) ([]*sdk.Resource, error) {
	if c.capabilities().Resources == nil {
		return nil, nil
	}
	return list(ctx, c, limit, c.resourcesPage)
}

// ResourceTemplates lists the server's resource templates, if it declares resources.
func (c *Client) ResourceTemplates(ctx context.Context, limit time.Duration) ([]*sdk.ResourceTemplate, error) {
	if c.capabilities().Resources == nil {
		return nil, nil
	}
	return list(ctx, c, limit, c.templatesPage)
}

func list[T any](ctx context.Context, c *Client, limit time.Duration, page pager[T]) (items []*T, err error) {
	err = c.within(ctx, limit, func(ctx context.Context) (err error) {
		items, err = collect(paged(ctx, page))
		return err
	})
	// Many servers declare a capability and leave one of its lists out.
	if refusal := refusalIn(err); refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound {
		return nil, nil
	}
	return items, err
}

// GetPrompt gets a prompt with no arguments, and drops the answer.
func (c *Client) GetPrompt(ctx context.Context, name string, limit time.Duration) error {
	return c.within(ctx, limit, func(ctx context.Context) error {
		_, err := c.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: name})
		return err
	})
}

// ReadResource reads a resource, and drops its contents.
func (c *Client) ReadResource(ctx context.Context, uri string, limit time.Duration) error {
	return c.within(ctx, limit, func(ctx context.Context) error {
		_, err := c.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
		return err
	})
}
