package archive_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func pairOf(name string, rep int, tokens float64) result.Pair {
	trial := &result.Trial{Values: map[result.Metric]float64{result.Accuracy: 1, result.TotalTokens: tokens}}
	return result.Pair{Cell: result.CellID{Suite: result.Readtool, Case: name, Variant: "org/model"}, Rep: rep, Phase: result.Screen, Base: trial, Head: trial}
}

func write(t interface{ Fatal(...any) }, folder archive.Folder, pairs ...result.Pair) {
	writer, err := folder.Open(result.Suites{}.WithFormat1())
	must(t, err)
	for _, pair := range pairs {
		must(t, writer.Add(pair))
	}
	must(t, writer.Close())
}

func TestAnyPairComesBackAsItWasStored(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String()
		id := result.CellID{Suite: result.Readtool, Case: "t" + text.Draw(t, "case"), Variant: "org/model:free",
			Setting: rapid.StringN(0, 10, 40).Draw(t, "setting")}
		pair := result.Pair{Cell: id, Rep: rapid.IntRange(1, 99).Draw(t, "rep"), Phase: result.Confirm, Lead: result.Head, Provider: "local",
			Difference: &result.Difference{Diff: text.Draw(t, "diff")},
			Base: &result.Trial{
				Values:        map[result.Metric]float64{result.Accuracy: rapid.Float64Range(0, 1).Draw(t, "score"), result.WallS: rapid.Float64Range(0, 1e9).Draw(t, "wall")},
				FinalResponse: text.Draw(t, "reply"), Usage: result.Usage{ModelCalls: 2, USD: new(0.5)},
				Transcript: &result.Transcript{Steps: []result.Step{{Tool: "read", Text: text.Draw(t, "result"), Truncated: true}}},
			},
			Head: &result.Trial{Error: "e" + text.Draw(t, "error"), ProviderFault: true},
		}
		dir, err := os.MkdirTemp(root, "")
		must(t, err)
		folder := archive.Folder{Path: dir}
		write(t, folder, pair)
		samples, err := folder.Samples(map[result.CellID]int{id: pair.Rep})
		must(t, err)
		if diff := cmp.Diff([]result.Pair{pair}, samples, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAKilledRunKeepsItsWholePairs(t *testing.T) {
	live := archive.Folder{Path: t.TempDir()}
	writer, err := live.Open(result.Suites{}.WithFormat1())
	must(t, err)
	defer writer.Close()
	for _, pair := range []result.Pair{pairOf("a", 1, 10), pairOf("b", 1, 20), pairOf("c", 1, 30)} {
		must(t, writer.Add(pair))
	}
	if _, err := live.Open(result.Suites{}.WithFormat1()); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("a second writer got %v", err)
	}
	journal, err := os.ReadFile(filepath.Join(live.Path, "journal.jsonl"))
	must(t, err)

	killed := archive.Folder{Path: t.TempDir()}
	must(t, os.WriteFile(filepath.Join(killed.Path, "journal.jsonl"), journal[:len(journal)-20], 0o644))
	wantPairs := func(want ...result.Pair) {
		t.Helper()
		got, err := killed.Pairs()
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	wantPairs(pairOf("a", 1, 10), pairOf("b", 1, 20))
	write(t, killed, pairOf("b", 1, 21), pairOf("a", 10, 1), pairOf("a", 2, 2))
	wantPairs(pairOf("a", 1, 10), pairOf("b", 1, 21), pairOf("a", 2, 2), pairOf("a", 10, 1))
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	text := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o644) }
	}
	records := func(list string) func(string) error {
		return text(`{"model": "m", "rep": 1, "records": [` + list + `]}`)
	}
	for want, create := range map[string]func(path string) error{
		"rep1.json:2: not UTF-8 JSON":       text("{\n\"model\": oops}"),
		"has format 2":                      text(`{"format": 2, "records": "another shape"}`),
		"is not a rep file":                 text(`{"model": "m"}`),
		"record 1: a record has no task_id": records(`{"score": 1}`),
		`total_tokens is "12k", not a`:      records(`{"task_id": "a", "total_tokens": "12k"}`),
		"accuracy is 100, outside 0 to 1":   records(`{"task_id": "a", "score": 100}`),
		`task "a" is there twice`:           records(`{"task_id":"a","score":1}, {"task_id":"a","score":1}`),
		"is not a regular file":             func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"rep1.json is not a regular file":   func(path string) error { return os.Symlink("elsewhere", path) },
		"the limit is 128 MiB": func(path string) error {
			must(t, text("")(path))
			return os.Truncate(path, 1<<30)
		},
	} {
		folder := archive.Folder{Path: t.TempDir(), Label: "label"}
		must(t, create(filepath.Join(folder.Path, "rep1.json")))
		if _, err := folder.Pairs(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAForgedVariantCannotLeaveTheFolder(t *testing.T) {
	folder, pair := archive.Folder{Path: t.TempDir()}, pairOf("a", 1, 1)
	pair.Cell.Variant = ".."
	write(t, folder, pair)
	_, err := os.Stat(filepath.Join(folder.Path, "head", "%2E.", "rep1.json"))
	must(t, err)
}

// Whatever a folder holds, it is refused or it gives a report that can be written.
func FuzzFolder(f *testing.F) {
	f.Add(`{"format":1,"cells":[{"suite":"readtool","case":"a","variant":"m","reps":3}]}`,
		`{"model":"m","rep":1,"records":[{"task_id":"a","score":1,"total_tokens":0,"usage":{"usd":1e308}}]}`,
		`{"cell":{"suite":"readtool","case":"a","variant":"m"},"rep":2,"records":{"base":{"task_id":"a","score":0},"head":{"task_id":"a","error":"x"}}}`+"\n")
	f.Add(`{"format":1,"shard":{"index":1,"count":2},"cells":[{"suite":"hook","case":"a","variant":"5","reps":3,"shard":1}]}`,
		`{"rows":5,"rep":-1,"records":[{"task_id":"a","score":1,"spawn_ms":0,"process_tax_ms":-3,"write_ms":1,"stages":{"s":1e308},"checks":[{"name":"c"}]}]}`, "")
	f.Add(`{"format":1,"cells":[{"suite":"s","case":"a","variant":"","reps":3}],"suites":[{"name":"s","score_metric":"ok","stages_of":"gone","metrics":[
		{"name":"ok","unit":"share","better":"higher","noise":"sampled","decides":true,"p95_of":"t"},
		{"name":"t","unit":"share","better":"lower","noise":"timing","decides":true,"latency":true,"signed":true}]}]}`,
		`{"suite":"s","rep":1,"records":[{"task_id":"a","score":0,"t":-3,"stages":{"s":1}}]}`, "")
	f.Fuzz(func(t *testing.T, run, rep, journal string) {
		folder := archive.Folder{Path: t.TempDir()}
		for path, text := range map[string]string{"run.json": run, "base/m/rep1.json": rep, "head/m/rep1.json": strings.ReplaceAll(rep, ":0", ":1"), "journal.jsonl": journal} {
			path = filepath.Join(folder.Path, path)
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(text), 0o644))
		}
		plan, runErr := folder.ReadRun()
		pairs, pairsErr := folder.Pairs()
		if runErr == nil && pairsErr == nil {
			_, err := json.Marshal([]*result.Report{bench.Judge(plan, pairs), bench.JudgeLabels(plan, pairs)})
			must(t, err)
		}
	})
}

func TestSettingsTooLongForAFolderNameAreKeptApart(t *testing.T) {
	folder := archive.Folder{Path: t.TempDir()}
	first, second := pairOf("task", 1, 100), pairOf("task", 1, 200)
	long := "PROMPT=" + strings.Repeat("文", 40)
	first.Cell.Setting, second.Cell.Setting = long+"a", long+"b"
	write(t, folder, first, second)
	if pairs, err := folder.Pairs(); err != nil || len(pairs) != 2 || pairs[0].Cell == pairs[1].Cell {
		t.Errorf("got %v, %v", pairs, err)
	}
}
