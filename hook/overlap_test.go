package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// firstPair lets head lead, so that a pair in the wrong order shows.
func (f fixture) firstPair(name string) (base, head result.Trial) {
	f.t.Helper()
	trials := f.run(bench.Request{Cell: cell(name, 0), Rep: 1, Order: []result.Side{result.Head, result.Base}})
	return trials[1], trials[0]
}

func TestAFirstScriptedPairThatTiesRunsOnceInTwoSetsOfFolders(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	logger := shellHook(`[ ! -e ` + log + ` ] || echo "$HOME" >> ` + log)
	f := prepared(t, shellConfig, logger, logger, 0)
	if err := os.WriteFile(log, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	f.firstPair("event/notification")
	logged, _ := os.ReadFile(log)
	if homes := strings.Fields(string(logged)); len(homes) != 2 || len(lists.Unique(homes)) != 2 {
		t.Errorf("the hook ran in %q", homes)
	}
}

func TestAnAnswerThatDependsOnThePathIsNoDifference(t *testing.T) {
	t.Parallel()
	hasher := shellHook(`echo "project $(echo "$HOME" | cksum | tr 0-9 k-t)"`)
	base, head := prepared(t, shellConfig, hasher, hasher, 0).firstPair("recall/nothing-at-start")
	if base.Output == "" || base.Output != head.Output {
		t.Errorf("base printed %q, and head %q", base.Output, head.Output)
	}
}

func TestAFailureInTheFirstPairIsKeptThoughItDoesNotRepeat(t *testing.T) {
	t.Parallel()
	trap := filepath.Join(t.TempDir(), "trap")
	f := prepared(t, shellConfig, shellHook(""), shellHook(`if rm `+trap+` 2>/dev/null; then exit 1; fi`), 0)
	if err := os.WriteFile(trap, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if base, head := f.firstPair("event/notification"); failed(base) != "" || failed(head) != "exit_code" {
		t.Errorf("base failed %q, and head %q", failed(base), failed(head))
	}
}
