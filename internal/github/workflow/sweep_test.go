package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
)

// exactValues is what must not depend on how a run was split.
func exactValues(t *testing.T, s step) map[string][2]result.Comparison {
	t.Helper()
	report, err := archive.ReadReport(s.outputs["report_dir"])
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][2]result.Comparison{}
	for _, cell := range append(report.Cells, report.Totals...) {
		values[cell.String()] = [2]result.Comparison{cell.Metrics[result.Accuracy], cell.Metrics[result.TotalTokens]}
	}
	return values
}

func TestThreeShardsGiveWhatOneJobDoesAndAMissingOneIsNamed(t *testing.T) {
	w := newLoggingRig(t)
	head := w.Commit("topic", map[string]string{"tools/settings.json": `{"unicode_names": false, "suggest_names": false}`})
	event := fakegithub.Dispatched(fakegithub.Object{"head": "topic", "tasks": "unicode_nfd, past_eof empty_config", "shards": "3"})
	whole := w.run(event)
	w.wantEnd(whole, 1, "regressed")

	plan := w.plan(event)
	results := w.measure(event, plan, 1, 2, 3)
	merged := w.run(event, publishing, plan, results)
	w.wantEnd(merged, 1, "regressed")
	if diff := cmp.Diff(exactValues(t, whole), exactValues(t, merged)); diff != "" || len(exactValues(t, whole)) != 4 {
		t.Errorf("of %d cells and totals, these differ:\n%s", len(exactValues(t, whole)), diff)
	}
	w.wantIn(w.logged(), "sweep of topic against main")
	w.wantEntries(2)
	w.wantStatus(head, "benchbot/sweep", "failure")
	w.wantStatus(head, "benchbot", "")

	if err := os.RemoveAll(filepath.Join(strings.TrimPrefix(results, "RUNNER_TEMP="), shardsFolder, "benchbot-shard-3")); err != nil {
		t.Fatal(err)
	}
	partial := w.run(event, publishing, plan, results)
	w.wantEnd(partial, 0, "inconclusive")
	w.wantIn(partial.summary, "shard 3/3")
	w.wantStatus(head, "benchbot/sweep", "error")
}

func TestTheSweepsFormBecomesThePlan(t *testing.T) {
	w := newRig(t, "hook: {command: $REV/hook $DB}")
	w.Bare.Git("tag", "v1", w.base)
	head := w.Commit("main", harmless)
	p := decodePlan(t, w.plan(fakegithub.Dispatched(fakegithub.Object{
		"base": " v1", "suite": "hook", "tasks": "claude/prompt-cjk", "reps": 4, "scales": "100, 500", "grid": "A=1, 2; B=x", "shards": "256",
	})))
	want := suite.Selection{Suites: []string{"hook"}, Tasks: []string{"claude/prompt-cjk"}, Reps: 4, Scales: []int{100, 500}, Grid: []string{"A=1,2", "B=x"}}
	if diff := cmp.Diff(want, p.Selection); diff != "" || p.Base != w.base || p.Head != head || p.Shards != 4 {
		t.Errorf("got %+v\n%s", p, diff)
	}
}

func TestASweepRefusesWhatItCannotTrustOrRun(t *testing.T) {
	w := newLoggingRig(t)
	forked := w.open(fakegithub.Fork, harmless).HeadSHA
	for cause, form := range map[string]fakegithub.Object{
		"on no branch or tag": {"head": forked},
		"from 1 to 256":       {"shards": "257"},
		"fifo_hang":           {"tasks": "fifo"},
	} {
		s := w.run(fakegithub.Dispatched(form))
		w.wantEnd(s, 2, "error")
		w.wantIn(s.log, cause)
	}
	w.wantEntries(0)
}
