package config_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/config"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var format = config.Format{readtoolconfig.Suite, toolcheckconfig.Suite, hookconfig.Suite}

func mustParse(t testing.TB, text string) *config.Config {
	t.Helper()
	cfg, err := format.Parse("c.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestFullConfig(t *testing.T) {
	cfg, err := format.Load("testdata/full.yml")
	if err != nil {
		t.Fatal(err)
	}
	server := readtoolconfig.Subject{MCP: `node "$REV/tools/server.js" "$WORKSPACE"`}
	want := &config.Config{
		Version: 1, Paths: []string{"tools/**"}, Build: "npm ci", KeepEnv: []string{"MY_LOGIN"},
		Providers: map[string]config.Provider{"local": {BaseURL: "http://127.0.0.1:8080/v1", KeyEnv: "LOCAL_KEY"}},
		Budget:    config.Budget{Time: 30 * time.Minute, Tokens: 5_000_000, USD: 10},
	}
	want.Suites = config.Sections{
		"readtool": &readtoolconfig.Section{
			Subject:  server,
			Provider: "openrouter", Models: []string{"probe", "anthropic/claude-opus-4.8", "qwen/qwen3.8-max"},
			Reps: 3, MaxTurns: 40, Timeout: 300 * time.Second, ToolTimeout: 10 * time.Second, Share: true, Parallel: 6,
			Tasks: []readtoolconfig.Task{{
				ID: "launch_eta", Prompt: "Start the import and tell me when it will finish.", Workspace: "evals/import", AllowRead: true,
				Expect: readtoolconfig.Expect{Contains: []string{"ETA"}, Matches: []string{`\d+ minutes`}, NotMatches: []string{"cannot"}},
			}},
		},
		"toolcheck": &toolcheckconfig.Section{Subject: server, Timeout: 10 * time.Second},
		"hook": &hookconfig.Section{
			Subject: hookconfig.Subject{
				Command: `"$REV/bin/memhook" --harness "$HARNESS"`, Env: map[string]string{"MEMHOOK_DB": "$DB"}, DB: "$DB",
				Rows: "SELECT content, summary, metadata FROM memories", Observation: "SELECT content FROM memories",
				Ceilings: &hookconfig.Ceilings{Prompt: 2000, Response: 500}, Links: "SELECT count(*) FROM edges",
				Fill: "INSERT INTO memories(content) VALUES (:text)",
			},
			Scales: []int{100, 1000, 10000}, Trials: 8, TrialsWritten: true, Timeout: 30 * time.Second, Settle: 2 * time.Second,
		},
	}
	if diff := cmp.Diff(want, cfg); diff != "" {
		t.Error(diff)
	}
	if mustParse(t, "hook: {command: x}").Hash() == cfg.Hash() {
		t.Error("different configs have one hash")
	}
}

func TestLoadFindsTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "benchbot.yml")
	if _, err := format.Load(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "bot init") {
		t.Errorf("missing file: %v", err)
	}
	if _, err := format.Load(dir); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("folder: %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "benchbot.yaml"), []byte("hook: {comand: x}"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := format.Load(path); err == nil || !strings.Contains(err.Error(), "benchbot.yaml:1:8: unknown key") {
		t.Errorf("the error should name the .yaml file: %v", err)
	}
}

func TestEncodings(t *testing.T) {
	const text = "# café\nbuild: |\n  make\n  make 漢\nhook:\n  command: \"x\n    y\"\n"
	want := mustParse(t, text)
	if want.Build != "make\nmake 漢\n" || hookconfig.Of(want).Command != "x y" {
		t.Fatalf("got %q and %q", want.Build, hookconfig.Of(want).Command)
	}
	for _, each := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			saved, err := each.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, mustParse(t, saved)); diff != "" {
				t.Errorf("%v with %q: %s", each, lineEnd, diff)
			}
		}
	}
}

func TestOtherEncodingsAreRefusedByName(t *testing.T) {
	for _, each := range []encoding.Encoding{
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		saved, err := each.NewEncoder().String("# café\n" + command)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := format.Parse("c.yml", []byte(saved)); err == nil || !strings.Contains(err.Error(), "UTF-32, or in UTF-16 with no") {
			t.Errorf("%v: %v", each, err)
		}
	}
}

// Each pair is a way that people write a config, and the plain way.
var sameMeaning = map[string][2]string{
	"quoted numbers":     {`{version: "1", budget: {usd: '2.5'}, hook: {command: x, trials: "9"}}`, `{budget: {usd: 2.5}, hook: {command: x, trials: 9}}`},
	"number spellings":   {`hook: {command: x, scales: [1_000, 1e4, 5.0]}`, `hook: {command: x, scales: [1000, 10000, 5]}`},
	"durations":          {`hook: {command: x, timeout: 1m 30s, settle: 0}`, `hook: {command: x, timeout: 90s, settle: 0s}`},
	"booleans":           {`readtool: {mcp: x, share: No}`, `readtool: {mcp: x, share: false}`},
	"lone values":        {"paths: src/**\nreadtool:\n  mcp: x\n  models: m\n", `{paths: ["src/**"], readtool: {mcp: x, models: [m]}}`},
	"lone task":          {`readtool: {mcp: x, tasks: {id: 1, prompt: p, expect: {contains: 412}}}`, `readtool: {mcp: x, tasks: [{id: "1", prompt: p, expect: {contains: ["412"]}}]}`},
	"env values":         {"hook:\n  command: x\n  env:\n    A: 1.10\n    B: True\n    C: 0x1F\n    D:\n    E: 007\n    F: !!str 1\n    G: .inf\n", `hook: {command: x, env: {A: "1.10", B: "True", C: "0x1F", D: "", E: "007", F: "1", G: ".inf"}}`},
	"empty keys":         {"paths:\nbudget:\nbase:\nhook:\n  command: x\n  env:\n  trials:\n", `hook: {command: x}`},
	"spelled defaults":   {`readtool: {mcp: x, reps: 3, models: [probe], timeout: 5m, env: {}}`, `readtool: {mcp: x}`},
	"anchors":            {"readtool:\n  mcp: &run x\n  env: &env\n    A: a\nhook:\n  command: *run\n  env: *env\n", `{readtool: {mcp: x, env: {A: a}}, hook: {command: x, env: {A: a}}}`},
	"merge keys":         {"readtool:\n  mcp: x\n  env: &a {A: a, B: a}\n  files: &b {B: b, C: b}\nhook:\n  command: x\n  env:\n    A: own\n    <<: [*a, *b]\n", `{readtool: {mcp: x, env: {A: a, B: a}, files: {B: b, C: b}}, hook: {command: x, env: {A: own, B: a, C: b}}}`},
	"document markers":   {"%YAML 1.2\n---\nhook: {command: x}\n...\n", `hook: {command: x}`},
	"trailing marker":    {"# top\n---\nhook: {command: x}\n---\n# nothing\n", `hook: {command: x}`},
	"tabs after colons":  {"hook:\t\n  command:\tx\t# why\n  trials:\t9\t\n", `hook: {command: x, trials: 9}`},
	"tab in plain text":  {"build: a\tb\nhook: {command: x}", `{build: "a\tb", hook: {command: x}}`},
	"anchor on nothing":  {"hook:\n  command: x\n  env:\n    &unused\n  trials: 9", `hook: {command: x, trials: 9}`},
	"no space in braces": {`hook: {command:x, trials:9, events: [{id: e, payload: {hook_event_name:"Stop", n:3}}]}`, `hook: {command: x, trials: 9, events: [{id: e, payload: {hook_event_name: Stop, n: 3}}]}`},
	"dates and ids":      {`{providers: {openai: {params: {a: 2026-01-01, b: 12345e7, c: <<}}}, hook: {command: x}}`, `{providers: {openai: {params: {a: "2026-01-01", b: "12345e7", c: "<<"}}}, hook: {command: x}}`},
	"tab inside quotes":  {"build: 'a\tb'\nhook: {command: x}", `{build: "a\tb", hook: {command: x}}`},
	"JSON with tabs":     {"{\n\t\"hook\": {\n\t\t\"command\":\"x\",\n\t\t\"trials\":9\n\t}\n}", `hook: {command: x, trials: 9}`},
	"indented whole":     {"    hook:\n      command: x\n", `hook: {command: x}`},
	"emoji as in JSON":   {`hook: {command: x, env: {A: "a\ud83d\uDE00b"}}`, `hook: {command: x, env: {A: a😀b}}`},
	"emoji's escapes":    {`hook: {command: x, env: {A: '\ud83d\uDE00', B: "\\ud83d\\uDE00"}}`, `hook: {command: x, env: {A: "\x5Cud83d\x5CuDE00", B: "\x5Cud83d\x5CuDE00"}}`},
	"folded command":     {"hook:\n  command: >-\n    x\n    y\n", `hook: {command: x y}`},
}

func TestSpellingsMeanTheSame(t *testing.T) {
	for name, pair := range sameMeaning {
		t.Run(name, func(t *testing.T) {
			got, want := mustParse(t, pair[0]), mustParse(t, pair[1])
			if diff := cmp.Diff(want, got); diff != "" || got.Hash() != want.Hash() {
				t.Errorf("hashes %s and %s; %s", want.Hash(), got.Hash(), diff)
			}
		})
	}
}

func TestFreeFormValuesKeepTheirTypes(t *testing.T) {
	cfg := mustParse(t, `hook: {command: x, events: [{id: e, payload: {hook_event_name: Stop, n: 3, q: "3", f: -0.5, b: true, z: null, l: [1, {k: v}]}}]}`)
	want := hookconfig.Event{ID: "e", Harness: "claude-code", Payload: map[string]any{
		"hook_event_name": "Stop", "n": int64(3), "q": "3", "f": -0.5, "b": true, "z": nil, "l": []any{int64(1), map[string]any{"k": "v"}},
	}}
	want.KeyOrder = map[string][]string{"": {"hook_event_name", "n", "q", "f", "b", "z", "l"}, "l.1": {"k"}}
	if diff := cmp.Diff(want, hookconfig.Of(cfg).Events[0]); diff != "" {
		t.Error(diff)
	}
}

func TestCommandsMayNameWhatIsInScope(t *testing.T) {
	mustParse(t, `
keep_env: [MY_LOGIN]
readtool:
  agent: |
    run "$REV" ${WORKSPACE} $HOME $TMPDIR $BOT $PATH $LC_ALL $MY_LOGIN $MODE \
      "$PROMPT" $MODEL $BASE_URL $API_KEY ${OPTIONAL:-none} 'a | $LITERAL' \$ESCAPED
  env: {MODE: $MY_LOGIN, PRICE: $5}
  files: {$HOME/settings.json: '{"$schema": "$ANYTHING"}'}
hook:
  command: sh -c 'cat > "$1"' sh $DB $HARNESS
  db: ${HOME}/.mem/*.db
base:
  hook: {hooks_json: hooks.json, env: {OLD: $CLAUDE_PLUGIN_DATA}, db: $OLD/a.db}
`)
}
