package resultlog_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/github/resultlog"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/summary"
)

const branch = "results"

func newLog(t *testing.T, token string) (*fakegithub.Server, resultlog.Log) {
	t.Helper()
	t.Parallel()
	server := fakegithub.New(t)
	remote := (&git.Repo{Root: t.TempDir()}).Origin(t.Context(), server.URL, fakegithub.Repository, token)
	return server, resultlog.Log{Remote: remote, Branch: branch, Path: "log/SUMMARY.md", Header: "# Log\n", Chart: summary.TrendChart}
}

func entry(n int) resultlog.Entry {
	marker := fmt.Sprintf("<!-- %d -->", n)
	return resultlog.Entry{Marker: marker, Markdown: marker + "\n", History: fmt.Appendf(nil, `{"format":1,"run_id":"%d"}`+"\n", n), Message: "Record"}
}

func mustAppend(t *testing.T, log resultlog.Log, n int) {
	t.Helper()
	if err := log.Append(t.Context(), entry(n)); err != nil {
		t.Error(err)
	}
}

func TestWritersAtOnceCreateTheBranchAndLoseNothing(t *testing.T) { raceWriters(t, 3) }

// raceWriters appends that many entries at once. The server refuses a push that is no fast-forward, forced or not.
func raceWriters(t *testing.T, count int) {
	server, log := newLog(t, fakegithub.WriteToken)
	var writers sync.WaitGroup
	for n := range count {
		writers.Go(func() { mustAppend(t, log, n) })
	}
	writers.Wait()
	text, history := server.File(branch, log.Path), server.File(branch, "log/history.jsonl")
	for n := range count {
		if strings.Count(text, entry(n).Markdown) != 1 || strings.Count(history, string(entry(n).History)) != 1 {
			t.Errorf("entry %d is not there once:\n%s\n%s", n, text, history)
		}
	}
	if strings.Count(text, log.Header) != 1 || server.Bare.Git("rev-list", "--count", branch) != fmt.Sprint(count) {
		t.Errorf("want one header and %d commits:\n%s", count, text)
	}
}

// Released binaries wrote the samples, and they are never edited.
func TestAppendingLeavesStoredLogsWhole(t *testing.T) {
	for release, charted := range map[string][]string{
		"15a5175": {"accuracy", "total_tokens"},
		"faf96b5": {"accuracy", "prompt_tokens", "correctness", "fidelity"},
	} {
		t.Run(release, func(t *testing.T) { appendToSample(t, release, charted) })
	}
}

func appendToSample(t *testing.T, release string, charted []string) {
	server, log := newLog(t, fakegithub.WriteToken)
	files := map[string]string{"notes.txt": "kept"}
	for _, name := range []string{"SUMMARY.md", "history.jsonl"} {
		data, err := os.ReadFile(filepath.Join("testdata", release, name))
		if err != nil {
			t.Fatal(err)
		}
		files["log/"+name] = string(data)
	}
	server.Commit(branch, files)
	mustAppend(t, log, 1)
	files[log.Path] += entry(1).Markdown
	files["log/history.jsonl"] += string(entry(1).History)
	for name, want := range files {
		if got := server.File(branch, name); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	chart := server.File(branch, "log/trend.svg")
	for _, metric := range charted {
		if !strings.Contains(chart, metric) || strings.Contains(chart, "unreadable") {
			t.Errorf("the chart does not show the stored history of %s:\n%s", metric, chart)
		}
	}
}

func TestALargeHandEditedFileKeepsEveryByte(t *testing.T) {
	server, log := newLog(t, fakegithub.WriteToken)
	old := strings.Repeat("a line of \xff text\r\n", 150_000) + "no newline"
	server.Commit(branch, map[string]string{log.Path: old})
	mustAppend(t, log, 1)
	if got := server.File(branch, log.Path); got != old+"\n\n"+entry(1).Markdown {
		t.Errorf("%d bytes became %d", len(old), len(got))
	}
}

func TestAnEntryIsAddedOnceAfterALostReplyAndARerun(t *testing.T) {
	server, log := newLog(t, fakegithub.WriteToken)
	server.Inject(fakegithub.Fault{Method: "POST", PathSuffix: "/git-receive-pack", Times: 1, Status: http.StatusBadGateway, Applied: true})
	mustAppend(t, log, 1)
	mustAppend(t, log, 1)
	if got := server.File(branch, log.Path); got != "# Log\n\n"+entry(1).Markdown {
		t.Errorf("got %q", got)
	}
}

func TestAReadOnlyTokenIsNamed(t *testing.T) {
	_, log := newLog(t, fakegithub.ReadToken)
	if err := log.Append(t.Context(), entry(1)); !errors.Is(err, resultlog.ErrForbidden) {
		t.Errorf("got %v", err)
	}
}
