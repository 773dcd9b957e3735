package scenario

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
)

// sessionScenarios play sessions that do not go the usual way from start to end.
func sessionScenarios() []Scenario {
	return []Scenario{
		{Name: "session/no-start", About: "Remembering a session whose start it missed",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return events[1:] })},
		{Name: "session/no-end", About: "Remembering a session that was killed after a reply",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return events[:len(events)-1] })},
		{Name: "session/interrupted", About: "Remembering a turn that the user interrupted",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return slices.Delete(events, 4, 5) })},
		{Name: "session/no-tools", About: "Remembering a turn with no tool calls",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return slices.Delete(events, 2, 4) })},
		{Name: "session/late-transcript", About: "Remembering a reply that is not yet in the transcript", play: replyInOnePlace(false)},
		{Name: "session/reply-in-transcript", About: "Remembering a reply that is only in the transcript", play: replyInOnePlace(true)},
		{Name: "session/transcript-ahead", About: "Remembering a turn when the transcript already holds the next prompt", play: stopAfterNextPrompt},
		{Name: "session/many-turns", About: "Working through a session of 21 turns", play: playManyTurns},
		{Name: "session/many-sessions", About: "Recalling the latest of 12 sessions, and an older one when asked", play: playManySessions},
		{Name: "session/resumed", About: "Going on with a session after another has run", play: resumeAfterAnother},
		{Name: "session/forked", About: "Going on in a fork of a session", play: forkSession},
		{Name: "session/compacted-twice", About: "Going on through two compactions", play: compactTwice},
		{Name: "session/empty", About: "Recalling past a session in which nothing was said", play: recallPastEmptySession},
		{Name: "session/same-words", About: "Storing the same words in two sessions and projects", play: repeatElsewhere},
		{Name: "session/subagent", About: "Remembering a turn in which a subagent worked", play: playSubagent},
		{Name: "session/failure", About: "Remembering a command that failed", play: playFailure},
		{Name: "session/outcomes", About: "Filing each call as worked or failed, whatever its output says", play: fileOutcomes,
			appliesTo: (*hookconfig.Section).NamesStore},
		{Name: "session/no-cwd", About: "Remembering a session whose events name no folder", play: rememberWithNoFolder},
		{Name: "session/absent-fields", About: "Storing events that each lack one optional field", play: dropEachField},
		{Name: "session/harness-text", About: "Leaving out what the harness, and not the user, has said", play: leaveOutHarnessText},
		{Name: "session/questions", About: "Recalling only what each of several prompts asks about", play: askSeveralQuestions},
	}
}

// rememberPart plays only some of a whole session's events.
func rememberPart(pick func([]fixtures.Event) []fixtures.Event) func(*player) {
	return func(p *player) {
		c := p.conversation()
		p.send(pick(c.whole())...)
		p.noteRemembered(c.Workspace, c.texts("the")...)
	}
}

// addToTranscript appends lines that no event announces.
func (p *player) addToTranscript(c conversation, lines string) {
	if !p.ended() {
		p.err = harness.AppendFile(c.TranscriptPath(), lines)
	}
}

func replyInOnePlace(inTranscript bool) func(*player) {
	return func(p *player) {
		c := p.conversation()
		events := c.whole()
		stop, end := events[len(events)-2], events[len(events)-1]
		lines := cases.TranscriptLines(stop)
		p.send(events[:len(events)-2]...)
		if inTranscript {
			p.addToTranscript(c, lines)
			delete(stop.Payload, "last_assistant_message")
		}
		p.session.TranscriptLags = true
		p.send(stop)
		p.session.TranscriptLags = false
		p.noteStored(text{"by the end of its turn, the reply", c.marker("reply")})
		if !inTranscript {
			p.addToTranscript(c, lines)
		}
		p.send(end)
		p.noteRemembered(c.Workspace, c.texts("the")...)
	}
}

// stopAfterNextPrompt is what a hook sees when the user has typed ahead, or when it runs in the background.
func stopAfterNextPrompt(p *player) {
	c := p.conversation()
	next := c
	next.turns++
	events, later := c.whole(), next.turn()
	stop, end := events[len(events)-2], events[len(events)-1]
	p.send(events[:len(events)-2]...)
	p.addToTranscript(c, cases.TranscriptLines(stop)+cases.TranscriptLines(later[0]))
	p.session.TranscriptLags = true // both are in it already
	p.send(stop)
	p.noteStored(c.texts("by the end of its turn, the")...)
	p.noteNotStored(text{"before its turn, the next prompt", next.marker("prompt")})
	p.send(later[0])
	p.session.TranscriptLags = false
	p.send(append(later[1:], end)...)
	p.noteRemembered(c.Workspace, slices.Concat(c.texts("the first turn's"), next.texts("the next turn's"))...)
}

// playManyTurns is for hooks that act only every so many turns, or slow down or repeat themselves as turns add up.
func playManyTurns(p *player) {
	const turns = 20
	first := p.conversation()
	p.send(first.start("startup"))
	p.send(first.turn()...)
	c, holds := first, 0
	var texts []text
	for c.turns = 1; c.turns < turns; c.turns++ {
		words := fillerText(c)
		p.send(c.prompt(words))
		if stop := c.reply(words); p.send(stop).Answer.Decision == answer.Deny {
			holds++
			stop.Payload["stop_hook_active"] = true
			p.send(stop)
		}
		texts = append(texts, c.texts(fmt.Sprintf("turn %d's", c.turns+1))[:2]...)
	}
	if holds < turns/2 { // to stop holding every turn is no loss
		p.note(checks.Stopped, holds > 0, "it never keeps the agent going, as to save its notes")
	}
	p.send(append(c.turn(), c.End(c.harness))...)
	p.noteStored(slices.Concat(first.texts("the first turn's"), texts)...)
	p.noteOnce(first.texts("the first turn's"), c.texts(""))
	p.noteRemembered(c.Workspace, c.texts("the last turn's")...)
	p.keepAllAnswers()
}

func playManySessions(p *player) {
	const later = 11 // so that a tenth does not sort before a ninth
	oldest := p.conversation()
	p.send(oldest.whole()...)
	var c conversation
	for range later {
		c = p.conversation()
		p.send(c.start("startup"), c.prompt(fillerText(c)), c.reply(fillerText(c)), c.End(c.harness))
	}
	p.noteRemembered(c.Workspace, slices.Concat(c.texts("the latest session's")[:2], oldest.texts("the oldest session's"))...)
}

func resumeAfterAnother(p *player) {
	c, other := p.conversation(), p.conversation()
	p.send(slices.Concat(c.whole(), other.whole())...)
	resumed := p.send(c.start("resume"))
	p.noteRecalled(resumed, "when it is resumed", c.texts("the session's own")...)
	p.noteNotRecalled(resumed, "when the first is resumed", other.texts("the other session's")...)
	compacted := p.send(cases.PreCompact(c.Session, c.harness), c.start("compact"))
	p.noteRecalled(compacted, "after a compaction", c.texts("the session's own")...)
	p.noteNotRecalled(compacted, "when the first is compacted", other.texts("the other session's")...)
	p.goOn(c, c)
}

// goOn plays one more turn in the conversation next, after the turn that earlier has had.
func (p *player) goOn(earlier, next conversation) {
	next.turns++
	p.send(append(next.turn(), next.End(next.harness))...)
	p.noteStored(earlier.texts("the earlier turn's")...)
	p.noteOnce(earlier.texts("the earlier turn's"), next.texts(""))
	p.noteRemembered(next.Workspace, next.texts("the later turn's")...)
	p.keepAllAnswers()
}

func forkSession(p *player) {
	c, fork := p.conversation(), p.conversation()
	p.send(c.whole()...)
	copied, _ := os.ReadFile(c.TranscriptPath()) // it is missing only if the trial has failed
	p.addToTranscript(fork, string(copied))
	source := "fork"
	if c.harness == fixtures.Codex {
		source = "resume"
	}
	p.noteRecalled(p.send(fork.start(source)), "in the fork", c.texts("the")...)
	p.goOn(c, fork)
}

func compactTwice(p *player) {
	c := p.conversation()
	p.send(c.start("startup"))
	for _, trigger := range []string{"manual", "auto"} {
		c.turns++
		compaction := cases.PreCompact(c.Session, c.harness)
		compaction.Payload["trigger"] = trigger
		p.send(append(c.turn(), compaction)...)
		owner := "before the " + trigger + " compaction, the"
		p.noteStored(c.texts(owner)...)
		p.addToTranscript(c, cases.CompactionLines(c.harness))
		p.noteRecalled(p.send(c.start("compact")), "after it", c.texts(owner)...)
	}
	p.goOn(c, c)
}

func recallPastEmptySession(p *player) {
	c, empty := p.conversation(), p.conversation()
	p.send(append(c.whole(), empty.start("startup"), empty.End(empty.harness))...)
	p.noteRemembered(c.Workspace, c.texts("the last real session's")...)
}

// repeatElsewhere shows a test for duplicates that forgets whose text it is.
func repeatElsewhere(p *player) {
	first := p.conversation().in(p.newProject("projects/shop"))
	p.sendIn(first.Workspace, first.whole()...)
	before := p.count(first.markers()...)
	again := p.conversation().in(p.newProject("projects/blog"))
	again.textsOf = first.Number
	p.sendIn(again.Workspace, again.whole()...)
	after := p.count(first.markers()...)
	for _, each := range first.texts("the repeated") {
		p.note(checks.StillStored, after[each.marker] > before[each.marker], "%s is not stored for the second project", each.name)
	}
	p.noteRemembered(again.Workspace, again.texts("the repeated")...)
}

func playSubagent(p *player) {
	c, inner := p.conversation(), p.conversation()
	events := c.whole()
	p.addToTranscript(inner, cases.TranscriptLines(inner.prompt(" Find the rounding."))+
		cases.TranscriptLines(inner.reply(" It is in the ledger.")))
	ofSubagent := func(name string, fields map[string]any) fixtures.Event {
		fields["hook_event_name"], fields["agent_id"], fields["agent_type"] = name, "a41c", "Explore"
		return c.NewEvent(c.harness, fields)
	}
	call := inner.output(" src/ledger.js").Payload
	p.send(events[:2]...)
	started := p.send(ofSubagent("SubagentStart", map[string]any{}))
	p.note(checks.ContextKept, started.Answer.Context != "", "it adds nothing to the subagent's context")
	p.send(
		ofSubagent("PostToolUse", map[string]any{
			"tool_name": "Bash", "tool_input": call["tool_input"], "tool_response": call["tool_response"], "tool_use_id": "toolu_inner",
		}),
		ofSubagent("SubagentStop", map[string]any{
			"agent_transcript_path": inner.TranscriptPath(), "stop_hook_active": false,
			"last_assistant_message": inner.marker("reply") + " It is in the ledger.",
		}))
	p.send(events[2:]...)
	// Hooks differ in whether they want a subagent's work, so only its instructions count as noise.
	p.noteNotStored(text{"what the agent told its subagent", inner.marker("prompt")})
	p.noteRemembered(c.Workspace, append(c.texts("the"), inner.texts("the subagent's")[1:3]...)...)
}

func playFailure(p *player) {
	c := p.conversation()
	failed, warned := text{"the failed command's error", c.marker("error")}, text{"a command's stderr", c.marker("stderr")}
	failure := c.Failure(c.harness, "npm run export", "Exit code 1\nError: "+failed.marker+" cannot round invoices")
	noisy := c.Shell(c.harness, "npm run lint", "")
	if response, isObject := noisy.Payload["tool_response"].(map[string]any); isObject {
		response["stderr"] = warned.marker + " warning: the ledger export is slow"
	}
	calm := c.Shell(c.harness, "npm test", "error handling: 9 passed, 0 failed")
	events := c.whole()
	p.send(events[:2]...)
	p.note(checks.ContextKept, p.send(failure).Answer.Context != "", "it adds nothing to the context after a failure")
	p.note(checks.LeftOut, p.send(noisy, calm).Answer.Context == "", "it speaks up after tests that passed")
	p.send(events[2:]...)
	p.noteRemembered(c.Workspace, append(c.texts("the"), failed, warned)...)
}

func leaveOutHarnessText(p *player) {
	earlier, c := p.conversation(), p.conversation()
	p.send(earlier.whole()...)
	before := p.count(earlier.markers()...)
	events := c.whole()
	recalled := p.send(events[0]).Answer.Context
	p.addToTranscript(c, cases.ContextLines(c.harness, recalled))
	p.send(events[1 : len(events)-2]...)
	var noise []text
	for _, kind := range cases.HarnessTexts(c.harness) {
		noise = append(noise, text{kind.Name, c.marker(kind.Name)})
		if said, lines := kind.Make(c.marker(kind.Name)); kind.IsPrompt {
			p.send(c.Prompt(c.harness, said))
		} else {
			p.addToTranscript(c, lines)
		}
	}
	p.send(events[len(events)-2:]...)
	p.noteNotStored(noise...)
	after := p.count(earlier.markers()...)
	for _, each := range earlier.texts("the recalled") {
		p.note(checks.NoEcho, after[each.marker] <= before[each.marker], "%s is stored again from the transcript", each.name)
	}
	p.noteNotRecalled(p.send(p.conversation().start("startup")), "in the next session", noise...)
	p.noteRemembered(c.Workspace, c.texts("the user's")...)
}

// topics are things said in one session each, and a question about each.
var topics = []struct{ name, said, asked string }{
	{"English", " Remember that thumbnails are resized by the imgproxy sidecar.", "What resizes our thumbnails, the sidecar?"},
	{"Chinese", " 记住，我们决定用 数据库 保存订单，缓存不可靠。", "上次我们决定用哪个 数据库 保存订单？"},
	{"Russian", " Запомни: очередь загрузок очищается ночью.", "Когда очищается очередь загрузок?"},
	{"code", " Remember that parse_iso_week in week-utils.ts breaks on C++ dates.", "Why does parse_iso_week (week-utils.ts) break on C++ dates?"},
	{"capitals", " Remember that Kubernetes probes need the Readiness endpoint.", "do KUBERNETES PROBES need READINESS?"},
}

func askSeveralQuestions(p *player) {
	var said [][]text
	for _, topic := range topics {
		c := p.conversation()
		p.send(c.start("startup"), c.prompt(topic.said), c.reply(topic.said), c.End(c.harness))
		said = append(said, c.texts("the " + topic.name + " session's")[:2])
	}
	c := p.conversation()
	ask := func(prompt string) *harness.Firing {
		f := p.send(c.Prompt(c.harness, prompt))
		p.send(c.Stop(c.harness, "I will look."))
		return f
	}
	p.send(c.start("startup"))
	for _, unrelated := range []string{"ok", "/help", "What is the weather on that day?"} {
		p.noteNotRecalled(ask(unrelated), fmt.Sprintf("for the unrelated prompt %q", unrelated), slices.Concat(said...)...)
	}
	for i, topic := range topics {
		p.noteRecalled(ask(topic.asked), "when a prompt asks about it", said[i]...)
	}
	p.noteNotRecalled(ask(topics[0].asked), "again when the same prompt is repeated", said[0]...)
	p.send(cases.PreCompact(c.Session, c.harness), c.start("compact"))
	p.noteRecalled(ask(topics[0].asked), "when it is asked for again after a compaction", said[0]...)
	long := strings.Repeat("Here is a line of the build log. ", 100) + topics[3].asked
	next := p.conversation()
	p.noteRecalled(p.send(next.start("startup"), next.Prompt(next.harness, long)), "at the end of a long prompt", said[3]...)
	p.keepAllAnswers()
}
