//go:build e2e

package benchmarks_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/stats"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// firstRelease had two suites, readtool and hook.
const firstRelease = "15a5175"

const referenceConfig = `version: 1
readtool:
  mcp: $REV/fileserver $WORKSPACE
hook:
  command: $REV/memhook --harness $HARNESS` + memhookStore

// release is a bot, and a repository that holds its reference subject ready built.
type release struct {
	bot  string
	repo *testbot.Repo
}

func buildRelease(b *testing.B, source string) release {
	r := release{filepath.Join(b.TempDir(), "bot"), testbot.NewRepo(b)}
	buildInto(b, source, filepath.Dir(r.bot), "./cmd/bot")
	buildInto(b, source, r.repo.Dir, "./tools/cmd/fileserver", "./tools/cmd/memhook")
	r.repo.Write(config.DefaultPath, referenceConfig)
	r.repo.Commit("Add the reference subject")
	return r
}

func (r release) seconds(b *testing.B, args ...string) float64 {
	cmd := r.repo.BotCommand(append(args, "--out", b.TempDir())...)
	cmd.Path, cmd.Args[0] = r.bot, r.bot
	began := time.Now()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 { // 1 is a verdict too
		b.Fatalf("%v\n%s", err, output)
	}
	return time.Since(began).Seconds()
}

// The two releases take turns, so that a change in the machine's load reaches both.
func BenchmarkAgainstTheFirstRelease(b *testing.B) {
	old := testbot.NewRepo(b)
	old.Git("fetch", "--quiet", testbot.Root(b), "HEAD")
	old.Git("checkout", "--quiet", firstRelease)
	first, current := buildRelease(b, old.Dir), buildRelease(b, testbot.Root(b))
	for _, run := range []struct {
		name   string
		args   []string
		target float64
	}{
		{"default_run", []string{"compare", "--base=HEAD", "--head=HEAD"}, 1.25},
		{"demo", []string{"demo"}, 1},
	} {
		b.Run(run.name, func(b *testing.B) {
			var then, now []float64
			for range 3 {
				then, now = append(then, first.seconds(b, run.args...)), append(now, current.seconds(b, run.args...))
			}
			ratio := stats.Median(now) / stats.Median(then)
			b.ReportMetric(stats.Median(now), "s")
			b.ReportMetric(ratio, "x-first-release")
			if ratio > run.target {
				b.Errorf("%.1f s is %.2f times the first release's; the target is %g", stats.Median(now), ratio, run.target)
			}
		})
	}
}
