package toolcheck

import (
	"fmt"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func TestAToolThatLooksForARepositoryOnlyAsItStartsIsHeldToWhatItIgnores(t *testing.T) {
	t.Parallel()
	finding := func(files string) string {
		return fakemcp.Spec{Tools: []fakemcp.Tool{textTool("grep", "", files, "pattern", "path")}}.Save(t)
	}
	all, unignored := finding("ibex.md yak/ibex.txt"), finding("ibex.md")
	command := func(inRepository string) string {
		return fmt.Sprintf(`/bin/sh -c 'test -e .git/HEAD && set -- %q; exec "$SELF" %s "$1"' sh %q`,
			inRepository, fakemcp.Argument, all)
	}
	opened, _ := openReference(t, t.TempDir(), map[result.Side]string{result.Base: command(unignored), result.Head: command(all)})
	request := bench.Request{Cell: result.CellID{Case: "workspace/git"}, Rep: 1, Order: []result.Side{result.Base, result.Head}}
	trials, err := opened.RunPair(t.Context(), request)
	must(t, err)
	skips := func(check result.Check) bool { return check.Name == "search/ignored-folder: skipped" && check.Passed }
	if !slices.ContainsFunc(trials[0].Checks, skips) || slices.ContainsFunc(trials[1].Checks, skips) {
		t.Errorf("base has %+v\nand head %+v", trials[0].Checks, trials[1].Checks)
	}
}
