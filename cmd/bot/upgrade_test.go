//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/folder"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// 15a5175 wrote this label, and was killed during this comparison.
const resumableSample = samples + "/format1/resumable"

func TestAStoredLabelAndAKilledRunAreKeptAndRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	repo := sampleRepo(t)
	selection := []string{"--tasks", "empty_config,claude/prompt", "--reps", "4"}
	wantExit(t, repo.Bot(append([]string{"run", "--label", "before"}, selection...)...), 2, "made by an earlier benchbot")
	wantExit(t, repo.Bot(append([]string{"compare", "--out", "results/unfinished"}, selection...)...), 2, "another version of benchbot")
	for _, name := range []string{"before", "unfinished"} {
		earlier, now := readResults(t, filepath.Join(resumableSample, name)), readResults(t, filepath.Join(repo.Dir, "results", name))
		if diff := cmp.Diff(earlier.Pairs, now.Pairs); diff != "" || len(now.Pairs) == 0 {
			t.Errorf("%s has %d pairs: %s", name, len(now.Pairs), diff)
		}
	}
	mustRun(t, repo, "report", "results/unfinished", "--fail-on", "none")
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
