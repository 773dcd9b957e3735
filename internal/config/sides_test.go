package config_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/config"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
)

func TestForSide(t *testing.T) {
	const head = "build: make\nreadtool: {mcp: new, env: {A: a, B: b}}\nhook: {hooks_json: h.json, rows: SELECT 1, db: x.db}\n"
	cfg := mustParse(t, head+"base: {build: '', readtool: {agent: old, env: {B: old}}, hook: {command: old}}")
	for side, want := range map[result.Side]string{
		result.Head: head,
		result.Base: "readtool: {agent: old, env: {A: a, B: old}}\nhook: {command: old, rows: SELECT 1, db: x.db}",
	} {
		if diff := cmp.Diff(mustParse(t, want), cfg.ForSide(side)); diff != "" {
			t.Errorf("%s: %s", side, diff)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	cfg := mustParse(t, "hook: {command: x, env: {A: a}, expect: {e: {exit: 2}}, events: [{id: e, payload: {hook_event_name: S, l: [{k: v}]}}]}")
	before, clone := cfg.Hash(), cfg.Clone()
	hookconfig.Of(clone).Env["A"], hookconfig.Of(clone).Scales[0], *hookconfig.Of(clone).Expect["e"].Exit = "b", 7, 0
	hookconfig.Of(clone).Events[0].Payload["l"].([]any)[0].(map[string]any)["k"] = "w"
	if cfg.Hash() != before || clone.Hash() == before {
		t.Errorf("editing the clone gave %+v", hookconfig.Of(cfg))
	}
}

func TestRevUnused(t *testing.T) {
	for text, want := range map[string]bool{
		"readtool: {mcp: server}":                                      true,
		"readtool: {mcp: x $REVISION, env: {REVISION: a}}":             true,
		"{readtool: {mcp: $REV/x}, hook: {command: x}}":                true,
		"readtool: {mcp: '${REV}/x'}":                                  false,
		"readtool: {agent: x, env: {PATH: $REV/bin}}":                  false,
		"readtool: {agent: x, files: {settings: $REV/extension}}":      false,
		"hook: {hooks_json: hooks.json}":                               false,
		"{readtool: {mcp: new}, base: {readtool: {mcp: old-release}}}": false,
	} {
		if got := mustParse(t, text).RevUnused(); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestTouches(t *testing.T) {
	for _, each := range []struct {
		paths, changed string
		want           bool
	}{
		{"", "a", true},
		{"tools/**", "README.md tools/a/b.go", true},
		{"tools/**", "toolshed/a", false},
		{"tools/**", "", false},
		{"./tools/", "tools/a/b.go", true},
		{"tools/*", "tools/a/b.go", false},
		{"*.{go,mod}", "go.mod", true},
		{"src/** !**/*.md", "src/a.md", false},
		{"src/** !**/*.md src/keep.md", "src/keep.md", true},
		{"!docs/**", "main.go", true},
		{"!docs/**", "docs/a.md", false},
	} {
		if got := (&config.Config{Paths: strings.Fields(each.paths)}).Touches(strings.Fields(each.changed)); got != each.want {
			t.Errorf("%+v: got %v", each, got)
		}
	}
}

func TestProviders(t *testing.T) {
	cfg := mustParse(t, mcp+`providers:
  openrouter: {base_url: "https://openrouter.ai/api/v1/", models: {m: {pin: p}}}
  openai: {base_url: "http://127.0.0.1:1/v1"}
  anthropic: {key_env: WORK_KEY}
`)
	for name, want := range map[string]config.Provider{
		"openrouter": {BaseURL: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY", API: "chat", Models: map[string]config.Model{"m": {Pin: "p"}}},
		"openai":     {BaseURL: "http://127.0.0.1:1/v1", API: "chat"},
		"anthropic":  {BaseURL: "https://api.anthropic.com/v1", KeyEnv: "WORK_KEY", API: "chat"},
		"ollama":     {BaseURL: "http://127.0.0.1:11434/v1", API: "chat"},
	} {
		got, err := cfg.ResolveProvider(name)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
	if got := cfg.KeyNames(); !slices.Equal(got, []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "WORK_KEY"}) {
		t.Errorf("key names: %v", got)
	}
}
