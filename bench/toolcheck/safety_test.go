package toolcheck

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// referenceArgument makes the test binary the reference server.
const referenceArgument = "reference"

// openReference prepares the suite on the reference server, with its scratch folder below root.
func openReference(t *testing.T, root string, commands map[result.Side]string) (*Suite, suite.Plan) {
	self, _ := os.Executable()
	setup := subject.Setup{
		Sides: map[result.Side]subject.Checkout{}, Scratch: filepath.Join(root, "scratch"), Host: subject.Host{Bot: self}, Logf: t.Logf,
	}
	for side, command := range commands {
		cfg, err := toolcheckconfig.Suite.Parse("config", fmt.Appendf(nil, "toolcheck: {env: {SELF: $BOT}, mcp: %q}", command))
		must(t, err)
		setup.Sides[side] = subject.Checkout{Dir: filepath.Join(root, "checkout"), Config: cfg}
	}
	planned, err := plan(setup.Sides[result.Head].Config, suite.Selection{})
	must(t, err)
	opened, err := New(setup)
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	must(t, opened.Prepare(t.Context(), nil))
	return opened, planned
}

// The server is given far more than the workspace, and takes relative paths from there, so only our own care confines it.
func TestNothingOutsideTheScratchFoldersIsWritten(t *testing.T) {
	t.Parallel()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	scratch := filepath.Join(root, "scratch")
	for _, dir := range []string{"checkout", "scratch/head"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o755))
		must(t, os.WriteFile(filepath.Join(root, dir, "notes.txt"), []byte("mine"), 0o644))
	}
	// A folder's time also shows a file that was made and removed again.
	outside := func() map[string]string {
		stamps := map[string]string{}
		must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == filepath.Join(scratch, "head") {
				return err
			}
			if entry.IsDir() && filepath.Dir(path) == filepath.Join(scratch, "head") {
				return filepath.SkipDir
			}
			info, err := entry.Info()
			stamps[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
			return err
		}))
		return stamps
	}
	before := outside()
	opened, planned := openReference(t, root, map[result.Side]string{result.Head: fmt.Sprintf("$BOT %s %q", referenceArgument, root)})
	writes := 0
	for _, cell := range planned.Cells {
		if operation := operationOf(cell.Case); operation == "read" || operation == "search" || operation == "find" || operation == "list" {
			continue
		}
		trials, err := opened.RunPair(t.Context(), bench.Request{Cell: cell.CellID, Rep: 1, Order: []result.Side{result.Head}})
		must(t, err)
		if strings.Contains(plainjson.Text(trials[0].Transcript), `"tool":"write_file"`) {
			writes++
		}
	}
	if diff := cmp.Diff(before, outside()); diff != "" || writes < 20 {
		t.Errorf("after %d cases that wrote: %s", writes, diff)
	}
}

func TestAServerThatRefusesAnAwkwardWorkspaceFailsThatCase(t *testing.T) {
	t.Parallel()
	const sound = `$BOT ` + referenceArgument + ` "$WORKSPACE"`
	for id, mistake := range map[string]string{
		"workspace/link":     `test -L "$1"`,
		"workspace/odd-path": `test "${1#*[[]}" != "$1"`,
	} {
		// On the awkward workspace, head allows another folder in its place.
		broken := `/bin/sh -c 'if ` + mistake + `; then set -- "$HOME"; fi; exec "$SELF" ` + referenceArgument + ` "$1"' sh "$WORKSPACE"`
		root, _ := filepath.EvalSymlinks(t.TempDir())
		opened, _ := openReference(t, root, map[result.Side]string{result.Base: sound, result.Head: broken})
		for _, name := range []string{"workspace/link", "workspace/odd-path"} {
			request := bench.Request{Cell: result.CellID{Case: name}, Rep: 1, Order: []result.Side{result.Base, result.Head}}
			trials, err := opened.RunPair(t.Context(), request)
			must(t, err)
			base, head := trials[0].Checks, trials[1].Checks
			if len(base) <= len(placedCases) || sharePassed(base) < 1 || (sharePassed(head) < 1) != (name == id) {
				t.Errorf("with the mistake of %s, %s gives base %+v\nand head %+v", id, name, base, head)
			}
		}
	}
}
