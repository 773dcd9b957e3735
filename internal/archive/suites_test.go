package archive_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
)

var ownSuites = result.Suites{{Name: "own", Score: "ok", Metrics: []result.MetricSpec{
	{Name: "ok", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
	{Name: "slack", Unit: result.Count, Better: result.Lower, Noise: result.Exact, Signed: true},
}}}

// ownFolder stores a pair of a suite that is not built in, in two variants.
func ownFolder(t *testing.T, suites result.Suites) (archive.Folder, []result.Pair) {
	folder, run := archive.Folder{Path: t.TempDir()}, result.Run{Format: result.Format, Suites: suites}
	var pairs []result.Pair
	for _, variant := range []string{"", "x/y"} {
		id, trial := result.CellID{Suite: "own", Case: "a", Variant: variant}, &result.Trial{}
		trial.Values = map[result.Metric]float64{"ok": 0.5, "slack": -2}
		run.Cells = append(run.Cells, result.PlannedCell{CellID: id, Reps: 1})
		pairs = append(pairs, result.Pair{Cell: id, Rep: 1, Phase: result.Screen, Base: trial, Head: trial})
	}
	must(t, folder.Fill(run, func(writer *archive.Writer) error {
		must(t, writer.Add(pairs[0]))
		return writer.Add(pairs[1])
	}))
	return folder, pairs
}

func TestADescribedSuiteComesBackAsItWasStored(t *testing.T) {
	folder, want := ownFolder(t, ownSuites)
	merged := archive.Folder{Path: t.TempDir()}
	must(t, archive.Merge(merged, []string{folder.Path}, archive.Origin{}))
	for _, each := range []archive.Folder{folder, merged} {
		got, err := each.Pairs()
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	side := archive.Folder{Path: filepath.Join(folder.Path, "head"), Label: "head"}
	if got, err := side.Pairs(); err != nil || len(got) != 2 {
		t.Errorf("one side, as a label, gave %v, %v", got, err)
	}
	_, err := os.Stat(filepath.Join(side.Path, "own", "x_y", "rep1.json"))
	must(t, err)
}

func TestASuiteWithNoDescriptionIsRefused(t *testing.T) {
	folder, pairs := ownFolder(t, ownSuites)
	must(t, folder.WriteRun(result.Run{Format: result.Format, Cells: []result.PlannedCell{{CellID: pairs[0].Cell, Reps: 1}}}))
	_, runErr := folder.ReadRun()
	_, pairsErr := folder.Pairs()
	writeErr := archive.Folder{Path: t.TempDir()}.Fill(result.Run{}, func(w *archive.Writer) error { return w.Add(pairs[0]) })
	for _, err := range []error{runErr, pairsErr, writeErr} {
		if err == nil || !strings.Contains(err.Error(), `unknown suite "own"`) {
			t.Errorf("got %v", err)
		}
	}
}

func TestShardsThatDescribeASuiteDifferentlyAreRefused(t *testing.T) {
	retitled := result.Suites{ownSuites[0]}
	retitled[0].Title = "Other"
	first, _ := ownFolder(t, ownSuites)
	second, _ := ownFolder(t, retitled)
	undescribed := archive.Folder{Path: t.TempDir()}
	must(t, undescribed.WriteRun(result.Run{Format: result.Format, Shard: result.Shard{Index: 1, Count: 3}}))
	for i, folder := range []archive.Folder{first, second} {
		run, err := folder.ReadRun()
		must(t, err)
		run.Cells, run.Shard = nil, result.Shard{Index: i + 2, Count: 3}
		must(t, folder.WriteRun(run))
	}
	shards := []string{undescribed.Path, first.Path, second.Path}
	err := archive.Merge(archive.Folder{Path: t.TempDir()}, shards, archive.Origin{})
	if err == nil || !strings.Contains(err.Error(), "describe their suites differently") {
		t.Errorf("got %v", err)
	}
}

func TestALabelsOwnDescriptionComesBeforeTheFixedOne(t *testing.T) {
	stored := archive.Folder{Path: filepath.Join("testdata", "format1", "label"), Label: "stored"}
	described := archive.Folder{Path: t.TempDir(), Label: "described"}
	suites := result.Suites{}.WithFormat1()[:1]
	suites[0].Title = "Its own"
	must(t, described.Fill(result.Run{Format: result.Format, Suites: suites}, func(w *archive.Writer) error {
		return w.Add(pairOf("a", 1, 1))
	}))
	labels := archive.Labels{Samples: map[result.CellID]*result.Pair{}}
	must(t, labels.Read(result.Base, stored))
	must(t, labels.Read(result.Head, described))
	readtool, _ := labels.Run.Suites.Find(result.Readtool)
	if _, err := labels.Run.Suites.Find(result.Hook); err != nil || readtool.Title != "Its own" {
		t.Errorf("readtool is titled %q, and hook gave %v", readtool.Title, err)
	}
}

// sideWithOwn stores a comparison whose head scored 0.5 against base and had these values by itself.
func sideWithOwn(t *testing.T, own map[result.Metric]float64) (comparison, side archive.Folder) {
	comparison, pairs := ownFolder(t, ownSuites)
	pairs[0].Head.Own = &result.Own{Values: own}
	writer, err := comparison.Open(ownSuites)
	must(t, err)
	must(t, writer.Add(pairs[0]))
	must(t, writer.Close())
	return comparison, archive.Folder{Path: filepath.Join(comparison.Path, "head"), Label: "head"}
}

func TestASideReadAsALabelIsWhatItDidByItself(t *testing.T) {
	comparison, side := sideWithOwn(t, map[result.Metric]float64{"ok": 0.25})
	for folder, want := range map[archive.Folder]float64{comparison: 0.5, side: 0.25} {
		pairs, err := folder.Pairs()
		must(t, err)
		if got := pairs[0].Head.Values["ok"]; got != want {
			t.Errorf("%+v gave the score %g, want %g", folder, got, want)
		}
	}
}

func TestASidesOwnValuesHaveTheBoundsOfAnyOthers(t *testing.T) {
	for want, own := range map[string]map[result.Metric]float64{
		"ok is 2, outside":        {"ok": 2},
		"ok is -1, outside":       {"ok": -1},
		"slack is 1e+300":         {"slack": 1e300},
		`"other" is no metric of`: {"other": 1},
	} {
		_, side := sideWithOwn(t, own)
		if _, err := side.Pairs(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", own, err)
		}
	}
}
