package cases

import (
	"encoding/json"

	"github.com/benchbot/benchbot/fixtures"
)

// TranscriptLines returns what the harness has added to the session's transcript by the time it sends the event.
// Many hooks read the conversation there, and not from their input.
func TranscriptLines(event fixtures.Event) string {
	entries := claudeEntries(event)
	if event.Harness == fixtures.Codex {
		entries = codexEntries(event)
	}
	var lines []byte
	for _, entry := range entries {
		entry["timestamp"] = "2026-03-14T09:30:00.000Z"
		line, _ := json.Marshal(entry) // the payload is checked when it is sent
		lines = append(append(lines, line...), '\n')
	}
	return string(lines)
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
