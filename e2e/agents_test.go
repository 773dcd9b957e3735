//go:build e2e

package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// newAgentExample has a Node that is new enough for every agent.
func newAgentExample(t *testing.T, name string) subjectExample {
	t.Helper()
	e := newSubjectExample(t, name)
	path := []string{testbot.Tool(t, "subjects/node/bin"), testbot.Tool(t, "subjects/search/bin"), os.Getenv("PATH")}
	e.Env = append(e.Env, "PATH="+strings.Join(path, ":"))
	return e
}

// wantFullScores checks that so many cases applied, and that each passed on both sides.
func (e subjectExample) wantFullScores(report *result.Report, cases int) {
	e.t.Helper()
	if len(report.Cells) != cases {
		e.t.Errorf("%d cases, want %d", len(report.Cells), cases)
	}
	for _, cell := range report.Cells {
		suite, _ := report.Suites.Find(cell.Suite)
		score := cell.Metrics[suite.Score]
		if score.Base == nil || score.Head == nil || *score.Base != 1 || *score.Head != 1 {
			e.t.Errorf("%s: %+v %v", cell.Case, cell.Checks, cell.Flags)
		}
	}
}

// scripts/scorecard.sh runs every case on every agent. These are a few, for each way of reaching the tools.
const plainCases = "read/plain,search/plain,find/plain,edit/plain,write/plain"

func TestClaudeCodeAgainstItself(t *testing.T) {
	t.Parallel()
	e := newAgentExample(t, "claude-code")
	e.wantFullScores(e.compare(result.NoChange, 0, "--base=HEAD", "--tasks=near_miss_filename,"+plainCases), 6)
}
