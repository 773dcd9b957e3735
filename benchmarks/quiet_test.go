//go:build e2e

package benchmarks_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// On a quiet machine, noise no longer hides a small bias between the sides. The checkouts are in a tmpfs, where two
// copies of one program differ most.
func BenchmarkVerdictsOnAQuietMachine(b *testing.B) {
	const runs = 20
	repo, root := buildRelease(b, testbot.Root(b)).repo, b.TempDir()
	repo.Env = append(repo.Env, "TMPDIR=/dev/shm")
	right := 0
	for seed := range runs {
		out := filepath.Join(root, fmt.Sprint(seed))
		repo.Bot("compare", "--base=HEAD", "--tasks=claude/*,codex/*", "--seed", fmt.Sprint(seed), "--out", out)
		if report := repo.Report(out); unchanged(report) {
			right++
		} else {
			b.Errorf("seed %d: %s: %s", seed, report.Verdict, report.Reason)
		}
	}
	b.ReportMetric(float64(right), "unchanged/20")
}
