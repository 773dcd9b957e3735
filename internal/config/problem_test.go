package config_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	mcp     = "readtool:\n  mcp: x\n"
	command = "hook:\n  command: x\n"
	task    = mcp + "  tasks:\n    - id: a\n      prompt: p\n"
)

// Each case is a config, the position of its one error, and a part of the message.
var refusals = [][3]string{
	{"", "1:1", "has no suite"},
	{"just words", "1:1", "must be a mapping"},
	{"version: 2\n" + mcp, "1:10", `version is "2"; it must be 1`},
	{mcp + "  model: m", "3:3", `unknown key "model" in readtool; did you mean "models"?`},
	{mcp + "  zebra: m", "3:3", "valid choices: mcp, agent, env"},
	{mcp + "reps: 3", "3:1", "it belongs under readtool"},
	{mcp + "x-shared: &a {}", "3:1", `unknown key "x-shared" at the top level`},
	{mcp + "  <<: {zebra: 1}", "3:8", `unknown key "zebra"`},
	{mcp + "  <<: 3", "3:3", "<< merges a mapping"},
	{mcp + "base:\n  readtool: {reps: 5}", "4:14", `unknown key "reps" in base.readtool`},
	{mcp + "  mcp: y", "3:3", "already set on line 2"},
	{mcp + "---\n" + command, "3:1", "second YAML document"},
	{mcp + "...\n" + command, "4:1", "second YAML document"},
	{"---\n---\n" + mcp + "---\n---\n" + command, "6:1", "second YAML document"},
	{"readtool:\n\tmcp: x", "2:1", "indent with spaces"},
	{"readtool:\n  mcp: \"$REV/x\" arg", "2:17", "single quotes"},
	{"paths:\n-\n" + mcp, "2:2", `paths[0] is ""`},
	{"```yaml\n" + mcp, "1:1", "Markdown fence"},
	{"version:\u00a01\n" + mcp, "2:9", "no-break space"},
	{"build: npm\u00a0ci\n" + mcp, "1:8", "no-break space"},
	{mcp + "# caf\xe9", "3:6", "0xE9 is not UTF-8"},
	{mcp + "# \x1b", "3:3", "control character U+001B"},
	{"\xff\xfea\x00b", "1:2", "damaged"},
	{"paths:\n  - **/*.go\n" + mcp, "2:5", "put it in quotes"},
	{"paths:\n  - src\n  - !docs/**\n" + mcp, "3:5", "in quotes"},
	{"paths:\n  - src\n  - ! docs\n" + mcp, "3:5", "in quotes"},
	{"build: 'make\n" + mcp, "1:8", "check the indentation, quotes"},
	{"paths: [src\n" + mcp, "1:8", "quotes and brackets"},
	{"build: %make\n" + mcp, "1:8", "single quotes"},
	{`build: "make"# all`, "1:14", "a space before the #"},
	{`hook: {command: h $REV, env: {http://x}}`, "1:31", "not a variable's name"},
	{mcp + `  env: {A:"b, c"}`, "3:9", "a space after the colon"},
	{`providers: {openai: {params: {stop:"Note: x"}}}` + "\n" + mcp, "1:31", `a space after the colon of "stop:"`},
	{`providers: {openai: {params: {stop:'Note: x'}}}` + "\n" + mcp, "1:31", `a space after the colon of "stop:"`},
	{mcp + "  expect: {contains:[a]}", "3:21", "a space after each colon"},
	{mcp + "providers: {openai:{api: chat}}", "3:20", "a space after each colon"},
	{mcp + `  env: {A:"a #b"}`, "3:8", "a space after each colon"},
	{mcp + "budget: {usd:lots}", "3:14", "must be a number"},
	{"hook: &a\n  env: *a", "2:8", "has no anchor"},
	{mcp + "  reps: 0", "3:9", "from 1 to 1000"},
	{mcp + "  reps: 2.5", "3:9", "whole number"},
	{mcp + "  timeout: 300", "3:12", "with a unit"},
	{mcp + "  share: maybe", "3:10", "true or false"},
	{mcp + "  models: []", "3:11", "remove the key to get [probe]"},
	{mcp + "  models: a, b", "3:11", "write several as a list"},
	{mcp + "  models: [a, a]", "3:15", `repeats "a"`},
	{mcp + "  provider: opnai", "3:13", `did you mean "openai"?`},
	{mcp + "  env: [A=b]", "3:8", "NAME: value"},
	{mcp + "  env: {A: ~}", "3:12", "put it in quotes"},
	{mcp + "  env: {A: $SECRET}", "3:12", "list it in keep_env"},
	{mcp + "  env: {A-B: c}", "3:9", "not a variable's name"},
	{mcp + "  env:\n    A: ${{ secrets.A }}", "4:8", "only workflows expand"},
	{mcp + "  agent: y", "3:3", "is set beside mcp"},
	{mcp + "budget: {usd: $10}", "3:15", "must be a number"},
	{mcp + "budget: {usd: -1}", "3:15", "at least 0"},
	{mcp + "budget: {usd: NaN}", "3:15", "must be a number"},
	{"readtool:\n", "1:1", "needs mcp or agent"},
	{"readtool:\n  mcp: [node, x]", "2:8", "must be text"},
	{"readtool:\n  mcp: ' '", "2:8", "names no program"},
	{"readtool:\n  mcp: cd x && y", "2:8", "sh -c"},
	{"readtool:\n  mcp: x $(pwd)", "2:8", "sh -c"},
	{"readtool:\n  mcp: A=1 x", "2:8", "set the variable under env"},
	{"readtool:\n  mcp: x “$REV”", "2:8", "curly quotes"},
	{"readtool:\n  mcp: x $WORKSPCE", "2:8", `did you mean "WORKSPACE"?`},
	{"readtool:\n  mcp: x $TOKENIZER", "2:8", "give it a default under env"},
	{"readtool:\n  mcp: x $PROMPT", "2:8", "only for readtool.agent"},
	{"readtool:\n  agent: x $DB", "2:10", "only for a hook"},
	{"keep_env: [PROMPT]\nreadtool:\n  mcp: x $PROMPT", "1:12", "benchbot sets itself"},
	{"keep_env: [AWS_*]\n" + mcp, "1:12", "no $ or wildcard"},
	{"paths: ['src/[a']\n" + mcp, "1:9", "not a glob"},
	{"paths: a/**, b/**\n" + mcp, "1:8", "as a list"},
	{"paths: ['src\\**']\n" + mcp, "1:9", "forward slashes"},
	{task, "4:7", "needs contains, matches or not_matches"},
	{task + "      expect: {matches: '(?=a)'}", "6:25", "RE2"},
	{task + "      expect: {matches: \"\\bword\"}", "6:25", "use single quotes"},
	{task + "      expect: {contains: ['']}", "6:27", "every reply contains"},
	{task + "      expect: &e {contains: x}\n    - {id: A, prompt: p, expect: *e}", "7:12", "from line 4"},
	{task + "      expect: {contains: x}\n      workspace: a/../../b", "7:18", "inside the repository"},
	{mcp + "  tasks: [{id: ../a, prompt: p, expect: {contains: x}}]", "3:16", "letters, digits"},
	{"hook:\n  trials: 3", "1:1", "needs command or hooks_json"},
	{"hook:\n  hooks_json: /etc/hooks.json", "2:15", "inside the repository"},
	{"hook:\n  hooks_json: $REV/hooks.json", "2:15", "no variable"},
	{command + "  ceilings: {prompt: 5}", "3:3", "needs observation"},
	{command + "  fill: INSERT INTO t VALUES (?)", "3:9", ":text"},
	{command + "  scales: 1,000", "3:11", "no unit or comma"},
	{command + "  scales: [1,000]", "3:14", "comma"},
	{command + "  events: [{id: e}]", "3:13", "needs hook_event_name"},
	{command + "  events: [{id: e, harness: claude}]", "3:29", "valid choices: claude-code, codex"},
	{command + "  events: [{payload: {n: .nan}}]", "3:26", "JSON cannot"},
	{command + "  expect: {claude/promt: {skip: true}}", "3:12", `did you mean "claude/prompt"?`},
	{command + "  events: [{id: claude/stop, payload: {hook_event_name: Stop}}]", "3:17", "is built in"},
	{mcp + "  tasks: [{id: fifo_hang, prompt: p, expect: {contains: x}}]", "3:16", "is built in"},
	{mcp + "  files: {../x: text}", "3:17", "must lie under $WORKSPACE"},
	{command + "  db: $REV/store.db", "3:7", "must lie under $WORKSPACE"},
	{command + "  db: a[.db", "3:7", "not a glob"},
	{command + "  db: $CLAUDE_PLUGIN_DATA/a.db", "3:7", "only for hook.hooks_json"},
	{command + "  harness: codex", "3:3", "applies only to hooks_json"},
	{command + "base: {readtool: {mcp: x}}", "3:8", "no readtool suite"},
	{command + "base: {hook: {links: ''}}", "3:22", "not unset it"},
	{command + "base: {hook: {command: x $NOPE}}", "3:24", "names $NOPE"},
	{mcp + "providers: {mine: {}}", "3:13", "needs base_url"},
	{mcp + "providers: {mine: {base_url: 'localhost:80/v1'}}", "3:30", "http or https"},
	{mcp + "providers: {mine: {base_url: 'http://example.com/v1/chat/completions'}}", "3:30", "is an endpoint"},
}

func TestRefusals(t *testing.T) {
	for _, each := range refusals {
		text, at, want := each[0], "c.yml:"+each[1], each[2]
		_, err := format.Parse("c.yml", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), at) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q\n got %v\nwant %s ... %s", text, err, at, want)
		}
	}
}

func TestErrorsDoNotRepeatSecrets(t *testing.T) {
	for _, text := range []string{
		"providers: {openai: {key_env: sk-hunter2}}",
		"providers: {openai: {api_key: hunter2}}",
		"providers: {mine: {base_url: 'https://me:hunter2@example.com/v1'}}",
		"keep_env: [TOKEN=hunter2]",
		"  env: TOKEN=hunter2",
	} {
		if _, err := format.Parse("c.yml", []byte(mcp+text)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestManyProblemsAreListedInOrderAndCut(t *testing.T) {
	const maxProblems = 10
	text := mcp
	for i := range maxProblems + 3 {
		text += fmt.Sprintf("  unknown%d: 1\n", i)
	}
	_, err := format.Parse("c.yml", []byte(text))
	lines := strings.Split(fmt.Sprint(err), "\n")
	if len(lines) != maxProblems+1 || !strings.HasPrefix(lines[1], "c.yml:4:3:") || lines[maxProblems] != "c.yml: and 3 more" {
		t.Error(err)
	}
}

func TestLimits(t *testing.T) {
	laughs, staircase := "l0: &l0 [a, a]\n", ""
	for i := range 60 {
		laughs += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", i+1, i)
		staircase += strings.Repeat(" ", i) + "a:\n"
	}
	for name, each := range map[string][2]string{
		"size":         {mcp + "#" + strings.Repeat("x", 128<<10), "over 128 KiB"},
		"values":       {"[" + strings.Repeat("a,", 20_000) + "]", "20000 values"},
		"brackets":     {strings.Repeat("[", 5000), "32 levels"},
		"dashes":       {strings.Repeat("- ", 5000), "32 levels"},
		"indentation":  {staircase, "32 levels"},
		"aliases":      {laughs, "20000 values"},
		"aliased text": {"a: &a " + strings.Repeat("x", 10_000) + "\nb: [" + strings.Repeat("*a, ", 200) + "]", "1024 KiB"},
		"command":      {"hook:\n  command: x " + strings.Repeat("$(", 2000), "1000 brackets"},
	} {
		if _, err := format.Parse("c.yml", []byte(each[0])); err == nil || !strings.Contains(err.Error(), each[1]) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
