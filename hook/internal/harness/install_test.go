package harness

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

func TestLayingOutAProjectLeavesTheCheckoutAlone(t *testing.T) {
	checkout, folders := t.TempDir(), NewFolders(t.TempDir())
	for _, name := range []string{".codex/hooks.json", ".claude/notes.md", "lib/top.sh", "src/lib/inner.sh", "src/.codex/notes.md"} {
		if err := WriteFiles(map[string]string{filepath.Join(checkout, name): name}); err != nil {
			t.Fatal(err)
		}
	}
	listCheckout := func() []string { return slices.Sorted(maps.Keys(workspace.TakeSnapshot(checkout, 0))) }
	before := listCheckout()

	hook := &Hook{Folders: folders, plugin: &plugin{root: checkout, settings: ".codex"}}
	project := folders.Session.Workspace
	err := errors.Join(os.MkdirAll(project+"/src", 0o755), hook.Install(project), hook.Install(project+"/src"),
		WriteFiles(map[string]string{project + "/.claude/worktrees/linked/.git": "gitdir: elsewhere\n"}))
	if err != nil {
		t.Fatal(err)
	}
	if after := listCheckout(); !slices.Equal(before, after) {
		t.Errorf("the checkout held %q, and now holds %q", before, after)
	}
	for _, name := range []string{".claude/notes.md", "lib/top.sh", "src/lib/inner.sh", "src/.codex/hooks.json"} {
		if _, err := os.Stat(filepath.Join(project, name)); err != nil {
			t.Error(err)
		}
	}
}
