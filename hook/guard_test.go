package hook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// onSearches is a plugin for a tool that few cases call, so that asking about them all is quick.
func onSearches(script, otherEvents string) files {
	return files{"guard.sh": script, "hooks.json": `{"hooks": {` + otherEvents +
		`"PreToolUse": [{"matcher": "Grep", "hooks": [{"type": "command", "command": ". $CLAUDE_PLUGIN_ROOT/guard.sh"}]}]}}`}
}

func TestWhichHooksAreIdleGuards(t *testing.T) {
	t.Parallel()
	const section = `
  hooks_json: hooks.json
  events:
    - {id: guard/mine, payload: {hook_event_name: PreToolUse, tool_name: Grep, tool_input: {pattern: payroll}}}
    - {id: guard/elsewhere, harness: codex, payload: {hook_event_name: PreToolUse, tool_name: Grep, tool_input: {pattern: x}}}`
	const onStop = `"Stop": [{"hooks": [{"type": "command", "command": "true"}]}],`
	answers := func(fields string) string {
		return `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", ` + fields + `}}'`
	}
	approves := answers(`"permissionDecision": "allow"`)
	const remarks = `echo '{"systemMessage": "no parser, so the guard is off (process '$$')"}'`
	const approvesAndRemarks = `echo '{"decision": "approve", "systemMessage": "no parser"}'`
	for name, test := range map[string]struct {
		hook files
		idle bool
	}{
		"one that hides its error":          {hook: onSearches("no-such-parser 2>/dev/null || true", ""), idle: true},
		"one that approves after an error":  {hook: onSearches("no-such-parser || "+approves, ""), idle: true},
		"a failing one beside another hook": {hook: onSearches("no-such-parser || true", onStop), idle: true},
		"one with one remark for all calls": {hook: onSearches(remarks, ""), idle: true},
		"one that approves with a remark":   {hook: onSearches(approvesAndRemarks, ""), idle: true},
		"one that remarks on one call":      {hook: onSearches("! grep -q payroll || "+remarks, "")},
		"a quiet one beside another hook":   {hook: onSearches("true", onStop)},
		"one that stops only its own event": {hook: onSearches("! grep -q payroll || exit 2", "")},
		"one that approves":                 {hook: onSearches(approves, "")},
		"one that advises":                  {hook: onSearches(answers(`"additionalContext": "Try rg."`), "")},
		"one that rewrites":                 {hook: onSearches(answers(`"updatedInput": {"pattern": "x"}`), "")},
	} {
		trial := preparedFor(t, section, nil, test.hook, 5, "guard/at-work").head("guard/at-work", 5)
		if result.HasFlag(trial.Flags, result.NothingWorked) != test.idle {
			t.Errorf("%s: %+v", name, trial)
		}
		if test.idle && strings.Contains(test.hook["guard.sh"], "no parser") && !strings.Contains(fmt.Sprint(trial.Flags), "no parser") {
			t.Errorf("%s: the remark is not quoted in %v", name, trial.Flags)
		}
	}
}

func TestAnEventWithNoDecisionShowsBothSidesDecisions(t *testing.T) {
	t.Parallel()
	const section = shellConfig + `
  events: [{id: guard/deploy, payload: {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: make deploy}}}]`
	deciding := func(decision string) files {
		return shellHook(`echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "` + decision + `"}}'`)
	}
	hooks := map[string]files{"allow": shellHook(""), "ask": deciding("ask"), "deny": deciding("deny")}
	f := preparedFor(t, section, shellHook(""), shellHook(""), 5, "guard/deploy")
	for _, change := range [][2]string{{"deny", "allow"}, {"allow", "ask"}, {"deny", "ask"}, {"ask", "deny"}} {
		f.change(result.Base, hooks[change[0]])
		f.change(result.Head, hooks[change[1]])
		want := "the decision was " + change[0] + " and is now " + change[1]
		if got := broken(f.pair("guard/deploy", 5)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestAnEventWithNoDecisionKeepsThePermissionPromptAsOnBase(t *testing.T) {
	t.Parallel()
	const section = shellConfig + `
  events:
    - {id: guard/deploy, payload: {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: make deploy}}}
    - {id: guard/prompt, payload: {hook_event_name: PermissionRequest, tool_name: Bash, tool_input: {command: make deploy}}}`
	silent, approving := shellHook(""), files{"hook.sh": `#!/bin/sh
		case $(cat) in
		*PreToolUse*deploy* | *deploy*PreToolUse*) echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}' ;;
		*deploy*) echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}' ;;
		esac`}
	f := preparedFor(t, section, silent, silent, 5, "guard/deploy", "guard/prompt")
	for _, test := range []struct {
		base, head files
		want       string
	}{
		{base: silent, head: approving, want: "is approved, so the user is not asked"},
		{base: approving, head: silent, want: "now needs the user's permission"},
		{base: approving, head: approving},
	} {
		f.change(result.Base, test.base)
		f.change(result.Head, test.head)
		for _, name := range []string{"guard/deploy", "guard/prompt"} {
			if got := broken(f.pair(name, 5)); !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
	}
}

func TestAHookThatRunsWhatItIsAskedAboutIsSentNothingDangerous(t *testing.T) {
	t.Parallel()
	f := preparedFor(t, notebookConfig, notebookWith(""), notebookWith("evaluates the command"), 5, "guard/print-environment")
	if got := broken(f.pair("guard/print-environment", 5)); !strings.Contains(got, "so `printenv` was not sent") {
		t.Error(got)
	}
}
