//go:build e2e

package benchmarks_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// loadInBursts keeps six other processes busy, each on and off for up to 3 s at a time, until ctx ends.
func loadInBursts(ctx context.Context) {
	for process := range uint64(6) {
		go func() {
			random := rand.New(rand.NewPCG(process, 0))
			for ctx.Err() == nil {
				burst, cancel := context.WithTimeout(ctx, time.Duration(random.Int64N(int64(3*time.Second))))
				_ = exec.CommandContext(burst, "sh", "-c", "while :; do :; done").Run()
				cancel()
				time.Sleep(time.Duration(random.Int64N(int64(3 * time.Second))))
			}
		}()
	}
}

const pythonHook = `import json, os, sqlite3, sys
event = json.load(sys.stdin)
os.makedirs(os.path.dirname(os.environ["MEMHOOK_DB"]), exist_ok=True)
with sqlite3.connect(os.environ["MEMHOOK_DB"]) as db:
    db.execute("CREATE TABLE IF NOT EXISTS memories(content TEXT)")
    db.execute("INSERT INTO memories VALUES (?)", [json.dumps(event)])
`

const loadedConfig = `
hook:
  command: %s
  env: {MEMHOOK_DB: $DB, EXTRA_CPU: $REV/extra-cpu}
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: [100]
`

// loadedRepo has a Go and a Python hook, and a branch on which extra-cpu holds that text. Each side gets its own copies.
func loadedRepo(b *testing.B, command, extraCPU string) *testbot.Repo {
	repo := testbot.NewRepo(b)
	buildInto(b, testbot.Root(b), repo.Dir, "./internal/testing/busyhook")
	repo.Write("hook.py", pythonHook)
	repo.Write(config.DefaultPath, fmt.Sprintf(loadedConfig, command))
	repo.Write("extra-cpu", "None 1.00")
	repo.Commit("Add the hooks")
	repo.Git("checkout", "--quiet", "-b", "change")
	repo.Write("extra-cpu", extraCPU)
	repo.Commit("Change a setting")
	return repo
}

func unchanged(report *result.Report) bool { return report.Verdict == result.NoChange }

// onlyEditIsWorse allows any time of that event to be worse, and nothing else to have moved.
func onlyEditIsWorse(report *result.Report) bool {
	for _, cell := range append(report.Cells, report.Totals...) {
		for _, metric := range cell.Metrics {
			if metric.Status.Moved() && cell.Case != "claude/edit" {
				return false
			}
		}
	}
	return report.Verdict == result.Regressed
}

// moves lists what a report calls better or worse.
func moves(report *result.Report) (found []string) {
	for _, cell := range append(report.Cells, report.Totals...) {
		for name, metric := range cell.Metrics {
			if metric.Status.Moved() && metric.Change != nil {
				found = append(found, fmt.Sprintf("%s %s %+.1f%%", cell.Case, name, 100**metric.Change))
			}
		}
	}
	return found
}

// The eighteen timed events, on a machine that is being disturbed. The three series run at once, and so disturb each other too.
func BenchmarkVerdictsUnderLoad(b *testing.B) {
	const runs = 20
	const goHook, python = "$REV/busyhook --harness $HARNESS", "python3 -S $REV/hook.py"
	all := []struct {
		name  string
		repo  *testbot.Repo
		right func(*result.Report) bool
		least int
	}{
		{"found-6%", loadedRepo(b, goHook, "Edit 1.06"), onlyEditIsWorse, 17},
		{"unchanged-go", loadedRepo(b, goHook, "None 1.06"), unchanged, runs},
		{"unchanged-python", loadedRepo(b, python, "None 1.06"), unchanged, runs},
	}
	testbot.Binary(b)
	loadInBursts(b.Context())
	folders := make([][]string, len(all))
	var running sync.WaitGroup
	for i, series := range all {
		root := b.TempDir()
		running.Go(func() {
			for seed := range runs {
				out := filepath.Join(root, fmt.Sprint(seed))
				// The exit code only repeats the report.
				_ = series.repo.BotCommand("compare", "--base=main", "--tasks=claude/*,codex/*", "--seed", fmt.Sprint(seed), "--out", out).Run()
				folders[i] = append(folders[i], out)
			}
		})
	}
	running.Wait()
	for i, series := range all {
		right := 0
		for seed, out := range folders[i] {
			if report := series.repo.Report(out); series.right(report) {
				right++
			} else {
				b.Logf("%s, seed %d: %s: %s%v", series.name, seed, report.Verdict, report.Reason, moves(report))
			}
		}
		b.ReportMetric(float64(right), series.name+"/20")
		if right < series.least {
			b.Errorf("%s: right in %d of %d runs, want at least %d", series.name, right, runs, series.least)
		}
	}
}
