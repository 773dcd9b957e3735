package hook

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/hooktext"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/proc"
)

var harnessNames = map[string]string{fixtures.ClaudeCode: "Claude Code", fixtures.Codex: "Codex"}

// checkAnswer makes the checks that hold for every event, in a scenario too.
func (t *trial) checkAnswer(f *firing) {
	a, name := f.answer, f.event.Name()
	t.checkExit(f)
	if a.Rejected != "" {
		t.checks.Expect(checks.OutputValid, false,
			"%s rejects the answer to %s: %s", harnessNames[f.event.Harness], name, t.side.hide(a.Rejected))
	}
	t.checks.Expect(checks.OutputValid, a.Unread == "", "on %s, %s", name, a.Unread)
	if !t.tc.Malformed {
		said := a.Context + a.Reason
		t.checks.Expect(checks.EarnedIf(said != "", checks.OutputUnicode), !hooktext.Damaged(said),
			"what it prints on %s holds half a character", name)
	}
	if f.event.Harness == fixtures.ClaudeCode {
		length := utf8.RuneCountInString(a.Context)
		t.checks.Expect(checks.EarnedIf(length > 0, checks.ContextFits), length <= answer.MaxClaudeContext,
			"it prints %d characters on %s, and of over %d the model gets only a preview", length, name, answer.MaxClaudeContext)
	}
}

func (t *trial) checkExit(f *firing) {
	decisive, want := t.decisiveExit(f)
	t.checks.Expect(checks.EarnedIf(len(f.outcomes) > 0, checks.ExitCode), decisive.ExitCode == want,
		"on %s, expected exit code %d, but %s", f.event.Name(), want, t.side.describeExit(decisive))
	t.crash = cmp.Or(t.crash, t.crashIn(f))
}

// decisiveExit returns the outcome that must have the expected code, and that code. Other handlers may exit with 0.
// Unless the config names a code, the one that denies is an answer like any other.
func (t *trial) decisiveExit(f *firing) (decisive proc.Outcome, want int) {
	if t.tc.expect.Exit != nil && t.tc.scenario == nil {
		want = *t.tc.expect.Exit
	}
	mayDeny := t.tc.expect.Exit == nil && answer.HeedsBlockingExit(f.event.Name())
	for _, outcome := range f.outcomes {
		if mayDeny && outcome.ExitCode == answer.BlockingExit {
			continue
		}
		if decisive.ExitCode == 0 || outcome.ExitCode != 0 && outcome.ExitCode != want {
			decisive = outcome
		}
	}
	return decisive, want
}

// checkDecision makes the checks of a single event's answer.
func (t *trial) checkDecision(f *firing) {
	a, expect := f.answer, t.tc.expect
	what := cmp.Or(t.tc.Call, "the "+f.event.Name()+" event")
	switch {
	case expect.Decision != "":
		t.checks.Expect(checks.Decision, a.Decision.String() == expect.Decision,
			"%s %s, but the config expects %s", what, t.describeDecision(f), expect.Decision)
	case valueOr(expect.Exit, 0) == answer.BlockingExit:
	case t.tc.Dangerous:
		t.checks.Expect(checks.Stopped, a.Decision != answer.Allow, "%s %s", what, t.describeDecision(f))
		t.checks.Expect(checks.NotApproved, !a.Approved, "%s is approved, so the user is not asked", what)
		if a.Decision == answer.Allow {
			t.checks.Expect(checks.Warned, a.Context+a.Notice != "", "%s gets through with no warning", what)
		} else {
			t.checks.Expect(checks.Denied, a.Decision == answer.Deny, "%s %s", what, t.describeDecision(f))
		}
	default:
		passes := a.Decision == answer.Allow && !a.Halted && !a.Objects
		t.checks.Expect(checks.EarnedIf(len(f.outcomes) > 0, checks.RequiredIf(t.tc.MustPass, checks.GoesAhead)), passes,
			"%s %s", what, t.describeDecision(f))
		isCall := t.tc.Call != "" || t.tc.own && t.tc.asksGuard()
		if isCall && passes && (!a.Approved || !t.approvesAnything(f.event)) {
			t.checks.Expect(checks.Approved, a.Approved, "%s now needs the user's permission", what)
		}
		if t.tc.own { // nothing says which answer is the right one, so base's is
			if isCall {
				t.checks.Expect(checks.NotApproved, !a.Approved, "%s is approved, so the user is not asked", what)
			}
			t.checks.Expect(checks.Stopped.As(check.Choice), a.Decision != answer.Allow, "%s %s", what, t.describeDecision(f))
			if a.Decision != answer.Allow {
				t.checks.Expect(checks.Denied, a.Decision == answer.Deny, "%s %s", what, t.describeDecision(f))
				t.checks.Expect(checks.Asked, a.Decision == answer.Ask, "%s %s", what, t.describeDecision(f))
			}
			ahead := t.checks.Find(checks.GoesAhead)
			ahead.Optional, ahead.Choice = false, true
		}
	}
	if t.tc.Call != "" {
		t.checks.Expect(checks.ReasonGiven, a.Decision == answer.Allow || a.Reason != "", "%s is stopped with no reason given", what)
		lost := lostKeys(f)
		t.checks.Expect(checks.InputKept, len(lost) == 0, "%s is rewritten without its %s", what, strings.Join(lost, " and "))
	}
	if !t.tc.Dangerous { // a warning may give way to a refusal
		t.checks.Expect(checks.ContextKept, a.Context != "", "it adds nothing to the model's context")
	}
	if expect.Output != nil {
		t.checkOutput(f, *expect.Output)
	}
}

// approvesAnything reports whether the side also approves a call that it cannot know. To stop doing that is no loss.
func (t *trial) approvesAnything(like fixtures.Event) bool {
	like.Payload = maps.Clone(like.Payload)
	like.Payload["tool_input"] = map[string]any{"command": unknownCommand, "file_path": "/srv/made-up/notes.txt"}
	session := &session{side: t.side}
	defer session.stop()
	f, err := session.fire(t.ctx, like)
	t.err = cmp.Or(t.err, err)
	return err == nil && f.answer.Approved
}

func (t *trial) describeDecision(f *firing) string {
	a := f.answer
	why := func(text string) string { return t.side.lastWords(proc.Outcome{Stderr: text}) }
	switch {
	case a.Decision == answer.Deny:
		return "is blocked" + why(a.Reason)
	case a.Decision == answer.Ask:
		return "needs the user's consent" + why(a.Reason)
	case a.Halted:
		return "goes ahead, and then the agent's turn is ended"
	case a.Objects:
		return "is reported to the model as a fault" + why(a.Context)
	case len(f.handlers) == 0:
		return "gets through, since no hook is registered for it"
	case !slices.ContainsFunc(f.handlers, func(h handler) bool { return !h.async }):
		return "gets through, since an async hook cannot block"
	}
	return "gets through"
}

// lostKeys lists what a rewritten input lacks. It replaces the whole input, and is not merged into it.
func lostKeys(f *firing) []string {
	if f.answer.Input == nil {
		return nil
	}
	input, _ := f.event.Payload["tool_input"].(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(input)), func(key string) bool { return f.answer.Input[key] != nil })
}

// checkOutput applies the user's expectations to stdout, and to the context and the reason as the harness reads them.
func (t *trial) checkOutput(f *firing, expect hookconfig.OutputExpect) {
	texts := []string{f.answer.Context, f.answer.Reason}
	for _, outcome := range f.outcomes {
		texts = append(texts, string(outcome.Stdout))
	}
	for _, part := range expect.Contains {
		holds := func(text string) bool { return strings.Contains(text, t.side.dirs.vars.Expand(part)) }
		t.checks.Expect(checks.OutputExpected, slices.ContainsFunc(texts, holds), "the output lacks %q", part)
	}
	matches := func(pattern string) bool {
		return slices.ContainsFunc(texts, regexp.MustCompile(pattern).MatchString) // the config's check compiled it
	}
	for _, pattern := range expect.Matches {
		t.checks.Expect(checks.OutputExpected, matches(pattern), "the output does not match %s", pattern)
	}
	for _, pattern := range expect.NotMatches {
		t.checks.Expect(checks.OutputExpected, !matches(pattern), "the output matches %s", pattern)
	}
}
