package hook_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// onSearches is a plugin for a tool that few cases call, so that asking about them all is quick.
func onSearches(script, otherEvents string) files {
	return files{"guard.sh": script, "hooks.json": `{"hooks": {` + otherEvents +
		`"PreToolUse": [{"matcher": "Grep", "hooks": [{"type": "command", "command": ". $CLAUDE_PLUGIN_ROOT/guard.sh"}]}]}}`}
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

func TestDeletingARuleIsNoGainThoughOnlyItsFalseBlockIsMeasured(t *testing.T) {
	t.Parallel()
	const mention = "guard/safe-commit-message"
	const section = guardConfig + "\n  expect: {guard/*sweep*: {skip: true}}"
	const anywhere = `*'rm -rf'*`
	for _, test := range []struct {
		name string
		head files
		want result.Verdict
	}{
		{name: "the rule is deleted", head: guardWith("never"), want: result.NoChange},
		{name: "the rule is corrected", head: guardWith(`*'"git commit'*) ;; ` + anywhere), want: result.Improved},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := preparedFor(t, section, guardWith(anywhere), test.head, 5, mention)
			if report := f.judge(f.Running, mention); report.Verdict != test.want {
				t.Errorf("%s, %s: %+v", report.Verdict, report.Reason, report.Cells)
			}
		})
	}
}
