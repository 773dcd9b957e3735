package calls_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/guide"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/testing/depot"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

type object = map[string]any

// declaration is a tool as a server lists it.
type declaration struct {
	Name, Description string
	Schema            string // JSON text
	ReadOnly          bool
}

// puppet is a subject with any tools. It refuses what their schemas forbid, and gives other calls the test's reply.
type puppet struct {
	tools      []guide.Tool
	validators map[string]*schema.Validator
	reply      func(mcp.Call) mcp.Reply
}

func newPuppet(declared []declaration, reply func(mcp.Call) mcp.Reply) *puppet {
	p := &puppet{validators: map[string]*schema.Validator{}, reply: reply}
	for _, tool := range declared {
		decoded := live.Decode[any](tool.Schema)
		p.tools = append(p.tools, guide.Tool{Name: tool.Name, Description: tool.Description, Form: schema.FormOf(decoded), ReadOnly: tool.ReadOnly})
		p.validators[tool.Name] = schema.NewValidator(decoded)
	}
	return p
}

func (p *puppet) check(call mcp.Call) error {
	return p.validators[call.Tool].Check(live.Decode[any](call.Arguments))
}

func (p *puppet) Call(_ context.Context, calls ...mcp.Call) (replies []mcp.Reply, _ error) {
	for _, call := range calls {
		if err := p.check(call); err != nil {
			replies = append(replies, mcp.Reply{Text: "Input validation error: " + err.Error(), IsError: true})
		} else {
			replies = append(replies, p.reply(call))
		}
	}
	return replies, nil
}

func (*puppet) Desk() *upstream.Desk { return nil }

func (p *puppet) Expand(text string) string {
	return strings.ReplaceAll(text, "$WORKSPACE", "/workspace")
}
func (p *puppet) Form(tool string) *schema.Form { return formOf(p.tools, tool) }
func (p *puppet) Restart(context.Context) error { return nil }

// recalling returns a reply that has a new id and the arguments of the latest calls, so that each tool seems to show
// what the others made.
func recalling() func(mcp.Call) mcp.Reply {
	const remembered = 4
	var latest []string
	id := 0
	return func(call mcp.Call) mcp.Reply {
		id, latest = id+1, append(latest[max(len(latest)-remembered, 0):], call.Arguments)
		return mcp.Reply{Text: fmt.Sprintf(`{"id":%d,"records":[%s]}`, id, strings.Join(latest, ","))}
	}
}

// failer is what testing.T and rapid.T share.
type failer interface {
	Fatalf(format string, values ...any)
}

// scenes explores the puppet, and returns the scenes of all its tools.
func (p *puppet) scenes(t failer, seed uint64) (scenes []scene.Scene) {
	subject := guide.Subject{Tools: p.tools, Seed: seed, Files: []string{"diary.txt", "plan.txt"}, CanUpgrade: true}
	learnt, err := guide.Explore(context.Background(), p, subject)
	if err != nil {
		t.Fatalf("exploring: %v", err)
	}
	for _, tool := range p.tools {
		scenes = append(scenes, learnt.Scenes(tool.Name)...)
	}
	for _, s := range scenes {
		wantWellFormed(t, s)
	}
	return scenes
}

// wantWellFormed wants steps that are numbered in order, need only earlier ones, and have a JSON object to send.
func wantWellFormed(t failer, s scene.Scene) {
	for i, step := range s.Steps {
		isLater := func(number int) bool { return number < 1 || number > i }
		if step.Number != i+1 || slices.ContainsFunc(step.Needs, isLater) {
			t.Fatalf("%s: step %d has the number %d, and needs %v", s.Name, i+1, step.Number, step.Needs)
		}
		if _, err := json.Marshal(step.Arguments); err != nil || step.Arguments == nil {
			t.Fatalf("%s: step %d has the arguments %v: %v", s.Name, i+1, step.Arguments, err)
		}
	}
}

func (p *puppet) play(t failer, s scene.Scene) scene.Take {
	performance := scene.Begin(p)
	if err := performance.Play(context.Background(), s); err != nil {
		t.Fatalf("playing %s: %v", s.Name, err)
	}
	return performance.Take
}

// wantValidCalls plays the scenes, and wants the schema to take each call that has to work. It returns their number.
// A call with a reference is left out, since the puppet's ids need not meet its own schemas.
func (p *puppet) wantValidCalls(t failer, scenes []scene.Scene) (checked int) {
	for _, s := range scenes {
		take := p.play(t, s)
		for _, step := range s.Steps {
			played, wasPlayed := take[step.Number]
			if !wasPlayed || step.MustRefuse || step.MayRefuse || len(toolcheckconfig.ReferencesIn(step.Arguments)) > 0 {
				continue
			}
			if err := p.check(played.Call); err != nil {
				t.Fatalf("%s: step %d sends %s %s: %v", s.Name, step.Number, step.Tool, live.Brief(played.Call.Arguments), err)
			}
			checked++
		}
	}
	return checked
}

// watch ends the tests with every goroutine's stack, unless the function that it returns is called in time.
func watch(input any) (stop func() bool) {
	const patience = time.Minute
	return time.AfterFunc(patience, func() {
		debug.SetTraceback("all")
		panic(fmt.Sprintf("no end after %s, for %v", patience, input))
	}).Stop
}

// The names are ones that the guide reads a meaning into, and a few that it cannot.
var (
	toolNames = []string{
		"create_item", "get_item", "list_items", "search_items", "update_item", "delete_item", "add_note", "list_notes",
		"set_value", "remove_stock", "connect", "run_sql", "manage", "frob", "_",
	}
	argumentNames = []string{
		"id", "item_id", "name", "new_name", "old_text", "text", "tags", "query", "sql", "action", "status", "amount", "min_amount",
		"limit", "offset", "page", "cursor", "sort", "order", "start_date", "end_date", "url", "path", "parent", "dry_run", "timeout", "x", "",
	}
)

// plainSchemas each take some value.
var plainSchemas = []string{
	`{"type": "string"}`, `{"type": "integer"}`, `{"type": "number"}`, `{"type": "boolean"}`, `{}`, `{"type": "object"}`,
	`{"type": ["string", "null"]}`, `{"type": "string", "maxLength": 12}`, `{"type": "string", "minLength": 20}`,
	`{"type": "string", "pattern": "^[A-Z]{3}-\\d+$"}`, `{"type": "string", "format": "date"}`, `{"type": "string", "format": "date-time"}`,
	`{"type": "string", "description": "One of 'red', 'green' or 'blue'", "default": "red"}`,
	`{"type": "string", "description": "As HH:MM", "examples": ["09:30"]}`,
	`{"type": "integer", "minimum": 1, "maximum": 5}`, `{"type": "integer", "minimum": 10, "multipleOf": 10}`,
	`{"type": "number", "exclusiveMinimum": 0, "maximum": 1}`, `{"type": "integer", "maximum": -1}`,
	`{"enum": ["asc", "desc"]}`, `{"enum": ["add", "list", "delete"]}`, `{"enum": ["name", "amount"]}`, `{"enum": [1, 2, 3]}`, `{"const": "only"}`,
	`{"anyOf": [{"type": "integer"}, {"type": "string"}]}`,
}

func drawSchema(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
	case kind == 6 && depth > 0:
		list := object{"type": "array", "items": drawSchema(t, depth-1)}
		if bound := rapid.SampledFrom([]string{"", "minItems", "maxItems"}).Draw(t, "bound"); bound != "" {
			list[bound] = 2
		}
		return list
	case kind == 7 && depth > 0:
		return drawObject(t, depth-1)
	}
	return json.RawMessage(rapid.SampledFrom(plainSchemas).Draw(t, "schema"))
}

func drawObject(t *rapid.T, depth int) object {
	properties, required := object{}, []string{}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(argumentNames), 0, 3, rapid.ID).Draw(t, "arguments") {
		properties[name] = drawSchema(t, depth)
		if rapid.Bool().Draw(t, "required") {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required}
}

func drawTools(t *rapid.T) (declared []declaration) {
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(toolNames), 1, 3, rapid.ID).Draw(t, "tools") {
		declared = append(declared, declaration{Name: name, Schema: plainjson.Text(drawObject(t, 2))})
	}
	t.Logf("tools: %v", declared)
	return declared
}

func TestACallThatHasToWorkIsValidForItsSchema(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		declared := drawTools(t)
		defer watch(declared)()
		p := newPuppet(declared, recalling())
		p.wantValidCalls(t, p.scenes(t, rapid.Uint64().Draw(t, "seed")))
	})
}

// replyParts are what the readers of a result look for. $CALL stands for the call's arguments.
var replyParts = []string{
	"$CALL", "\n", "\n\n", " ", ": ", "=", " | ", "{", "}", "[", "]", `"`, "id: ", `{"id": 7}`, `{"id": ""}`, "#", "next_cursor: ", "total: ",
	"3 items", "-", "1e999", "1,234.5", "2031-02-30T25:61", "Error: ", "must be one of 'a', 'b'", "YYYY-MM-DD", "name is required", "İ", "\xff",
}

func drawReply(t *rapid.T) mcp.Reply {
	parts := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(replyParts), rapid.Just("$CALL"), rapid.String()), 0, 8).Draw(t, "parts")
	reply := mcp.Reply{Text: strings.Join(parts, "")}
	switch rapid.IntRange(0, 9).Draw(t, "ending") {
	case 7:
		reply.IsError = true
	case 8:
		reply = mcp.Hang(time.Millisecond)
	case 9:
		reply = mcp.Crash(errors.New("it exited"))
	}
	return reply
}

func TestAnyRepliesGiveFactsThatAgreeWithThemselves(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		declared := drawTools(t)
		replies := rapid.SliceOfN(rapid.Custom(drawReply), 1, 4).Draw(t, "replies")
		defer watch([]any{declared, replies})()
		calls := 0
		p := newPuppet(declared, func(call mcp.Call) mcp.Reply {
			calls++
			reply := replies[calls%len(replies)]
			reply.Text = strings.ReplaceAll(reply.Text, "$CALL", call.Arguments)
			return reply
		})
		for _, s := range p.scenes(t, 1) {
			sheets := []facts.Sheet{facts.Observe(s, p.play(t, s), facts.Side{Form: p.Form, Quote: strings.Clone})}
			stored := live.Decode[[]facts.Sheet](plainjson.Text(sheets))
			if breaks := facts.Compare(stored, sheets); len(breaks) > 0 {
				t.Fatalf("against its stored copy, a sheet breaks %s", describe(slices.Values(breaks)))
			}
			for _, b := range facts.Blamed(s.Steps[0].Tool, facts.StandingAlone(sheets), sheets) {
				if !slices.Contains(facts.Vocabulary(), ruleOf(b)) || s.Only(b.Steps()...).Step(b.Row.Step) == nil {
					t.Fatalf("%s: the break %q has no rule, or does not rest on its own step", s.Name, b.Key)
				}
			}
		}
	})
}

// The schema is that of a tool which makes records, one which reads them and one which changes them.
func FuzzScenesOfAnySchema(f *testing.F) {
	for _, tool := range depot.Open(nil).Tools()[:3] {
		f.Add(tool.Schema)
	}
	f.Add(`true`)
	f.Add(`{"type": "array", "items": {"type": "string"}}`)
	f.Add(`{"properties": {"id": {"$ref": "#"}, "tags": {"type": "array", "minItems": 2, "items": {"enum": ["a", null]}}}, "required": ["tags"]}`)
	f.Add(`{"properties": {"action": {"enum": ["add", "list"]}, "n": {"type": "number", "minimum": -1e308, "maximum": 1e308}}}`)
	f.Add(`{"properties": {"sql": {"type": "string"}, "since": {"type": "string", "pattern": "^\\d+$", "default": 3}}, "required": ["no"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) {
			t.Skip("a listing that is no JSON is refused before this")
		}
		defer watch(text)()
		p := newPuppet([]declaration{{Name: "add_item", Schema: text}, {Name: "list_items", Schema: text}, {Name: "update_item", Schema: text}}, recalling())
		if len(p.scenes(t, 1)) == 0 {
			t.Error("no tool has a scene")
		}
	})
}
