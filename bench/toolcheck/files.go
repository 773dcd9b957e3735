package toolcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
)

// runFileCase runs one of the generated cases on the processes that the repetition shares.
func (s *Suite) runFileCase(ctx context.Context, id string, next []result.CellID, sides []*side) (pair, error) {
	if why := s.whyGivenUp(id, sides); why != "" {
		return s.notRun(sides, why), nil
	}
	runInBulk(ctx, id, next, sides)
	trials, err := runOnEverySide(ctx, id, sides)
	if err != nil {
		return nil, err
	}
	if base, head, both := trials.bySide(sides); both {
		mirrorObjections(base, head)
		if err := s.leaveLossToPlainCase(ctx, id, trials, sides); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(sides, func(side *side) bool { return side.unreached == "" }) {
		s.flagFailedTrial(id, trials, sides)
	} else {
		s.flagUnreached(trials, sides)
	}
	return trials, nil
}

func fileCase(id string) func(context.Context, *side) (result.Trial, error) {
	return func(ctx context.Context, side *side) (result.Trial, error) {
		if done, found := side.finished[id]; found {
			delete(side.finished, id)
			return done.trial, done.err
		}
		return side.runFileCase(ctx, id)
	}
}

// leaveLossToPlainCase lets one case, such as edit/plain, report that head has lost a whole operation.
// Its hundreds of other cases would say the same, and each would be repeated to confirm it.
func (s *Suite) leaveLossToPlainCase(ctx context.Context, id string, trials pair, sides []*side) error {
	plain := operationOf(id) + "/plain"
	if id == plain || !s.planned[plain] || !isLostOnHead(trials, sides) {
		return nil
	}
	if _, known := s.lostOnHead[plain]; !known {
		plainTrials, err := runOnEverySide(ctx, plain, sides)
		if err != nil {
			return err
		}
		s.lostOnHead[plain] = isLostOnHead(plainTrials, sides)
	}
	for i := range trials {
		if s.lostOnHead[plain] {
			trials[i] = notApplicable("head has lost the tool for it, which " + plain + " reports")
		}
	}
	return nil
}

func isLostOnHead(trials pair, sides []*side) bool {
	base, head, _ := trials.bySide(sides)
	passed := func(check result.Check) bool { return check.Passed }
	return result.HasFlag(head.Flags, result.NotApplicable) && slices.ContainsFunc(base.Checks, passed)
}

func (s *side) runFileCase(ctx context.Context, id string) (result.Trial, error) {
	if !s.hasFileTools() {
		return notApplicable(s.roles.WhyNoReader()), nil
	}
	if trial, passed, err := s.passedAhead(ctx, id); passed || err != nil {
		return trial, err
	}
	began, losses := time.Now(), s.patience.Losses
	session, err := s.sharedSession(ctx)
	if err != nil {
		s.noteLostCase(id, time.Since(began))
		return result.Trial{}, err
	}
	s.patience.BeginCase(id)
	outcome, err := s.checkerOf(session).Run(ctx, id)
	if err != nil {
		return result.Trial{}, fmt.Errorf("%s: %w", id, err)
	}
	session.cases++
	if session.agent != nil && session.agent.Quit && session.cases > 1 {
		// An agent that reaches a limit of its own, as on turns, just ends. That is no fault of this case.
		s.closeShared()
		s.patience.Losses = losses
		return s.runFileCase(ctx, id)
	}
	outcome.Checks = session.fairChecks(outcome.Checks)
	s.unreached = s.withRefusal(session.mask.Hide(session.checker.Unreached()))
	if s.patience.Losses > losses {
		// The next case gets fresh folders, since a process that was killed may have left a lock.
		s.closeShared()
		s.noteLostCase(id, time.Since(began)+s.startTime)
	}
	trial := result.Trial{Checks: outcome.Checks, Transcript: &result.Transcript{Steps: outcome.Steps}}
	if err := s.addObjections(ctx, &trial, session); err != nil {
		return result.Trial{}, err
	}
	if failure, failed := s.trials.Failed(id); failed {
		return s.notAFileTool(session, failure), nil
	}
	if len(outcome.Checks) == 0 {
		return notApplicable(outcome.NotApplicable), nil
	}
	session.tidy(&trial, func(int) int { return shortText })
	return trial, nil
}

func (s *side) checkerOf(session *session) *files.Checker {
	if session.checker == nil {
		session.checker = files.New(session, s.roles, session.dirs)
		session.checker.Trials, session.checker.Secrets = s.trials, s.host.OutputSecrets(s.checkout.Config)
	}
	return session.checker
}

// flagUnreached says that no side's read tool can read the workspace. That is a doubt if the config
// expects file tools, and a note if the tool may be for other files, such as a remote repository's.
func (s *Suite) flagUnreached(trials pair, sides []*side) {
	own := toolcheckconfig.Of(s.config)
	namesWorkspace := strings.Contains(fmt.Sprint(own.MCP, own.Env, own.Files), "WORKSPACE") || own.Agent != ""
	head := s.sides[result.Head]
	why := "no file case was run: " + head.unreached
	switch {
	case sides[0].patience.Losses > 0:
		s.flagOnce(trials, result.Unseen, why)
	case head.agent != nil && head.agent.Refusal != "": // the refusal says what to do
		s.flagOnce(trials, result.NotCompared, why)
	case readtoolconfig.Of(s.config) != nil || len(s.config.Roles) > 0 || namesWorkspace:
		s.flagOnce(trials, result.NotCompared, why+
			`. Give "$WORKSPACE" as its root folder or, if it is not for files on disk, set roles: {read: {tool: none}}`)
	default:
		s.flagOnce(trials, result.Listed, why)
	}
}

// loss is what hangs and crashes have cost a side in the cases of one operation, such as edit.
type loss struct {
	cases int
	time  time.Duration
}

// maxLostCases is how many of an operation's cases may hang or crash before the rest can be given up.
const maxLostCases = 8

func operationOf(id string) string {
	operation, _, _ := strings.Cut(id, "/")
	return operation
}

func (s *side) noteLostCase(id string, took time.Duration) {
	lost := s.losses[operationOf(id)]
	s.losses[operationOf(id)] = loss{cases: lost.cases + 1, time: lost.time + took}
}

// whyGivenUp says why a case is not run, or nothing. Those that hung show the fault, and each is repeated
// several times, so hundreds more would only cost hours. A case that has been run once is always run again.
func (s *Suite) whyGivenUp(id string, sides []*side) string {
	if _, decided := s.givenUp[id]; decided || sides[0].rep > 1 {
		return s.givenUp[id]
	}
	for _, side := range sides {
		lost := side.losses[operationOf(id)]
		if lost.cases >= maxLostCases && lost.time >= side.config.Timeout/2 {
			s.givenUp[id] = fmt.Sprintf("%s hung or crashed in %d of the %s cases, so the rest were not run",
				side.name, lost.cases, operationOf(id))
		}
	}
	return s.givenUp[id]
}
