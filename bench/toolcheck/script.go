package toolcheck

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/graders"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/suite"
)

const scriptPrefix = "script/"

// script is one of the user's, ready to run.
type script struct {
	toolcheckconfig.Script
	template string
	varying  lessons
}

// record is what a script's trial stores beside its checks.
type record struct {
	Ran volatile.Span `json:"ran"`
	// Worked says that one of its calls did.
	Worked bool `json:"worked,omitempty"`
	// Lacking has advice for each tool that it names and the subject lacks.
	Lacking facts `json:"lacking,omitempty"`
	// Digests stands in, by step, for each result that must be base's and is too long to store whole.
	Digests map[int]string `json:"digests,omitempty"`
}

func recordOf(trial *result.Trial) record { return decode[record](trial.Stored) }

func newScript(written toolcheckconfig.Script, configRoot string, filter *volatile.Filter) (*script, error) {
	prepared := &script{Script: written, varying: newLessons(filter)}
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
	trials, err := onSides(ctx, sides, script.runOnce)
	if err != nil {
		return nil, err
	}
	base, head, both := trials.bySide(sides)
	if err := checkToolsExist(id, trials...); err != nil && both {
		return nil, err
	} else if err != nil { // the other label may have the tool
		trials[0].Flags = append(trials[0].Flags, result.Flag{Code: result.Unseen, Message: err.Error(), Cause: lacksTool})
	}
	if !slices.ContainsFunc(trials, anyCallWorked) {
		s.flagOnce(trials, result.Unseen, "no call of the script "+script.ID+" worked on either side")
	}
	if !both {
		return trials, nil
	}
	mirrorObjections(base, head)
	if judgeSame(base, head, script.varying) {
		return trials, nil
	}
	// A second run of each side shows whether the difference is a time or an id.
	again, err := onSides(ctx, sides, script.run)
	if err != nil {
		return nil, err
	}
	for i := range trials {
		script.varying.learn(&trials[i], &again[i])
	}
	judgeSame(base, head, script.varying)
	return trials, nil
}

// lacksTool is the cause of the flag on a label whose script names a tool that the subject lacks.
const lacksTool = "a script names a tool that is not offered"

// checkToolsExist refuses a script that names a tool which the subject lacks in each of the trials.
func checkToolsExist(id string, trials ...result.Trial) error {
	lacking := recordOf(&trials[0]).Lacking
	for _, tool := range lacking.keys() {
		has := func(trial result.Trial) bool { return recordOf(&trial).Lacking[tool] == "" }
		if !slices.ContainsFunc(trials, has) {
			return fmt.Errorf("%s: %s has %q; %s", lacksTool, id, tool, lacking[tool])
		}
	}
	return nil
}

// lackingTools finds the script's tools that are not listed. One that answered is spared, since a server
// may keep an old name, or list a tool only once another has turned it on.
func (s *script) lackingTools(listed []result.Tool, answered []string) facts {
	names := lists.Keys(listed, func(tool result.Tool) string { return tool.Name })
	lacking := facts{}
	for _, call := range s.Calls {
		if !slices.Contains(names, call.Tool) && !slices.Contains(answered, call.Tool) {
			lacking[call.Tool] = suite.AdviseName(call.Tool, names)
		}
	}
	return lacking
}

// runOnce returns the trial that the side has already run in this repetition, if it has.
func (s *script) runOnce(ctx context.Context, side *side) (result.Trial, error) {
	done, found := side.finished[scriptPrefix+s.ID]
	if !found {
		return s.run(ctx, side)
	}
	delete(side.finished, scriptPrefix+s.ID)
	return done.trial, done.err
}

// run makes the script's calls on a process of its own, until one hangs or crashes it.
func (s *script) run(ctx context.Context, side *side) (result.Trial, error) {
	began := time.Now()
	session, err := side.openAlone(ctx, s.template)
	if err != nil {
		return result.Trial{}, err
	}
	defer session.stop()
	side.patience.BeginCase(scriptPrefix + s.ID)
	trial := result.Trial{Transcript: &result.Transcript{}}
	hidden := side.host.OutputSecrets(side.checkout.Config)
	var working, texts []string
	for i, written := range s.Calls {
		call := mcp.Call{Tool: written.Tool, Arguments: plainjson.Text(mapTexts(written.Arguments, session.vars.Expand))}
		replies, err := session.Call(ctx, call)
		if err != nil {
			return result.Trial{}, err
		}
		reply := replies[0]
		findings, err := session.findingsOf(written, reply, hidden)
		if err != nil {
			return result.Trial{}, err
		}
		trial.Transcript.Steps = append(trial.Transcript.Steps, call.Step(reply))
		for _, finding := range findings {
			name := fmt.Sprintf("call %d %s", i+1, finding.Condition)
			trial.Checks = append(trial.Checks, result.Check{Name: name, Passed: finding.Met, Detail: finding.Seen, Step: &i})
		}
		if check, applies := checkWords(i, written, reply); applies {
			trial.Checks = append(trial.Checks, check)
		}
		if check, applies := checkNotBlank(i, written, reply); applies {
			trial.Checks = append(trial.Checks, check)
		}
		if callWorked(written, reply, findings) {
			working = append(working, written.Tool)
		}
		texts = append(texts, reply.Text)
		if reply.TimedOut || reply.Crashed {
			break
		}
	}
	session.stop() // a survey may follow, in the same folders
	if err := side.addObjections(ctx, &trial, session); err != nil {
		return result.Trial{}, err
	}
	// The mask would take any recent time for volatile, though it may be the very answer.
	session.mask = session.mask.KeepingTimesIn(strings.Join(texts, " "))
	trial.Stored = plainjson.Text(record{
		Ran:    volatile.SpanSince(began),
		Worked: len(working) > 0, Lacking: s.lackingTools(session.tools, working),
		Digests: s.digests(trial.Transcript.Steps, session.mask),
	})
	session.tidy(&trial, func(step int) int {
		if s.Calls[step].Expect.Same {
			return longText
		}
		return 2 * shortText
	})
	return trial, nil
}

// callWorked takes a result in doubtful words for a success if it holds what the script looks for,
// and a blank one if the script's conditions hold.
func callWorked(call toolcheckconfig.ScriptCall, reply mcp.Reply, findings []graders.Finding) bool {
	end := reply.Ending()
	conditionsDecide := end == mcp.Doubtful && len(call.Expect.Contains) > 0 || end == mcp.Worked && reply.Blank()
	if !conditionsDecide {
		return end == mcp.Worked
	}
	return !slices.ContainsFunc(findings, func(finding graders.Finding) bool { return !finding.Met })
}

// checkWords finds a failure that is told with no error mark. `same` would find that by itself.
// It is a choice, since the script may be meant to draw a refusal.
func checkWords(step int, call toolcheckconfig.ScriptCall, reply mcp.Reply) (_ result.Check, applies bool) {
	expect, end := call.Expect, mcp.EndingOf(reply.Text)
	if reply.IsError || end == mcp.Doubtful || expect.Error || expect.Same {
		return result.Check{}, false
	}
	check := result.Check{Name: fmt.Sprintf("call %d tells of no failure", step+1), Passed: end == mcp.Worked, Step: &step, Choice: true}
	if !check.Passed {
		check.Detail = fmt.Sprintf("%s returned %q", call.Tool, brief(reply.Text))
	}
	return check, true
}

// checkNotBlank finds a result that holds nothing, unless the script says itself what it should hold.
// It is a choice, since some tools are silent when they succeed.
func checkNotBlank(step int, call toolcheckconfig.ScriptCall, reply mcp.Reply) (_ result.Check, applies bool) {
	expect := call.Expect
	saysWhat := expect.Error || expect.Same || len(expect.Contains)+len(expect.Matches) > 0
	if saysWhat || reply.Failed() {
		return result.Check{}, false
	}
	check := result.Check{Name: fmt.Sprintf("call %d returns something", step+1), Passed: !reply.Blank(), Step: &step, Choice: true}
	if !check.Passed {
		check.Detail = call.Tool + " returned nothing"
	}
	return check, true
}

// The conditions that every call has one of, and the one that needs both sides.
const (
	succeeds = "succeeds"
	fails    = "is marked as an error"
	isSame   = "gives base's result"
)

func (s *session) findingsOf(call toolcheckconfig.ScriptCall, reply mcp.Reply, hidden graders.Secrets) ([]graders.Finding, error) {
	expect := call.Expect
	text := s.mask.Hide(reply.Text)
	status := graders.Finding{Condition: succeeds, Met: reply.IsError == expect.Error && !reply.Lost()}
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

	conditions := graders.Conditions{Contains: expect.Contains, Matches: expect.Matches, NotMatches: expect.NotMatches, Secrets: hidden}
	inResult, err := conditions.CheckResult(call.Tool, text)
	if err != nil {
		return nil, err
	}
	findings := append([]graders.Finding{status}, inResult...)
	for _, path := range slices.Sorted(maps.Keys(expect.Files)) {
		file := expect.Files[path]
		conditions := graders.Conditions{
			Equals: file.Equals, Contains: file.Contains, Matches: file.Matches, NotMatches: file.NotMatches, Secrets: hidden,
		}
		inFile, err := conditions.CheckFile(s.dirs.Workspace, readtoolconfig.WorkspacePath(path), file.Exists)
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
