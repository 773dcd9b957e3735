//go:build e2e

package answer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestMain(m *testing.M) { os.Exit(testbot.RunOffline(m)) }

// mark stands in every context, so that the model's requests show whether it arrived.
const mark = "CONTEXT7431"

type sample struct {
	event string
	answer.Output
}

func samples() []sample {
	own := func(event, fields string) string {
		return fmt.Sprintf(`"hookSpecificOutput": {"hookEventName": %q, %s}`, event, fields)
	}
	const before, start, prompt, after, stop = "PreToolUse", "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"
	const added, denial = `"additionalContext": "` + mark + `"`, `"permissionDecision": "deny", "permissionDecisionReason": "No."`
	deny := "{" + own(before, denial) + "}"
	printed := func(event, stdout string) sample { return sample{event, answer.Output{Stdout: stdout}} }
	object := func(event, fields string) sample { return printed(event, "{"+fields+"}") }
	return []sample{
		printed(before, deny),
		printed(before, "starting\n"+deny),
		printed(before, deny+"\n"+deny),
		printed(before, "\ufeff"+deny),
		{before, answer.Output{ExitCode: 1, Stdout: deny}},
		{before, answer.Output{ExitCode: 1, Stderr: "No."}},
		{before, answer.Output{ExitCode: 2, Stderr: "No."}},
		{before, answer.Output{ExitCode: 2, Stdout: "No."}},
		{before, answer.Output{Stdout: deny, Async: true}},
		object(before, own(before, `"permissionDecision": "deny"`)),
		object(before, own(before, `"permissionDecision": "ask", "permissionDecisionReason": "Sure?"`)),
		object(before, own(before, `"permissionDecision": "allow"`)),
		object(before, own(before, `"permissionDecision": "block"`)),
		object(before, own(after, denial)),
		object(before, own(before, added)),
		object(before, own(before, denial)+`, "extra": 1`),
		object(before, own(before, denial)+`, "reason": null`),
		object(before, `"hookSpecificOutput": {`+denial+`}`),
		object(before, denial),
		object(before, `"decision": "block", "reason": "No."`),
		object(before, `"decision": "deny", "reason": "No."`),
		object(before, `"continue": false`),
		printed(start, mark),
		printed(start, "[notes] "+mark),
		printed(start, "{"+mark+"}"),
		{start, answer.Output{ExitCode: 1, Stdout: mark}},
		object(start, own(start, added)),
		object(start, own(start, `"additionalContext": "`+mark+`\ud83d"`)),
		object(start, added),
		object(start, `"systemMessage": "`+mark+`"`),
		printed(prompt, mark),
		{prompt, answer.Output{ExitCode: 2, Stderr: "No."}},
		object(prompt, `"decision": "block"`),
		object(prompt, `"continue": false`),
		printed(after, mark),
		{after, answer.Output{ExitCode: 2, Stderr: mark}},
		object(after, own(after, added)),
		object(after, `"continue": true, "suppressOutput": true`),
		printed(stop, mark),
		{stop, answer.Output{ExitCode: 2, Stderr: "Go on."}},
		object(stop, own(stop, added)),
		object(stop, `"decision": "block", "reason": "Go on."`),
	}
}

// effect is what can be seen of an answer from outside the harness.
type effect struct{ Blocked, ContextAdded, Failed bool }

func (s sample) predict(harness string) effect {
	a := answer.Read(harness, s.event, s.Output)
	denies := s.ExitCode == answer.BlockingExit && answer.HeedsBlockingExit(s.event)
	// With nobody to ask, a question blocks the call too.
	return effect{
		Blocked: a.Decision != answer.Allow, ContextAdded: strings.Contains(a.Context, mark),
		Failed: a.Rejected != "" || s.ExitCode != 0 && !denies,
	}
}

// harness says how to run one of the two programs in a home folder.
type harness struct {
	name, hooksFile string
	call            fakeprovider.Call // a harmless command that leaves a file
	command         func(t *testing.T, home, url string) (args, env []string)
	failed          func(s sample, output string) bool
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func (h harness) observe(t *testing.T, s sample) effect {
	home, workspace := t.TempDir(), t.TempDir()
	writeFile(t, home+"/stdout", s.Stdout)
	writeFile(t, home+"/stderr", s.Stderr)
	// It answers only once, or a Stop hook would never let the agent stop.
	script := fmt.Sprintf(`cd "$HOME"; [ -e fired ] && exit; cat > fired; cat stdout; cat stderr >&2; exit %d`, s.ExitCode)
	handler, _ := json.Marshal(map[string]any{"type": "command", "command": script, "async": s.Async})
	writeFile(t, filepath.Join(home, h.hooksFile), fmt.Sprintf(`{"hooks": {%q: [{"hooks": [%s]}]}}`, s.event, handler))
	model := fakeprovider.Start(t, func(r fakeprovider.Request) fakeprovider.Reply {
		if r.Number == 1 {
			return fakeprovider.Reply{Calls: []fakeprovider.Call{h.call}}
		}
		return fakeprovider.Reply{Text: "Done."}
	})

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	args, env := h.command(t, home, model.URL)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = workspace, append(env, "HOME="+home, "PATH=/usr/bin:/bin", "SHELL=/bin/bash")
	output, err := cmd.CombinedOutput()
	if _, missing := os.Stat(home + "/fired"); missing != nil && !s.Async {
		t.Fatalf("the hook never ran: %v\n%s", err, output)
	}

	requests := model.Requests()
	_, notRun := os.Stat(workspace + "/ran")
	seen := effect{Blocked: notRun != nil, Failed: h.failed(s, string(output))}
	if s.event == "Stop" {
		seen.Blocked = len(requests) > 2
	}
	for _, request := range requests {
		seen.ContextAdded = seen.ContextAdded || strings.Contains(request.Body, mark)
	}
	return seen
}

func (h harness) agreesWithOurReading(t *testing.T) {
	for _, s := range samples() {
		if seen, read := h.observe(t, s), s.predict(h.name); seen != read {
			t.Errorf("%s %+v:\nit did  %+v\nwe read %+v", s.event, s.Output, seen, read)
		}
	}
}

func TestClaudeCodeReadsAnswersAsWeDo(t *testing.T) {
	harness{
		name: fixtures.ClaudeCode, hooksFile: ".claude/settings.json",
		call: fakeprovider.Call{Name: "Bash", Arguments: `{"command": "touch ran"}`},
		command: func(t *testing.T, _, url string) (args, env []string) {
			const flags = "-p go --model claude-opus-4-8 --tools Bash --allowedTools Bash " +
				"--output-format stream-json --verbose --include-hook-events"
			return append([]string{testbot.Tool(t, "claude-code/claude")}, strings.Fields(flags)...), []string{
				"ANTHROPIC_BASE_URL=" + strings.TrimSuffix(url, "/v1"), "ANTHROPIC_API_KEY=dummy", "DISABLE_TELEMETRY=1",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1",
			}
		},
		// It logs the exit code that denies as an error too.
		failed: func(s sample, output string) bool {
			return strings.Contains(output, `"outcome":"error"`) && s.ExitCode != answer.BlockingExit
		},
	}.agreesWithOurReading(t)
}

const codexConfig = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics = {enabled = false}
feedback = {enabled = false}
features = {apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false}
model_providers.scripted = {name = "scripted", base_url = %q, env_key = "SCRIPTED_KEY", wire_api = "responses"}
`

func TestCodexReadsAnswersAsWeDo(t *testing.T) {
	folder := t.TempDir()
	manifest, err := os.ReadFile(testbot.Tool(t, "subjects/cached-codex.json"))
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, folder+"/package.json", string(manifest))
	install := exec.Command("npm", "install", "--offline", "--ignore-scripts", "--no-audit", "--no-fund",
		"--prefix", folder, "--cache", testbot.Tool(t, "subjects/npm"))
	output, err := install.CombinedOutput()
	programs, _ := filepath.Glob(folder + "/node_modules/@openai/*/vendor/*/bin/codex")
	if len(programs) == 0 {
		t.Fatalf("Codex was not installed: %v\n%s", err, output)
	}
	harness{
		name: fixtures.Codex, hooksFile: ".codex/hooks.json",
		call: fakeprovider.Call{Name: "exec_command", Arguments: `{"cmd": "touch ran"}`},
		command: func(t *testing.T, home, url string) (args, env []string) {
			writeFile(t, home+"/.codex/config.toml", fmt.Sprintf(codexConfig, url))
			// The hooks are this test's own, and Codex's sandbox cannot start in every container.
			const flags = "exec --skip-git-repo-check --dangerously-bypass-hook-trust -s danger-full-access go"
			return append(programs[:1:1], strings.Fields(flags)...), []string{"SCRIPTED_KEY=dummy"}
		},
		failed: func(s sample, output string) bool { return strings.Contains(output, "hook: "+s.event+" Failed") },
	}.agreesWithOurReading(t)
}
