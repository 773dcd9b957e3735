// Package sequence runs the config's scripts, which are calls in order, as data, with what should come of each.
//
// A script runs on anything that answers calls. A Runner makes trials of the scripts on the sides,
// and Decide compares two sides' results, less what each has shown to vary.
package sequence

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// script is calls to make in order, on a new process.
type script toolcheckconfig.Script

// scriptCall is one call, and what should come of it.
type scriptCall toolcheckconfig.ScriptCall

// tools names the tools that the script calls, each once.
func (s script) tools() []string {
	return lists.Keys(s.Calls, func(call toolcheckconfig.ScriptCall) string { return call.Tool })
}

// target is what a script is run on.
type target struct {
	mcp.Caller
	// Vars are filled into the arguments. Files are looked for in its WORKSPACE.
	Vars subject.Vars
	// Mask is applied to a result before the conditions see it.
	Mask volatile.Mask
	// Secrets are seen by the conditions, and left out of what they quote.
	Secrets secrets.Set
}

// scriptOutcome is what one run of a script did.
type scriptOutcome struct {
	Checks check.List
	Steps  []result.Step
	// Working names the tool of each call that worked.
	Working []string
}

// run makes the calls, until one hangs or crashes. An error is never the target's fault.
func (s script) run(ctx context.Context, on target) (scriptOutcome, error) {
	var outcome scriptOutcome
	for i := range s.Calls {
		step := scriptCall(s.Calls[i])
		call := mcp.Call{Tool: step.Tool, Arguments: plainjson.Text(live.MapTexts(step.Arguments, on.Vars.Expand))}
		replies, err := on.Call(ctx, call)
		if err != nil {
			return scriptOutcome{}, err
		}
		reply := replies[0]
		expected, err := step.checkExpected(reply, on)
		if err != nil {
			return scriptOutcome{}, err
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
func (s scriptCall) worked(reply mcp.Reply, expected check.List) bool {
	switch reply.Ending() {
	case mcp.Worked:
		return !reply.Blank() || expected.AllPass()
	case mcp.Doubtful:
		return len(s.Expect.Contains) > 0 && expected.AllPass()
	default:
		return false
	}
}
