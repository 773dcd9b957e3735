package files

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// A role is a guess from a schema, and a wrong one would send hundreds of calls to somebody's service. So a tool
// gets its cases only after a trial call, in which it shows or changes a file that was planted in the workspace.

// Trials holds how each tool of one subject did in its trial. It may outlast the subject's processes.
type Trials struct {
	tools  *roles.Set
	passed map[string]bool
	failed map[string]Failure
}

// Failure is how a tool failed its trial.
type Failure struct {
	Why        string
	Unanswered bool // it hung or crashed, so it may yet be a file tool
}

// NewTrials returns the record of tools that have not been tried.
func NewTrials(tools *roles.Set) *Trials {
	return &Trials{tools: tools, passed: map[string]bool{}, failed: map[string]Failure{}}
}

// passes reports whether a tool keeps its role. One that the config names needs no trial.
func (t *Trials) passes(tool *roles.Tool) bool {
	return tool != nil && (t.passed[tool.Identity()] || t.tools.IsConfigured(tool.Role))
}

func (t *Trials) failureOf(tool *roles.Tool) (Failure, bool) {
	if tool == nil || t.passes(tool) {
		return Failure{}, false
	}
	failure, failed := t.failed[tool.Identity()]
	return failure, failed
}

func (t *Trials) isDue(tool *roles.Tool) bool {
	_, failed := t.failureOf(tool)
	return tool != nil && !failed && !t.passes(tool)
}

func (t *Trials) note(tool *roles.Tool, failure Failure) {
	if failure.Why == "" {
		t.passed[tool.Identity()] = true
	} else {
		t.failed[tool.Identity()] = failure
	}
}

func (t *Trials) toolOf(id string) *roles.Tool {
	if chosen, found := casesByID()[id]; found {
		return chosen.pick(t.tools)
	}
	return nil
}

// Due reports whether the case has a tool that is still to be tried.
func (t *Trials) Due(id string) bool { return t.isDue(t.toolOf(id)) }

// Passed reports whether the case has a tool that keeps its role.
func (t *Trials) Passed(id string) bool { return t.passes(t.toolOf(id)) }

// Failed returns how the case's tool failed its trial, if it did.
func (t *Trials) Failed(id string) (Failure, bool) { return t.failureOf(t.toolOf(id)) }

// Called names the tool that the case calls. It is empty if there is none, or if that failed its trial.
func (t *Trials) Called(id string) string {
	tool := t.toolOf(id)
	if _, failed := t.failureOf(tool); tool == nil || failed {
		return ""
	}
	return tool.Name
}

// Waive lets the case's tool keep its role, whatever its trial shows.
func (t *Trials) Waive(id string) {
	if tool := t.toolOf(id); tool != nil {
		t.note(tool, Failure{})
	}
}

// ForgetFailures has the tools that failed tried again.
func (t *Trials) ForgetFailures() { clear(t.failed) }

// Try makes the trial calls that are due before a case. An error is never the subject's fault.
func (c *Checker) Try(ctx context.Context, id string) error {
	tool := c.Trials.toolOf(id)
	if tool == nil {
		return nil
	}
	if err := c.findReach(ctx); err != nil {
		return err
	}
	for _, tool := range []*roles.Tool{tool, c.tools.Tool(casesByID()[id].helper)} {
		if !c.Trials.isDue(tool) || tool.Role.Changes() && !c.reach.proved {
			continue
		}
		failure, err := c.try(ctx, tool, c.reach.relative)
		if err != nil {
			return err
		}
		c.Trials.note(tool, failure)
	}
	return nil
}

// try returns no failure if the tool works on the workspace. A hang or a crash settles nothing, so then it tries again.
func (c *Checker) try(ctx context.Context, tool *roles.Tool, relative bool) (Failure, error) {
	const attempts = 3
	var failure Failure
	for range attempts {
		s := c.newScene(ctx, tool, c.controlFolder())
		s.relative = relative
		job, worked := s.callOnPlanted()
		if err := errors.Join(s.err, s.clear()); err != nil || worked {
			return Failure{}, err
		}
		failure = Failure{
			Why:        fmt.Sprintf("%s cannot %s in $WORKSPACE: %s", tool.Name, job, s.last.summary()),
			Unanswered: s.silence != "",
		}
		if !failure.Unanswered {
			break
		}
	}
	return failure, nil
}

// callOnPlanted asks the tool for the least that its role can do, since a faulty file tool is still one.
// Nothing that it looks for in a result is in the call, so an echo shows nothing.
func (s *scene) callOnPlanted() (job string, worked bool) {
	s.putPlain(notes)
	holdsFile := func(got answer) bool {
		return got.Has(fixtures.FirstWord) || got.Has(fixtures.LastWord) || got.Has(fixtures.TargetWord)
	}
	writes := func(c change, name, word string) bool { return strings.Contains(s.attempt(c).after[name].data, word) }
	switch s.tool.Role {
	case roles.Read, roles.ReadMany:
		return "read a file", holdsFile(s.call(roles.Values{roles.Path: s.path(notes)}))
	case roles.Search:
		holdsLine := func(got answer) bool { return got.Has("quail") && got.Has("finch") }
		got := s.search(".", fixtures.TargetWord, nil)
		if got.reply.IsError && s.tool.Has(roles.Path) { // some tools search only one file
			return "find a word", holdsLine(s.search(notes, fixtures.TargetWord, nil))
		}
		return "find a word", got.Has(notes) || holdsLine(got)
	case roles.Find:
		// One name or the other matches "ibe.*" as a glob, as a regular expression and as a plain text.
		s.putPlain("ibe.kudu.txt", "ibe.*.kudu.txt")
		return "find a file", s.search(".", "ibe.*", nil).Has("kudu.txt") || s.search(".", "**/ibe.*", nil).Has("kudu.txt")
	case roles.List, roles.Tree:
		return "list a folder", s.list(".", nil).Has(notes)
	case roles.Edit:
		return "edit a file", writes(plainEdit(notes), notes, newWord)
	case roles.EditLines:
		return "edit a file", writes(change{name: notes, values: s.lineEdit(2, 3)}, notes, newWord)
	case roles.Insert:
		return "edit a file", writes(change{name: notes, values: roles.Values{roles.Start: 2, roles.Content: newLines}},
			notes, newWord)
	case roles.Write:
		return "write a file", writes(plainWrite("emu.txt"), "emu.txt", newWord)
	default:
		return "move a file", writes(s.moveOf(notes, "emu.txt"), "emu.txt", fixtures.TargetWord)
	}
}
