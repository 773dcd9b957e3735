package workspace_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

func save(t *testing.T, dir string) *workspace.Saved {
	t.Helper()
	saved, err := workspace.Save(dir, dir+"-saved")
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func restore(t *testing.T, saved *workspace.Saved, dir string) {
	t.Helper()
	if err := saved.Restore(dir); err != nil {
		t.Fatal(err)
	}
}

func TestRestoreUndoesWhatASubjectDid(t *testing.T) {
	dir := scratch(t)
	original, work, outside := filepath.Join(dir, "template"), filepath.Join(dir, "work"), filepath.Join(dir, "outside")
	shell(t, original, "chmod 755 locked; rm src/pipe; seq 60000 >big; echo b >fixed; chmod 400 fixed")
	want, wantOutside := describe(t, original), describe(t, outside)
	saved := save(t, original)
	restore(t, saved, work)
	acts := map[string]string{
		"one page":          `printf X | dd of=big bs=1 seek=200000 conv=notrunc`,
		"read-only file":    `chmod 600 fixed; echo c >fixed; chmod 400 fixed`,
		"hard link to keep": `rm big; ln ../outside/a.txt big`,
	}
	maps.Copy(acts, subjectActs)
	for _, name := range slices.Sorted(maps.Keys(acts)) {
		shell(t, work, "rm -f ../twin; "+acts[name])
		restore(t, saved, work)
		if diff := cmp.Diff(want, describe(t, work)) + cmp.Diff(wantOutside, describe(t, outside)); diff != "" {
			t.Fatalf("%s:\n%s", name, diff)
		}
	}
}

func TestRestoreSeesAWriteWithinOneTickOfTheClock(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "work")
	file := filepath.Join(dir, "file")
	shell(t, filepath.Dir(dir), "mkdir work")
	write := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	saved := save(t, dir)
	for range 5 {
		write("new")
		restore(t, saved, dir)
		if text, _ := os.ReadFile(file); string(text) != "old" {
			t.Fatalf("the file holds %q", text)
		}
	}
}

func TestDiffPagesVisitsOnlyWhatDiffers(t *testing.T) {
	old := strings.Repeat("a", 300_000)
	changed := old[:150_000] + "b" + old[150_001:] + strings.Repeat("c", 5000)
	var pages []int64
	err := workspace.DiffPages(strings.NewReader(changed), strings.NewReader(old), 4096, func(offset int64, _, _ []byte) error {
		pages = append(pages, offset/4096)
		return nil
	})
	if err != nil || !slices.Equal(pages, []int64{36, 73, 74}) {
		t.Errorf("pages %v, error %v", pages, err)
	}
}
