package mcp

import (
	"context"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxListed bounds a listing's items, and its pages.
const maxListed = 1000

// ErrTooMany comes with the items that were listed before the limit.
var ErrTooMany = fmt.Errorf("it lists more than %d items", maxListed)

// pager gets the page at a cursor, and returns its items and the next cursor.
type pager[T any] func(ctx context.Context, from *sdk.ClientSession, cursor string) (items []*T, next string, err error)

// collect follows a listing's cursors. The SDK's own iterators would follow empty pages for ever.
// An error comes with the items that were listed before it.
func collect[T any](ctx context.Context, from *sdk.ClientSession, page pager[T]) ([]*T, error) {
	var all []*T
	used := map[string]bool{}
	for cursor := ""; ; {
		used[cursor] = true
		items, next, err := page(ctx, from, cursor)
		all = append(all, slices.DeleteFunc(items, func(item *T) bool { return item == nil })...)
		switch {
		case len(all) > maxListed:
			return all[:maxListed], ErrTooMany
		case err != nil || next == "":
			return all, err
		case used[next]:
			return all, fmt.Errorf("a page repeats an earlier cursor, so it would pass the limit of %d pages", maxListed)
		case len(used) == maxListed:
			return all, fmt.Errorf("it passes the limit of %d pages", maxListed)
		}
		cursor = next
	}
}

func toolsPage(ctx context.Context, from *sdk.ClientSession, cursor string) ([]*sdk.Tool, string, error) {
	page, err := from.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Tools, page.NextCursor, nil
}

func promptsPage(ctx context.Context, from *sdk.ClientSession, cursor string) ([]*sdk.Prompt, string, error) {
	page, err := from.ListPrompts(ctx, &sdk.ListPromptsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Prompts, page.NextCursor, nil
}

func resourcesPage(ctx context.Context, from *sdk.ClientSession, cursor string) ([]*sdk.Resource, string, error) {
	page, err := from.ListResources(ctx, &sdk.ListResourcesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.Resources, page.NextCursor, nil
}

func templatesPage(ctx context.Context, from *sdk.ClientSession, cursor string) ([]*sdk.ResourceTemplate, string, error) {
	page, err := from.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return page.ResourceTemplates, page.NextCursor, nil
}
