package toolcheck

import (
	"context"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// runOnEverySide runs a file case, also on a side whose tool fails its trial if the other side's passes.
// That is a file tool which one side has broken, and its checks say how.
func runOnEverySide(ctx context.Context, id string, sides []*side) (pair, error) {
	trials, err := onSides(ctx, sides, fileCase(id))
	if err != nil || !slices.ContainsFunc(sides, func(s *side) bool { return s.trials.Passed(id) }) {
		return trials, err
	}
	for i, side := range sides {
		if _, failed := side.trials.Failed(id); !failed {
			continue
		}
		side.trials.Waive(id)
		again, err := onSides(ctx, sides[i:i+1], fileCase(id))
		if err != nil {
			return nil, err
		}
		trials[i] = again[0]
	}
	return trials, nil
}

// flagFailedTrial names a tool that no side has shown to work on the workspace. A hang or a crash makes that a doubt.
func (s *Suite) flagFailedTrial(id string, trials pair, sides []*side) {
	for i, side := range sides {
		failure, failed := side.trials.Failed(id)
		if !failed || side.name != result.Head || trials[i].Error != "" {
			continue
		}
		code := result.Listed
		if failure.Unanswered {
			code = result.Unseen
		}
		s.flagOnce(trials, code, whyNotApplicable(&trials[i]))
	}
}

// failedTrial starts the reason of a case whose tool failed its trial.
const failedTrial = "a tool got no file case after its trial call: "

// notAFileTool is the trial of a case whose tool failed its trial call.
func (s *side) notAFileTool(session *session, failure files.Failure) result.Trial {
	return notApplicable(failedTrial + s.withRefusal(session.mask.Hide(failure.Why)))
}

// withRefusal adds to a failure that the agent's own guards may have caused it.
func (s *side) withRefusal(failure string) string {
	if failure == "" || s.agent == nil || s.agent.Refusal == "" {
		return failure
	}
	return "the agent refused a call, since " + s.agent.Refusal + ": " + failure
}

func whyNotApplicable(trial *result.Trial) string {
	at := slices.IndexFunc(trial.Flags, func(flag result.Flag) bool { return flag.Code == result.NotApplicable })
	if at < 0 {
		return ""
	}
	return trial.Flags[at].Message
}

// dropIfNeverAFileTool keeps a case that we withheld from head's label from counting as one that head has lost.
// Base's label may have run it, as when its config gave the role, or when head's tool has since declared itself open-world.
func dropIfNeverAFileTool(base, head *result.Trial) {
	why := whyNotApplicable(head)
	if why == "" || base.Transcript == nil {
		return
	}
	isRefused := func(step result.Step) bool { return roles.IsRefusedIn(why, step.Tool) }
	deadOnBoth := strings.HasPrefix(why, failedTrial) && !files.ShowsWork(base.Checks)
	if deadOnBoth || slices.ContainsFunc(base.Transcript.Steps, isRefused) {
		*base = notApplicable(why)
	}
}
