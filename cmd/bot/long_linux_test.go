//go:build e2e

package main

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

// These stories measure a hook many times over.
func TestLongStories(t *testing.T) { runStories(t, "testdata/long-stories") }

func TestLongALargeTextStoreTakesLittleMemory(t *testing.T) {
	t.Parallel()
	const mostMB = 200
	line := `{"text": "` + strings.Repeat("x", 4000) + `"}`
	repo := hookRepo(t, `[ -e "$HOME/notes.jsonl" ] || yes '`+line+`' | head -n 20000 > "$HOME/notes.jsonl"`)
	done, peakBytes := repo.BotWithPeak("run", "--label", "large", "--tasks", "input/short-prompt")
	if done.Code != 0 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	if peakBytes > mostMB<<20 {
		t.Errorf("a store of 80 MB took %d MB", peakBytes>>20)
	}
}

func TestLongAStoredLabelComparesWithANewOne(t *testing.T) {
	repo := storedRepo(t)
	repo.Git("checkout", "--quiet", "main")
	mustRun(t, repo, "run", "--label", "today", "--tasks", sampleCases)

	shown := mustRun(t, repo, "report", "--labels", "before,today", "--fail-on", "none", "--out", "results/same")
	if verdict := repo.Report("results/same").Verdict; verdict != result.NoChange {
		t.Errorf("nothing broke, and the verdict is %s:\n%s", verdict, shown)
	}

	// The reference server may have gained an argument since, so more can be worse this way round.
	mustRun(t, repo, "report", "--labels", "today,after", "--fail-on", "none", "--out", "results/broken")
	found := worseChecks(repo.Report("results/broken"))
	for check := range worseChecks(repo.Report("results/labels")) {
		if !found[check] {
			t.Errorf("%s is worse than in the stored label, but not than in the new one", check)
		}
	}
}
