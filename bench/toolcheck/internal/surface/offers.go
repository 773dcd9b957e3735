package surface

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// This file has the interface cases for prompts and resources.

// offer is a prompt, a resource or a template. Its fact's key names it, as in "the prompt review".
type offer struct {
	// Arguments is a prompt's, as a JSON Schema.
	Arguments any `json:"arguments,omitempty"`
	// Worked and Failure say how getting it went, if that was tried.
	Worked  bool   `json:"worked,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// listingKey is the fact that says why a listing is not whole.
const listingKey = "the listing"

const (
	tooLong = "too long to compare"
	// maxFetched is how many prompts, and how many resources, are tried.
	maxFetched = 25
)

func promptFacts(s *survey) (facts, []result.Step)   { return s.prompts, nil }
func resourceFacts(s *survey) (facts, []result.Step) { return s.resources, nil }

// fetched says how getting a prompt or a resource went.
func fetched(err error) offer {
	if err != nil {
		return offer{Failure: live.Brief(err.Error())}
	}
	return offer{Worked: true}
}

// noteListing records why a listing of these names is not whole, if it is not.
func noteListing(seen facts, names []string, err error) {
	switch {
	case err == nil:
	case !errors.Is(err, mcp.ErrTooMany):
		seen[listingKey] = live.Brief(err.Error())
	case len(lists.Unique(names)) <= len(names)/2:
		seen[listingKey] = "its pages repeat without end"
	default:
		seen[listingKey] = tooLong
	}
}

func surveyPrompts(ctx context.Context, server *mcp.Session) facts {
	prompts, err := server.Prompts(ctx)
	slices.SortFunc(prompts, func(a, b *sdk.Prompt) int { return strings.Compare(a.Name, b.Name) })
	seen := facts{}
	var names []string
	for i, prompt := range prompts {
		properties, required := map[string]any{}, []string{}
		for _, argument := range prompt.Arguments {
			if argument == nil {
				continue
			}
			properties[argument.Name] = map[string]any{"description": argument.Description}
			if argument.Required {
				required = append(required, argument.Name)
			}
		}
		var found offer
		if len(required) == 0 && i < maxFetched { // any that we made up might rightly be refused
			found = fetched(server.GetPrompt(ctx, prompt.Name))
		}
		found.Arguments = map[string]any{"type": "object", "properties": properties, "required": required}
		seen["the prompt "+prompt.Name] = plainjson.Text(found)
		names = append(names, prompt.Name)
	}
	noteListing(seen, names, err)
	return seen
}

// templateVariable matches a variable of a template, which a client fills in whatever its name.
var templateVariable = regexp.MustCompile(`\{([+#./;]?)[\w.]+(\*?)\}`)

func surveyResources(ctx context.Context, server *mcp.Session, paths volatile.Mask) facts {
	var templates []*sdk.ResourceTemplate
	resources, err := server.Resources(ctx)
	if err == nil {
		templates, err = server.ResourceTemplates(ctx)
	}
	slices.SortFunc(resources, func(a, b *sdk.Resource) int { return strings.Compare(a.URI, b.URI) })
	seen := facts{}
	var names []string
	for i, resource := range resources {
		var found offer
		if i < maxFetched {
			found = fetched(server.ReadResource(ctx, resource.URI))
		}
		seen["the resource "+volatile.HideIDsInAddress(paths.Hide(resource.URI))] = plainjson.Text(found)
		names = append(names, resource.URI)
	}
	for _, template := range templates {
		seen["the template "+templateVariable.ReplaceAllString(template.URITemplate, "{$1…$2}")] = plainjson.Text(offer{})
	}
	noteListing(seen, names, err)
	return seen
}

func compareOffers(base, head facts) (found changes) {
	switch {
	case base[listingKey] == tooLong || head[listingKey] == tooLong:
		return changes{notCompared: []string{"the listing is too long, since " + mcp.ErrTooMany.Error()}}
	case base[listingKey] != "":
		return changes{listed: []string{"nothing was compared, since the listing fails on base: " + base[listingKey]}}
	case head[listingKey] != "":
		return changes{broken: []string{"the listing now fails: " + head[listingKey]}}
	}
	for _, name := range base.keys() {
		before, after := live.Decode[offer](base[name]), live.Decode[offer](head[name])
		if head[name] == "" {
			found.broken = append(found.broken, name+" is gone")
			continue
		}
		if before.Worked && after.Failure != "" {
			found.broken = append(found.broken, fmt.Sprintf("%s now fails: %s", name, after.Failure))
		}
		for _, change := range schema.Compare(before.Arguments, after.Arguments) {
			found.add(change, describeChange(name, change))
		}
	}
	for _, name := range head.keys() {
		if base[name] == "" {
			found.listed = append(found.listed, name+" is new")
		}
	}
	return found
}
