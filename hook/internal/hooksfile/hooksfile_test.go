package hooksfile_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/hooksfile"
)

func TestWhichCallsReachAHook(t *testing.T) {
	for _, test := range []struct {
		harness, event, matcher, rule, tool, command string
		want                                         int
	}{
		{tool: "Bash", want: 1},
		{matcher: "*", tool: "Bash", want: 1},
		{matcher: "Edit|Write", tool: "Write", want: 1},
		{matcher: "Edit, Write", tool: "Write", want: 1},
		{matcher: "Edit", tool: "NotebookEdit"},
		{matcher: "Bash|mcp__", tool: "mcp__a__b"},
		{matcher: "mcp__.*", tool: "mcp__a__b", want: 1},
		{matcher: "^(?!Read$)", tool: "Read"},
		{matcher: "^(?!Read$)", tool: "Bash", want: 1},
		{rule: "Bash(git *)", tool: "Bash", command: "git status", want: 1},
		{rule: "Bash(npm:*)", tool: "Bash", command: "git status"},
		{rule: "Bash(echo *)", tool: "Bash", command: "cd src && echo ok", want: 1},
		{rule: "Bash(echo *)", tool: "Bash", command: "A=1 timeout 5 echo", want: 1},
		{rule: "Bash(echo *)", tool: "Bash", command: "true $(echo x)", want: 1},
		{rule: "Bash(echo *)", tool: "Bash", command: `sh -c "echo x"`},
		{rule: "Bash(echo *)", tool: "Bash", command: "echoes"},
		{rule: "Edit(src/**/*.ts)", tool: "Edit", want: 1},
		{rule: "Edit(/src/**)", tool: "Edit", want: 1},
		{rule: "Edit(//src/**)", tool: "Edit"},
		{rule: "Edit(//work/src/*)", tool: "Edit", want: 1},
		{rule: "Edit(*.ts)", tool: "Edit", want: 1},
		{rule: "Edit(*.go)", tool: "Edit"},
		{rule: "Edit", tool: "Bash"},
		{event: "SessionStart", matcher: "startup|clear", want: 1},
		{event: "SessionStart", matcher: "compact"},
		{event: "UserPromptSubmit", matcher: "ignored", want: 1},
		{harness: fixtures.Codex, matcher: "Edit", tool: "apply_patch", want: 2},
		{harness: fixtures.Codex, matcher: "Bash,Edit", tool: "Bash"},
		{harness: fixtures.Codex, rule: "Bash(npm *)", tool: "Bash", command: "git status", want: 2},
	} {
		event := cmp.Or(test.event, "PostToolUse")
		// The command is registered twice, beside a hook that needs a model.
		entry := fmt.Sprintf(`{"type": "command", "command": "x", "if": %q}`, test.rule)
		file, err := hooksfile.Parse("hooks.json", fmt.Appendf(nil,
			"\ufeff"+`{"hooks": {%q: [{"matcher": %q, "hooks": [%s, %[3]s, {"type": "prompt"}]}]}}`, event, test.matcher, entry))
		if err != nil {
			t.Fatal(err)
		}
		input := map[string]any{"command": test.command}
		if test.tool == "Edit" {
			input = map[string]any{"file_path": "/work/src/a.ts"}
		}
		handlers, err := file.Handlers(hooksfile.Call{Harness: test.harness, Project: "/work", Payload: map[string]any{
			"hook_event_name": event, "cwd": "/work", "tool_name": test.tool, "tool_input": input, "source": "startup",
		}})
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
			_, err = file.Handlers(hooksfile.Call{Payload: map[string]any{"hook_event_name": "PostToolUse"}})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
