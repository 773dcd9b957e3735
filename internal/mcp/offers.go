package mcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Prompts lists the server's prompts. Like real clients, it asks only a server that declares some.
func (s *Session) Prompts(ctx context.Context) ([]*sdk.Prompt, error) {
	if s.client.capabilities().Prompts == nil {
		return nil, nil
	}
	return listAll(ctx, s, promptsPage)
}

// Resources lists the server's resources, if it declares any.
func (s *Session) Resources(ctx context.Context) ([]*sdk.Resource, error) {
	if s.client.capabilities().Resources == nil {
		return nil, nil
	}
	return listAll(ctx, s, resourcesPage)
}

// ResourceTemplates lists the server's resource templates, if it declares resources.
func (s *Session) ResourceTemplates(ctx context.Context) ([]*sdk.ResourceTemplate, error) {
	if s.client.capabilities().Resources == nil {
		return nil, nil
	}
	return listAll(ctx, s, templatesPage)
}

func listAll[T any](ctx context.Context, s *Session, page pager[T]) (items []*T, err error) {
	err = s.request(ctx, func(ctx context.Context) (err error) {
		items, err = collect(ctx, s.client.session, page)
		return err
	})
	// Many servers declare a capability and leave one of its lists out.
	if refusal := refusalIn(err); refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound {
		return nil, nil
	}
	return items, err
}

// GetPrompt gets a prompt with no arguments, and drops the answer.
func (s *Session) GetPrompt(ctx context.Context, name string) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.client.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: name})
		return err
	})
}

// ReadResource reads a resource, and drops its contents.
func (s *Session) ReadResource(ctx context.Context, uri string) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.client.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
		return err
	})
}
