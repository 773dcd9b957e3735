//go:build e2e

package benchmarks_test

import (
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

func BenchmarkTenTimesTheTrials(b *testing.B) {
	repo := shellServerRepo(b, fakeprovider.CallThenEcho("read_file", `{"path":"AGENTS.md"}`))
	before, _, _ := compareUnchanged(b, repo, "--reps=30")
	long, report, state := compareUnchanged(b, repo, "--reps=300")
	after, _, _ := compareUnchanged(b, repo, "--reps=30")
	ratio := 2 * long.Seconds() / (before + after).Seconds()
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	b.ReportMetric(ratio, "x-time")
	b.ReportMetric(peak, "peak-MB")
	if ratio > 11 || peak >= 200 {
		b.Errorf("%d pairs took %.1f times as long as a tenth of them, and %.0f MB; want at most 11, and under 200", report.Coverage.Usable, ratio, peak)
	}
}
