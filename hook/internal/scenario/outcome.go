package scenario

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/labels"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// toolCall is one call of the scenario on outcomes, and what the hook has put beside its text.
type toolCall struct {
	name   string
	event  fixtures.Event
	marker string
	texts  []string // the command and the output, which are no labels
	labels labels.Set
}

const (
	exitLine       = "Exit code 1"
	calmWord       = "ledger"
	calmOutput     = " " + calmWord + " export wrote nine rows"
	alarmingOutput = " Error: failed with an exception"
)

// fileOutcomes looks for a hook that guesses from a call's words whether it worked. It needs to know nothing of the store:
// a call must be labelled like another with the same outcome and other words, and not like one with the other outcome.
func fileOutcomes(p *player) {
	c := p.conversation()
	if c.harness != fixtures.ClaudeCode {
		p.Skip("Codex does not say whether a call worked")
		return
	}
	newCall := func(name, words string, build func(command, output string) fixtures.Event) *toolCall {
		marker := c.marker(name)
		command, output := "npm run "+marker, marker+words
		// The harness's first line for a failure is part of the text, however its line break is stored.
		texts := []string{command, exitLine + "\n" + output, exitLine + `\n` + output, exitLine + " " + output, output}
		return &toolCall{name: name, marker: marker, event: build(command, output), texts: texts}
	}
	works := func(command, output string) fixtures.Event { return c.Shell(c.harness, command, output) }
	fails := func(command, output string) fixtures.Event {
		return c.Failure(c.harness, command, exitLine+"\n"+output)
	}
	warns := func(command, output string) fixtures.Event {
		event := works(command, "done")
		if response, isObject := event.Payload["tool_response"].(map[string]any); isObject {
			response["stderr"] = output
		}
		return event
	}
	searches := func(_, output string) fixtures.Event {
		return c.ToolResult(c.harness, "mcp__logs__search", map[string]any{"query": "recent"}, []any{map[string]any{"type": "text", "text": output}})
	}
	failure := newCall("a failed command", alarmingOutput, fails)
	calmFailure := newCall("a failed command whose output names no error", calmOutput, fails)
	command, search := newCall("a command", calmOutput, works), newCall("a search", calmOutput, searches)
	worked := []struct{ call, like *toolCall }{
		{newCall("a command that works and mentions an error", alarmingOutput, works), command},
		{newCall("a command that works and reports no failures", " 9 passed, 0 failed, 0 errors", works), command},
		{newCall("a command that works and prints a log", " ERROR FAIL fatal: Traceback, denied, not found", works), command},
		{newCall("a command that works and writes to stderr", calmOutput, warns), command},
		{newCall("a search that finds the word error", alarmingOutput, searches), search},
	}
	// Each call comes after its like, and that after its opposite, so a label that changes with time cannot mislead.
	calls := []*toolCall{failure, calmFailure, command, search}
	for _, each := range worked {
		calls = append(calls, each.call)
	}
	p.playCalls(c, calls)
	// A field that is made from the text, such as its keywords, says nothing of the outcome.
	ofText := slices.Concat(command.labels.FieldsWith(calmWord), search.labels.FieldsWith(calmWord))
	var markers []string
	for _, call := range calls {
		call.labels.DropFields(ofText)
		markers = append(markers, call.marker)
	}
	counts := p.count(markers...)
	for _, each := range worked {
		saysFailed := each.call.labels.SaysFailed(each.like.labels, failure.labels, calmFailure.labels)
		p.note(checks.OutcomeKept, !saysFailed, "%s is filed as failed", each.call.name)
		p.note(checks.StillStored, counts[each.call.marker] > 0 || counts[each.like.marker] == 0, "%s is not stored", each.call.name)
	}
	p.note(checks.OutcomeKept, !calmFailure.labels.SaysWorked(failure.labels, command.labels), "%s is filed as having worked", calmFailure.name)
	if counts[calmFailure.marker] > 0 && counts[command.marker] > 0 {
		isMarked := command.labels.IsApartFrom(failure.labels, calmFailure.labels)
		p.note(checks.FailureMarked, isMarked, "a failed command is stored like one that worked")
	}
}

// playCalls sends the calls within a turn, and reads their labels from the store.
func (p *player) playCalls(c conversation, calls []*toolCall) {
	events := c.whole()
	opening, closing := events[:len(events)-2], events[len(events)-2:]
	p.send(opening...)
	for _, call := range calls {
		call.labels = labels.Set{}
		p.send(call.event)
	}
	p.send(closing...)
	p.eachRecord(func(record store.Record, text string) {
		held := slices.DeleteFunc(slices.Clone(calls), func(call *toolCall) bool { return !strings.Contains(text, call.marker) })
		if len(held) == 1 { // in a summary of several, a label could be any one's
			held[0].labels.Add(record, held[0].marker, held[0].texts)
		}
	})
}
