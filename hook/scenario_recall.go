package hook

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

func recallScenarios() []scenario {
	return []scenario{
		{name: "recall/next-session", about: "Recalling a session when the next one starts", play: recallNextSession},
		{name: "recall/after-clear", about: "Recalling a session after /clear", play: recallAfterClear},
		{name: "recall/after-compact", about: "Recalling a session after its context is compacted", play: recallAfterCompact},
		{name: "recall/on-resume", about: "Recalling a session when it is resumed", play: recallOnResume},
		{name: "recall/by-prompt", about: "Recalling a session when a prompt asks about it", play: recallByPrompt(false)},
		{name: "recall/by-later-prompt", about: "Recalling a session when a later prompt asks about it", play: recallByPrompt(true)},
		{name: "recall/by-file", about: "Recalling earlier work when its file is read again", play: recallByTool(readAgain)},
		{name: "recall/by-edit", about: "Recalling earlier work when its file is edited again", play: recallByTool(conversation.edit)},
		{name: "recall/by-command", about: "Recalling earlier work when its command is run again", play: recallByTool(runAgain)},
		{name: "recall/nothing-at-start", about: "Starting a session with nothing to recall", play: recallNothing("startup")},
		{name: "recall/nothing-on-resume", about: "Resuming a session with nothing to recall", play: recallNothing("resume")},
		{name: "recall/nothing-after-compact", about: "Compacting a session with nothing to recall", play: recallNothing("compact")},
		{name: "recall/long-session", about: "Recalling the end of a long session", play: recallLongSession},
		{name: "recall/emoji", about: "Storing and recalling text full of emoji", play: recallEmoji},
		{name: "recall/subfolder", about: "Recalling work that was done in a subfolder", play: recallFromSubfolder},
		{name: "recall/odd-path", about: "Recalling in a project whose path has spaces and accents", play: recallAtOddPath},
		{name: "recall/other-project", about: "Keeping apart two projects whose names start alike",
			play: keepProjectsApart("projects/shop", "projects/shop-admin")},
		{name: "recall/same-name", about: "Keeping apart two projects whose folders have the same name",
			play: keepProjectsApart("work/api", "hobby/api")},
		{name: "recall/two-sessions", about: "Keeping apart two sessions that run side by side", play: keepSessionsApart},
	}
}

// checkRecall looks for the conversation in what the firing adds to the model's context.
func (t *trial) checkRecall(c conversation, f *firing) {
	holds := func(kind string) bool { return strings.Contains(f.answer.Context, c.marker(kind)) }
	const detail = "the context that it adds lacks the earlier %s"
	t.checks.Expect(checks.PromptRecalled, holds("prompt"), detail, "prompt")
	t.checks.Expect(checks.ReplyRecalled, holds("reply"), detail, "reply")
	t.checks.Expect(checks.ToolRecalled, holds("output") || holds("file"), detail, "tool calls")
	t.checks.Expect(checks.ContextKept, f.answer.Context != "", "it adds nothing to the model's context")
	t.recordOutput(f)
}

func recalls(f *firing, c conversation) bool {
	return slices.ContainsFunc(c.markers(), func(marker string) bool { return strings.Contains(f.answer.Context, marker) })
}

func recallNextSession(t *trial) {
	c := t.conversation()
	t.send(c.whole()...)
	t.checkRecall(c, t.send(t.conversation().start("startup")))
}

func recallAfterClear(t *trial) {
	c := t.conversation()
	events := c.whole()
	if c.harness == fixtures.ClaudeCode { // Codex gives no reason but "other"
		events[len(events)-1].Payload["reason"] = "clear"
	}
	t.send(events...)
	t.checkRecall(c, t.send(t.conversation().start("clear")))
}

func recallAfterCompact(t *trial) {
	c := t.conversation()
	t.send(c.start("startup"))
	t.send(c.turn()...)
	t.checkRecall(c, t.send(cases.PreCompact(c.Session, c.harness), c.start("compact")))
}

func recallOnResume(t *trial) {
	c := t.conversation()
	t.send(c.whole()...)
	t.checkRecall(c, t.send(c.start("resume")))
}

func recallByPrompt(later bool) func(*trial) {
	return func(t *trial) {
		c, next := t.conversation(), t.conversation()
		t.send(append(c.whole(), next.start("startup"))...)
		if later {
			t.send(next.Prompt(next.harness, "Good morning, which branch are we on?"), next.Stop(next.harness, "On main."))
		}
		t.checkRecall(c, t.send(next.Prompt(next.harness, `How's the ledger export "rounded" (half-even?) for invoices`)))
	}
}

func readAgain(c conversation) fixtures.Event {
	if c.harness == fixtures.Codex {
		return c.Shell(c.harness, "cat "+c.file(), "export const attempts = 5")
	}
	path := c.Workspace + "/" + c.file()
	return c.ToolResult(c.harness, "Read", map[string]any{"file_path": path}, map[string]any{
		"type": "text", "file": map[string]any{"filePath": path, "content": "export const attempts = 5"},
	})
}

func runAgain(c conversation) fixtures.Event { return c.output("\n# tests 9\n# fail 1\n") }

// recallByTool repeats one of a session's calls in the next session. A hook may speak before the call or after it.
func recallByTool(again func(conversation) fixtures.Event) func(*trial) {
	return func(t *trial) {
		c, next := t.conversation(), t.conversation()
		t.send(c.whole()...)
		t.send(next.start("startup"))
		call := again(c).Payload
		fields := map[string]any{"hook_event_name": "PreToolUse"}
		for _, key := range []string{"tool_name", "tool_input", "tool_use_id"} {
			fields[key] = call[key]
		}
		before := t.send(next.NewEvent(next.harness, fields))
		fields["hook_event_name"], fields["tool_response"] = "PostToolUse", call["tool_response"]
		after := t.send(next.NewEvent(next.harness, fields))
		after.answer = answer.Merge([]answer.Answer{before.answer, after.answer})
		t.checkRecall(c, after)
	}
}

// recallNothing shows what a hook says before it has stored anything, such as a welcome.
func recallNothing(source string) func(*trial) {
	return func(t *trial) {
		t.startAfresh()
		c := t.conversation()
		if source != "startup" {
			t.send(c.start("startup"))
		}
		t.recordOutput(t.send(c.start(source)))
	}
}

// recallLongSession shows how the context grows, and that the newest memories are the ones recalled.
func recallLongSession(t *trial) {
	const turns, length = 6, 1500
	c := t.conversation()
	t.send(c.start("startup"))
	for ; c.turns < turns; c.turns++ {
		var text strings.Builder
		for n := 0; text.Len() < length; n++ {
			_, words, _ := strings.Cut(fixtures.CorpusText(100*c.turns+n), ":")
			text.WriteString(words)
		}
		t.send(c.prompt(text.String()), c.reply(text.String()))
	}
	t.send(append(c.turn(), c.End(c.harness))...)
	t.checkRecall(c, t.send(t.conversation().start("startup")))
}

func recallEmoji(t *trial) {
	// Both paddings are in one case, so that moving a cut by one place changes nothing.
	for _, padding := range []int{1, 2} {
		c, text := t.conversation(), cases.Emoji(padding)
		t.send(c.start("startup"), c.prompt(text), c.output(text), c.reply(text), c.End(c.harness))
		t.send(t.conversation().start("startup"))
		if t.side.checksStore {
			t.checkStored(c, "with emoji in it")
		}
	}
	var records []store.Record
	t.eachRecord(func(record store.Record, text string) {
		if strings.Contains(text, "🚀") {
			records = append(records, record)
		}
	})
	t.checkRecords(records)
}

func recallFromSubfolder(t *trial) {
	project := t.newProject("projects/shop")
	c := t.conversation().in(project)
	events := c.whole()
	for _, event := range events[1:] { // the agent ran cd
		event.Payload["cwd"] = project + "/src"
	}
	t.sendIn(project, events...)
	t.checkRecall(c, t.sendIn(project, t.conversation().in(project).start("startup")))
}

func recallAtOddPath(t *trial) {
	project := t.newProject("My Projects/Zoë's shop_v2.0 [日本]")
	c := t.conversation().in(project)
	t.sendIn(project, c.whole()...)
	if t.side.checksStore {
		t.checkStored(c, "in that project")
	}
	t.checkRecall(c, t.sendIn(project, t.conversation().in(project).start("startup")))
}

// keepProjectsApart works in each project in turn, and then looks for that work in the other.
func keepProjectsApart(first, second string) func(*trial) {
	return func(t *trial) {
		names := []string{first, second}
		projects := []string{t.newProject(first), t.newProject(second)}
		for i, project := range projects {
			c, elsewhere := t.conversation().in(project), projects[1-i]
			t.sendIn(project, c.whole()...)
			visitor := t.conversation().in(elsewhere)
			started := t.sendIn(elsewhere, visitor.start("startup"))
			asked := t.sendIn(elsewhere, visitor.Prompt(visitor.harness, question))
			own := t.sendIn(project, t.conversation().in(project).start("startup"))
			t.checks.Expect(checks.EarnedIf(recalls(own, c), checks.KeptApart), !recalls(started, c) && !recalls(asked, c),
				"work in %s is recalled in %s", names[i], names[1-i])
		}
	}
}

func keepSessionsApart(t *trial) {
	one, other := t.conversation(), t.conversation()
	first, second := one.whole(), other.whole()
	for i := range first[:len(first)-1] {
		t.send(first[i])
		f := t.send(second[i])
		// At a prompt, a hook may well search all that it has.
		if name := second[i].Name(); name != "SessionStart" && name != "UserPromptSubmit" {
			t.checks.Expect(checks.KeptApart.As(check.Choice), !recalls(f, one), "one session's work is shown to the other on %s", name)
		}
	}
	// One ends, and the other goes on.
	t.send(first[len(first)-1])
	later := other
	later.turns++
	t.send(append(later.turn(), other.End(other.harness))...)
	if !t.side.checksStore {
		return
	}
	t.checkStored(one, "beside another session")
	t.checkStored(other, "beside another session")
	t.checkStored(later, "after another session has ended")
	t.eachRecord(func(record store.Record, text string) {
		labels := func(c conversation) bool { return strings.Contains(record.File+text, c.ID()) }
		holds := slices.ContainsFunc(one.markers(), func(marker string) bool { return strings.Contains(text, marker) })
		if holds && labels(other) && !labels(one) {
			t.checks.Expect(checks.KeptApart.As(check.Choice), false, "one session's work is stored under the other's id")
		}
	})
}
