//go:build unix && e2e

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func exactValues(report *result.Report) map[string]result.Comparison {
	values := map[string]result.Comparison{}
	for _, cell := range append(report.Cells, report.Totals...) {
		for _, metric := range []result.Metric{result.Accuracy, result.TotalTokens, result.APITurns, result.ToolCalls} {
			values[fmt.Sprint(cell.CellID, " ", metric)] = cell.Metrics[metric]
		}
	}
	return values
}

const sixTasks = "past_eof,empty_config,near_miss_filename,unicode_nfd,unicode_space,unicode_quote"

func TestLongThreeShardsMergeToTheUnshardedRun(t *testing.T) {
	t.Parallel()
	repo, dir := referenceRepo(t), t.TempDir()
	repo.Write("tools/settings.json", `{"empty_note": false}`)
	out := func(name string) string { return filepath.Join(dir, name) }
	compare := func(name string, more ...string) testbot.Result {
		return repo.Bot(append([]string{"compare", "--tasks", sixTasks, "--fail-on", "none", "--out", out(name)}, more...)...)
	}
	wantExit(t, compare("whole"), 0, "regressed")
	for _, index := range []string{"1", "2", "3"} {
		wantExit(t, compare(index, "--shard", index+"/3"), 0, "6 of 6 pairs")
	}

	wantExit(t, repo.Bot("merge", "--out", out("merged"), out("3"), out("1"), out("2")), 1, "regressed")
	whole, merged := exactValues(repo.Report(out("whole"))), exactValues(repo.Report(out("merged")))
	if diff := cmp.Diff(whole, merged); diff != "" || len(whole) != 7*4 {
		t.Errorf("%d values; merged differs from whole:\n%s", len(whole), diff)
	}

	// empty_config is in the second shard.
	wantExit(t, repo.Bot("merge", "--out", out("partial"), out("1"), out("absent"), out("3")), 0, "shard 2/3")
	if verdict := repo.Report(out("partial")).Verdict; verdict != result.Inconclusive {
		t.Errorf("a missing shard gave %s", verdict)
	}
	// The shard that was missing can join them, but trials that came from elsewhere are never overwritten or mixed in.
	wantExit(t, repo.Bot("merge", "--out", out("partial"), out("1"), out("2"), out("3")), 1, "regressed")
	wantExit(t, repo.Bot("merge", "--out", out("partial"), out("1"), out("3")), 2, "in none of these shards")
	wantExit(t, repo.Bot("merge", "--out", out("whole"), out("1"), out("2"), out("3")), 2, "in none of these shards")
	wantExit(t, repo.Bot("merge", "--out", out("x"), out("1"), out("1")), 2, "the same shard")
	wantExit(t, repo.Bot("merge", "--out", out("x"), out("1"), out("whole")), 2, "is one of 1 shards")
	wantExit(t, repo.Bot("merge", "--out", out("1"), out("1"), out("2")), 2, "is one of the shards")

	other := testbot.NewRepo(t)
	other.Write("other.yml", strings.Replace(referenceConfig, "readtool:", "readtool:\n  max_turns: 30", 1))
	compare("config", "--shard", "3/3", "--config", filepath.Join(other.Dir, "other.yml"))
	wantExit(t, repo.Bot("merge", "--out", out("x"), out("1"), out("config")), 2, "its config differs")
	compare("commit", "--shard", "3/3", "--head", "main")
	wantExit(t, repo.Bot("merge", "--out", out("x"), out("1"), out("commit")), 2, "its head commit")
}
