package config

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	cfg, err := Parse("c.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestFullConfig(t *testing.T) {
	cfg, err := Load("testdata/full.yml")
	if err != nil {
		t.Fatal(err)
	}
	want := &Config{
		Version: 1, Paths: []string{"tools/**"}, Build: "npm ci", KeepEnv: []string{"MY_LOGIN"},
		Providers: map[string]Provider{"local": {BaseURL: "http://127.0.0.1:8080/v1", KeyEnv: "LOCAL_KEY"}},
		Budget:    Budget{Time: 30 * time.Minute, Tokens: 5_000_000, USD: 10},
		Readtool: &Readtool{
			ReadtoolSubject: ReadtoolSubject{MCP: `node "$REV/tools/server.js" "$WORKSPACE"`},
			Provider:        "openrouter", Models: []string{"probe", "anthropic/claude-opus-4.8", "qwen/qwen3.8-max"},
			Reps: 3, MaxTurns: 40, Timeout: 300 * time.Second, ToolTimeout: 10 * time.Second, Share: true, Parallel: 6,
			Tasks: []Task{{
				ID: "launch_eta", Prompt: "Start the import and tell me when it will finish.", Workspace: "evals/import", AllowRead: true,
				Expect: Expect{Contains: []string{"ETA"}, Matches: []string{`\d+ minutes`}, NotMatches: []string{"cannot"}},
			}},
		},
		Hook: &Hook{
			HookSubject: HookSubject{
				Command: `"$REV/bin/memhook" --harness "$HARNESS"`, Env: map[string]string{"MEMHOOK_DB": "$DB"}, DB: "$DB",
				Rows: "SELECT content, summary, metadata FROM memories", Observation: "SELECT content FROM memories",
				Ceilings: &Ceilings{Prompt: 2000, Response: 500}, Links: "SELECT count(*) FROM edges",
				Fill: "INSERT INTO memories(content) VALUES (:text)",
			},
			Scales: []int{100, 1000, 10000}, Trials: 8, Timeout: 30 * time.Second, Settle: 2 * time.Second,
		},
	}
	if diff := cmp.Diff(want, cfg); diff != "" {
		t.Error(diff)
	}
	if mustParse(t, "hook: {command: x}").Hash() == cfg.Hash() {
		t.Error("different configs have one hash")
	}
}
