package toolcheck

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
	"github.com/benchbot/benchbot/internal/testing/planted"
)

func TestAToolThatLooksForARepositoryOnlyAsItStartsIsHeldToWhatItIgnores(t *testing.T) {
	t.Parallel()
	searcher := func(files string) string {
		return fakemcp.Spec{Tools: []fakemcp.Tool{textTool("grep", "", files, "pattern", "path")}}.Save(t)
	}
	all, unignored := searcher("ibex.md yak/ibex.txt"), searcher("ibex.md")
	command := func(inRepository string) string {
		return fmt.Sprintf(`/bin/sh -c 'test -e .git/HEAD && set -- %q; exec "$SELF" %s "$1"' sh %q`,
			inRepository, fakemcp.Argument, all)
	}
	o := startServers(t, t.TempDir(), map[result.Side]string{result.Base: command(unignored), result.Head: command(all)})
	base, head := o.pair(t, "workspace/git", 1)
	planted.Trips(t, "search/ignored-folder: skipped", base, head)
}

func TestAServerThatRefusesAnAwkwardWorkspaceFailsThatCase(t *testing.T) {
	t.Parallel()
	const sound = `$BOT ` + referenceArgument + ` "$WORKSPACE"`
	// With the second mistake, head allows another folder in place of the awkward one.
	for id, fault := range map[string]struct{ mistake, trips string }{
		"workspace/link":     {mistake: `test -L "$1" && exit 3`, trips: "starts"},
		"workspace/odd-path": {mistake: `test "${1#*[[]}" != "$1" && set -- "$HOME"`, trips: "read: whole"},
	} {
		broken := `/bin/sh -c '` + fault.mistake + `; exec "$SELF" ` + referenceArgument + ` "$1"' sh "$WORKSPACE"`
		root, _ := filepath.EvalSymlinks(t.TempDir())
		o := startServers(t, root, map[result.Side]string{result.Base: sound, result.Head: broken})
		for _, name := range []string{"workspace/link", "workspace/odd-path"} {
			base, head := o.pair(t, name, 1)
			if name == id {
				planted.Trips(t, fault.trips, base, head)
			} else if len(head.Checks) <= 6 || !check.List(slices.Concat(base.Checks, head.Checks)).AllPass() {
				t.Errorf("with the mistake of %s, %s gives base %+v\nand head %+v", id, name, base.Checks, head.Checks)
			}
		}
	}
}
