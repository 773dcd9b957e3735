package sequence

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// recorder answers every call with its reply, and notes each restart and each batch of calls.
type recorder struct {
	reply  mcp.Reply
	events []string
}

func (r *recorder) Call(_ context.Context, calls ...mcp.Call) (replies []mcp.Reply, err error) {
	var batch []string
	for _, call := range calls {
		batch, replies = append(batch, call.Tool+" "+call.Arguments), append(replies, r.reply)
	}
	r.events = append(r.events, strings.Join(batch, " & "))
	return replies, nil
}

func (r *recorder) Restart(context.Context) error {
	r.events = append(r.events, "restart")
	return nil
}

func (*recorder) Desk() *upstream.Desk { return nil }

func (*recorder) Expand(text string) string { return strings.ReplaceAll(text, "$WORKSPACE", "/w") }

func (*recorder) Form(string) *schema.Form {
	return schema.FormOf(object(`{"type": "object", "properties": {"text": {"type": "string"}, "number": {"type": "integer"},
		"texts": {"type": "array", "items": {"type": "string"}}}}`))
}

func object(text string) (members map[string]any) {
	if err := json.Unmarshal([]byte(text), &members); err != nil {
		panic(err)
	}
	return members
}

func (r *recorder) play(t *testing.T, calls ...toolcheckconfig.ScriptCall) scriptOutcome {
	t.Helper()
	outcome, err := script{Calls: calls}.run(t.Context(), target{Stage: r})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestAReferenceIsBoundToAnEarlierResult(t *testing.T) {
	const list = "id: 4, name: heron\nid: 9, name: walrus"
	for name, c := range map[string]struct{ result, arguments, want string }{
		"a JSON path":      {result: `{"items": [{"id": 4}, {"id": 9}]}`, arguments: `{"number": "${call1.items.1.id}"}`, want: `{"number":9}`},
		"a label in JSON":  {result: `{"task": {"id": "t-9"}}`, arguments: `{"text": "${call1.id}"}`, want: `{"text":"t-9"}`},
		"a label in prose": {result: "Saved.\nOwner: Ada Quill", arguments: `{"text": "${call1.owner}"}`, want: `{"text":"Ada Quill"}`},
		"an id in prose":   {result: "Created task #12.", arguments: `{"number": "${call1.id}"}`, want: `{"number":12}`},
		"no echo is an id": {result: "Saved room 101 as 12", arguments: `{"number": "${call1.id}"}`, want: `{"number":12}`},
		"near a word":      {result: list, arguments: `{"number": "${call1.id near walrus}"}`, want: `{"number":9}`},
		"near a word in JSON": {
			result:    `[{"id": 4, "name": "heron"}, {"id": 9, "name": "walrus"}]`,
			arguments: `{"number": "${call1.id near walrus}"}`, want: `{"number":9}`,
		},
		"text by the schema": {
			result: `{"id": 7}`, arguments: `{"text": "${call1.id}", "texts": ["${call1.id}"]}`, want: `{"text":"7","texts":["7"]}`,
		},
		"a number by the schema": {result: `{"id": "7"}`, arguments: `{"number": "${call1.id}"}`, want: `{"number":7}`},
		"a number by default":    {result: `{"id": 7}`, arguments: `{"other": {"id": "${call1.id}"}}`, want: `{"other":{"id":7}}`},
		"a long number":          {result: `{"id": 9007199254740993}`, arguments: `{"number": "${call1.id}"}`, want: `{"number":9007199254740993}`},
		"leading zeros":          {result: `{"id": "007"}`, arguments: `{"other": "${call1.id}"}`, want: `{"other":"007"}`},
		"within a text":          {result: `{"id": 7}`, arguments: `{"other": "$WORKSPACE/${call1.id}.md"}`, want: `{"other":"/w/7.md"}`},
		"a variable in a result": {result: `{"id": "$WORKSPACE"}`, arguments: `{"text": "${call1.id}"}`, want: `{"text":"$WORKSPACE"}`},
	} {
		on := &recorder{reply: mcp.Reply{Text: c.result}}
		on.play(t, toolcheckconfig.ScriptCall{Tool: "add", Arguments: object(`{"room": 101}`)},
			toolcheckconfig.ScriptCall{Tool: "get", Arguments: object(c.arguments)})
		if len(on.events) != 2 || on.events[1] != "get "+c.want {
			t.Errorf("%s: got %q, want %s", name, on.events, c.want)
		}
	}
}

func TestACallWhoseReferenceFindsNothingIsNotSentAndFails(t *testing.T) {
	for reference, reply := range map[string]mcp.Reply{
		"${call1.owner}":        {Text: `{"id": 7}`},
		"${call1.id near ibex}": {Text: "id: 4, name: heron"},
		"${call1.id}":           {Text: `{"id": 7}`, IsError: true},
		"${call1.next_cursor}":  {Text: `{"next_cursor": null}`},
	} {
		on := &recorder{reply: reply}
		refers := toolcheckconfig.ScriptCall{Tool: "get", Arguments: map[string]any{"text": reference}, Expect: toolcheckconfig.CallExpect{Error: true}}
		outcome := on.play(t, toolcheckconfig.ScriptCall{Tool: "add"}, refers)
		last := outcome.Checks[len(outcome.Checks)-1]
		if len(on.events) != 1 || last.Passed || !strings.Contains(last.Detail, "the result of call 1 has nothing for "+reference) {
			t.Errorf("%s: sent %q, and the last check is %+v", reference, on.events, last)
		}
	}
}

func TestWhenGroupsCallsAndRestartsTheSubject(t *testing.T) {
	on := &recorder{reply: mcp.Reply{Text: `{"id": 7}`}}
	outcome := on.play(t,
		toolcheckconfig.ScriptCall{Tool: "a"},
		toolcheckconfig.ScriptCall{Tool: "b", When: toolcheckconfig.AtOnce},
		toolcheckconfig.ScriptCall{Tool: "c", When: toolcheckconfig.AfterRestart},
		toolcheckconfig.ScriptCall{Tool: "d", When: toolcheckconfig.AtOnce, Arguments: object(`{"number": "${call2.id}"}`)},
		toolcheckconfig.ScriptCall{Tool: "e"},
		toolcheckconfig.ScriptCall{Tool: "f", When: toolcheckconfig.AfterUpgrade},
	)
	want := []string{"a {} & b {}", "restart", `c {} & d {"number":7}`, "e {}", "restart", "f {}"}
	if diff := cmp.Diff(want, on.events); diff != "" || len(outcome.Steps) != 6 {
		t.Errorf("in %d steps: %s", len(outcome.Steps), diff)
	}
}
