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

func TestWhichHooksAreIdleGuards(t *testing.T) {
	t.Parallel()
	const section = `
  hooks_json: hooks.json
  events: [{id: guard/mine, payload: {hook_event_name: PreToolUse, tool_name: Grep, tool_input: {pattern: payroll}}}]`
	const onStop = `"Stop": [{"hooks": [{"type": "command", "command": "true"}]}],`
	answers := func(fields string) string {
		return `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", ` + fields + `}}'`
	}
	approves := answers(`"permissionDecision": "allow"`)
	for name, test := range map[string]struct {
		hook files
		idle bool
	}{
		"one that hides its error":          {hook: onSearches("no-such-parser 2>/dev/null || true", ""), idle: true},
		"one that approves after an error":  {hook: onSearches("no-such-parser || "+approves, ""), idle: true},
		"a failing one beside another hook": {hook: onSearches("no-such-parser || true", onStop), idle: true},
		"a quiet one beside another hook":   {hook: onSearches("true", onStop)},
		"one that stops only its own event": {hook: onSearches("! grep -q payroll || exit 2", "")},
		"one that approves":                 {hook: onSearches(approves, "")},
		"one that advises":                  {hook: onSearches(answers(`"additionalContext": "Try rg."`), "")},
		"one that rewrites":                 {hook: onSearches(answers(`"updatedInput": {"pattern": "x"}`), "")},
	} {
		trial := prepared(t, section, nil, test.hook, 5).head("guard/at-work", 5)
		if result.HasFlag(trial.Flags, result.NothingWorked) != test.idle {
			t.Errorf("%s: %+v", name, trial)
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
	for _, change := range [][2]string{{"deny", "allow"}, {"allow", "ask"}, {"deny", "ask"}, {"ask", "deny"}} {
		f := prepared(t, section, hooks[change[0]], hooks[change[1]], 5)
		want := "the decision was " + change[0] + " and is now " + change[1]
		if got := broken(f.pair("guard/deploy", 5)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
