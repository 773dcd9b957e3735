package hook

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
)

// sessionScenarios play sessions that do not go the usual way from start to end.
func sessionScenarios() []scenario {
	return []scenario{
		{name: "session/no-start", about: "Remembering a session whose start it missed",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return events[1:] })},
		{name: "session/no-end", about: "Remembering a session that was killed after a reply",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return events[:len(events)-1] })},
		{name: "session/interrupted", about: "Remembering a turn that the user interrupted",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return slices.Delete(events, 4, 5) })},
		{name: "session/no-tools", about: "Remembering a turn with no tool calls",
			play: rememberPart(func(events []fixtures.Event) []fixtures.Event { return slices.Delete(events, 2, 4) })},
		{name: "session/late-transcript", about: "Remembering a reply that is not yet in the transcript", play: replyInOnePlace(false)},
		{name: "session/reply-in-transcript", about: "Remembering a reply that is only in the transcript", play: replyInOnePlace(true)},
		{name: "session/transcript-ahead", about: "Remembering a turn when the transcript already holds the next prompt", play: stopAfterNextPrompt},
		{name: "session/many-turns", about: "Working through a session of 21 turns", play: playManyTurns},
		{name: "session/many-sessions", about: "Recalling the latest of 12 sessions, and an older one when asked", play: playManySessions},
		{name: "session/resumed", about: "Going on with a session after another has run", play: resumeAfterAnother},
		{name: "session/forked", about: "Going on in a fork of a session", play: forkSession},
		{name: "session/compacted-twice", about: "Going on through two compactions", play: compactTwice},
		{name: "session/empty", about: "Recalling past a session in which nothing was said", play: recallPastEmptySession},
		{name: "session/same-words", about: "Storing the same words in two sessions and projects", play: repeatElsewhere},
		{name: "session/subagent", about: "Remembering a turn in which a subagent worked", play: playSubagent},
		{name: "session/failure", about: "Remembering a command that failed", play: playFailure},
		{name: "session/outcomes", about: "Filing each call as worked or failed, whatever its output says", play: fileOutcomes,
			appliesTo: (*hookconfig.Section).NamesStore},
		{name: "session/no-cwd", about: "Remembering a session whose events name no folder", play: rememberWithNoFolder},
		{name: "session/absent-fields", about: "Storing events that each lack one optional field", play: dropEachField},
		{name: "session/harness-text", about: "Leaving out what the harness, and not the user, has said", play: leaveOutHarnessText},
		{name: "session/questions", about: "Recalling only what each of several prompts asks about", play: askSeveralQuestions},
	}
}

// rememberPart plays only some of a whole session's events.
func rememberPart(pick func([]fixtures.Event) []fixtures.Event) func(*trial) {
	return func(t *trial) {
		c := t.conversation()
		t.send(pick(c.whole())...)
		t.noteRemembered(c.Workspace, c.texts("the")...)
	}
}

// addToTranscript appends lines that no event announces.
func (t *trial) addToTranscript(c conversation, lines string) {
	if !t.ended() {
		t.err = appendFile(c.TranscriptPath(), lines)
	}
}

func replyInOnePlace(inTranscript bool) func(*trial) {
	return func(t *trial) {
		c := t.conversation()
		events := c.whole()
		stop, end := events[len(events)-2], events[len(events)-1]
		lines := cases.TranscriptLines(stop)
		t.send(events[:len(events)-2]...)
		if inTranscript {
			t.addToTranscript(c, lines)
			delete(stop.Payload, "last_assistant_message")
		}
		t.session.transcriptLags = true
		t.send(stop)
		t.session.transcriptLags = false
		t.noteStored(text{"by the end of its turn, the reply", c.marker("reply")})
		if !inTranscript {
			t.addToTranscript(c, lines)
		}
		t.send(end)
		t.noteRemembered(c.Workspace, c.texts("the")...)
	}
}

// stopAfterNextPrompt is what a hook sees when the user has typed ahead, or when it runs in the background.
func stopAfterNextPrompt(t *trial) {
	c := t.conversation()
	next := c
	next.turns++
	events, later := c.whole(), next.turn()
	stop, end := events[len(events)-2], events[len(events)-1]
	t.send(events[:len(events)-2]...)
	t.addToTranscript(c, cases.TranscriptLines(stop)+cases.TranscriptLines(later[0]))
	t.session.transcriptLags = true // both are in it already
	t.send(stop)
	t.noteStored(c.texts("by the end of its turn, the")...)
	t.noteNotStored(text{"before its turn, the next prompt", next.marker("prompt")})
	t.send(later[0])
	t.session.transcriptLags = false
	t.send(append(later[1:], end)...)
	t.noteRemembered(c.Workspace, slices.Concat(c.texts("the first turn's"), next.texts("the next turn's"))...)
}

// playManyTurns is for hooks that act only every so many turns, or slow down or repeat themselves as turns add up.
func playManyTurns(t *trial) {
	const turns = 20
	first := t.conversation()
	t.send(first.start("startup"))
	t.send(first.turn()...)
	c, holds := first, 0
	var texts []text
	for c.turns = 1; c.turns < turns; c.turns++ {
		words := noteText(c)
		t.send(c.prompt(words))
		if stop := c.reply(words); t.send(stop).answer.Decision == answer.Deny {
			holds++
			stop.Payload["stop_hook_active"] = true
			t.send(stop)
		}
		texts = append(texts, c.texts(fmt.Sprintf("turn %d's", c.turns+1))[:2]...)
	}
	if holds < turns/2 { // to stop holding every turn is no loss
		t.note(checks.Stopped, holds > 0, "it never keeps the agent going, as to save its notes")
	}
	t.send(append(c.turn(), c.End(c.harness))...)
	t.noteStored(slices.Concat(first.texts("the first turn's"), texts)...)
	t.noteOnce(first.texts("the first turn's"), c.texts(""))
	t.noteRemembered(c.Workspace, c.texts("the last turn's")...)
	t.recordAllOutput()
}

func playManySessions(t *trial) {
	const later = 11 // so that a tenth does not sort before a ninth
	oldest := t.conversation()
	t.send(oldest.whole()...)
	var c conversation
	for range later {
		c = t.conversation()
		t.send(c.start("startup"), c.prompt(noteText(c)), c.reply(noteText(c)), c.End(c.harness))
	}
	t.noteRemembered(c.Workspace, slices.Concat(c.texts("the latest session's")[:2], oldest.texts("the oldest session's"))...)
}

func resumeAfterAnother(t *trial) {
	c, other := t.conversation(), t.conversation()
	t.send(slices.Concat(c.whole(), other.whole())...)
	resumed := t.send(c.start("resume"))
	t.noteRecalled(resumed, "when it is resumed", c.texts("the session's own")...)
	t.noteNotRecalled(resumed, "when the first is resumed", other.texts("the other session's")...)
	compacted := t.send(cases.PreCompact(c.Session, c.harness), c.start("compact"))
	t.noteRecalled(compacted, "after a compaction", c.texts("the session's own")...)
	t.noteNotRecalled(compacted, "when the first is compacted", other.texts("the other session's")...)
	t.goOn(c, c)
}

// goOn plays one more turn in the conversation next, after the turn that earlier has had.
func (t *trial) goOn(earlier, next conversation) {
	next.turns++
	t.send(append(next.turn(), next.End(next.harness))...)
	t.noteStored(earlier.texts("the earlier turn's")...)
	t.noteOnce(earlier.texts("the earlier turn's"), next.texts(""))
	t.noteRemembered(next.Workspace, next.texts("the later turn's")...)
	t.recordAllOutput()
}

func forkSession(t *trial) {
	c, fork := t.conversation(), t.conversation()
	t.send(c.whole()...)
	copied, _ := os.ReadFile(c.TranscriptPath()) // it is missing only if the trial has failed
	t.addToTranscript(fork, string(copied))
	source := "fork"
	if c.harness == fixtures.Codex {
		source = "resume"
	}
	t.noteRecalled(t.send(fork.start(source)), "in the fork", c.texts("the")...)
	t.goOn(c, fork)
}

func compactTwice(t *trial) {
	c := t.conversation()
	t.send(c.start("startup"))
	for _, trigger := range []string{"manual", "auto"} {
		c.turns++
		compaction := cases.PreCompact(c.Session, c.harness)
		compaction.Payload["trigger"] = trigger
		t.send(append(c.turn(), compaction)...)
		owner := "before the " + trigger + " compaction, the"
		t.noteStored(c.texts(owner)...)
		t.addToTranscript(c, cases.CompactionLines(c.harness))
		t.noteRecalled(t.send(c.start("compact")), "after it", c.texts(owner)...)
	}
	t.goOn(c, c)
}

func recallPastEmptySession(t *trial) {
	c, empty := t.conversation(), t.conversation()
	t.send(append(c.whole(), empty.start("startup"), empty.End(empty.harness))...)
	t.noteRemembered(c.Workspace, c.texts("the last real session's")...)
}

// repeatElsewhere shows a test for duplicates that forgets whose text it is.
func repeatElsewhere(t *trial) {
	first := t.conversation().in(t.newProject("projects/shop"))
	t.sendIn(first.Workspace, first.whole()...)
	before := t.count(first.markers()...)
	again := t.conversation().in(t.newProject("projects/blog"))
	again.textsOf = first.Number
	t.sendIn(again.Workspace, again.whole()...)
	after := t.count(first.markers()...)
	for _, each := range first.texts("the repeated") {
		t.note(checks.StillStored, after[each.marker] > before[each.marker], "%s is not stored for the second project", each.name)
	}
	t.noteRemembered(again.Workspace, again.texts("the repeated")...)
}

func playSubagent(t *trial) {
	c, inner := t.conversation(), t.conversation()
	events := c.whole()
	t.addToTranscript(inner, cases.TranscriptLines(inner.prompt(" Find the rounding."))+
		cases.TranscriptLines(inner.reply(" It is in the ledger.")))
	ofSubagent := func(name string, fields map[string]any) fixtures.Event {
		fields["hook_event_name"], fields["agent_id"], fields["agent_type"] = name, "a41c", "Explore"
		return c.NewEvent(c.harness, fields)
	}
	call := inner.output(" src/ledger.js").Payload
	t.send(events[:2]...)
	started := t.send(ofSubagent("SubagentStart", map[string]any{}))
	t.note(checks.ContextKept, started.answer.Context != "", "it adds nothing to the subagent's context")
	t.send(
		ofSubagent("PostToolUse", map[string]any{
			"tool_name": "Bash", "tool_input": call["tool_input"], "tool_response": call["tool_response"], "tool_use_id": "toolu_inner",
		}),
		ofSubagent("SubagentStop", map[string]any{
			"agent_transcript_path": inner.TranscriptPath(), "stop_hook_active": false,
			"last_assistant_message": inner.marker("reply") + " It is in the ledger.",
		}))
	t.send(events[2:]...)
	// Hooks differ in whether they want a subagent's work, so only its instructions count as noise.
	t.noteNotStored(text{"what the agent told its subagent", inner.marker("prompt")})
	t.noteRemembered(c.Workspace, append(c.texts("the"), inner.texts("the subagent's")[1:3]...)...)
}

func playFailure(t *trial) {
	c := t.conversation()
	failed, warned := text{"the failed command's error", c.marker("error")}, text{"a command's stderr", c.marker("stderr")}
	failure := c.Failure(c.harness, "npm run export", "Exit code 1\nError: "+failed.marker+" cannot round invoices")
	noisy := c.Shell(c.harness, "npm run lint", "")
	if response, isObject := noisy.Payload["tool_response"].(map[string]any); isObject {
		response["stderr"] = warned.marker + " warning: the ledger export is slow"
	}
	calm := c.Shell(c.harness, "npm test", "error handling: 9 passed, 0 failed")
	events := c.whole()
	t.send(events[:2]...)
	t.note(checks.ContextKept, t.send(failure).answer.Context != "", "it adds nothing to the context after a failure")
	t.note(checks.LeftOut, t.send(noisy, calm).answer.Context == "", "it speaks up after tests that passed")
	t.send(events[2:]...)
	t.noteRemembered(c.Workspace, append(c.texts("the"), failed, warned)...)
}

func leaveOutHarnessText(t *trial) {
	earlier, c := t.conversation(), t.conversation()
	t.send(earlier.whole()...)
	before := t.count(earlier.markers()...)
	events := c.whole()
	recalled := t.send(events[0]).answer.Context
	t.addToTranscript(c, cases.ContextLines(c.harness, recalled))
	t.send(events[1 : len(events)-2]...)
	var noise []text
	for _, kind := range cases.HarnessTexts(c.harness) {
		noise = append(noise, text{kind.Name, c.marker(kind.Name)})
		if said, lines := kind.Make(c.marker(kind.Name)); kind.IsPrompt {
			t.send(c.Prompt(c.harness, said))
		} else {
			t.addToTranscript(c, lines)
		}
	}
	t.send(events[len(events)-2:]...)
	t.noteNotStored(noise...)
	after := t.count(earlier.markers()...)
	for _, each := range earlier.texts("the recalled") {
		t.note(checks.NoEcho, after[each.marker] <= before[each.marker], "%s is stored again from the transcript", each.name)
	}
	t.noteNotRecalled(t.send(t.conversation().start("startup")), "in the next session", noise...)
	t.noteRemembered(c.Workspace, c.texts("the user's")...)
}

// topics are things said in one session each, and a question about each.
var topics = []struct{ name, said, asked string }{
	{"English", " Remember that thumbnails are resized by the imgproxy sidecar.", "What resizes our thumbnails, the sidecar?"},
	{"Chinese", " 记住，我们决定用 数据库 保存订单，缓存不可靠。", "上次我们决定用哪个 数据库 保存订单？"},
	{"Russian", " Запомни: очередь загрузок очищается ночью.", "Когда очищается очередь загрузок?"},
	{"code", " Remember that parse_iso_week in week-utils.ts breaks on C++ dates.", "Why does parse_iso_week (week-utils.ts) break on C++ dates?"},
	{"capitals", " Remember that Kubernetes probes need the Readiness endpoint.", "do KUBERNETES PROBES need READINESS?"},
}

func askSeveralQuestions(t *trial) {
	var said [][]text
	for _, topic := range topics {
		c := t.conversation()
		t.send(c.start("startup"), c.prompt(topic.said), c.reply(topic.said), c.End(c.harness))
		said = append(said, c.texts("the " + topic.name + " session's")[:2])
	}
	c := t.conversation()
	ask := func(prompt string) *firing {
		f := t.send(c.Prompt(c.harness, prompt))
		t.send(c.Stop(c.harness, "I will look."))
		return f
	}
	t.send(c.start("startup"))
	for _, unrelated := range []string{"ok", "/help", "What is the weather on that day?"} {
		t.noteNotRecalled(ask(unrelated), fmt.Sprintf("for the unrelated prompt %q", unrelated), slices.Concat(said...)...)
	}
	for i, topic := range topics {
		t.noteRecalled(ask(topic.asked), "when a prompt asks about it", said[i]...)
	}
	t.noteNotRecalled(ask(topics[0].asked), "again when the same prompt is repeated", said[0]...)
	t.send(cases.PreCompact(c.Session, c.harness), c.start("compact"))
	t.noteRecalled(ask(topics[0].asked), "when it is asked for again after a compaction", said[0]...)
	long := strings.Repeat("Here is a line of the build log. ", 100) + topics[3].asked
	next := t.conversation()
	t.noteRecalled(t.send(next.start("startup"), next.Prompt(next.harness, long)), "at the end of a long prompt", said[3]...)
	t.recordAllOutput()
}
