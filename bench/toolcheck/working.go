package toolcheck

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/phrase"
)

// flagIfNothingWorks doubts a run in which no tool of head's works. One case carries the doubt, and answers for
// the whole config, so that it holds however the cases are dealt to shards. The trial is head's.
func (s *instance) flagIfNothingWorks(ctx context.Context, id string, trial *result.Trial) error {
	head := s.side(result.Head)
	if s.headIsDown || trial.Error != "" || head.Rep > 1 {
		return nil
	}
	if head.Config.IsInterfaceOnly() || id != carrierOfDoubt(head.Config) || s.modelsCallTheTools(head) {
		return nil
	}
	works, tried, err := s.anyToolWorks(ctx, head, id, *trial)
	if err == nil && !works {
		trial.Flags = append(trial.Flags, result.Flag{Code: result.NothingWorked, Message: s.whyNothingWorked(head, tried)})
	}
	return err
}

// carrierOfDoubt is interface/calls, or the first case of a config that skips it.
func carrierOfDoubt(own *toolcheckconfig.Section) string {
	if !own.Skips(surface.CallsCase) {
		return surface.CallsCase
	}
	for _, c := range allCases(own) {
		if !own.Skips(c.ID) {
			return c.ID
		}
	}
	return ""
}

// modelsCallTheTools reports whether readtool gives this subject to a real model. A model may call any tool, and
// that suite fails by itself if none works. The probe calls only the file tools that are tried here too.
func (s *instance) modelsCallTheTools(head *live.Side) bool {
	isReal := func(model string) bool { return model != result.Probe }
	if !slices.ContainsFunc(s.config.Models(), isReal) {
		return false
	}
	theirs := readtoolconfig.Of(s.config)
	return theirs.MCP == head.Config.MCP && theirs.Agent == head.Config.Agent
}

// anyToolWorks tries the survey's calls, one file case of each operation, the scripts and the generated calls, until a call works.
// It keeps each trial for the case that will ask for it, so a run that has that case calls nothing twice.
// If none works, it returns the calls that were tried.
func (s *instance) anyToolWorks(ctx context.Context, head *live.Side, current string, trial result.Trial) (bool, []result.Step, error) {
	if current == surface.CallsCase && s.surface.AnythingWorked(head) {
		return true, nil, nil
	}
	var tried []result.Step
	if current == surface.CallsCase && trial.Transcript != nil {
		tried = slices.Clone(trial.Transcript.Steps)
	}
	for _, id := range witnesses(head.Config) {
		witness := trial
		if id != current {
			var err error
			witness, err = s.runEarly(ctx, head, id)
			if err != nil {
				return false, nil, err
			}
		}
		if showsAWorkingTool(id, &witness) {
			return true, nil, nil
		}
		if witness.Transcript != nil {
			tried = append(tried, witness.Transcript.Steps...)
		}
	}
	if refusesToRead(head) {
		return false, tried, nil
	}
	works, err := s.calls.Answers(ctx, head)
	return works, tried, err
}

// refusesToRead reports, once every witness has failed, whether one of them was an agent's read tool.
// An agent may mark no error, so its refusals of generated calls would then pass for results.
func refusesToRead(head *live.Side) bool {
	if head.Agent == nil || head.Roles.Tool(roles.Read) == nil {
		return false
	}
	return slices.ContainsFunc(witnesses(head.Config), func(id string) bool { return path.Dir(id) == "read" })
}

// witnesses lists the first file case of each operation, and the scripts, less what the config skips.
func witnesses(own *toolcheckconfig.Section) (ids []string) {
	for _, ofOperation := range lists.GroupBy(unskipped(own, files.Cases()), path.Dir) {
		ids = append(ids, ofOperation[0])
	}
	return append(ids, unskipped(own, sequence.Cases(own))...)
}

// runEarly runs a script or a file case on head, and keeps its trial.
func (s *instance) runEarly(ctx context.Context, head *live.Side, id string) (result.Trial, error) {
	run := s.files.Case(id)
	if strings.HasPrefix(id, sequence.Prefix) {
		run = s.scripts.Case(id)
	}
	trials, err := live.OnEach(ctx, []*live.Side{head}, run)
	if err != nil {
		return result.Trial{}, err
	}
	head.Keep(id, trials[0], nil)
	return trials[0], nil
}

// showsAWorkingTool reads a script's trial, or a file case's, whose first check says whether its tool works at all.
func showsAWorkingTool(id string, trial *result.Trial) bool {
	if strings.HasPrefix(id, sequence.Prefix) {
		return sequence.ShowsAWorkingTool(trial)
	}
	return len(trial.Checks) > 0 && trial.Checks[0].Passed
}

func (s *instance) whyNothingWorked(head *live.Side, tried []result.Step) string {
	remedy := "Give toolcheck.values or toolcheck.setup"
	if result.HasFlag(s.calls.Flags(), result.Uncontained) {
		remedy = "Run where the subject can be contained"
	}
	why := "0 of " + phrase.Count(len(head.Tools), "tool") + " worked, so a broken one would go unseen. " +
		remedy + ", add a call that works under toolcheck.scripts, or set skip: [calls/*] to check the interface alone"
	if len(tried) == 0 {
		return why
	}
	last := tried[len(tried)-1]
	return fmt.Sprintf("%s. In the last call, %s returned %q", why, last.Tool, live.Brief(last.Text))
}
