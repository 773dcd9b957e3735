package config_test

import (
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
