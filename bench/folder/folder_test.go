package folder_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/folder"
)

const samples = "../../internal/archive/testdata/format1"

func TestEveryKindOfFolderIsReadWhole(t *testing.T) {
	for name, want := range map[string]struct {
		pairs          int
		paired, report bool
	}{
		"comparison":      {pairs: 11, paired: true, report: true},
		"comparison/base": {pairs: 11},
		"killed":          {pairs: 1, paired: true},
		"label":           {pairs: 2},
	} {
		got, err := folder.Read(filepath.Join(samples, name))
		if err != nil {
			t.Fatal(err)
		}
		if len(got.Pairs) != want.pairs || (got.Report != nil) != want.report {
			t.Errorf("%s has %d pairs, and the report %v", name, len(got.Pairs), got.Report)
		}
		for _, pair := range got.Pairs {
			if (pair.Base != nil) != want.paired || pair.Head.Transcript == nil && pair.Head.Stored == "" {
				t.Errorf("%s: rep %d of %s is not whole", name, pair.Rep, pair.Cell)
			}
		}
	}
}

func TestAFolderWithNoResultsOrBadOnesIsAnError(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "missing")} {
		if _, err := folder.Read(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "run.json"), []byte(`{"format": 99}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := folder.Read(dir); err == nil || !strings.Contains(err.Error(), "has format 99") {
		t.Errorf("got %v", err)
	}
}
