package backup_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/hook/internal/backup"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func describe(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		var content []byte
		if entry.Type().IsRegular() {
			content, _ = os.ReadFile(filepath.Join(dir, name))
		}
		target, _ := os.Readlink(filepath.Join(dir, name))
		found[name] = fmt.Sprint(info.Mode(), target, string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestRestoreUndoesAnyChange(t *testing.T) {
	root := t.TempDir()
	live := filepath.Join(root, "live")
	shell(t, root, `mkdir -p live/sub; echo outside > outside; cd live
		seq 60000 > big; echo a > sub/small; echo b > fixed; chmod 400 fixed; ln -s big link`)
	want := describe(t, live)
	saved, err := backup.Take(live, filepath.Join(root, "saved"))
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range []string{
		"true",
		"echo z > sub/small",
		"printf X | dd of=big bs=1 seek=200000 conv=notrunc",
		"seq 9000 >> big; : > sub/small",
		"chmod 600 fixed; echo c > fixed; chmod 400 fixed; chmod 500 sub",
		"rm -r sub big; mkdir big; mkfifo sub; ln -sf fixed link",
		"mkdir -p new/deep; touch new/deep/file; chmod 500 new/deep",
		"rm big sub/small; ln -s ../outside big; ln ../outside sub/small",
		"rm -rf ../live",
	} {
		shell(t, live, change)
		if err := saved.Restore(live); err != nil {
			t.Fatalf("%s: %v", change, err)
		}
		if diff := cmp.Diff(want, describe(t, live)); diff != "" {
			t.Errorf("%s:\n%s", change, diff)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(root, "outside")); string(text) != "outside\n" {
		t.Errorf("a linked file now holds %q", text)
	}
}

func TestDiffPagesVisitsOnlyWhatDiffers(t *testing.T) {
	old := strings.Repeat("a", 300_000)
	changed := old[:150_000] + "b" + old[150_001:] + strings.Repeat("c", 5000)
	var pages []int64
	err := backup.DiffPages(strings.NewReader(changed), strings.NewReader(old), 4096, func(offset int64, _, _ []byte) error {
		pages = append(pages, offset/4096)
		return nil
	})
	if err != nil || !slices.Equal(pages, []int64{36, 73, 74}) {
		t.Errorf("pages %v, error %v", pages, err)
	}
}
