//go:build e2e

package benchmarks_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// loadInBursts keeps two other processes busy, on and off for up to 3 s at a time, until ctx ends.
func loadInBursts(ctx context.Context) {
	for core := range uint64(2) {
		go func() {
			random := rand.New(rand.NewPCG(core, 0))
			for ctx.Err() == nil {
				burst, cancel := context.WithTimeout(ctx, time.Duration(random.Int64N(int64(3*time.Second))))
				_ = exec.CommandContext(burst, "sh", "-c", "while :; do :; done").Run()
				cancel()
				time.Sleep(time.Duration(random.Int64N(int64(3 * time.Second))))
			}
		}()
	}
}

// The reference subject against itself, both suites in full, on a machine that is being disturbed.
// It uses this repository's own config, so each side runs a binary of its own.
func BenchmarkUnchangedCodeUnderLoad(b *testing.B) {
	const runs, least = 20, 19
	repo := testbot.NewRepo(b)
	repo.Git("fetch", "--quiet", "--depth=1", testbot.Root(b), "HEAD")
	repo.Git("reset", "--quiet", "--hard", "FETCH_HEAD")
	testbot.Binary(b)
	loadInBursts(b.Context())
	unchanged := 0
	for seed := range runs {
		out := filepath.Join(b.TempDir(), "out")
		done := repo.Bot("compare", "--seed", fmt.Sprint(seed), "--out", out)
		if report := repo.Report(out); report.Verdict == result.NoChange {
			unchanged++
		} else {
			b.Logf("seed %d:\n%s", seed, done.Stdout)
		}
	}
	b.ReportMetric(float64(unchanged), "no_change/20")
	if unchanged < least {
		b.Errorf("no_change in %d of %d runs, want at least %d", unchanged, runs, least)
	}
}
