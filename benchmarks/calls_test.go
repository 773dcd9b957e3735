//go:build e2e

package benchmarks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const recordsConfig = `
toolcheck:
  mcp: node "$REV/records.mjs" %d
  skip: [%s]
`

// recordsRepo has a Node server with that many tools, which is a multiple of ten.
func recordsRepo(b *testing.B, tools int, skip string) *testbot.Repo {
	repo := testbot.NewRepo(b)
	server, err := os.ReadFile(filepath.Join("testdata", "records.mjs"))
	if err != nil {
		b.Fatal(err)
	}
	libraries := testbot.Tool(b, "any-servers/libraries/node/node_modules")
	if err := os.Symlink(libraries, filepath.Join(repo.Dir, "node_modules")); err != nil {
		b.Fatal(err)
	}
	repo.Write("records.mjs", string(server))
	repo.Write(config.DefaultPath, fmt.Sprintf(recordsConfig, tools/10, skip))
	repo.Commit("Add the server")
	return repo
}

// callsRun is one comparison of a server with itself.
type callsRun struct {
	seconds, peakMB float64
	working         int // how many tools ever worked
}

func measureCalls(b *testing.B, repo *testbot.Repo) callsRun {
	out, began := b.TempDir(), time.Now()
	done, peak := repo.BotWithPeak("compare", "--base=HEAD", "--head=HEAD", "--out", out)
	took := time.Since(began)
	report := repo.Report(out)
	if report.Verdict != result.NoChange {
		b.Fatalf("%s%s", done.Stdout, done.Stderr)
	}
	run := callsRun{seconds: took.Seconds(), peakMB: float64(peak) / 1e6}
	for _, tool := range report.Reach.Tools {
		if tool.Worked > 0 {
			run.working++
		}
	}
	return run
}

// Generated calls against the interface checks alone, and ten times the tools. The three runs take turns, and each
// ratio is the median of those within a round, so that a change in the machine's load does not tilt it.
func BenchmarkGeneratedCalls(b *testing.B) {
	const rounds = 3
	interfaceOnly := recordsRepo(b, 10, "calls/*")
	tenTools := recordsRepo(b, 10, "")
	hundredTools := recordsRepo(b, 100, "")
	measureCalls(b, interfaceOnly) // builds the programs, and warms the caches

	var ofCalls, ofTools, seconds []float64
	var peak, peakOfHundred float64
	for range rounds {
		alone := measureCalls(b, interfaceOnly)
		ten := measureCalls(b, tenTools)
		hundred := measureCalls(b, hundredTools)
		b.Logf("the interface alone: %.1f s; 10 tools: %.1f s; 100 tools: %.1f s", alone.seconds, ten.seconds, hundred.seconds)
		// A run is quick for no good reason if its calls do not get past validation.
		if ten.working < 9 || hundred.working < 90 {
			b.Errorf("%d of 10 tools worked, and %d of 100; want at least 90%%", ten.working, hundred.working)
		}
		ofCalls = append(ofCalls, ten.seconds/alone.seconds)
		ofTools = append(ofTools, hundred.seconds/ten.seconds)
		seconds = append(seconds, ten.seconds)
		peak = max(peak, ten.peakMB)
		peakOfHundred = max(peakOfHundred, hundred.peakMB)
	}
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[rounds/2] }
	b.ReportMetric(middle(seconds), "s")
	b.ReportMetric(middle(ofCalls), "x-interface")
	b.ReportMetric(middle(ofTools), "x-100-tools")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(peakOfHundred, "peak-MB-100-tools")
	if middle(ofCalls) >= 5 || peak >= 200 {
		b.Errorf("10 tools took %.1f times as long as their interface alone, and %.0f MB; want under 5, and under 200",
			middle(ofCalls), peak)
	}
	if middle(ofTools) > 12 {
		b.Errorf("100 tools took %.1f times as long as 10; want at most 12", middle(ofTools))
	}
}
