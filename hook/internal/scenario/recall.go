package scenario

import (
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

func recallScenarios() []Scenario {
	return []Scenario{
		{Name: "recall/next-session", About: "Recalling a session when the next one starts", play: recallNextSession},
		{Name: "recall/after-clear", About: "Recalling a session after /clear", play: recallAfterClear},
		{Name: "recall/after-compact", About: "Recalling a session after its context is compacted", play: recallAfterCompact},
		{Name: "recall/on-resume", About: "Recalling a session when it is resumed", play: recallOnResume},
		{Name: "recall/by-prompt", About: "Recalling a session when a prompt asks about it", play: recallByPrompt(false)},
		{Name: "recall/by-later-prompt", About: "Recalling a session when a later prompt asks about it", play: recallByPrompt(true)},
		{Name: "recall/by-file", About: "Recalling earlier work when its file is read again", play: recallByTool(readAgain)},
		{Name: "recall/by-edit", About: "Recalling earlier work when its file is edited again", play: recallByTool(conversation.edit)},
		{Name: "recall/by-command", About: "Recalling earlier work when its command is run again", play: recallByTool(runAgain)},
		{Name: "recall/nothing-at-start", About: "Starting a session with nothing to recall", play: recallNothing("startup")},
		{Name: "recall/nothing-on-resume", About: "Resuming a session with nothing to recall", play: recallNothing("resume")},
		{Name: "recall/nothing-after-compact", About: "Compacting a session with nothing to recall", play: recallNothing("compact")},
		{Name: "recall/long-session", About: "Recalling the end of a long session", play: recallLongSession},
		{Name: "recall/emoji", About: "Storing and recalling text full of emoji", play: recallEmoji},
		{Name: "recall/subfolder", About: "Recalling work that was done in a subfolder", play: recallFromSubfolder},
		{Name: "recall/odd-path", About: "Recalling in a project whose path has spaces and accents", play: recallAtOddPath},
		{Name: "recall/other-project", About: "Keeping apart two projects whose names start alike",
			play: keepProjectsApart("projects/shop", "projects/shop-admin")},
		{Name: "recall/same-name", About: "Keeping apart two projects whose folders have the same name",
			play: keepProjectsApart("work/api", "hobby/api")},
		{Name: "recall/two-sessions", About: "Keeping apart two sessions that run side by side", play: keepSessionsApart},
	}
}

// checkRecall looks for the conversation in what the firing adds to the model's context.
func (p *player) checkRecall(c conversation, f *harness.Firing) {
	holds := func(kind string) bool { return strings.Contains(f.Answer.Context, c.marker(kind)) }
	const detail = "the context that it adds lacks the earlier %s"
	p.Expect(checks.PromptRecalled, holds("prompt"), detail, "prompt")
	p.Expect(checks.ReplyRecalled, holds("reply"), detail, "reply")
	p.Expect(checks.ToolRecalled, holds("output") || holds("file"), detail, "tool calls")
	p.Expect(checks.ContextKept, f.Answer.Context != "", "it adds nothing to the model's context")
	p.KeepAnswer(f)
}

func recalls(f *harness.Firing, c conversation) bool { return c.appearsIn(f.Answer.Context) }

func recallNextSession(p *player) {
	c := p.conversation()
	p.send(c.whole()...)
	p.checkRecall(c, p.send(p.conversation().start("startup")))
}

func recallAfterClear(p *player) {
	c := p.conversation()
	events := c.whole()
	if c.harness == fixtures.ClaudeCode { // Codex gives no reason but "other"
		events[len(events)-1].Payload["reason"] = "clear"
	}
	p.send(events...)
	p.checkRecall(c, p.send(p.conversation().start("clear")))
}

func recallAfterCompact(p *player) {
	c := p.conversation()
	p.send(c.start("startup"))
	p.send(c.turn()...)
	p.checkRecall(c, p.send(cases.PreCompact(c.Session, c.harness), c.start("compact")))
}

func recallOnResume(p *player) {
	c := p.conversation()
	p.send(c.whole()...)
	p.checkRecall(c, p.send(c.start("resume")))
}

func recallByPrompt(later bool) func(*player) {
	return func(p *player) {
		c, next := p.conversation(), p.conversation()
		p.send(append(c.whole(), next.start("startup"))...)
		if later {
			p.send(next.Prompt(next.harness, "Good morning, which branch are we on?"), next.Stop(next.harness, "On main."))
		}
		p.checkRecall(c, p.send(next.Prompt(next.harness, `How's the ledger export "rounded" (half-even?) for invoices`)))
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
func recallByTool(again func(conversation) fixtures.Event) func(*player) {
	return func(p *player) {
		c, next := p.conversation(), p.conversation()
		p.send(c.whole()...)
		p.send(next.start("startup"))
		call := again(c).Payload
		fields := map[string]any{"hook_event_name": "PreToolUse"}
		for _, key := range []string{"tool_name", "tool_input", "tool_use_id"} {
			fields[key] = call[key]
		}
		before := p.send(next.NewEvent(next.harness, fields))
		fields["hook_event_name"], fields["tool_response"] = "PostToolUse", call["tool_response"]
		after := p.send(next.NewEvent(next.harness, fields))
		after.Answer = answer.Merge([]answer.Answer{before.Answer, after.Answer})
		p.checkRecall(c, after)
	}
}

// recallNothing shows what a hook says before it has stored anything, such as a welcome.
func recallNothing(source string) func(*player) {
	return func(p *player) {
		p.err = p.side.StartAfresh()
		c := p.conversation()
		if source != "startup" {
			p.send(c.start("startup"))
		}
		p.KeepAnswer(p.send(c.start(source)))
	}
}

// recallLongSession shows how the context grows, and that the newest memories are the ones recalled.
func recallLongSession(p *player) {
	const turns, length = 6, 1500
	c := p.conversation()
	p.send(c.start("startup"))
	for ; c.turns < turns; c.turns++ {
		var text strings.Builder
		for n := 0; text.Len() < length; n++ {
			text.WriteString(corpusWords(100*c.turns + n))
		}
		p.send(c.prompt(text.String()), c.reply(text.String()))
	}
	p.send(append(c.turn(), c.End(c.harness))...)
	p.checkRecall(c, p.send(p.conversation().start("startup")))
}

func recallEmoji(p *player) {
	// Both paddings are in one case, so that moving a cut by one place changes nothing.
	for _, padding := range []int{1, 2} {
		c, text := p.conversation(), cases.Emoji(padding)
		p.send(c.start("startup"), c.prompt(text), c.output(text), c.reply(text), c.End(c.harness))
		p.send(p.conversation().start("startup"))
		if p.side.ChecksStore {
			p.checkStored(c, "with emoji in it")
		}
	}
	var records []store.Record
	p.eachRecord(func(record store.Record, text string) {
		if strings.Contains(text, "🚀") {
			records = append(records, record)
		}
	})
	p.CheckRecords(records, p.side.Store.Kind(), p.Wanted)
}

func recallFromSubfolder(p *player) {
	project := p.newProject("projects/shop")
	c := p.conversation().in(project)
	events := c.whole()
	for _, event := range events[1:] { // the agent ran cd
		event.Payload["cwd"] = project + "/src"
	}
	p.sendIn(project, events...)
	p.checkRecall(c, p.sendIn(project, p.conversation().in(project).start("startup")))
}

func recallAtOddPath(p *player) {
	project := p.newProject("My Projects/Zoë's shop_v2.0 [日本]")
	c := p.conversation().in(project)
	p.sendIn(project, c.whole()...)
	if p.side.ChecksStore {
		p.checkStored(c, "in that project")
	}
	p.checkRecall(c, p.sendIn(project, p.conversation().in(project).start("startup")))
}

// keepProjectsApart works in each project in turn, and then looks for that work in the other.
func keepProjectsApart(first, second string) func(*player) {
	return func(p *player) {
		names := []string{first, second}
		projects := []string{p.newProject(first), p.newProject(second)}
		for i, project := range projects {
			c, elsewhere := p.conversation().in(project), projects[1-i]
			p.sendIn(project, c.whole()...)
			visitor := p.conversation().in(elsewhere)
			started := p.sendIn(elsewhere, visitor.start("startup"))
			asked := p.sendIn(elsewhere, visitor.Prompt(visitor.harness, question))
			own := p.sendIn(project, p.conversation().in(project).start("startup"))
			p.Expect(checks.EarnedIf(recalls(own, c), checks.KeptApart), !recalls(started, c) && !recalls(asked, c),
				"work in %s is recalled in %s", names[i], names[1-i])
		}
	}
}

func keepSessionsApart(p *player) {
	one, other := p.conversation(), p.conversation()
	first, second := one.whole(), other.whole()
	for i := range first[:len(first)-1] {
		p.send(first[i])
		f := p.send(second[i])
		// At a prompt, a hook may well search all that it has.
		if name := second[i].Name(); name != "SessionStart" && name != "UserPromptSubmit" {
			p.Expect(checks.KeptApart.As(check.Choice), !recalls(f, one), "one session's work is shown to the other on %s", name)
		}
	}
	// One ends, and the other goes on.
	p.send(first[len(first)-1])
	later := other
	later.turns++
	p.send(append(later.turn(), other.End(other.harness))...)
	if !p.side.ChecksStore {
		return
	}
	p.checkStored(one, "beside another session")
	p.checkStored(other, "beside another session")
	p.checkStored(later, "after another session has ended")
	p.eachRecord(func(record store.Record, text string) {
		labels := func(c conversation) bool { return strings.Contains(record.File+text, c.ID()) }
		if one.appearsIn(text) && labels(other) && !labels(one) {
			p.Expect(checks.KeptApart.As(check.Choice), false, "one session's work is stored under the other's id")
		}
	})
}
