package hook_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
)

// save stores its arguments, expanded by whatever launched it, and then the event.
const save = `#!/bin/sh
{ echo "$@"; cat; } | "$TEST_BOT" sql "$HOME/stores/log.db" 'CREATE TABLE IF NOT EXISTS log (text); INSERT INTO log VALUES (:event)'
`

func pluginConfig(path string) string {
	return "\n  hooks_json: " + path + "\n  env: {TEST_BOT: $BOT}\n  db: $HOME/**/*.db\n  fill: INSERT INTO log VALUES (:text)\n"
}

func (f fixture) handled() []string {
	return slices.DeleteFunc(eighteen(), func(name string) bool { return slices.Contains(f.Outlook().Unhandled, name) })
}

func (f fixture) wantStored(name string, wants ...string) {
	f.t.Helper()
	trial := f.head(name, 10)
	for _, want := range wants {
		if failed(trial) != "" || !strings.Contains(trial.Stored, want) {
			f.t.Errorf("%s: no %q in %+v", name, want, trial)
		}
	}
}

func TestClaudePlugin(t *testing.T) {
	t.Parallel()
	const tools = `"PostToolUse": [
		{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/save", "args": ["direct $HOME;"]}]},
		{"matcher": "^Edit", "hooks": [{"type": "command", "command": "$CLAUDE_PLUGIN_ROOT/save second", "async": true}]}]`
	const prompt = `"UserPromptSubmit": [{"hooks": [{"type": "command",
		"command": "'${CLAUDE_PLUGIN_ROOT}/save' $CLAUDECODE $CLAUDE_PROJECT_DIR $CLAUDE_PLUGIN_DATA && echo noted"}]}]`
	const stop = `"Stop": [{"hooks": [{"type": "command", "command": "$CLAUDE_PLUGIN_ROOT/save"}]}]`
	const end = `"SessionEnd": [{"hooks": [{"type": "command", "command": "sleep 60", "timeout": 0.1}]}]`
	base := files{"plugin/save": save, "plugin/hooks/hooks.json": `{"hooks": {` + prompt + "," + stop + "}}"}
	head := files{"plugin/save": save, "plugin/hooks/hooks.json": `{"hooks": {` + prompt + "," + tools + "," + end + "}}"}
	f := prepared(t, pluginConfig("plugin/hooks/hooks.json"), base, head, 10)

	want := []string{"claude/session-end", "claude/stop", "claude/prompt", "claude/prompt-long", "claude/prompt-cjk", "claude/write", "claude/edit"}
	if diff := cmp.Diff(want, f.handled()); diff != "" {
		t.Error(diff)
	}
	f.wantStored("claude/prompt", "1 $WORKSPACE $HOME/plugin-data\n")
	f.wantStored("claude/edit", "direct $HOME;\n", "second\n")
	if trial := f.head("claude/prompt", 10); trial.Values[result.StdoutTokens] == 0 {
		t.Errorf("stdout was not counted: %v", trial.Values)
	}
	if trial := f.head("claude/session-end", 10); trial.Values[result.SpawnMS] != 100 || !strings.Contains(trial.Error, "timed out") {
		t.Errorf("the hook's own timeout was not kept: %+v", trial)
	}
	if base, head := f.pair("claude/stop", 10); failed(base) != "" || !strings.HasPrefix(failed(head), "row_added") {
		t.Errorf("a handler was removed: base %+v, head %+v", base, head)
	}
}

func TestCodexProject(t *testing.T) {
	t.Parallel()
	f := prepared(t, strings.Replace(pluginConfig(".codex/hooks.json"), "env: {", "env: {PATH: $REV/bin:$PATH, ", 1), nil, files{
		"bin/save": save, "src/save": save,
		".codex/hooks.json": `{"hooks": {"PostToolUse": [
			{"matcher": "Write", "hooks": [{"type": "command", "command": "save claude=$CLAUDECODE."}]},
			{"matcher": "Bash", "hooks": [{"type": "command", "command": "src/save relative"}]}]}}`,
	}, 10)
	if diff := cmp.Diff([]string{"codex/shell", "codex/apply-patch", "codex/response-long", "codex/response-cjk"}, f.handled()); diff != "" {
		t.Error(diff)
	}
	f.wantStored("codex/apply-patch", "claude=.\n")
	f.wantStored("codex/shell", "relative\n")
}

func TestReplayCountsOnlyTheEventsThatAreHandled(t *testing.T) {
	t.Parallel()
	section, _, _ := strings.Cut(pluginConfig("hooks.json"), "  fill:")
	f := prepared(t, section, nil, files{
		"save": save, "hooks.json": `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "$CLAUDE_PLUGIN_ROOT/save"}]}]}}`,
	}, 6)
	if !strings.Contains(f.log.String(), "corpus 6 holds 6 rows") {
		t.Error(f.log)
	}
}

func TestHooksStartAsTheirHarnessStartsThem(t *testing.T) {
	t.Parallel()
	const report = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command":
		"test -S /dev/stdin && echo socket; shopt -q login_shell || echo ${BASH:+bash}; echo ${CLAUDE_ENV_FILE:+file}"}]}]}}`
	for file, test := range map[string]struct{ in, want string }{
		"hooks.json":       {in: "claude/session-start", want: `(?s)^socket.*file$`},
		"codex/hooks.json": {in: "event/codex-session-start", want: `^bash$`},
	} {
		f := prepared(t, "\n  hooks_json: "+file, nil, files{file: report}, 5)
		if got := f.head(test.in, 5).Output; !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s: %q", file, got)
		}
	}
}

func TestTheModelsStubsComeBeforeTheHooksOwnPath(t *testing.T) {
	t.Parallel()
	const section = "\n  command: sh -c summarize\n  env: {PATH: $REV/bin:$PATH}\n"
	checkout := files{"bin/summarize": "#!/bin/sh\nclaude -p Summarize >/dev/null\nexit 0\n", "bin/claude": "#!/bin/sh\n"}
	f := preparedFor(t, section, nil, checkout, 5, "machine/own-model")
	if trial := f.head("machine/own-model", 5); !strings.Contains(details(trial), "it starts another") {
		t.Errorf("the hook did not start the stub: %+v", trial)
	}
}
