//go:build e2e

package benchmarks_test

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// The whole suite on both sides of the reference server, from the command's start to its reports.
func BenchmarkToolcheck(b *testing.B) {
	const rounds = 3
	repo := testbot.NewRepo(b)
	repo.Write(".github/benchbot.yml", `toolcheck: {mcp: '"$BOT" tools fileserver "$WORKSPACE"'}`)
	repo.Commit("Add the config")
	testbot.Binary(b)

	var times []time.Duration
	var peak float64
	var cases int
	for range rounds {
		took, report, state := compareUnchanged(b, repo)
		times, cases = append(times, took), report.Coverage.Usable
		peak = max(peak, float64(state.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
	}
	slices.Sort(times)
	took := times[rounds/2]
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(float64(cases), "cases")
	if took >= 10*time.Second || peak >= 200 || cases < 500 {
		b.Errorf("%d cases took %s and %.0f MB; want at least 500, under 10s and under 200", cases, took, peak)
	}
}
