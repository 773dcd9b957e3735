package runlog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/internal/archive/runlog"
)

const header = "# Log\n\n"

func entry(n, size int) string {
	return fmt.Sprintf("## 2026-01-01 00:00 UTC · %d\n\n%s\nend of %d\n\n", n, strings.Repeat("x", size), n)
}

func mustAppend(t *testing.T, path, entry string) []string {
	t.Helper()
	numbered, err := runlog.AppendFile(path, header, entry)
	if err != nil {
		t.Error(err)
	}
	return numbered
}

// wholeLog joins a log's files, none of which may be too large or lack a link.
func wholeLog(t *testing.T, path string) (all string) {
	t.Helper()
	log, _ := os.ReadFile(path)
	for i, file := range runlog.Paths(path) {
		text, err := os.ReadFile(file)
		if err != nil || len(text) >= 500_000 || (i > 0 && !strings.Contains(string(log), "]("+filepath.Base(file)+")")) {
			t.Errorf("%s has %d bytes or no link: %v", file, len(text), err)
		}
		all += string(text)
	}
	return all
}

func TestFirstAppendsAtOnceWriteOneHeader(t *testing.T) {
	for range 100 {
		path := filepath.Join(t.TempDir(), "SUMMARY.md")
		var writers sync.WaitGroup
		for n := range 4 {
			writers.Go(func() { mustAppend(t, path, entry(n, 10)) })
		}
		writers.Wait()
		if all := wholeLog(t, path); strings.Count(all, header) != 1 || strings.Count(all, "end of") != 4 {
			t.Fatalf("got:\n%s", all)
		}
	}
}

func TestAThousandRacingAppendsKeepEveryEntryOnce(t *testing.T) {
	const earlier, writers, each = 300, 8, 125
	path := filepath.Join(t.TempDir(), "SUMMARY.md")
	old := header + "A note of the user's.\n\n"
	for n := range earlier {
		old += entry(n, 3600)
	}
	if err := os.WriteFile(path, []byte(old), 0o640); err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	for writer := range writers {
		running.Go(func() {
			for n := range each {
				mustAppend(t, path, entry(earlier+writer*each+n, 3600))
			}
		})
	}
	running.Wait()
	all := wholeLog(t, path)
	counts := map[string]int{}
	for _, text := range strings.Split(all, "## 2026")[1:] {
		text, _, _ = strings.Cut(text, "Older entries of")
		counts["## 2026"+text]++
	}
	for n := range earlier + writers*each {
		if counts[entry(n, 3600)] != 1 {
			t.Fatalf("entry %d is there %d times", n, counts[entry(n, 3600)])
		}
	}
	if info, _ := os.Stat(path); !strings.HasPrefix(all, header+"A note of the user's.") || info.Mode().Perm() != 0o640 {
		t.Errorf("the log lost its note or its mode: %v\n%.200s", info.Mode(), all)
	}
}

func TestARotationThatWasKilledIsFinishedWithoutACopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "SUMMARY.md")
	before := header + entry(1, 200_000) + entry(2, 240_000)
	// The user has a file with the first numbered name.
	files := map[string]string{path: before, strings.Replace(path, ".md", "-001.md", 1): "theirs"}
	for _, last := range []int{3, 4} { // the second time, the log is as if the first had never replaced it
		for name, text := range files {
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if numbered := mustAppend(t, path, entry(last, 20_000)); len(numbered) != 1 || filepath.Base(numbered[0]) != "SUMMARY-002.md" {
			t.Errorf("it wrote %v", numbered)
		}
	}
	if theirs, _ := os.ReadFile(runlog.Paths(path)[1]); len(runlog.Paths(path)) != 3 || string(theirs) != "theirs" {
		t.Errorf("the files are %v, and the user's holds %.40q", runlog.Paths(path), theirs)
	}
}
