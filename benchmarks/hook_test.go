//go:build e2e

package benchmarks_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/stats"
	"github.com/benchbot/benchbot/internal/subject"
	suites "github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const memhookStore = `
  env: {MEMHOOK_DB: $DB}
  rows: SELECT content, summary, metadata FROM memories
  observation: SELECT content FROM memories
  ceilings: {prompt: 2000, response: 500}
  links: SELECT count(*) FROM edges
  fill: INSERT INTO memories(content) VALUES (:text)
`

// memhookCheckout returns a repository that holds the reference hook as ./memhook.
func memhookCheckout(b *testing.B) *testbot.Repo {
	repo := testbot.NewRepo(b)
	buildInto(b, testbot.Root(b), repo.Dir, "./tools/cmd/memhook")
	return repo
}

// prepareHooks builds the corpora with the same checkout on both sides, and returns the default plan.
func prepareHooks(b *testing.B, checkout, hookSection string) (bench.Suite, result.Run) {
	cfg, err := hookconfig.Suite.Parse("benchbot.yml", []byte("version: 1\nhook:\n  "+hookSection+memhookStore))
	if err != nil {
		b.Fatal(err)
	}
	side := subject.Checkout{Dir: checkout, Config: cfg}
	suite, err := hook.Definition.Start(subject.Setup{
		Sides:   map[result.Side]subject.Checkout{result.Base: side, result.Head: side},
		Scratch: b.TempDir(), Host: subject.Host{Environ: os.Environ()}, Logf: b.Logf,
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = suite.Close() })
	var cells []result.CellID
	run := result.Run{Format: result.Format, Seed: 1, Suites: result.Suites{hook.Definition.Spec(suites.Plan{})}}
	for _, size := range hookconfig.Of(cfg).Scales {
		for _, event := range (fixtures.Session{}).Events() {
			cell := result.CellID{Suite: result.Hook, Case: event.Case, Variant: strconv.Itoa(size)}
			cells, run.Cells = append(cells, cell), append(run.Cells, result.PlannedCell{CellID: cell, Reps: hookconfig.Of(cfg).Trials})
		}
	}
	if err := suite.Prepare(b.Context(), cells); err != nil {
		b.Fatal(err)
	}
	return suite, run
}

func spawnTimes(b *testing.B, suite bench.Suite, event string, pairs int) []float64 {
	var times []float64
	request := bench.Request{
		Cell: result.CellID{Suite: result.Hook, Case: event, Variant: "100"}, Rep: 2, Order: []result.Side{result.Base, result.Head},
	}
	for range pairs {
		trials, err := suite.RunPair(b.Context(), request)
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, trials[0].Values[result.SpawnMS], trials[1].Values[result.SpawnMS])
	}
	return times
}

func hyperfineTimes(b *testing.B, command string, runs int) []float64 {
	export := filepath.Join(b.TempDir(), "times.json")
	cmd := exec.Command(testbot.Tool(b, "conda/bin/hyperfine"), "-N", "--style=none", "--runs", strconv.Itoa(runs), "--export-json", export, command)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=" + os.Getenv("LANG")} // as the hook has it
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	var exported struct{ Results []struct{ Times []float64 } }
	data, err := os.ReadFile(export)
	if err != nil || json.Unmarshal(data, &exported) != nil {
		b.Fatalf("%v\n%s", err, data)
	}
	times := exported.Results[0].Times
	for i := range times {
		times[i] *= 1000
	}
	return times
}

// The two take turns in short batches, so that a change in the machine's load reaches both.
func BenchmarkSpawnAgainstHyperfine(b *testing.B) {
	repo := memhookCheckout(b)
	pause := fmt.Sprintf("%.5f", max(0, 2-stats.Median(hyperfineTimes(b, "sleep 0", 50)))/1000)
	repo.Write("hooks.json", `{"hooks": {
		"SessionStart": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/memhook --harness claude-code"}]}],
		"Stop": [{"hooks": [{"type": "command", "command": "sleep", "args": ["`+pause+`"]}]}]}}`)
	suite, _ := prepareHooks(b, repo.Dir, "hooks_json: hooks.json\n  scales: [100]")
	var ours, theirs, ratios []float64
	for range 60 {
		our, their := stats.Median(spawnTimes(b, suite, "claude/stop", 10)), stats.Median(hyperfineTimes(b, "sleep "+pause, 20))
		ours, theirs, ratios = append(ours, our), append(theirs, their), append(ratios, our/their)
	}
	ratio := stats.Median(ratios)
	b.ReportMetric(stats.Median(ours), "spawn-ms")
	b.ReportMetric(stats.Median(theirs), "hyperfine-ms")
	b.ReportMetric(ratio, "x-hyperfine")
	if ratio < 0.95 || ratio > 1.05 {
		b.Errorf("spawn_ms is %.3f times hyperfine's %.2f ms; the target is within 5%%", ratio, stats.Median(theirs))
	}
}

// The time includes restoring corpora, reading stores, the extra runs for stages, saving the trials and judging them.
func BenchmarkHookMatrixAgainstItsSpawnTimes(b *testing.B) {
	repo := memhookCheckout(b)
	padded := func(ms float64) {
		repo.Write("padded", fmt.Sprintf("#!/bin/sh\nsleep %.4f\nexec %q --harness $1\n", ms/1000, filepath.Join(repo.Dir, "memhook")))
	}
	padded(0)
	suite, run := prepareHooks(b, repo.Dir, `command: '"$REV/padded" "$HARNESS"'`)
	padded(max(0, 20-slices.Min(spawnTimes(b, suite, "claude/prompt", 30))-0.5))

	began := time.Now()
	writer, err := archive.Folder{Path: b.TempDir()}.Open(run.Suites)
	if err != nil {
		b.Fatal(err)
	}
	pairs, _, err := bench.Measure(b.Context(), run, bench.Options{Suite: suite, Finished: writer.Add})
	if closeErr := writer.Close(); err != nil || closeErr != nil {
		b.Fatal(err, closeErr)
	}
	bench.Judge(run, pairs)
	whole := time.Since(began).Seconds() * 1000
	var waits, secondCPUs []float64
	for _, pair := range pairs {
		if wait, waited := pair.Base.Values[result.SpawnMS]; waited {
			waits = append(waits, wait, pair.Head.Values[result.SpawnMS])
		}
		if cpu, hadDuet := pair.Head.Values["cpu_ms"]; hadDuet {
			secondCPUs = append(secondCPUs, cpu)
		}
	}
	// On their one CPU, the sides of a duet need one start's time and then the second side's CPU time.
	wait := stats.Mean(waits)
	hooksOwn := float64(len(waits))*wait + float64(len(secondCPUs))*(wait+stats.Mean(secondCPUs))
	b.ReportMetric(float64(2*len(pairs)), "trials")
	b.ReportMetric(wait, "spawn-ms")
	b.ReportMetric(whole/hooksOwn, "x-spawn-times")
	if wait > 23 {
		b.Errorf("the 20 ms hook took %.1f ms, which flatters the ratio of %.2f; run this on a quiet machine", wait, whole/hooksOwn)
	}
	if whole/hooksOwn > 1.3 {
		b.Errorf("the matrix took %.2f times the sum of its spawn times (%.1f ms each); the target is 1.3", whole/hooksOwn, wait)
	}
}

// Each way builds both sides' corpora of 10,000 rows for the reference hook.
func BenchmarkAutoFillAgainstReplaying(b *testing.B) {
	repo := memhookCheckout(b)
	building := func(fill string) float64 {
		text := "hook:\n  command: $REV/memhook --harness $HARNESS\n  env: {MEMHOOK_DB: $DB}\n  scales: [10000]\n  fill: " + fill
		began := time.Now()
		suite, _, err := hook.Open(b.Context(), []byte(text), repo.Dir, repo.Dir)
		if err != nil {
			b.Fatal(err)
		}
		defer suite.Close()
		return time.Since(began).Seconds()
	}
	copying, replaying := building("auto"), building("")
	b.ReportMetric(copying, "s")
	b.ReportMetric(replaying/copying, "x-faster")
	if replaying/copying < 20 {
		b.Errorf("copying took %.1f s and replaying %.1f s; want it 20 times faster", copying, replaying)
	}
}

// The second query cannot be narrowed to the changed rows, so every trial reads the whole store.
func BenchmarkMemoryWithALargeCorpus(b *testing.B) {
	repo := testbot.NewRepo(b)
	repo.Write(config.DefaultPath, "version: 1\nhook:\n  command: '\"$BOT\" tools memhook --harness \"$HARNESS\"'\n  scales: [100000]\n  trials: 3"+
		strings.Replace(memhookStore, "SELECT content FROM", "SELECT DISTINCT content FROM", 1))
	repo.Commit("Add the config")
	done := repo.Bot("compare", "--base", "main", "--tasks", "claude/prompt-cjk,claude/edit", "--fail-on", "error")
	if done.Code != 0 {
		b.Fatalf("exit %d\n%s", done.Code, done.Stderr)
	}
	megabytes := float64(done.State.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	b.ReportMetric(megabytes, "peak-MB")
	if megabytes >= 200 {
		b.Errorf("peak memory was %.0f MB; the target is under 200", megabytes)
	}
}
