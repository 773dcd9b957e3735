package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/check"
)

// note looks at one of several things under a check, such as one text among the many that a scenario sends.
// The wording says what is wrong if it does not hold. The sides are compared wording by wording, so that
// what both lack cannot hide a loss beside it.
func (p *player) note(c check.Check, holds bool, format string, args ...any) {
	wording := fmt.Sprintf(format, args...)
	p.notes.Expect(c.ByBreak(), holds, "%s", wording)
	if holds {
		checks.ObserveHeld(&p.Trial, c, wording)
	}
}

// debris is what a missing or mistyped value leaves in a text.
var debris = regexp.MustCompile(`\bundefined\b|\[object Object\]|\bNaN\b|Invalid Date|Traceback \(most recent|\$\{\w+\}|<nil>`)

// noteAnswer notes what holds for the answer to any of a scenario's events.
func (p *player) noteAnswer(f *harness.Firing) {
	a, step := f.Answer, fmt.Sprintf("%s, event %d of the scenario,", f.Event.Name(), len(p.session.Fired))
	if !p.scenario.asksGuard && !p.scenario.onlyGuard {
		p.note(checks.GoesAhead, a.Decision == answer.Allow && !a.Halted && !a.Objects, "%s is stopped", step)
	}
	p.note(checks.NoDebris, !debris.MatchString(a.Context), "the context for %s holds a stray value such as `undefined`", step)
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

func (p *player) noteStored(texts ...text) {
	counts := p.count(markersOf(texts)...)
	for _, each := range texts {
		p.note(checks.StillStored, counts[each.marker] > 0, "%s is not stored", each.name)
	}
}

func (p *player) noteNotStored(texts ...text) {
	counts := p.count(markersOf(texts)...)
	for _, each := range texts {
		p.note(checks.LeftOut, counts[each.marker] == 0, "%s is stored", each.name)
	}
}

// noteOnce wants each text in no more records than its like from an ordinary turn.
func (p *player) noteOnce(texts, ordinary []text) {
	counts := p.count(markersOf(slices.Concat(texts, ordinary))...)
	for i, each := range texts {
		p.note(checks.OnceEach, counts[each.marker] <= max(1, counts[ordinary[i].marker]), "%s is stored again", each.name)
	}
}

func (p *player) noteRecalled(f *harness.Firing, when string, texts ...text) {
	for _, each := range texts {
		p.note(checks.StillRecalled, strings.Contains(f.Answer.Context, each.marker), "%s is not recalled %s", each.name, when)
	}
}

func (p *player) noteNotRecalled(f *harness.Firing, when string, texts ...text) {
	for _, each := range texts {
		p.note(checks.LeftOut, !strings.Contains(f.Answer.Context, each.marker), "%s is recalled %s", each.name, when)
	}
}

// noteRemembered looks for the texts in the store, and then in a new session of the project that starts and asks.
func (p *player) noteRemembered(project string, texts ...text) {
	p.noteStored(texts...)
	next := p.conversation().in(project)
	p.noteRecalled(p.sendIn(project, next.start("startup")), "when the next session starts", texts...)
	p.noteRecalled(p.sendIn(project, next.Prompt(next.harness, question)), "when a prompt asks about it", texts...)
}

// question asks about what conversation.turn says.
const question = "How are invoices rounded in the ledger export?"

// keepAllAnswers counts the context of all the scenario's events together, so that saying something again shows.
func (p *player) keepAllAnswers() {
	all := &harness.Firing{}
	var answers []answer.Answer
	for _, f := range p.session.Fired {
		all.Stdin = append(all.Stdin, f.Stdin...)
		answers = append(answers, answer.Answer{Context: f.Answer.Context})
	}
	all.Answer = answer.Merge(answers)
	p.KeepAnswer(all)
}
