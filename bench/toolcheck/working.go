package toolcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
)

// callsPrefix and a tool's name, under skip, keep made-up calls from that tool.
const callsPrefix = "calls/"

func skips(own *toolcheckconfig.Section, id string) bool {
	return slices.ContainsFunc(own.Skip, func(pattern string) bool { return config.MatchesCase(pattern, id) })
}

// isInterfaceOnly reports whether the config skips calls/*, which alone matches a tool with no name.
func isInterfaceOnly(own *toolcheckconfig.Section) bool { return skips(own, callsPrefix) }

// flagIfNothingWorks doubts a run in which no tool of head's works. One case carries the doubt, and answers for
// the whole config, so that it holds however the cases are dealt to shards.
func (s *Suite) flagIfNothingWorks(ctx context.Context, id string, trials pair, sides []*side) error {
	at := slices.IndexFunc(sides, func(side *side) bool { return side.name == result.Head })
	if at < 0 || s.headIsDown || trials[at].Error != "" {
		return nil
	}
	head := sides[at]
	if head.rep > 1 || isInterfaceOnly(head.config) || id != carrierOfDoubt(head.config) || s.modelsCallTheTools(head) {
		return nil
	}
	works, tried, err := s.anyToolWorks(ctx, head, id, trials[at])
	if err == nil && !works {
		trials[at].Flags = append(trials[at].Flags, result.Flag{Code: result.NothingWorked, Message: head.whyNothingWorked(tried)})
	}
	return err
}

// carrierOfDoubt is interface/calls, or the first case of a config that skips it.
func carrierOfDoubt(own *toolcheckconfig.Section) string {
	if !skips(own, callsCase) {
		return callsCase
	}
	names := caseNames(own)
	return names[max(0, slices.IndexFunc(names, func(id string) bool { return !skips(own, id) }))]
}

// modelsCallTheTools reports whether readtool gives this subject to a real model. A model may call any tool, and
// that suite fails by itself if none works. The probe calls only the file tools that are tried here too.
func (s *Suite) modelsCallTheTools(head *side) bool {
	isReal := func(model string) bool { return model != result.Probe }
	if !slices.ContainsFunc(s.config.Models(), isReal) {
		return false
	}
	return readtoolconfig.Of(s.config).MCP == head.config.MCP && readtoolconfig.Of(s.config).Agent == head.config.Agent
}

// anyToolWorks tries the made-up calls, one file case of each operation and the scripts, until a call works.
// It keeps each trial for the case that will ask for it, so a run that has that case calls nothing twice.
// If none works, it returns the calls that were tried.
func (s *Suite) anyToolWorks(ctx context.Context, head *side, current string, trial result.Trial) (bool, []result.Step, error) {
	if current == callsCase && head.survey != nil && head.survey.anythingWorked() {
		return true, nil, nil
	}
	var tried []result.Step
	if current == callsCase && trial.Transcript != nil {
		tried = slices.Clone(trial.Transcript.Steps)
	}
	for _, id := range witnesses(head.config) {
		run, err := s.runnerOf(id)
		if err != nil {
			return false, nil, err
		}
		trials := pair{trial}
		if id != current {
			trials, err = onSides(ctx, []*side{head}, run)
			if err != nil {
				return false, nil, err
			}
			head.finished[id] = finishedCase{trial: trials[0]}
		}
		if showsAWorkingTool(id, trials[0]) {
			return true, nil, nil
		}
		if trials[0].Transcript != nil {
			tried = append(tried, trials[0].Transcript.Steps...)
		}
	}
	return false, tried, nil
}

// witnesses lists the first file case of each operation, and the scripts, less what the config skips.
func witnesses(own *toolcheckconfig.Section) (ids []string) {
	kept := slices.DeleteFunc(caseNames(own), func(id string) bool { return skips(own, id) })
	var scripts []string
	for _, group := range lists.GroupBy(kept, operationOf) {
		if files.IsCase(group[0]) {
			ids = append(ids, group[0])
		} else if strings.HasPrefix(group[0], scriptPrefix) {
			scripts = group
		}
	}
	return append(ids, scripts...)
}

func (s *Suite) runnerOf(id string) (func(context.Context, *side) (result.Trial, error), error) {
	written := toolcheckconfig.Of(s.config).Scripts
	at := slices.IndexFunc(written, func(script toolcheckconfig.Script) bool { return scriptPrefix+script.ID == id })
	if at < 0 {
		return fileCase(id), nil
	}
	script, err := newScript(written[at], s.setup.ConfigRoot, s.volatile)
	if err != nil {
		return nil, fmt.Errorf("script %s: %w", written[at].ID, err)
	}
	return script.runOnce, nil
}

// showsAWorkingTool reads a script's trial, or a file case's, whose first check says whether its tool works at all.
func showsAWorkingTool(id string, trial result.Trial) bool {
	if strings.HasPrefix(id, scriptPrefix) {
		return recordOf(&trial).Worked
	}
	return len(trial.Checks) > 0 && trial.Checks[0].Passed
}

// anythingWorked counts prompts and resources only for a server that has no tool.
func (s *survey) anythingWorked() bool {
	if len(s.session.tools) > 0 {
		return slices.ContainsFunc(s.calls, func(call surveyCall) bool {
			return call.kind != invalidCall && call.reply.Ending() == mcp.Worked && !call.reply.Blank()
		})
	}
	offers := slices.Concat(sentencesOf(s.prompts), sentencesOf(s.resources))
	return slices.ContainsFunc(offers, func(fact string) bool { return decode[offer](fact).Worked })
}

func (s *side) whyNothingWorked(tried []result.Step) string {
	noun := "tools"
	if len(s.tools) == 1 {
		noun = "tool"
	}
	why := fmt.Sprintf("0 of %d %s worked, so a broken one would go unseen. "+
		"Add a call that works under toolcheck.scripts, or set skip: [calls/*] to check the interface alone", len(s.tools), noun)
	if len(tried) == 0 {
		return why
	}
	last := tried[len(tried)-1]
	return fmt.Sprintf("%s. In the last call, %s returned %q", why, last.Tool, brief(last.Text))
}
