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
	repo.Write(config.DefaultPath, "version: 1\nhook:\n  scales: [20]\n  command: '\"$REV/hook\" \"$BOT\" \"$REV\" \"$HARNESS\"'\n  env:"+store)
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

const runReference = `"$1" tools memhook --settings "$2/settings.json" --harness "$3"`

func TestPlantedFaultsAreCaughtAndNamed(t *testing.T) {
	for _, test := range []struct {
		setting, event string
		metric         result.Metric
		named          string
	}{
		{"cut_by_rune", "claude/prompt-cjk", result.Fidelity, "characters are kept, not 2000"},
		{"failure_text", "claude/failure", result.Fidelity, "no new record holds"},
		{"store_once", "codex/shell", result.StoredTokens, "stored_tokens"},
	} {
		t.Run(test.setting, func(t *testing.T) {
			report, done := plant(t, files{"settings.json": `{"` + test.setting + `": false}`}, "--tasks", test.event+",claude/unknown-event")
			if done.Code != 1 || len(report.Cells) != 2 || !strings.Contains(done.Stdout, test.event) || !strings.Contains(done.Stdout, test.named) {
				t.Errorf("exit %d\n%s", done.Code, done.Stdout)
			}
			for _, cell := range report.Cells {
				if worse := cell.Metrics[test.metric].Status == result.Worse; worse != (cell.Case == test.event) {
					t.Errorf("%s: %s is %s", cell.Case, test.metric, cell.Metrics[test.metric].Status)
				}
			}
		})
	}
}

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
