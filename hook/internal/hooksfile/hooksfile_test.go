package hooksfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/hook/internal/hooksfile"
)

func TestWhichCallsReachAHook(t *testing.T) {
	for _, test := range []struct {
		event, matcher, rule, tool string
		want                       int
	}{
		{"PostToolUse", "", "", "Bash", 1},
		{"PostToolUse", "*", "", "Bash", 1},
		{"PostToolUse", "Edit|Write", "", "Write", 1},
		{"PostToolUse", "Edit, Write", "", "Write", 1},
		{"PostToolUse", "Edit", "", "NotebookEdit", 0},
		{"PostToolUse", "Edit", "", "apply_patch", 1},
		{"PostToolUse", "Bash|mcp__", "", "mcp__a__b", 0},
		{"PostToolUse", "mcp__.*", "", "mcp__a__b", 1},
		{"PostToolUse", "^(?!Read$)", "", "Read", 0},
		{"PostToolUse", "^(?!Read$)", "", "Bash", 1},
		{"PostToolUse", "", "Bash(git *)", "Bash", 1},
		{"PostToolUse", "", "Bash(npm:*)", "Bash", 0},
		{"PostToolUse", "", "Edit(src/**/*.ts)", "Edit", 1},
		{"PostToolUse", "", "Edit(*.go)", "Edit", 0},
		{"PostToolUse", "", "Edit", "Bash", 0},
		{"SessionStart", "startup|clear", "", "", 1},
		{"SessionStart", "compact", "", "", 0},
		{"UserPromptSubmit", "ignored", "", "", 1},
	} {
		// The command is registered twice, beside a hook that needs a model.
		entry := fmt.Sprintf(`{"type": "command", "command": "x", "if": %q}`, test.rule)
		file, err := hooksfile.Parse("hooks.json", fmt.Appendf(nil,
			"\ufeff"+`{"hooks": {%q: [{"matcher": %q, "hooks": [%s, %[3]s, {"type": "prompt"}]}]}}`, test.event, test.matcher, entry))
		if err != nil {
			t.Fatal(err)
		}
		input := map[string]any{"command": "git status"}
		if test.tool == "Edit" {
			input = map[string]any{"file_path": "/work/src/a.ts"}
		}
		handlers, err := file.Handlers(map[string]any{"hook_event_name": test.event, "tool_name": test.tool, "tool_input": input, "source": "startup"})
		if err != nil || len(handlers) != test.want {
			t.Errorf("%+v: got %d handlers, error %v", test, len(handlers), err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"hooks\": {,}}":                                          "hooks.json:2: invalid character",
		"{\"hooks\": {\n\n\"Stop\": {}}}":                             "hooks.json:3:",
		`{"Stop": []}`:                                                `no "hooks" object`,
		`{"hooks": {"Stop": [{"command": "x"}]}}`:                     `Stop: each entry needs a "hooks" list`,
		`{"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}`:     `its "command"`,
		`{"hooks": {"PostToolUse": [{"matcher": "(", "hooks": []}]}}`: "PostToolUse matcher",

		`{"hooks": {"Stop": [{"hooks": [{"type": "Command", "command": "x"}]}]}}`: `Stop: a hook with a "command" has the type "Command"`,
		`{"hooks": {"Stop": [{"hooks": [{"timeout": "30"}]}]}}`:                   `hooks.json:1: "timeout" has a JSON string where the harness wants a number, with no quotes`,
		`{"hooks": {"Stop": [{"hooks": [{"async": "true"}]}]}}`:                   `"async" has a JSON string where the harness wants true or false`,
	} {
		file, err := hooksfile.Parse("hooks.json", []byte(text))
		if err == nil {
			_, err = file.Handlers(map[string]any{"hook_event_name": "PostToolUse"})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
