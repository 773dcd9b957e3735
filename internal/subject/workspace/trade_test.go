package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// twoCopies returns a folder that holds the restored copies "base" and "head", each with its name in data/store.
func twoCopies(t *testing.T) (root string, base, head workspace.Copy) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	restored := func(side string) workspace.Copy {
		dir := filepath.Join(root, side)
		shell(t, root, "mkdir -p "+side+"/data; echo "+side+" > "+side+"/data/store")
		saved := save(t, dir)
		restore(t, saved, dir)
		return workspace.Copy{Of: saved, Dir: dir}
	}
	return root, restored("base"), restored("head")
}

func TestTradedFilesAreRewrittenInPlace(t *testing.T) {
	root, base, head := twoCopies(t)
	ofHead, err := os.Stat(root + "/head/data/store")
	if err = errors.Join(err, workspace.Trade(base, head, 1)); err != nil {
		t.Fatal(err)
	}
	restore(t, base.Of, base.Dir)
	ofBase, _ := os.Stat(root + "/base/data/store")
	if content, _ := os.ReadFile(root + "/base/data/store"); string(content) != "base\n" || !os.SameFile(ofBase, ofHead) {
		t.Errorf("base's store holds %q, and is head's file: %t", content, os.SameFile(ofBase, ofHead))
	}
}

func TestTradeLeavesAStoreThatWasMovedBehindALink(t *testing.T) {
	root, base, head := twoCopies(t)
	shell(t, root, "mv head/data outside; ln -s ../outside head/data")
	if err := workspace.Trade(base, head, 1); err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(root + "/outside/store"); string(content) != "head\n" {
		t.Errorf("the file behind the link holds %q", content)
	}
}
