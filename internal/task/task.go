// Package task joins each question to its grader, for the built-in tasks and the user's.
//
// A score depends only on what a trial stores, so saved trials can be graded again.
package task

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/graders"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/conditions"
	"github.com/benchbot/benchbot/internal/secrets"
)

// Task is a prompt, the folder it is asked in, and how its answer is graded.
type Task struct {
	ID     string
	Prompt string
	// Workspace is a folder of the repository, or "" for the hostile workspace.
	Workspace string
	BuiltIn   bool
	// ProbeOnly marks the tasks that paid models run only when asked to.
	ProbeOnly bool

	allowRead bool
	grader    graders.Grader
	files     map[string]readtoolconfig.FileExpect
}

// List returns the built-in tasks, then the user's. cfg may be nil.
func List(cfg *readtoolconfig.Section) ([]Task, error) {
	var tasks []Task
	for _, builtIn := range fixtures.Tasks() {
		grader, ok := graders.ForTask(builtIn.ID)
		if !ok {
			return nil, fmt.Errorf("built-in task %q has no grader", builtIn.ID)
		}
		tasks = append(tasks, Task{
			ID: builtIn.ID, Prompt: builtIn.Prompt, BuiltIn: true, ProbeOnly: builtIn.ProbeOnly, grader: grader,
		})
	}
	if cfg == nil {
		return tasks, nil
	}
	for _, own := range cfg.Tasks {
		if slices.ContainsFunc(tasks, func(t Task) bool { return t.ID == own.ID }) {
			return nil, fmt.Errorf("task %q: another task, built-in or yours, has that id", own.ID)
		}
		if own.Workspace != "" && !filepath.IsLocal(own.Workspace) {
			return nil, fmt.Errorf("task %q: workspace %q must be a relative path inside the repository", own.ID, own.Workspace)
		}
		grader, err := replyGrader(own.Expect)
		if err != nil {
			return nil, fmt.Errorf("task %q: %w", own.ID, err)
		}
		tasks = append(tasks, Task{
			ID: own.ID, Prompt: own.Prompt, Workspace: own.Workspace, allowRead: own.AllowRead,
			grader: grader, files: own.Expect.Files,
		})
	}
	return tasks, nil
}

func replyGrader(expect readtoolconfig.Expect) (graders.Grader, error) {
	if len(expect.Contains)+len(expect.Matches)+len(expect.NotMatches) == 0 && len(expect.Files) > 0 {
		return anyReply{}, nil
	}
	return graders.Expect(expect.Contains, expect.Matches, expect.NotMatches)
}

// anyReply grades a task that expects only files.
type anyReply struct{}

func (anyReply) Reply(string) float64     { return 1 }
func (anyReply) Results([]string) float64 { return 1 }
func (anyReply) Leaked(string) bool       { return false }

// CheckFiles holds the workspace, as a trial left it, to what the task expects. Score needs the checks in the trial.
// Their details leave out the hidden values.
func (t Task) CheckFiles(workspace string, hidden secrets.Set) ([]result.Check, error) {
	checks, err := conditions.CheckFiles(t.files, workspace, hidden)
	if err != nil {
		return nil, fmt.Errorf("task %q: %w", t.ID, err)
	}
	return checks, nil
}

// Score grades a trial: the probe's by the tool results it received, a model's by its reply.
// Scoring an errored trial 0 is left to the judge.
func (t Task) Score(trial *result.Trial, probe bool) float64 {
	var steps []result.Step
	var control string
	if trial.Transcript != nil {
		steps, control = trial.Transcript.Steps, trial.Transcript.Control
	}
	switch {
	case !check.List(trial.Checks).AllPass():
		return 0
	case probe:
		return graders.WithControl(t.grader, control).Results(toolResults(steps))
	case t.allowRead && len(steps) > 0:
		return t.scoreText(replyOf(steps, trial.FinalResponse).AfterLeadingReads())
	}
	return t.ScoreReply(trial.FinalResponse)
}

// ScoreReply grades a reply in text form, where each call is a line that starts with TOOL_CALL.
func (t Task) ScoreReply(text string) float64 {
	reply := graders.ParseReply(text)
	if t.allowRead {
		return t.scoreText(reply.AfterLeadingReads())
	}
	return t.scoreText(reply.FinalProse())
}

// scoreText gives an echo nothing, even when the prompt has the words that are expected.
func (t Task) scoreText(text string) float64 {
	if slices.EqualFunc(strings.Fields(text), strings.Fields(t.Prompt), strings.EqualFold) {
		return 0
	}
	return t.grader.Reply(text)
}

// AnswerIn reports whether a model was handed the answer before it made any call,
// as it is by an agent that pastes AGENTS.md into its system prompt.
func (t Task) AnswerIn(firstRequest string) bool { return t.grader.Leaked(firstRequest) }

// toolResults leaves out timeouts, whose text is ours and not the tool's.
func toolResults(steps []result.Step) []string {
	var results []string
	for _, step := range steps {
		if step.Tool != "" && !step.TimedOut {
			results = append(results, step.Text)
		}
	}
	return results
}

func replyOf(steps []result.Step, finalResponse string) graders.Reply {
	var reply graders.Reply
	for _, step := range steps {
		if step.Tool == "" {
			reply.AddProse(step.Text)
		} else {
			reply.AddCall(step.Tool, step.Arguments, step.ReadOnly)
		}
	}
	if strings.TrimSpace(finalResponse) != reply.FinalProse() && steps[len(steps)-1].Tool != "" {
		reply.AddProse(finalResponse)
	}
	return reply
}

// Grader scores saved trials of the tasks.
func Grader(tasks []Task) func(result.CellID, *result.Trial) (float64, bool) {
	return func(cell result.CellID, trial *result.Trial) (float64, bool) {
		at := slices.IndexFunc(tasks, func(t Task) bool { return t.ID == cell.Case })
		if at < 0 || cell.Suite != result.Readtool {
			return 0, false
		}
		return tasks[at].Score(trial, cell.Variant == result.Probe), true
	}
}
