package filerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// This file deals with tools that have a role, and do not show that they work on the workspace.

// runOnEverySide runs a file case, also on a side whose tool fails its trial if the other side's passes.
// That is a file tool which one side has broken, and its checks say how.
func (r *Runner) runOnEverySide(ctx context.Context, id string, sides []*live.Side) ([]result.Trial, error) {
	trials, err := live.OnEach(ctx, sides, r.Case(id))
	if err != nil || !slices.ContainsFunc(sides, func(side *live.Side) bool { return side.Trials.Passed(id) }) {
		return trials, err
	}
	for i, side := range sides {
		if _, failed := side.Trials.Failed(id); !failed {
			continue
		}
		side.Trials.Waive(id)
		again, err := live.OnEach(ctx, sides[i:i+1], r.Case(id))
		if err != nil {
			return nil, err
		}
		trials[i] = again[0]
	}
	return trials, nil
}

// failedTrial starts the reason of a case whose tool failed its trial.
const failedTrial = "a tool got no file case after its trial call: "

// flagFailedTrial names a tool that no side has shown to work on the workspace. A hang or a crash makes that a doubt.
func flagFailedTrial(id string, trials []result.Trial, sides []*live.Side) {
	for i, side := range sides {
		failure, failed := side.Trials.Failed(id)
		if !failed || side.Name != result.Head || trials[i].Error != "" {
			continue
		}
		code := result.Listed
		if failure.Unanswered {
			code = result.Unseen
		}
		live.FlagAll(trials, code, live.WhyNotApplicable(&trials[i]))
	}
}

// flagUnreached says that no side's read tool can read the workspace. That is a doubt if the config
// expects file tools, and a note if the tool may be for other files, such as a remote repository's.
func (r *Runner) flagUnreached(trials []result.Trial, workers []*worker) {
	at := slices.IndexFunc(workers, func(w *worker) bool { return w.Name == result.Head })
	head := workers[max(0, at)]
	why := "no file case was run: " + head.unreached
	switch {
	case slices.ContainsFunc(workers, func(w *worker) bool { return w.Patience.Losses > 0 }):
		live.FlagAll(trials, result.Unseen, why)
	case head.Agent != nil && head.Agent.Refusal != "": // the refusal says what to do
		live.FlagAll(trials, result.NotCompared, why)
	case r.expectsFileTools():
		live.FlagAll(trials, result.NotCompared, why+
			`. Give "$WORKSPACE" as its root folder or, if it is not for files on disk, set roles: {read: {tool: none}}`)
	default:
		live.FlagAll(trials, result.Listed, why)
	}
}

func (r *Runner) expectsFileTools() bool {
	own := toolcheckconfig.Of(r.config)
	if own.Agent != "" || readtoolconfig.Of(r.config) != nil || len(r.config.Roles) > 0 {
		return true
	}
	return strings.Contains(fmt.Sprint(own.MCP, own.Env, own.Files), "WORKSPACE")
}

// withRefusal adds to a failure that the agent's sandbox or permission prompt may have caused it.
func (w *worker) withRefusal(failure string) string {
	if failure == "" || w.Agent == nil || w.Agent.Refusal == "" {
		return failure
	}
	return "the agent refused a call, since " + w.Agent.Refusal + ": " + failure
}

// Decide keeps a case that we withheld from head's label from counting as one that head has lost. Base's label may
// have run it, as when its config gave the role, or when the tool has since declared itself open-world.
// If the tool worked there it may be broken now, which is a doubt.
// In a pair nothing that base uses is withheld, since head follows base's roles.
func Decide(base, head *result.Trial) {
	why := live.WhyNotApplicable(head)
	if why == "" || base.Transcript == nil {
		return
	}
	worked := files.ShowsWork(base.Checks)
	refused := slices.IndexFunc(base.Transcript.Steps, func(step result.Step) bool { return roles.IsRefusedIn(why, step.Tool) })
	deadOnBoth := strings.HasPrefix(why, failedTrial) && !worked
	if refused < 0 && !deadOnBoth {
		return
	}
	if worked {
		note := base.Transcript.Steps[refused].Tool + " worked on base and got no file case on head; name it under roles to compare them"
		head.Flags = append(head.Flags, result.Flag{Code: result.NotCompared, Message: note})
	}
	live.Withdraw(base, why)
}
