package resultlog_test

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/internal/github/resultlog"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/summary"
)

// storedEntries repeats an entry that 15a5175 wrote, under other run ids, until they pass 1 MB.
func storedEntries(t *testing.T) (header string, entries []string) {
	data, err := os.ReadFile("testdata/15a5175/SUMMARY.md")
	if err != nil {
		t.Fatal(err)
	}
	parts := regexp.MustCompile(`<!-- benchbot run .* -->`).Split(string(data), -1)
	for n := 0; n*len(parts[1]) < 1<<20; n++ {
		entries = append(entries, summary.EntryMarker(fmt.Sprint("old", n))+parts[1])
	}
	return parts[0], entries
}

func TestRacingPublishersRotateAStoredLogAndKeepEveryEntryOnce(t *testing.T) { raceToRotate(t, 2, 4) }

func raceToRotate(t *testing.T, publishers, runs int) {
	server, log := newLog(t, fakegithub.WriteToken)
	header, entries := storedEntries(t)
	server.Commit(branch, map[string]string{log.Path: header + strings.Join(entries, "")})

	// However few the runs, they add enough for several more rotations.
	filler := strings.Repeat("| case | 100% → 100% |\n", max(4000, 1_000_000/runs)/25)
	waiting := make(chan resultlog.Entry, runs)
	for n := range runs {
		added := entry(n)
		added.Marker = summary.EntryMarker(fmt.Sprint(n))
		added.Markdown = fmt.Sprintf("%s\n## Run %d\n\n%s\n", added.Marker, n, filler)
		entries = append(entries, added.Markdown)
		waiting <- added
	}
	close(waiting)
	var running sync.WaitGroup
	for range publishers {
		running.Go(func() {
			for added := range waiting {
				if err := log.Append(t.Context(), added); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	rerun := resultlog.Entry{Marker: summary.EntryMarker("old0"), Markdown: entries[0], Message: "Record"}
	if err := log.Append(t.Context(), rerun); err != nil {
		t.Fatal(err)
	}

	all, names := "", strings.Fields(server.Bare.Git("ls-tree", "-r", "--name-only", branch))
	for _, name := range names {
		if text := server.File(branch, name); path.Ext(name) == ".md" {
			all += text
			if len(text) >= 500_000 || (name != log.Path && !strings.Contains(server.File(branch, log.Path), "]("+path.Base(name)+")")) {
				t.Errorf("%s has %d bytes, or no link", name, len(text))
			}
		}
	}
	for _, text := range entries {
		if marker, _, _ := strings.Cut(text, "\n"); strings.Count(all, marker) != 1 || !strings.Contains(all, text) {
			t.Fatalf("%s is there %d times, or not whole", marker, strings.Count(all, marker))
		}
	}
	if lines := strings.Count(server.File(branch, "log/history.jsonl"), "\n"); lines != runs {
		t.Errorf("the history has %d lines", lines)
	}
	t.Logf("%d entries, %d bytes, in %v", len(entries), len(all), names)
}
