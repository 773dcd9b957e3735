package store_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/hook/internal/store"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

type files map[string]string

func write(t *testing.T, content files) (root string, paths []string) {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range content {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		paths = append(paths, path)
	}
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(paths)
	return root, paths
}

func TestWhatIsNewInTextFiles(t *testing.T) {
	for name, test := range map[string]struct {
		before, after files
		want          []string
	}{
		"an appended line": {
			before: files{"a.jsonl": "{\"text\": \"one\"}\n"},
			after:  files{"a.jsonl": "{\"text\": \"one\"}\n{\"text\": \"caf\\u00e9\", \"n\": 2, \"meta\": {\"k\":1}}\n"},
			want:   []string{`café|{"k":1}`},
		},
		"a line at the top": {
			before: files{"notes.md": "# Notes\n\n- one\n"}, after: files{"notes.md": "# Notes\r\n\r\n- two\r\n- one\r\n"},
			want: []string{"- two"},
		},
		"a rotated file": {
			before: files{"a.log": "one\n"}, after: files{"a.1.log": "one\n", "a.log": "two\n", "a.lock": "417"},
			want: []string{"two"},
		},
		"an item of a JSON file": {
			before: files{"all.json": `{"version": 1, "notes": [{"text": "one"}]}`},
			after:  files{"all.json": `{"version": 1, "notes": [{"text": "one"}, {"text": "two"}]}`},
			want:   []string{"two"},
		},
		"a line that is not JSON": {after: files{"a.jsonl": `{"text": "a "b""}`}, want: []string{`malformed {"text": "a "b""}`}},
	} {
		saved, _ := write(t, test.before)
		root, written := write(t, test.after)
		opened := store.Open(t.Context(), store.Location{Root: root, Pattern: "*"}, store.Queries{}, written)
		added, err := opened.Since(saved).Added(t.Context(), false)
		var got []string
		for _, record := range added.Records {
			text := strings.Join(record.Texts(), "|")
			if record.Malformed {
				text = "malformed " + text
			}
			got = append(got, text)
		}
		if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestFindGivesAGlobForTheFilesThatHoldEvents(t *testing.T) {
	for want, content := range map[string]files{
		"":                          {"home/.cache/state": "3"},
		"home/.m/*/*.jsonl":         {"home/.m/-tmp-workspace/2026-03-14.jsonl": "sent", "home/.m/debug.log": "sent"},
		"workspace/NOTES.md":        {"workspace/NOTES.md": "sent"},
		"home/.m/{a.md,more/b.txt}": {"home/.m/a.md": "sent", "home/.m/more/b.txt": "sent"},
	} {
		root, written := write(t, content)
		if got := store.Find(t.Context(), root, written, []string{"sent"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNewRecordsAreThoseThatTheStoreHoldsMoreOften(t *testing.T) {
	saved, _ := write(t, nil)
	root, _ := write(t, nil)
	// The long text makes files span several of the pages in which they are compared.
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "é", strings.Repeat("c", 40_000)}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"notes.md", "notes.json"}).Draw(t, "name")
		before, after := texts.Draw(t, "before"), texts.Draw(t, "after")
		if rapid.Bool().Draw(t, "appended") {
			after = slices.Concat(before, after)
		}
		ending := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "ending")
		for folder, records := range map[string][]string{saved: before, root: after} {
			content := []byte(strings.Join(records, "\n") + ending)
			if name == "notes.json" {
				content, _ = json.Marshal(map[string]any{"notes": map[string]any{"all": append([]string{}, records...)}})
			}
			if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want := slices.Clone(after)
		for _, old := range before {
			if i := slices.Index(want, old); i >= 0 {
				want = slices.Delete(want, i, i+1)
			}
		}
		opened := store.Open(t.Context(), store.Location{Root: root, Pattern: name}, store.Queries{}, []string{filepath.Join(root, name)})
		added, err := opened.Since(saved).Added(t.Context(), false)
		var got []string
		for _, record := range added.Records {
			got = append(got, record.Texts()...)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %.5q, want %.5q: %v", got, want, err)
		}
	})
}
