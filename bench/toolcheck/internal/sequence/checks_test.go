package sequence

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/standin"
	"github.com/benchbot/benchbot/internal/testing/planted"
)

// tool answers every call with its reply, and first writes its files into the workspace.
type tool struct {
	reply     mcp.Reply
	writes    map[string]string
	workspace string
	// requests are the paths that it gets from the desk.
	requests []string
	desk     *upstream.Desk
}

func (t tool) Call(context.Context, ...mcp.Call) ([]mcp.Reply, error) {
	for name, text := range t.writes {
		if err := os.WriteFile(filepath.Join(t.workspace, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	for _, path := range t.requests {
		t.desk.Answer(standin.Request{Method: "GET", Host: "shop.example", Path: path})
	}
	return []mcp.Reply{t.reply}, nil
}

func saying(text string) tool { return tool{reply: mcp.Reply{Text: text}} }

func writing(name, text string) tool {
	return tool{reply: mcp.Reply{Text: "saved"}, writes: map[string]string{name: text}}
}

func getting(path string) tool {
	return tool{reply: mcp.Reply{Text: "found"}, requests: []string{path}}
}

var refusing = tool{reply: mcp.Reply{Text: "no such item", IsError: true}}

func expectingFile(want readtoolconfig.FileExpect) toolcheckconfig.CallExpect {
	return toolcheckconfig.CallExpect{Files: map[string]readtoolconfig.FileExpect{"a.txt": want}}
}

// faults has, for each check, a call that makes it, a tool that passes it and one that does not.
var faults = []struct {
	check         string
	operand       string // what follows the check's name
	expect        toolcheckconfig.CallExpect
	sound, faulty tool
}{
	{check: "succeeds", sound: saying("a hat"), faulty: refusing},
	{check: "is marked as an error", expect: toolcheckconfig.CallExpect{Error: true}, sound: refusing, faulty: saying("no such item")},
	{check: "is marked as an error", expect: toolcheckconfig.CallExpect{Error: true}, sound: refusing, faulty: tool{reply: mcp.Hang(time.Second)}},
	{check: "gives base's result", expect: toolcheckconfig.CallExpect{Same: true}, sound: saying("a hat"), faulty: saying("a cap")},
	{check: "sends", expect: toolcheckconfig.CallExpect{Sends: []string{"/hats"}}, sound: getting("/hats"), faulty: getting("/caps")},
	{check: "never sends", expect: toolcheckconfig.CallExpect{NeverSends: []string{"/caps"}}, sound: getting("/hats"), faulty: getting("/caps")},
	{check: "gives base's result", expect: toolcheckconfig.CallExpect{Same: true}, sound: getting("/hats"), faulty: getting("/caps")},
	{check: "tells of no failure", sound: saying("a hat"), faulty: saying("Error: disk full")},
	{check: "returns something", sound: saying("a hat"), faulty: saying(" ")},
	{
		check: "contains", operand: ` "hat"`, expect: toolcheckconfig.CallExpect{Contains: []string{"hat"}},
		sound: saying("a hat"), faulty: saying("a cap"),
	},
	{
		check: "matches", operand: ` "^a "`, expect: toolcheckconfig.CallExpect{Matches: []string{"^a "}},
		sound: saying("a hat"), faulty: saying("the hat"),
	},
	{
		check: "does not match", operand: ` "cap"`, expect: toolcheckconfig.CallExpect{NotMatches: []string{"cap"}},
		sound: saying("a hat"), faulty: saying("a cap"),
	},
	{
		check: "leaves something at", operand: " a.txt", expect: expectingFile(readtoolconfig.FileExpect{Exists: true}),
		sound: writing("a.txt", ""), faulty: writing("b.txt", ""),
	},
	{
		check: "leaves nothing at", operand: " a.txt", expect: expectingFile(readtoolconfig.FileExpect{}),
		sound: writing("b.txt", ""), faulty: writing("a.txt", ""),
	},
	{
		check: "leaves a file", operand: ` a.txt that equals "hat"`, expect: expectingFile(readtoolconfig.FileExpect{Exists: true, Equals: new("hat")}),
		sound: writing("a.txt", "hat"), faulty: writing("a.txt", "cap"),
	},
}

func (tool) Expand(text string) string     { return text }
func (tool) Form(string) *schema.Form      { return schema.FormOf(nil) }
func (tool) Restart(context.Context) error { return nil }

func outcomeOn(t *testing.T, s script, on tool) scriptOutcome {
	t.Helper()
	on.workspace = t.TempDir()
	book, err := upstream.NewBook(new(toolcheckconfig.Section), on.workspace, on.workspace)
	if err != nil {
		t.Fatal(err)
	}
	on.desk = upstream.NewDesk(book, nil)
	outcome, err := s.run(t.Context(), target{Stage: on, Workspace: on.workspace})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestEachCheckHasAFaultThatTripsIt(t *testing.T) {
	var tripped []string
	for _, fault := range faults {
		trialOn := func(on tool) *result.Trial {
			outcome := outcomeOn(t, script{Calls: []toolcheckconfig.ScriptCall{{Tool: "get_item", Expect: fault.expect}}}, on)
			return &result.Trial{Checks: outcome.Checks, Transcript: &result.Transcript{Steps: outcome.Steps}}
		}
		sound, faulty := trialOn(fault.sound), trialOn(fault.faulty)
		if err := Decide(check.Sides{Base: []*result.Trial{sound}, Head: []*result.Trial{faulty}}); err != nil {
			t.Fatal(err)
		}
		planted.Trips(t, "call 1 "+fault.check+fault.operand, *sound, *faulty)
		tripped = append(tripped, fault.check)
	}
	planted.Cover(t, Checks.Checks(), tripped)
}

func TestAScriptEndsAtACallThatGetsNoAnswer(t *testing.T) {
	twice := script{Calls: []toolcheckconfig.ScriptCall{{Tool: "get_item"}, {Tool: "get_item"}}}
	if steps := outcomeOn(t, twice, refusing).Steps; len(steps) != 2 {
		t.Errorf("a refusal ends it after %d calls", len(steps))
	}
	if steps := outcomeOn(t, twice, tool{reply: mcp.Hang(time.Second)}).Steps; len(steps) != 1 {
		t.Errorf("it makes %d calls of a tool that hangs", len(steps))
	}
}

func (t tool) Desk() *upstream.Desk { return t.desk }
