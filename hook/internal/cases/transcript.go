package cases

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/benchbot/benchbot/fixtures"
)

// TranscriptLines returns what the harness has added to the session's transcript by the time it sends the event.
// Many hooks read the conversation there, and not from their input.
func TranscriptLines(event fixtures.Event) string {
	entries := claudeEntries(event)
	if event.Harness == fixtures.Codex {
		entries = codexEntries(event)
	}
	lines := ""
	for _, entry := range entries {
		lines += jsonLine(entry)
	}
	return lines
}

func claudeEntries(event fixtures.Event) []object {
	p := event.Payload
	entry := func(role string, content any) object {
		text, _ := json.Marshal(content)
		return object{
			"type": role, "message": object{"role": role, "content": content}, "isSidechain": false,
			"uuid": Marker(string(text))[len("mark"):] + "-51aa-4c0d-9e37-000000000000",
			"cwd":  p["cwd"], "sessionId": p["session_id"],
		}
	}
	switch event.Name() {
	case "UserPromptSubmit":
		return []object{entry("user", p["prompt"])}
	case "PostToolUse":
		response, _ := p["tool_response"].(object)
		output, _ := response["stdout"].(string)
		return []object{
			entry("assistant", []any{object{"type": "tool_use", "id": p["tool_use_id"], "name": p["tool_name"], "input": p["tool_input"]}}),
			entry("user", []any{object{"type": "tool_result", "tool_use_id": p["tool_use_id"], "content": output}}),
		}
	case "Stop":
		return []object{entry("assistant", []any{object{"type": "text", "text": p["last_assistant_message"]}})}
	}
	return nil
}

func codexEntries(event fixtures.Event) []object {
	p := event.Payload
	item := func(payload object) []object { return []object{{"type": "response_item", "payload": payload}} }
	message := func(role, kind string, text any) []object {
		return item(object{"type": "message", "role": role, "content": []any{object{"type": kind, "text": text}}})
	}
	switch event.Name() {
	case "UserPromptSubmit":
		return message("user", "input_text", p["prompt"])
	case "PostToolUse":
		return item(object{"type": "function_call_output", "call_id": p["tool_use_id"], "output": p["tool_response"]})
	case "Stop":
		return message("assistant", "output_text", p["last_assistant_message"])
	}
	return nil
}

func jsonLine(entry object) string {
	entry["timestamp"] = time.Now().UTC().Format("2006-01-02T15:04:05.000Z") // some hooks go on from the last time that they saw
	line, _ := json.Marshal(entry)                                           // a payload is checked when it is sent
	return string(line) + "\n"
}

// userLine is a line under the user's role, with any further fields.
func userLine(harness, text string, fields object) string {
	prompt := fixtures.Event{Payload: object{"hook_event_name": "UserPromptSubmit", "prompt": text}}
	if harness == fixtures.Codex {
		return jsonLine(codexEntries(prompt)[0])
	}
	return jsonLine(merged(claudeEntries(prompt)[0], fields))
}

// CompactionLines returns what a compaction adds to the transcript.
func CompactionLines(harness string) string {
	const summary = "This session is being continued from a previous conversation. Summary: invoices were fixed."
	if harness == fixtures.Codex {
		return jsonLine(object{"type": "compacted", "payload": object{"message": summary}})
	}
	return jsonLine(object{"type": "system", "subtype": "compact_boundary", "content": "Conversation compacted"}) +
		userLine(harness, summary, object{"isCompactSummary": true})
}

// ContextLines returns what the transcript keeps of the context that a hook has added.
func ContextLines(harness, context string) string {
	if harness == fixtures.Codex {
		content := []any{object{"type": "input_text", "text": context}}
		return jsonLine(object{"type": "response_item", "payload": object{"type": "message", "role": "developer", "content": content}})
	}
	return jsonLine(object{"type": "attachment", "attachment": object{"type": "hook_additional_context", "content": []any{context}}}) +
		userLine(harness, "<system-reminder>\n"+context+"\n</system-reminder>", nil)
}

// HarnessText is a kind of text that stands under the user's role, and that the user never typed.
type HarnessText struct {
	Name string
	// IsPrompt says that it is sent as a prompt. The others are only in the transcript.
	IsPrompt bool

	harness, format string
	fields          object
}

// Make returns the text with that marker in it, and its lines of the transcript.
func (h HarnessText) Make(marker string) (text, lines string) {
	text = fmt.Sprintf(h.format, marker+" about the invoices of the ledger export")
	return text, userLine(h.harness, text, h.fields)
}

// HarnessTexts lists the kinds that the harness has.
func HarnessTexts(harness string) []HarnessText {
	if harness == fixtures.Codex {
		return []HarnessText{
			{Name: "the text of AGENTS.md", harness: harness, format: "# AGENTS.md instructions for /project\n\n<INSTRUCTIONS>\n%s\n</INSTRUCTIONS>"},
			{Name: "the harness's note on its environment", harness: harness, format: "<environment_context>\n%s\n</environment_context>"},
			{Name: "the notice of an aborted turn", harness: harness, format: "<turn_aborted>\n%s\n</turn_aborted>"},
		}
	}
	return []HarnessText{
		{Name: "a background task's notice", IsPrompt: true, format: "<task-notification>\n<summary>%s</summary>\n</task-notification>"},
		{Name: "a system reminder in a prompt", IsPrompt: true, format: "<system-reminder>\n%s\n</system-reminder>\nGo on with the export."},
		{Name: "the editor's note in a prompt", IsPrompt: true, format: "<ide_opened_file>%s</ide_opened_file>\nGo on with the export."},
		{Name: "a bare slash command", IsPrompt: true, format: "/%.12s"},
		{Name: "a skill's text", format: "Base directory for this skill: /skills/review\n\n%s", fields: object{"isMeta": true}},
		{Name: "a compaction's summary", format: "This session is being continued. %s", fields: object{"isCompactSummary": true}},
		{Name: "a subagent's instructions", format: "%s", fields: object{"isSidechain": true}},
		{Name: "a local command's output", format: "<local-command-stdout>%s</local-command-stdout>"},
		{Name: "a command's name", format: "<command-name>/review</command-name>\n<command-message>%s</command-message>"},
		{Name: "a system reminder", format: "<system-reminder>\n%s\n</system-reminder>"},
		{Name: "a hook's feedback", format: "Stop hook feedback:\n%s"},
	}
}
