package toolcheck

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// startServers prepares every case but the generated calls on each side's command, in which $SELF is the test binary too.
func startServers(t *testing.T, root string, commands map[result.Side]string) opened {
	configs := map[result.Side]string{}
	for side, command := range commands {
		configs[side] = fmt.Sprintf("toolcheck: {env: {SELF: $BOT}, mcp: %q}", command)
	}
	o, _ := startOn(t, root, configs, comparison{}.runs)
	return o
}

// The server is given far more than the workspace, and takes relative paths from there, so only our own care confines it.
func TestNothingOutsideTheScratchFoldersIsWritten(t *testing.T) {
	t.Parallel()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	scratch := filepath.Join(root, "scratch")
	for _, dir := range []string{"head", "scratch/head"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o755))
		must(t, os.WriteFile(filepath.Join(root, dir, "notes.txt"), []byte("mine"), 0o644))
	}
	// A folder's time also shows a file that was made and removed again.
	outside := func() map[string]string {
		stamps := map[string]string{}
		must(t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || name == filepath.Join(scratch, "head") {
				return err
			}
			if entry.IsDir() && filepath.Dir(name) == filepath.Join(scratch, "head") {
				return filepath.SkipDir
			}
			info, err := entry.Info()
			stamps[name] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
			return err
		}))
		return stamps
	}
	before := outside()
	o := startServers(t, root, map[result.Side]string{result.Head: fmt.Sprintf("$BOT %s %q", referenceArgument, root)})
	writes := 0
	for _, cell := range o.run.Cells {
		if slices.Contains([]string{"read", "search", "find", "list"}, path.Dir(cell.Case)) {
			continue
		}
		trial := o.trials(t, cell.Case, 1, result.Head)[0]
		if strings.Contains(plainjson.Text(trial.Transcript), `"tool":"write_file"`) {
			writes++
		}
	}
	if diff := cmp.Diff(before, outside()); diff != "" || writes < 20 {
		t.Errorf("after %d cases that wrote: %s", writes, diff)
	}
}
