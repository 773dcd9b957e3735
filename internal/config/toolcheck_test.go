package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
)

func TestToolcheckSharesReadtoolsSubject(t *testing.T) {
	const shared = "readtool: {mcp: new, url: 'http://localhost:$PORT', env: {A: a, B: b}}\n"
	const address = "http://localhost:$PORT"
	type env = map[string]string
	for _, c := range []struct {
		name, text string
		base, head readtoolconfig.Subject
	}{
		{
			name: "by default",
			text: shared + "base: {readtool: {mcp: old}}",
			base: readtoolconfig.Subject{MCP: "old", Env: env{"A": "a", "B": "b"}},
			head: readtoolconfig.Subject{MCP: "new", URL: address, Env: env{"A": "a", "B": "b"}},
		},
		{
			name: "with variables of its own",
			text: shared + "toolcheck: {env: {B: own}}\nbase: {toolcheck: {env: {A: old}}}",
			base: readtoolconfig.Subject{MCP: "new", URL: address, Env: env{"A": "old", "B": "own"}},
			head: readtoolconfig.Subject{MCP: "new", URL: address, Env: env{"A": "a", "B": "own"}},
		},
		{
			name: "not when it has a command",
			text: shared + "toolcheck: {mcp: other}\nbase: {readtool: {mcp: old}}",
			base: readtoolconfig.Subject{MCP: "other"},
			head: readtoolconfig.Subject{MCP: "other"},
		},
	} {
		cfg := mustParse(t, c.text)
		for _, dropped := range []string{"hook", "readtool"} {
			cfg.DropSuite(dropped)
			for side, want := range map[result.Side]readtoolconfig.Subject{result.Base: c.base, result.Head: c.head} {
				if diff := cmp.Diff(want, toolcheckconfig.Of(cfg.ForSide(side)).Subject); diff != "" {
					t.Errorf("%s, %s, without %v: %s", c.name, side, dropped, diff)
				}
			}
		}
	}
}

func TestAFileExpectationMayBeALoneText(t *testing.T) {
	cfg := mustParse(t, "toolcheck: {mcp: x, scripts: {id: s, calls: {tool: t, expect: {files: {a: '', b: {exists: no}}}}}}")
	want := map[string]readtoolconfig.FileExpect{"a": {Equals: new(""), Exists: true}, "b": {}}
	if diff := cmp.Diff(want, toolcheckconfig.Of(cfg).Scripts[0].Calls[0].Expect.Files); diff != "" {
		t.Error(diff)
	}
}

func TestAScriptsCallMayLeanOnlyOnCallsThatHaveBeenAnswered(t *testing.T) {
	const refers = `arguments: {ids: ["see ${call%d.id}"]}`
	to := func(call int) string { return fmt.Sprintf(refers, call) }
	for _, c := range []struct {
		calls []string // the keys of each, beside its tool
		want  string   // nothing, if the script is valid
	}{
		{calls: []string{"", to(1)}},
		{calls: []string{"", "", "when: at_once, " + to(1)}},
		{calls: []string{"", "when: at_once", "when: after_restart, " + to(2), "when: after_upgrade, " + to(3)}},
		{calls: []string{to(1)}, want: "has ${call1.id}, and call 1 is not answered before this one is sent"},
		{calls: []string{"", to(0)}, want: "call 0 is not answered"},
		{calls: []string{"", to(3), ""}, want: "call 3 is not answered"},
		{calls: []string{"", "when: at_once, " + to(1)}, want: "call 1 is not answered"},
		{calls: []string{"", "", "when: at_once", "when: at_once, " + to(2)}, want: "call 2 is not answered"},
		{calls: []string{"", `arguments: {id: "${call1}"}`}, want: "has ${call1}, which is no reference"},
		{calls: []string{"", `arguments: {id: "${call1.id by hat}"}`}, want: "has ${call1.id by hat}, which is no reference"},
		{calls: []string{"", `arguments: {code: "${callback}"}`}},
		{calls: []string{"when: after_restart"}, want: "needs a call before this one"},
		{calls: []string{"", "when: after_upgrade", "when: after_upgrade"}, want: "is a second upgrade"},
		{calls: []string{"", "when: after_restrat"}, want: `did you mean "after_restart"`},
	} {
		text := "toolcheck: {mcp: x, scripts: [{id: s, calls: [{tool: t, " + strings.Join(c.calls, "}, {tool: t, ") + "}]}]}"
		_, err := format.Parse("c.yml", []byte(text))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", text, err, c.want)
		}
	}
}

func TestToolcheckProblems(t *testing.T) {
	const script = "toolcheck: {mcp: x, scripts: [{id: s, calls: [{tool: t, expect: "
	for text, want := range map[string]string{
		"toolcheck:": "toolcheck needs mcp or agent",
		"{hook: {command: x}, base: {toolcheck: {mcp: x}}}":        "has no toolcheck suite to override",
		"toolcheck: {mcp: x --port $PORT}":                         "set only beside a url",
		"toolcheck: {mcp: x, url: 'http://example.com:$PORT'}":     "the host must be 127.0.0.1",
		"toolcheck: {mcp: x, url: 'http://localhost:3000/mcp'}":    "its port must be $PORT",
		"toolcheck: {mcp: x, url: 'localhost:$PORT'}":              "must be an http address",
		"toolcheck: {mcp: x, url: 'http://u:p@localhost:$PORT'}":   "no user name or password",
		"readtool: {agent: x, url: 'http://localhost:$PORT'}":      "applies only to mcp",
		"toolcheck: {mcp: x, tool_results: txt}":                   `did you mean "text"`,
		"toolcheck: {mcp: x, values: {zone: []}}":                  "needs a list of values",
		"toolcheck: {mcp: x, scripts: [{id: s}]}":                  "needs calls",
		"toolcheck: {mcp: x, scripts: [{id: s, calls: [{}]}]}":     "needs a tool",
		script + "{matches: ['(']}}]}]}":                           "the syntax is RE2",
		script + "{files: {../a: x}}}]}]}":                         "inside the workspace",
		script + "{files: {a: {exists: false, contains: x}}}}]}]}": "cannot both be absent",
	} {
		if _, err := format.Parse("c.yml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
