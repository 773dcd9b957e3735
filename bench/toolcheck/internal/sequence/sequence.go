// Package sequence has calls that are made in order, as data, and what should come of each. A user's script is one.
//
// A Sequence runs on anything that answers calls. A Runner makes trials of the config's scripts on the sides,
// and Decide compares two sides' results, less what each has shown to vary.
package sequence

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/conditions"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// Sequence is calls to make in order, on a new process.
type Sequence struct {
	// Workspace is a folder of the repository, which the workspace starts as a copy of. Default: an empty one.
	Workspace string
	Steps     []Step
}

// Step is one call, and what should come of it.
type Step struct {
	Tool string
	// Arguments is a JSON object. Its texts may name the target's variables, such as $WORKSPACE.
	Arguments map[string]any
	Expect    Expect
}

// Expect is met when all of its conditions are. The zero Expect asks for a call that does not fail.
type Expect struct {
	Error  bool // the result is marked as an error
	Same   bool // the result is base's
	Result conditions.Text
	Files  map[string]readtoolconfig.FileExpect
}

// FromScript turns a user's script into a sequence.
func FromScript(script toolcheckconfig.Script) Sequence {
	s := Sequence{Workspace: script.Workspace}
	for _, call := range script.Calls {
		want := call.Expect
		s.Steps = append(s.Steps, Step{Tool: call.Tool, Arguments: call.Arguments, Expect: Expect{
			Error: want.Error, Same: want.Same, Files: want.Files,
			Result: conditions.Text{Contains: want.Contains, Matches: want.Matches, NotMatches: want.NotMatches},
		}})
	}
	return s
}

// Tools names the tools that the sequence calls, each once.
func (s Sequence) Tools() []string {
	return lists.Keys(s.Steps, func(step Step) string { return step.Tool })
}

// Target is what a sequence is run on.
type Target struct {
	mcp.Caller
	// Vars are filled into the arguments. Files are looked for in its WORKSPACE.
	Vars subject.Vars
	// Mask is applied to a result before the conditions see it.
	Mask volatile.Mask
	// Secrets are seen by the conditions, and left out of what they quote.
	Secrets secrets.Set
}

// Outcome is what one run of a sequence did.
type Outcome struct {
	Checks check.List
	Steps  []result.Step
	// Working names the tool of each call that worked.
	Working []string
}

// Run makes the calls, until one hangs or crashes. An error is never the target's fault.
func (s Sequence) Run(ctx context.Context, target Target) (Outcome, error) {
	var outcome Outcome
	for i, step := range s.Steps {
		call := mcp.Call{Tool: step.Tool, Arguments: plainjson.Text(live.MapTexts(step.Arguments, target.Vars.Expand))}
		replies, err := target.Call(ctx, call)
		if err != nil {
			return Outcome{}, err
		}
		reply := replies[0]
		expected, err := step.checkExpected(reply, target)
		if err != nil {
			return Outcome{}, err
		}
		outcome.Steps = append(outcome.Steps, call.Step(reply))
		for _, made := range slices.Concat(expected, step.checkUnasked(reply)) {
			outcome.Checks.Add(ofCall(i, made))
		}
		if step.worked(reply, expected) {
			outcome.Working = append(outcome.Working, step.Tool)
		}
		if reply.Lost() {
			break
		}
	}
	return outcome, nil
}

// worked takes a result in doubtful words for a success if it holds what the step looks for,
// and a blank one if the step's conditions hold.
func (s Step) worked(reply mcp.Reply, expected check.List) bool {
	switch reply.Ending() {
	case mcp.Worked:
		return !reply.Blank() || expected.AllPass()
	case mcp.Doubtful:
		return len(s.Expect.Result.Contains) > 0 && expected.AllPass()
	default:
		return false
	}
}
