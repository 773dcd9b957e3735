package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSwapNamesSwapsBothFilesOrNeither(t *testing.T) {
	dir := t.TempDir()
	one, other := filepath.Join(dir, "one"), filepath.Join(dir, "other")
	for _, path := range []string{one, other} {
		if err := os.WriteFile(path, []byte(path), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// A missing file cannot be renamed by anyone, where root could rename one in a read-only folder.
	for _, test := range []struct{ from, to, inOne string }{
		{from: one, to: filepath.Join(dir, "missing"), inOne: one},
		{from: filepath.Join(dir, "missing"), to: one, inOne: one},
		{from: one, to: other, inOne: other},
	} {
		err := swapNames(test.from, test.to)
		content, _ := os.ReadFile(one)
		entries, _ := os.ReadDir(dir)
		if err != nil || string(content) != test.inOne || len(entries) != 2 {
			t.Errorf("%+v: %v; one holds %q, among %v", test, err, content, entries)
		}
	}
}
