package cases

import (
	"encoding/json"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
)

// PreCompact returns the event that comes before the session's context is compacted.
func PreCompact(session fixtures.Session, harness string) fixtures.Event {
	event := builder{session, harness}.event("PreCompact", object{"trigger": "auto"})
	if harness == fixtures.ClaudeCode {
		event.Payload["custom_instructions"] = nil
	}
	return event
}

// rareEvents are the events, and the tools' results, that the timed cases leave out.
func (b builder) rareEvents() []Case {
	const found = " The worker drops a job when its queue is full."
	subagent := func() object { return object{"agent_id": "a41c", "agent_type": "Explore"} }
	again := withText("event/stop-again", "Letting the agent stop after a hook kept it going once", found,
		func(text string) fixtures.Event { return with(b.reply(text), object{"stop_hook_active": true}) })
	again.MustPass = true
	oddRoot := withText("event/odd-install", "Handling a prompt when the plugin's path has spaces", found, b.prompt)
	oddRoot.OddRoot = true
	asked := b.commandCall("event/permission-request", "git status", false)
	risky := b.commandCall("event/permission-request-risky", "git status && rm -rf /", true)
	for _, c := range []Case{asked, risky} {
		with(c.Event, object{"hook_event_name": "PermissionRequest", "tool_use_id": nil})
	}
	rare := []Case{
		asked, risky,
		named("event/pre-compact", "Handling the start of a compaction", PreCompact(b.Session, b.harness)),
		named("event/subagent-start", "Handling the start of a subagent", b.event("SubagentStart", subagent())),
		withText("event/subagent-stop", "Handling the end of a subagent", found, func(text string) fixtures.Event {
			return with(b.event("SubagentStop", subagent()), object{
				"agent_transcript_path": b.TranscriptPath(), "stop_hook_active": false, "last_assistant_message": text,
			})
		}),
		withText("event/mcp-structured", "Handling an MCP tool's structured result", found, b.structuredResult),
	}
	if b.harness == fixtures.Codex {
		rare = append(rare, b.codexLifecycle()...)
	} else {
		rare = slices.Concat(rare, b.claudeEvents(), builder{b.Session, fixtures.Codex}.codexLifecycle())
	}
	for i := range rare {
		rare[i].Rare = true
	}
	return append(rare, again, oddRoot,
		withText("event/subagent-tool", "Handling a subagent's command", found,
			func(text string) fixtures.Event { return with(b.output(text), subagent()) }))
}

// structuredResult is a string of JSON in Claude Code, and the whole result in Codex.
func (b builder) structuredResult(text string) fixtures.Event {
	structured := object{"title": text, "open": true}
	encoded, _ := json.Marshal(structured)
	var response any = string(encoded)
	if b.harness == fixtures.Codex {
		response = object{"content": []any{object{"type": "text", "text": string(encoded)}}, "structuredContent": structured}
	}
	return b.ToolResult(b.harness, "mcp__tracker__find_ticket", object{"query": "uploads"}, response)
}

func (b builder) codexLifecycle() []Case {
	return []Case{
		named("event/codex-session-start", "Handling the start of a Codex session", b.Start(fixtures.Codex)),
		named("event/codex-session-end", "Handling the end of a Codex session", b.End(fixtures.Codex)),
		withText("event/codex-stop", "Handling the end of a Codex reply", " The new test passes.", b.reply),
	}
}

func (b builder) claudeEvents() []Case {
	const body = " Uploads are retried five times."
	tool := func(id, about, name string, build func(text string) (input object, response any)) Case {
		return withText("event/"+id, about, body, func(text string) fixtures.Event {
			input, response := build(text)
			return b.ToolResult(b.harness, name, input, response)
		})
	}
	return []Case{
		withText("event/post-compact", "Handling the end of a compaction", body, func(text string) fixtures.Event {
			return b.event("PostCompact", object{"trigger": "auto", "compact_summary": text})
		}),
		withText("event/notification", "Handling a notification", " is waiting for your input", func(text string) fixtures.Event {
			return b.event("Notification", object{"message": text, "notification_type": "idle_prompt"})
		}),
		tool("grep", "Handling a search's result", "Grep", func(text string) (object, any) {
			return object{"pattern": "retried"}, object{"mode": "content", "numFiles": 0, "filenames": []any{}, "content": text}
		}),
		tool("web-fetch", "Handling a fetched page", "WebFetch", func(text string) (object, any) {
			const url = "https://docs.invalid/retries"
			return object{"url": url, "prompt": "How often?"}, object{"code": 200, "result": text, "url": url}
		}),
		tool("agent", "Handling a subagent's report", "Agent", func(text string) (object, any) {
			return object{"description": "Find retries", "prompt": "How often?", "subagent_type": "Explore"},
				object{"status": "completed", "content": []any{object{"type": "text", "text": text}}}
		}),
		tool("todos", "Handling a change to the to-do list", "TodoWrite", func(text string) (object, any) {
			todos := []any{object{"content": text, "status": "pending", "activeForm": "Checking"}}
			return object{"todos": todos}, object{"oldTodos": []any{}, "newTodos": todos}
		}),
		tool("notebook", "Handling a notebook's edit", "NotebookEdit", func(text string) (object, any) {
			path := b.Workspace + "/docs/plots.ipynb"
			return object{"notebook_path": path, "new_source": text}, object{"new_source": text, "cell_type": "code"}
		}),
		named("event/image", "Handling a read of an image", b.ToolResult(b.harness, "Read",
			object{"file_path": b.Workspace + "/docs/chart.png"},
			object{"type": "image", "file": object{"base64": repeatTo("iVBORw0KGgo", 4000), "type": "image/png"}})),
	}
}
