package toolcheck

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/internal/volatile"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/filecheck"
	"github.com/benchbot/benchbot/graders"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
)

const scriptPrefix = "script/"

// script is one of the user's, ready to run.
type script struct {
	config.Script
	template string
	volatile *volatile.Filter // what has varied in its results so far
}

func newScript(written config.Script, configRoot string, filter *volatile.Filter) (*script, error) {
	prepared := &script{Script: written, volatile: filter}
	if written.Workspace == "" {
		return prepared, nil
	}
	var err error
	prepared.template, err = subject.Template(configRoot, written.Workspace)
	return prepared, err
}

func (s *Suite) runScript(ctx context.Context, id string, sides []*side) (pair, error) {
	script := s.scripts[id]
	if script == nil {
		return nil, fmt.Errorf("%s was not prepared", id)
	}
	trials, err := onSides(ctx, sides, script.run)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(trials, anyCallWorked) {
		s.flagOnce(trials, result.Unseen, "no call of the script "+script.ID+" worked on either side")
	}
	base, head, both := trials.bySide(sides)
	if !both {
		return trials, nil
	}
	mirrorObjections(base, head)
	if judgeSame(base, head, script.volatile) {
		return trials, nil
	}
	// A second run of each side shows whether the difference is a time or an id.
	again, err := onSides(ctx, sides, script.run)
	if err != nil {
		return nil, err
	}
	for i := range trials {
		learnVolatile(script.volatile, &trials[i], &again[i])
	}
	judgeSame(base, head, script.volatile)
	return trials, nil
}

// run makes the script's calls on a process of its own, until one hangs or crashes it.
func (s *script) run(ctx context.Context, side *side) (result.Trial, error) {
	session, err := side.openAlone(ctx, s.template)
	if err != nil {
		return result.Trial{}, err
	}
	defer session.stop()
	side.patience.beginCase(scriptPrefix + s.ID)
	trial := result.Trial{Transcript: &result.Transcript{}}
	for i, written := range s.Calls {
		call := filecheck.Call{Tool: written.Tool, Arguments: encode(mapTexts(written.Arguments, session.vars.Expand))}
		replies, err := session.Call(ctx, call)
		if err != nil {
			return result.Trial{}, err
		}
		reply := replies[0]
		findings, err := session.findingsOf(written, reply)
		if err != nil {
			return result.Trial{}, err
		}
		trial.Transcript.Steps = append(trial.Transcript.Steps, stepOf(call, reply))
		for _, finding := range findings {
			name := fmt.Sprintf("call %d %s", i+1, finding.Condition)
			trial.Checks = append(trial.Checks, result.Check{Name: name, Passed: finding.Met, Detail: finding.Seen, Step: &i})
		}
		if reply.TimedOut || reply.Crashed {
			break
		}
	}
	session.stop() // a survey may follow, in the same folders
	if err := side.addObjections(ctx, &trial, session); err != nil {
		return result.Trial{}, err
	}
	for i, step := range trial.Transcript.Steps {
		trial.Transcript.Steps[i].Text = hidePresent(step.Text, time.Now())
	}
	session.tidy(&trial, func(step int) int {
		if s.Calls[step].Expect.Same {
			return longText
		}
		return 2 * shortText
	})
	return trial, nil
}

// The conditions that every call has one of, and the one that needs both sides.
const (
	succeeds = "succeeds"
	fails    = "is marked as an error"
	isSame   = "gives base's result"
)

func (s *session) findingsOf(call config.ScriptCall, reply filecheck.Reply) ([]graders.Finding, error) {
	expect := call.Expect
	text := s.mask.Hide(reply.Text)
	status := graders.Finding{Condition: succeeds, Met: reply.IsError == expect.Error && !reply.TimedOut && !reply.Crashed}
	if expect.Error {
		status.Condition = fails
	}
	switch {
	case status.Met:
	case reply.IsError:
		status.Seen = fmt.Sprintf("%s failed with %q", call.Tool, brief(text))
	default:
		status.Seen = fmt.Sprintf("%s returned %q as a success", call.Tool, brief(text))
	}

	conditions := graders.Conditions{Contains: expect.Contains, Matches: expect.Matches, NotMatches: expect.NotMatches}
	inResult, err := conditions.CheckResult(call.Tool, text)
	if err != nil {
		return nil, err
	}
	findings := append([]graders.Finding{status}, inResult...)
	for _, path := range slices.Sorted(maps.Keys(expect.Files)) {
		file := expect.Files[path]
		conditions := graders.Conditions{
			Equals: file.Equals, Contains: file.Contains, Matches: file.Matches, NotMatches: file.NotMatches,
		}
		inFile, err := conditions.CheckFile(s.dirs.Workspace, config.WorkspacePath(path), file.Exists)
		if err != nil {
			return nil, err
		}
		findings = append(findings, inFile...)
	}
	if expect.Same {
		findings = append(findings, graders.Finding{Condition: isSame, Met: true}) // until judgeSame has both sides
	}
	return findings, nil
}

func anyCallWorked(trial result.Trial) bool {
	return slices.ContainsFunc(trial.Checks, func(check result.Check) bool {
		_, condition, _ := strings.Cut(strings.TrimPrefix(check.Name, "call "), " ")
		return check.Passed && (condition == succeeds || condition == fails)
	})
}

// judgeSame decides head's checks for `same: true`, and reports whether they all passed.
func judgeSame(base, head *result.Trial, filter *volatile.Filter) bool {
	allSame := true
	for i := range head.Checks {
		check := &head.Checks[i]
		before, after := stepAt(base, check.Step), stepAt(head, check.Step)
		if !strings.HasSuffix(check.Name, " "+isSame) || before == nil || after == nil {
			continue
		}
		check.Passed, check.Detail = filter.Same(before.Text, after.Text), ""
		if !check.Passed {
			was, is := fromFirstDifference(filter.Hide(before.Text), filter.Hide(after.Text))
			check.Detail = fmt.Sprintf("%s returned %q and now returns %q", after.Tool, was, is)
			allSame = false
		}
	}
	return allSame
}

func stepAt(trial *result.Trial, index *int) *result.Step {
	if trial.Transcript == nil || index == nil || *index < 0 || *index >= len(trial.Transcript.Steps) {
		return nil
	}
	return &trial.Transcript.Steps[*index]
}

// learnVolatile takes two trials of one script on one side.
func learnVolatile(filter *volatile.Filter, first, second *result.Trial) {
	for i := 0; stepAt(first, &i) != nil && stepAt(second, &i) != nil; i++ {
		filter.Learn(stepAt(first, &i).Text, stepAt(second, &i).Text)
	}
}

// fromFirstDifference quotes two texts from a little before the place where they part.
func fromFirstDifference(a, b string) (string, string) {
	const lead = 40
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common <= lead {
		return brief(a), brief(b)
	}
	from := func(text string) string { return "…" + brief(strings.ToValidUTF8(text[common-lead:], "")) }
	return from(a), from(b)
}
