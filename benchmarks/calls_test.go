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

const serverConfig = `
toolcheck:
  mcp: node "$REV/%s" %d
  env: {SHOP_API_KEY: made-up-key}
  skip: [%s]
`

// The two Node servers in testdata have the same tools.
const (
	localServer = "records.mjs"
	wrapper     = "shop.mjs"
)

// serverRepo has one of those servers with that many tools, which is a multiple of ten.
func serverRepo(b *testing.B, file string, tools int, skip string) *testbot.Repo {
	repo := testbot.NewRepo(b)
	server, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		b.Fatal(err)
	}
	libraries := testbot.Tool(b, "any-servers/libraries/node/node_modules")
	if err := os.Symlink(libraries, filepath.Join(repo.Dir, "node_modules")); err != nil {
		b.Fatal(err)
	}
	repo.Write(file, string(server))
	repo.Write(config.DefaultPath, fmt.Sprintf(serverConfig, file, tools/10, skip))
	repo.Commit("Add the server")
	return repo
}

// callsRun is one comparison of a server with itself.
type callsRun struct {
	seconds, peakMB float64
	working         int // how many tools ever worked
	requesting      int // how many ever sent a request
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
		if tool.Requests > 0 {
			run.requesting++
		}
	}
	return run
}

// middle returns the median of an odd number of values.
func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Generated calls against the interface checks alone, and ten times the tools. The three runs take turns, and each
// ratio is the median of those within a round, so that a change in the machine's load does not tilt it.
func BenchmarkGeneratedCalls(b *testing.B) {
	const rounds = 3
	interfaceOnly := serverRepo(b, localServer, 10, "calls/*")
	tenTools := serverRepo(b, localServer, 10, "")
	hundredTools := serverRepo(b, localServer, 100, "")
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

// A wrapper of a web API against a local server with the same tools. The two take turns, as in BenchmarkGeneratedCalls.
func BenchmarkWrapper(b *testing.B) {
	const rounds = 3
	measureCalls(b, serverRepo(b, wrapper, 10, "calls/*")) // builds the programs, and warms the caches
	for _, tools := range []int{10, 100} {
		b.Run(fmt.Sprintf("tools=%d", tools), func(b *testing.B) {
			localRepo := serverRepo(b, localServer, tools, "")
			wrapperRepo := serverRepo(b, wrapper, tools, "")
			var ratios, seconds []float64
			var peak float64
			for range rounds {
				local := measureCalls(b, localRepo)
				wrapped := measureCalls(b, wrapperRepo)
				b.Logf("the local server: %.1f s; the wrapper: %.1f s", local.seconds, wrapped.seconds)
				// A run is quick for no good reason if its calls send nothing, or get no reply that they can use.
				if 10*min(local.working, wrapped.working, wrapped.requesting) < 9*tools {
					b.Fatalf("%d local tools worked; of the wrapper's, %d worked and %d sent a request; want 90%% of %d",
						local.working, wrapped.working, wrapped.requesting, tools)
				}
				ratios = append(ratios, wrapped.seconds/local.seconds)
				seconds = append(seconds, wrapped.seconds)
				peak = max(peak, wrapped.peakMB)
			}
			b.ReportMetric(middle(seconds), "s")
			b.ReportMetric(middle(ratios), "x-local")
			b.ReportMetric(peak, "peak-MB")
			if middle(ratios) > 2 {
				b.Errorf("the wrapper took %.1f times as long as the local server; want at most 2", middle(ratios))
			}
			if peak >= 200 {
				b.Errorf("the wrapper's run took %.0f MB; want under 200", peak)
			}
		})
	}
}
