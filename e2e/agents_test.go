//go:build e2e

package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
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

// replace changes a text in one of the example's files.
func (e subjectExample) replace(path, old, replacement string) {
	e.t.Helper()
	text, err := os.ReadFile(filepath.Join(e.Dir, path))
	if err != nil || !strings.Contains(string(text), old) {
		e.t.Fatalf("%s lacks %q: %v", path, old, err)
	}
	e.Write(path, strings.Replace(string(text), old, replacement, 1))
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

func TestQwenCodeAgainstItself(t *testing.T) {
	t.Parallel()
	e := newAgentExample(t, "qwen-code")
	e.wantFullScores(e.compare(result.NoChange, 0, "--base=HEAD", "--tasks="+plainCases), 5)
}

// One side and one trial, since opencode is slow to start. Its schemas have Zod's bounds on every integer.
func TestOpencodesSchemasReachTheProbeIntact(t *testing.T) {
	t.Parallel()
	e := newAgentExample(t, "opencode")
	if done := e.Bot("run", "--label=once", "--reps=1", "--tasks=past_eof"); done.Code != 0 {
		t.Fatalf("exit %d\n%s", done.Code, done.Stderr)
	}
	data, err := os.ReadFile(filepath.Join(e.Dir, "results/once/probe/rep1.json"))
	var rep struct {
		Records []struct {
			Score      float64
			Transcript result.Transcript
		}
	}
	if err != nil || json.Unmarshal(data, &rep) != nil || len(rep.Records) != 1 {
		t.Fatalf("%v in %s", err, data)
	}
	record, bounded := rep.Records[0], false
	for _, tool := range record.Transcript.Tools {
		bounded = bounded || strings.Contains(tool.Schema, `"maximum":9007199254740991`)
		if !json.Valid([]byte(tool.Schema)) {
			t.Errorf("%s: %s", tool.Name, tool.Schema)
		}
	}
	if record.Score != 1 || !bounded {
		t.Errorf("score %v, with the tools %+v", record.Score, record.Transcript.Tools)
	}
}

func TestPiReleasesWithKnownFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ mended, faulty, broken, sound string }{
		{mended: "0.31.1", faulty: "0.30.2", broken: "edit/across-crlf", sound: "edit/plain"},
		{mended: "0.71.1", faulty: "0.70.6", broken: "search/for-leading-dash", sound: "search/plain"},
	} {
		t.Run(c.broken, func(t *testing.T) {
			t.Parallel()
			e := newAgentExample(t, "pi")
			e.replace(".github/benchbot.yml", "--no-session --no-context-files", "--no-session") // older ones lack it
			e.replace("package.json", "0.73.1", c.mended)
			e.Commit("Use " + c.mended)
			e.replace("package.json", c.mended, c.faulty)
			var worse []string
			for _, cell := range e.compare(result.Regressed, 1, "--base=HEAD", "--tasks="+c.broken+","+c.sound).Cells {
				if cell.Metrics["correctness"].Status == result.Worse {
					worse = append(worse, cell.Case)
				}
			}
			if !slices.Equal(worse, []string{c.broken}) {
				t.Errorf("worse: %q", worse)
			}
		})
	}
}
