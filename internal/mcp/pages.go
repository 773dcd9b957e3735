package mcp

import (
	"context"
	"fmt"
	"iter"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errCursorRepeats = fmt.Errorf("a page repeats an earlier cursor, so it would pass the limit of %d pages", maxListed)
	errTooManyPages  = fmt.Errorf("it passes the limit of %d pages", maxListed)
)

// pager gets the page at a cursor, and returns its items and the next cursor.
type pager[T any] func(ctx context.Context, cursor string) (items []*T, next string, err error)

// paged follows a listing's cursors. The SDK's own iterators would follow empty pages for ever.
func paged[T any](ctx context.Context, page pager[T]) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		used := map[string]bool{}
		for cursor := ""; ; {
			used[cursor] = true
			items, next, err := page(ctx, cursor)
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			switch {
			case err != nil:
			case next == "":
				return
			case used[next]:
				err = errCursorRepeats
			case len(used) == maxListed:
				err = errTooManyPages
			}
			if err != nil {
				yield(nil, err)
				return
			}
			cursor = next
		}
	}
}

func (c *Client) toolsPage(ctx context.Context, cursor string) ([]*sdk.Tool, string, error) {
	page, err := c.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Tools, page.NextCursor, nil
}

func (c *Client) promptsPage(ctx context.Context, cursor string) ([]*sdk.Prompt, string, error) {
	page, err := c.session.ListPrompts(ctx, &sdk.ListPromptsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Prompts, page.NextCursor, nil
}

func (c *Client) resourcesPage(ctx context.Context, cursor string) ([]*sdk.Resource, string, error) {
	page, err := c.session.ListResources(ctx, &sdk.ListResourcesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Resources, page.NextCursor, nil
}

func (c *Client) templatesPage(ctx context.Context, cursor string) ([]*sdk.ResourceTemplate, string, error) {
	page, err := c.session.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.ResourceTemplates, page.NextCursor, nil
}
