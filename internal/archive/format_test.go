package archive_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
)

// The samples are the output of real runs, and are never edited: users have files like them.
func TestFormat1OpensWhole(t *testing.T) {
	sample := func(name string) string { return filepath.Join("testdata", "format1", name) }
	folder := archive.Folder{Path: sample("comparison")}
	run, err := folder.ReadRun()
	must(t, err)
	var pairs []result.Pair
	must(t, folder.EachPair(func(pair result.Pair) error {
		if pair.Cell.Suite == result.Readtool && len(pair.Head.Transcript.Steps) == 0 || pair.Cell.Suite == result.Hook && len(pair.Base.Checks) == 0 {
			t.Errorf("%s rep %d lost its details", pair.Cell, pair.Rep)
		}
		pairs = append(pairs, pair)
		return nil
	}))
	stored, err := archive.ReadReport(folder.Path)
	must(t, err)
	judged := bench.Judge(run, pairs)
	if judged.Verdict != result.Regressed || stored.Verdict != judged.Verdict || judged.Coverage != stored.Coverage || len(judged.Cells) != 2 {
		t.Fatalf("judged %s on %+v; stored %s on %+v", judged.Verdict, judged.Coverage, stored.Verdict, stored.Coverage)
	}
	for i, cell := range stored.Cells {
		for metric, want := range cell.Metrics {
			got := judged.Cells[i].Metrics[metric]
			if !cmp.Equal([]*float64{got.Base, got.Head}, []*float64{want.Base, want.Head}) {
				t.Errorf("%s: the trials no longer give the stored %s", cell.CellID, metric)
			}
		}
	}
	if difference := judged.Cells[0].Difference; difference == nil || *difference != *stored.Cells[0].Difference {
		t.Errorf("the first difference is %+v", difference)
	}

	for name, c := range map[string]struct {
		label string
		pairs int
	}{"label": {"before", 2}, "killed": {"", 1}} {
		folder := archive.Folder{Path: sample(name), Label: c.label}
		_, err := folder.ReadRun()
		must(t, err)
		if pairs, err := folder.Pairs(); err != nil || len(pairs) != c.pairs {
			t.Errorf("%s has %d pairs, %v", name, len(pairs), err)
		}
	}
}
