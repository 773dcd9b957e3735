package sequence

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Stage is a started subject, on which calls are played.
type Stage interface {
	mcp.Caller
	// Expand fills in the variables of a text, such as $WORKSPACE.
	Expand(text string) string
	// Form is that of a tool's arguments. It takes anything for a tool that the subject does not list.
	Form(tool string) *schema.Form
	// Restart ends the subject, and has the side's own build answer the next call, in the same folders.
	Restart(ctx context.Context) error
	// Desk answers the subject's requests, and is nil where it has no stand-in.
	Desk() *upstream.Desk
}

// Played is a call as it was sent, and its reply.
type Played struct {
	Call  mcp.Call
	Reply mcp.Reply
	// Ending is the reply's, worked out once.
	Ending mcp.Ending
	// Unbound says why the call was not sent: a reference in it found nothing.
	Unbound string
	// Exchanges are those with the stand-in while it ran. Calls that were sent at once share them.
	Exchanges []upstream.Exchange
}

// Failed reports whether the call is sure to have failed.
func (p Played) Failed() bool { return p.Ending == mcp.Failed }

// Step gives the call as a transcript has it, with its requests ahead of its result.
func (p Played) Step(reply mcp.Reply) result.Step {
	reply.Text = upstream.Shown(p.Exchanges) + reply.Text
	return p.Call.Step(reply)
}

// Player makes the calls of one sequence, and binds their references to the results that this stage gave.
type Player struct {
	stage  Stage
	played map[int]Played // by the call's number
}

// NewPlayer returns a player that has made no call.
func NewPlayer(stage Stage) *Player { return &Player{stage: stage, played: map[int]Played{}} }

// Together says how many of the calls, from the first on, are sent at once.
func Together(calls []toolcheckconfig.ScriptCall) int {
	count := 1
	for count < len(calls) && calls[count].When == toolcheckconfig.AtOnce {
		count++
	}
	return count
}

// Upgrades reports whether the calls start on base's build.
func Upgrades(calls []toolcheckconfig.ScriptCall) bool {
	return slices.ContainsFunc(calls, func(call toolcheckconfig.ScriptCall) bool { return call.When == toolcheckconfig.AfterUpgrade })
}

// Play sends the calls at once. Later calls refer to them by these numbers.
func (p *Player) Play(ctx context.Context, calls []toolcheckconfig.ScriptCall, numbers []int) ([]Played, error) {
	if when := calls[0].When; when == toolcheckconfig.AfterRestart || when == toolcheckconfig.AfterUpgrade {
		if err := p.stage.Restart(ctx); err != nil {
			return nil, err
		}
	}
	played := make([]Played, len(calls))
	var sent []mcp.Call
	var upstreams []upstream.Reply
	for i, call := range calls {
		upstreams = append(upstreams, call.Replies...)
		arguments := p.bind(call.Arguments, p.stage.Form(call.Tool), &played[i].Unbound)
		played[i].Call = mcp.Call{Tool: call.Tool, Arguments: plainjson.Text(arguments)}
		if played[i].Unbound == "" {
			sent = append(sent, played[i].Call)
		}
	}
	if len(sent) == 0 {
		return played, nil
	}
	desk := p.stage.Desk()
	if desk != nil {
		desk.Begin(upstreams)
	}
	replies, err := p.stage.Call(ctx, sent...)
	if err != nil {
		return nil, err
	}
	var exchanges []upstream.Exchange
	if desk != nil {
		exchanges = desk.Exchanges()
		desk.Begin(nil) // a restart must not get this call's replies
	}
	for i := range played {
		if played[i].Unbound == "" {
			played[i].Reply, played[i].Ending, replies = replies[0], replies[0].Ending(), replies[1:]
			played[i].Exchanges = exchanges
			p.played[numbers[i]] = played[i]
		}
	}
	return played, nil
}

// bind returns a copy of a JSON value with its variables and references filled in. The form may be nil.
func (p *Player) bind(value any, form *schema.Form, unbound *string) any {
	if form == nil {
		form = new(schema.Form)
	}
	switch value := value.(type) {
	case string:
		return p.bindText(value, form, unbound)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = p.bind(item, form.Items, unbound)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = p.bind(member, form.Properties[key], unbound)
		}
		return object
	}
	return value
}

// bindText gives a number for a reference to one, unless the schema asks for text.
func (p *Player) bindText(text string, form *schema.Form, unbound *string) any {
	text = p.stage.Expand(text)
	if !strings.Contains(text, "${call") {
		return text
	}
	isWhole := false
	bound := toolcheckconfig.ReplaceReferences(text, func(reference toolcheckconfig.Reference) string {
		value, found := p.find(reference)
		if !found {
			*unbound = fmt.Sprintf("the result of call %d has nothing for %s", reference.Call, reference)
		}
		isWhole = text == reference.String()
		return value
	})
	if isWhole && form.Type != "string" && gjson.Valid(bound) && gjson.Parse(bound).Type == gjson.Number {
		return json.Number(bound)
	}
	return bound
}

// find takes the field for a path in a JSON result, and failing that for a label in any format.
func (p *Player) find(reference toolcheckconfig.Reference) (string, bool) {
	earlier, played := p.played[reference.Call]
	if !played || earlier.Failed() {
		return "", false
	}
	text := earlier.Reply.Text
	if reference.Near == "" && gjson.Valid(text) {
		if exact := gjson.Get(text, reference.Field); exact.Type == gjson.String || exact.Type == gjson.Number {
			return exact.String(), exact.String() != ""
		}
	}
	return output.Read(text).Find(reference.Field, reference.Near, earlier.Call.Arguments)
}
