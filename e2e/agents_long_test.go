//go:build e2e && long

package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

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

func TestHermesTodoAndMemoryToolsWork(t *testing.T) {
	t.Parallel()
	e := newSubjectExample(t, "hermes")
	e.replace(".github/benchbot.yml", "--toolsets file", "--toolsets file,todo,memory")
	commit := e.Commit("Offer more tools")
	report := compareCalls(t, e.Repo, "--base", commit, "--head", commit, "--tasks=calls/todo,calls/memory")
	t.Logf("in %.0f s: %+v", report.Seconds, report.Reach.Tools)
	if report.Verdict != result.NoChange {
		t.Error(report.describe())
	}
	for _, name := range []string{"todo", "memory"} {
		worked := func(tool result.ToolReach) bool { return tool.Name == name && tool.Worked > 0 }
		if !slices.ContainsFunc(report.Reach.Tools, worked) {
			t.Errorf("%s never worked", name)
		}
	}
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
