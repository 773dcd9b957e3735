package readtool

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

const botConfig = `
version: 1
providers:
  fake: {base_url: %q, key_env: FAKE_KEY}
readtool:
  mcp: 'fileserver --settings "$REV/settings.json" "$WORKSPACE"'
  provider: fake
  models: [m]
  tasks:
    - {id: near_miss, prompt: "What does AGENT.md say?", workspace: evals, expect: {contains: [teal]}}
`

// askForAgentFile is a model that follows a suggested name, and answers with what it read.
func askForAgentFile(r request) reply {
	if len(r.Results) == 1 && strings.Contains(r.Results[0], "AGENTS.md") {
		return fakeprovider.CallThenEcho("read_file", `{"path":"AGENTS.md"}`)(request{})
	}
	return fakeprovider.CallThenEcho("read_file", `{"path":"AGENT.md"}`)(r)
}

// compareThroughBot runs the real binary on the reference server, with head's settings as given.
func compareThroughBot(t *testing.T, script fakeprovider.Script, headSettings string) (testbot.Result, *result.Report, string) {
	repo := testbot.NewRepo(t)
	repo.Env = []string{"FAKE_KEY=" + providerKey, "PATH=" + testbot.Path(t)}
	repo.Write(".github/benchbot.yml", fmt.Sprintf(botConfig, fakeprovider.Start(t, script).URL))
	repo.Write("evals/AGENTS.md", "teal")
	repo.Write("settings.json", "{}")
	repo.Commit("Base")
	repo.Write("settings.json", headSettings)
	repo.Commit("Head")
	out := t.TempDir()
	done := repo.Bot("compare", "--base=HEAD~1", "--tasks=near_miss", "--seed=1", "--out", out)
	return done, repo.Report(out), out
}

func TestRateLimitOnAThirdOfCallsChangesNoVerdict(t *testing.T) {
	t.Parallel()
	limited := func(r request) reply {
		if r.Number%3 == 0 {
			return reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {"5"}}}
		}
		return askForAgentFile(r)
	}
	for settings, verdict := range map[string]result.Verdict{"{ }": result.NoChange, `{"suggest_names": false}`: result.Regressed} {
		_, calm, _ := compareThroughBot(t, askForAgentFile, settings)
		done, report, _ := compareThroughBot(t, limited, settings)
		if calm.Verdict != verdict || report.Verdict != verdict || report.Coverage != calm.Coverage ||
			report.Usage.ModelCalls != calm.Usage.ModelCalls || report.Usage.Retries < report.Usage.ModelCalls/3 {
			t.Errorf("want %s; calm: %s %+v; limited: %s %+v\n%s", verdict, calm.Verdict, calm.Usage, report.Verdict, report.Usage, done.Stderr)
		}
	}
}

func TestOutageOnOneSideIsAnErrorNotARegression(t *testing.T) {
	t.Parallel()
	done, report, _ := compareThroughBot(t, func(r request) reply {
		if len(r.Results) > 0 && !strings.Contains(r.Results[0], "AGENTS.md") { // only head's calls
			return reply{Status: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"0"}}}
		}
		return askForAgentFile(r)
	}, `{"suggest_names": false}`)
	if done.Code != 3 || report.Verdict != result.Error || !result.HasFlag(report.Cells[0].Flags, result.ProviderFault) {
		t.Errorf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
}

func TestOtherUpstreamOnOneSideIsFlagged(t *testing.T) {
	t.Parallel()
	done, report, _ := compareThroughBot(t, func(r request) reply {
		if len(r.Results) > 0 {
			return reply{Text: "I cannot tell.", Upstream: fmt.Sprint("host-", strings.Contains(r.Results[0], "AGENTS.md"))}
		}
		return askForAgentFile(r)
	}, `{"suggest_names": false}`)
	if !result.HasFlag(report.Cells[0].Flags, result.ServedDiffers) {
		t.Errorf("flags %v\n%s", report.Cells[0].Flags, done.Stderr)
	}
}

func TestRefusedKeyOrSpentCreditExits3AndScoresNothing(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusPaymentRequired} {
		done, report, out := compareThroughBot(t, func(request) reply {
			return reply{Status: status, Raw: `{"error":{"message":"not with ` + providerKey + `"}}`}
		}, "{ }")
		if done.Code != 3 || report.Verdict != result.Error || !strings.Contains(report.Reason, "FAKE_KEY") {
			t.Errorf("exit %d, %s: %s", done.Code, report.Verdict, report.Reason)
		}
		for _, cell := range report.Cells {
			if accuracy := cell.Metrics[result.Accuracy]; accuracy.Base != nil || accuracy.Head != nil {
				t.Errorf("%s has a score", cell.CellID)
			}
		}
		written := done.Stdout + done.Stderr
		err := filepath.WalkDir(out, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				var data []byte
				data, err = os.ReadFile(path)
				written += string(data)
			}
			return err
		})
		if err != nil || strings.Contains(written, providerKey) || strings.Contains(written, `"score"`) {
			t.Errorf("%v\n%s", err, written)
		}
	}
}
