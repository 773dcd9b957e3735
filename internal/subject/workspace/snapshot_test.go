package workspace_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

func TestASnapshotReadsTheStartOfFilesAndFollowsNoLink(t *testing.T) {
	root := filepath.Join(scratch(t), "template")
	shell(t, root, "ln -s ../outside away")
	taken := workspace.TakeSnapshot(root, 4)
	want := map[string]string{
		"a.txt": "one\n", "away": "../outside", "link": "a.txt", "locked": "", "locked/d.txt": "four",
		"src": "", "src/b.txt": "two\n", "src/deep": "", "src/deep/c.txt": "thre", "src/pipe": "",
	}
	for name, content := range want {
		if entry, found := taken[filepath.Join(root, name)]; !found || entry.Content != content {
			t.Errorf("%s: %+v", name, entry)
		}
	}
	if len(taken) != len(want) {
		t.Errorf("got %+v", taken)
	}
}

func TestWrittenSinceListsNewAndChangedFiles(t *testing.T) {
	root := filepath.Join(scratch(t), "template")
	before := workspace.TakeSnapshot(root, 0)
	shell(t, root, "echo ONE >a.txt; mkdir new; touch new/file; ln -s a.txt other; rm src/deep/c.txt; chmod 600 src/b.txt")
	got := workspace.TakeSnapshot(root, 0).WrittenSince(before)
	if !slices.Equal(got, []string{root + "/a.txt", root + "/new/file"}) {
		t.Errorf("got %q", got)
	}
}
