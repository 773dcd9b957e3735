package calls_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/guide"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/testing/depot"
)

// This file plays a tool's case on two builds of the depot, in this process.

// build is the switches of one side.
type build []depot.Switch

var sound build

// stage is a running build.
type stage struct {
	depot *depot.Depot
	// own is the build that answers after a restart.
	own   build
	tools []guide.Tool
}

func toolsOf(b build) (tools []guide.Tool) {
	for _, tool := range depot.Open(nil, b...).Tools() {
		form := schema.FormOf(live.Decode[any](tool.Schema))
		tools = append(tools, guide.Tool{Name: tool.Name, Description: tool.Description, Form: form, ReadOnly: tool.ReadOnly})
	}
	return tools
}

func (s *stage) Call(_ context.Context, calls ...mcp.Call) (replies []mcp.Reply, _ error) {
	var sent []depot.Call
	for _, call := range calls {
		sent = append(sent, depot.Call(call))
	}
	for _, got := range s.depot.Call(sent...) {
		reply := mcp.Reply{Text: got.Text, IsError: got.IsError, Stray: got.Prints, OnlyStructured: got.OnlyStructured}
		if got.Invalid {
			reply.Invalid = "a part has an unknown type"
		}
		if got.Crashes {
			reply = mcp.Crash(errors.New("the server exited"))
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

func (s *stage) Expand(text string) string { return text }

func (s *stage) Form(tool string) *schema.Form { return formOf(s.tools, tool) }

func formOf(tools []guide.Tool, name string) *schema.Form {
	at := slices.IndexFunc(tools, func(tool guide.Tool) bool { return tool.Name == name })
	if at < 0 {
		return new(schema.Form)
	}
	return tools[at].Form
}

func (s *stage) Restart(context.Context) error {
	s.depot = depot.Open(s.depot.Save(), s.own...)
	return nil
}

// baseline is a build, with the guide that is learnt from it. Any number of heads can be compared with it.
type baseline struct {
	build build
	guide *guide.Guide
	// cases gives, by tool, its scenes and what the build did in them.
	cases map[string]func() *show
}

func explore(t testing.TB, b build, seed uint64) *baseline {
	t.Helper()
	tools := toolsOf(b)
	learnt, err := guide.Explore(context.Background(), &stage{depot.Open(nil, b...), b, tools}, guide.Subject{Tools: tools, Seed: seed, CanUpgrade: true})
	if err != nil {
		t.Fatal(err)
	}
	base := &baseline{build: b, guide: learnt, cases: map[string]func() *show{}}
	for _, tool := range tools {
		base.cases[tool.Name] = sync.OnceValue(func() *show { return base.play(b, learnt.Scenes(tool.Name)) })
	}
	return base
}

// show is what one build did in some scenes, from an empty state.
type show struct {
	scenes []scene.Scene
	takes  []scene.Take
	// sheets reads the takes when it is first asked, since that costs far more than playing them.
	sheets func() []facts.Sheet
}

func (base *baseline) play(b build, scenes []scene.Scene) *show {
	on := &stage{depot.Open(nil, b...), b, base.guide.Tools}
	made := &show{scenes: scenes}
	for _, s := range scenes {
		if s.Upgrades() {
			on.depot = depot.Open(nil, base.build...)
		}
		performance := scene.Begin(on)
		if err := performance.Play(context.Background(), s); err != nil {
			panic(err) // the stage returns none
		}
		if s.Upgrades() { // it may have ended before its upgrade
			_ = on.Restart(context.Background())
		}
		made.takes = append(made.takes, performance.Take)
	}
	made.sheets = sync.OnceValue(func() (sheets []facts.Sheet) {
		side := facts.Side{Form: on.Form, Secrets: []string{depot.Key}, Quote: strings.Clone}
		for i, take := range made.takes {
			sheets = append(sheets, facts.Observe(scenes[i], take, side))
		}
		return sheets
	})
	return made
}

// breaks yields what head breaks in the tool's case. As in a run, a break counts only if its scene shows it alone too.
func (base *baseline) breaks(head build, tool string) iter.Seq[facts.Break] {
	return func(yield func(facts.Break) bool) {
		before := base.cases[tool]()
		after := base.play(head, before.scenes)
		if reflect.DeepEqual(before.takes, after.takes) {
			return
		}
		suspects := facts.Blamed(tool, facts.Compare(before.sheets(), after.sheets()), after.sheets())
		for _, ofScene := range lists.GroupBy(suspects, func(b facts.Break) string { return b.Scene }) {
			at := slices.IndexFunc(before.scenes, func(s scene.Scene) bool { return s.Name == ofScene[0].Scene })
			alone := before.scenes[at : at+1]
			again := facts.Compare(base.play(base.build, alone).sheets(), base.play(head, alone).sheets())
			for _, b := range ofScene {
				isSame := func(other facts.Break) bool { return other.Key == b.Key && other.Row.Step == b.Row.Step }
				if slices.ContainsFunc(again, isSame) && !yield(b) {
					return
				}
			}
		}
	}
}

// wantNothingBroken checks the case of each tool but those.
func (base *baseline) wantNothingBroken(t *testing.T, head build, except ...string) {
	t.Helper()
	for _, tool := range base.guide.Tools {
		if !slices.Contains(except, tool.Name) {
			base.wantNothingBrokenIn(t, head, tool.Name)
		}
	}
}

func (base *baseline) wantNothingBrokenIn(t *testing.T, head build, tool string) {
	t.Helper()
	if breaks := slices.Collect(base.breaks(head, tool)); len(breaks) > 0 {
		t.Errorf("from %v to %v, calls/%s breaks %s", base.build, head, tool, describe(slices.Values(breaks)))
	}
}

func ruleOf(b facts.Break) string {
	rule, _, _ := strings.Cut(string(b.Key), " ")
	return rule
}

// describe gives the first break of each rule.
func describe(breaks iter.Seq[facts.Break]) string {
	var text strings.Builder
	for _, alike := range lists.GroupBy(slices.Collect(breaks), ruleOf) {
		fmt.Fprintf(&text, "\n\t%s (%d) in %q: %s", ruleOf(alike[0]), len(alike), alike[0].Scene, alike[0].Sentence())
	}
	return cmp.Or(text.String(), "nothing")
}

func (*stage) Desk() *upstream.Desk { return nil }
