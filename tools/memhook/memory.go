package memhook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// The lengths, in runes, to which text is cut.
const (
	promptCeiling   = 2000
	responseCeiling = 500
	summaryCeiling  = 80
)

// event holds the fields that we use, of either harness.
type event struct {
	Name      string          `json:"hook_event_name"`
	Session   string          `json:"session_id"`
	Cwd       string          `json:"cwd"`
	Source    string          `json:"source"`
	Reason    string          `json:"reason"`
	Prompt    string          `json:"prompt"`
	LastReply string          `json:"last_assistant_message"`
	Tool      string          `json:"tool_name"`
	Input     json.RawMessage `json:"tool_input"`
	Response  json.RawMessage `json:"tool_response"`
	Error     string          `json:"error"`
}

// project is the folder in which the session began. The agent may have moved below it.
func (e event) project() string {
	if root := os.Getenv("CLAUDE_PROJECT_DIR"); root != "" && strings.HasPrefix(e.Cwd, root+"/") {
		return root
	}
	return e.Cwd
}

type memory struct {
	project, kind    string
	content, summary string
	metadata         metadata
}

type metadata struct {
	Harness string `json:"harness"`
	Session string `json:"session"`
	Tool    string `json:"tool,omitempty"`
	File    string `json:"file,omitempty"`
}

// remember decides what to keep of an event. It reports false for an event that it does not know.
func remember(e event, options options) (memory, bool) {
	m := memory{project: e.project(), metadata: metadata{Harness: options.harness, Session: e.Session, Tool: e.Tool}}
	var input struct {
		FilePath string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Command  string `json:"command"`
	}
	_ = json.Unmarshal(e.Input, &input) // an MCP tool's input may have any shape
	m.metadata.File = relativeTo(m.project, cmp.Or(input.FilePath, input.Notebook))
	call := e.Tool + " " + cmp.Or(m.metadata.File, input.Command)

	ceiling := responseCeiling
	switch e.Name {
	case "SessionStart":
		m.kind, m.content = "session", "Session started: "+e.Source
	case "SessionEnd":
		m.kind, m.content = "session", "Session ended: "+e.Reason
	case "Stop":
		m.kind, m.content = "reply", e.LastReply
	case "UserPromptSubmit":
		m.kind, m.content, ceiling = "prompt", e.Prompt, promptCeiling
	case "PostToolUse":
		m.kind, m.content, m.summary = "tool", responseText(e.Response), call
	case "PostToolUseFailure":
		m.kind, m.summary = "failure", "Failed: "+call
		if options.settings.Enabled("failure_text") {
			m.content = e.Error
		}
	default:
		return memory{}, false
	}
	m.content, m.summary = redact(m.content, ceiling), redact(m.summary, summaryCeiling)
	if options.settings.Enabled("cut_by_rune") {
		m.content = firstRunes(m.content, ceiling)
	} else {
		m.content = m.content[:min(ceiling, len(m.content))]
	}
	m.summary = firstRunes(strings.Join(strings.Fields(cmp.Or(m.summary, m.content)), " "), summaryCeiling)
	return m, true
}

// responseText finds the readable part of a tool's response, or else gives its JSON.
func responseText(response json.RawMessage) string {
	var text string
	if json.Unmarshal(response, &text) == nil {
		return text
	}
	var blocks []struct{ Text string }
	if json.Unmarshal(response, &blocks) == nil {
		for _, block := range blocks {
			text += block.Text
		}
	}
	var object struct {
		File                               struct{ Content string }
		Content, NewString, Stdout, Stderr string
	}
	_ = json.Unmarshal(response, &object) // fields of another type stay empty
	return cmp.Or(text, object.File.Content, object.Content, object.NewString, object.Stdout+object.Stderr, string(response))
}

func relativeTo(project, path string) string {
	if relative, err := filepath.Rel(project, path); err == nil && path != "" && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func firstRunes(text string, count int) string {
	for offset := range text {
		if count == 0 {
			return text[:offset]
		}
		count--
	}
	return text
}
