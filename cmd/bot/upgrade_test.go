//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/folder"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// 15a5175 wrote this label, and was killed during this comparison.
const resumableSample = samples + "/format1/resumable"

func TestAStoredLabelAndAKilledRunCanGoOn(t *testing.T) {
	t.Parallel()
	repo := sampleRepo(t)
	goOn := func(name string, args ...string) *folder.Results {
		earlier := readResults(t, filepath.Join(resumableSample, name))
		mustRun(t, repo, append(args, "--tasks", "empty_config,claude/prompt", "--reps", "4")...)
		now := readResults(t, filepath.Join(repo.Dir, "results", name))
		for _, pair := range earlier.Pairs {
			if !slices.ContainsFunc(now.Pairs, func(p result.Pair) bool { return cmp.Equal(p, pair) }) {
				t.Errorf("%s: rep %d of %s was lost or run again", name, pair.Rep, pair.Cell)
			}
		}
		return now
	}
	if label := goOn("before", "run", "--label", "before"); len(label.Pairs) != 8 {
		t.Errorf("the label has %d trials, want 8", len(label.Pairs))
	}
	report := goOn("unfinished", "compare", "--out", "results/unfinished", "--fail-on", "none").Report
	if report.Verdict != result.Regressed || report.Coverage.Usable != 8 || result.IsPartial(report.Flags) {
		t.Errorf("resumed to %s with %+v and %v", report.Verdict, report.Coverage, report.Flags)
	}
}

// sampleRepo makes the sample's two commits again, with the ids that they had.
func sampleRepo(t *testing.T) *testbot.Repo {
	config, err := os.ReadFile(filepath.Join(resumableSample, "benchbot.yml"))
	must(t, err)
	repo := testbot.NewRepo(t)
	repo.Env = []string{"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"}
	repo.Write(".github/benchbot.yml", string(config))
	repo.Write("settings.json", "{}\n")
	repo.Commit("base")
	repo.Git("checkout", "--quiet", "-b", "change")
	repo.Write("settings.json", `{"empty_note": false}`+"\n")
	repo.Commit("head")
	must(t, os.CopyFS(filepath.Join(repo.Dir, "results"), os.DirFS(resumableSample)))
	repo.Write("results/.gitignore", "*\n")
	return repo
}

func readResults(t *testing.T, dir string) *folder.Results {
	t.Helper()
	results, err := folder.Read(dir)
	must(t, err)
	return results
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
