//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// brokenSQLite edits the installed server: a tool goes, a new argument is required, and no row is ever saved.
const brokenSQLite = `
s/name="append_insight"/name="add_insight"/
s/"table_name": {"type"/"schema": {"type": "string"}, &/
s/"required": \["table_name"\]/"required": ["table_name", "schema"]/
s/conn.commit()/conn.rollback()/
`

// One comparison shows both kinds of check, since each builds two virtual environments.
// It leaves out the generated calls, which TestAnyServerKnownPairs has.
func TestSQLiteServerWithAndWithoutScripts(t *testing.T) {
	t.Parallel()
	e := newSubjectExample(t, "mcp-sqlite")
	e.Env = append(e.Env, "PIP_FIND_LINKS="+testbot.Tool(t, "mcp-sqlite/wheels"))
	config, err := os.ReadFile(filepath.Join(e.Dir, ".github/benchbot.yml"))
	if err != nil {
		t.Fatal(err)
	}
	const build = "-r requirements.txt"
	patched := build + " && sed -i -f change.sed .venv/lib/*/site-packages/mcp_server_sqlite/server.py"
	e.Write(".github/benchbot.yml", strings.Replace(string(config), build, patched, 1))
	e.Write("change.sed", "")
	base := e.Commit("Let a commit edit the server")
	e.Write("change.sed", brokenSQLite)
	e.Commit("Break the server")

	// Every check that fails is listed, so this also shows that the example's scripts pass on base.
	failed := map[string]string{}
	for _, cell := range e.compare(result.Regressed, 1, "--base", base, "--tasks=interface/*,script/*").Cells {
		for _, check := range cell.Checks {
			if cell.Case == "interface/protocol" && !check.Status.Moved() {
				continue // the server's SDK has these gaps on both sides
			}
			if check.Choice && !check.Status.Moved() {
				continue // one script draws a refusal on purpose
			}
			failed[cell.Case] += string(check.Status) + ": " + check.Detail
		}
	}
	want := map[string]string{
		"interface/tools":           "worse: the tool append_insight is gone",
		"interface/required":        "worse: the argument schema of describe_table is newly required",
		"script/insert-then-select": failed["script/insert-then-select"],
	}
	if diff := cmp.Diff(want, failed); diff != "" {
		t.Error(diff)
	}
	if got := failed["script/insert-then-select"]; !strings.HasPrefix(got, `worse: read_query returned "[]"`) {
		t.Errorf("the script says %q", got)
	}
}
