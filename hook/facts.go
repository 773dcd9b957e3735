package hook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/check"
)

// note looks at one of several things under a check, such as one text among the many that a scenario sends.
// The wording says what is wrong if it does not hold. The sides are compared wording by wording, so that
// what both lack cannot hide a loss beside it.
func (t *trial) note(c check.Check, holds bool, format string, args ...any) {
	wording := fmt.Sprintf(format, args...)
	t.notes.Expect(c.ByBreak(), holds, "%s", wording)
	if holds {
		checks.ObserveHeld(&t.Trial, c, wording)
	}
}

// debris is what a missing or mistyped value leaves in a text.
var debris = regexp.MustCompile(`\bundefined\b|\[object Object\]|\bNaN\b|Invalid Date|Traceback \(most recent|\$\{\w+\}|<nil>`)

// noteAnswer notes what holds for the answer to any of a scenario's events.
func (t *trial) noteAnswer(f *firing) {
	a, step := f.answer, fmt.Sprintf("%s, event %d of the scenario,", f.event.Name(), len(t.session.fired))
	if !t.tc.scenario.asksGuard && !t.tc.scenario.onlyGuard {
		t.note(checks.GoesAhead, a.Decision == answer.Allow && !a.Halted && !a.Objects, "%s is stopped", step)
	}
	t.note(checks.NoDebris, !debris.MatchString(a.Context), "the context for %s holds a stray value such as `undefined`", step)
}

// text is something that a scenario has sent, known by its marker.
type text struct{ name, marker string }

// texts lists those of one turn. The owner is such as "the first turn's".
func (c conversation) texts(owner string) []text {
	return []text{
		{owner + " prompt", c.marker("prompt")}, {owner + " reply", c.marker("reply")},
		{owner + " command", c.marker("output")}, {owner + " edit", c.marker("file")},
	}
}

func markersOf(texts []text) []string {
	var markers []string
	for _, each := range texts {
		markers = append(markers, each.marker)
	}
	return markers
}

func (t *trial) noteStored(texts ...text) {
	counts := t.count(markersOf(texts)...)
	for _, each := range texts {
		t.note(checks.StillStored, counts[each.marker] > 0, "%s is not stored", each.name)
	}
}

func (t *trial) noteNotStored(texts ...text) {
	counts := t.count(markersOf(texts)...)
	for _, each := range texts {
		t.note(checks.LeftOut, counts[each.marker] == 0, "%s is stored", each.name)
	}
}

// noteOnce wants each text in no more records than its like from an ordinary turn.
func (t *trial) noteOnce(texts, ordinary []text) {
	counts := t.count(markersOf(slices.Concat(texts, ordinary))...)
	for i, each := range texts {
		t.note(checks.OnceEach, counts[each.marker] <= max(1, counts[ordinary[i].marker]), "%s is stored again", each.name)
	}
}

func (t *trial) noteRecalled(f *firing, when string, texts ...text) {
	for _, each := range texts {
		t.note(checks.StillRecalled, strings.Contains(f.answer.Context, each.marker), "%s is not recalled %s", each.name, when)
	}
}

func (t *trial) noteNotRecalled(f *firing, when string, texts ...text) {
	for _, each := range texts {
		t.note(checks.LeftOut, !strings.Contains(f.answer.Context, each.marker), "%s is recalled %s", each.name, when)
	}
}

// noteRemembered looks for the texts in the store, and then in a new session of the project that starts and asks.
func (t *trial) noteRemembered(project string, texts ...text) {
	t.noteStored(texts...)
	next := t.conversation().in(project)
	t.noteRecalled(t.sendIn(project, next.start("startup")), "when the next session starts", texts...)
	t.noteRecalled(t.sendIn(project, next.Prompt(next.harness, question)), "when a prompt asks about it", texts...)
}

// question asks about what conversation.turn says.
const question = "How are invoices rounded in the ledger export?"

// recordAllOutput counts the context of all the scenario's events together, so that saying something again shows.
func (t *trial) recordAllOutput() {
	all := &firing{}
	var answers []answer.Answer
	for _, f := range t.session.fired {
		all.stdin = append(all.stdin, f.stdin...)
		answers = append(answers, answer.Answer{Context: f.answer.Context})
	}
	all.answer = answer.Merge(answers)
	t.recordOutput(all)
}
