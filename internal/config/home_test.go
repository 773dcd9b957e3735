package config_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/hook/hookconfig"

	"github.com/google/go-cmp/cmp"
)

func TestTildeIsTheTrialsHome(t *testing.T) {
	const text = `version: 1
readtool: {mcp: $REV/server, env: {CACHE: ~/cache}}
hook: {command: $REV/hook, db: ~/.mem/*.db, env: {STORE: ~/.mem/new.db, RANGE: ~1.2}}
base:
  readtool: {env: {CACHE: ~/old}}
  hook: {db: ~/old.db, env: {STORE: ~/old.db}}
`
	got, want := mustParse(t, text), mustParse(t, strings.ReplaceAll(text, "~/", "$HOME/"))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if value := hookconfig.Of(got).Env["RANGE"]; value != "~1.2" {
		t.Errorf("a value that is no path became %q", value)
	}
}
