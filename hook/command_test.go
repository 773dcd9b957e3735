package hook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// plant compares the reference hook with a head that has these files, through the real binary.
func plant(t *testing.T, head files, options ...string) (*result.Report, testbot.Result) {
	t.Helper()
	_, store, _ := strings.Cut(referenceConfig, "\n  env:")
	repo := testbot.NewRepo(t)
	repo.Env = []string{"PATH=" + testbot.Path(t)}
	repo.Write(config.DefaultPath, "version: 1\nhook:\n  scales: [20]\n  command: '\"$REV/hook\" \"$REV\" \"$HARNESS\"'\n  env:"+store)
	repo.Write("settings.json", "{}")
	repo.Write("hook", script("exec " + runReference)["hook"])
	repo.Commit("Add the hook")
	for path, text := range head {
		repo.Write(path, text)
	}
	done := repo.Bot(append([]string{"compare", "--base", "main", "--out", "out"}, options...)...)
	if done.Code > 1 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	return repo.Report("out"), done
}

const runReference = `memhook --settings "$1/settings.json" --harness "$2"`

func TestStagesThatSumToHalfTheWriteAreFlagged(t *testing.T) {
	hook := script(runReference,
		`[ -f "$BENCHBOT_TIMINGS" ] || exit 0`,
		`doubled=$(awk -F '"write_ms":' '{ ms = $2 + 0; sub(/^[^,]*/, "", $2); print $1 FS 2 * ms $2 }' "$BENCHBOT_TIMINGS")`,
		`echo "$doubled" > "$BENCHBOT_TIMINGS"`)
	report, done := plant(t, hook, "--tasks", "claude/prompt,claude/read,claude/stop", "--reps", "1")
	flags := fmt.Sprint(report.Totals[0].Flags)
	if !strings.Contains(flags, "head's stages sum to 50%") || strings.Contains(flags, "base's") || !strings.Contains(done.Stdout, "stage_drift") {
		t.Errorf("%s\n%s", flags, done.Stdout)
	}
}
