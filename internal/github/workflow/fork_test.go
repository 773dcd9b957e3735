package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
)

// measureFork runs a fork's own jobs, and returns the publisher's variable and the folder of the artifact.
func (w *rig) measureFork(pull *fakegithub.Pull) (results, artifact string) {
	w.t.Helper()
	event := fakegithub.Pushed(pull)
	results = w.measure(event, w.plan(event, "INPUT_TOKEN="+fakegithub.ReadToken), 1)
	return results, filepath.Join(strings.TrimPrefix(results, "RUNNER_TEMP="), shardsFolder, "benchbot-shard-1")
}

func TestAForkRunsTheProbeUnderTheBasesConfigAndWritesNothing(t *testing.T) {
	w := newRig(t, "  models: [probe, costly]")
	pull := w.open(fakegithub.Fork, map[string]string{configPath: baseConfig + "  models: [probe, costly]\nbuild: exit 1", "tools/x": "x"})
	s := w.run(fakegithub.Pushed(pull), "INPUT_TOKEN="+fakegithub.ReadToken)
	w.wantEnd(s, 0, "no_change")
	w.wantIn(s.summary, "models_skipped", "config_changed", "benchbot-fork")
	if requests := w.Requests(""); len(requests) > 0 || s.outputs["trials"] == "" {
		t.Errorf("made the requests %v and the outputs %v", requests, s.outputs)
	}
}

func TestDependabotWithAReadOnlyTokenIsTreatedLikeAFork(t *testing.T) {
	w := newRig(t, "  models: [probe, costly]")
	pull := w.open(fakegithub.Repository, harmless)
	w.wantNoRun(w.run(fakegithub.Completed(pull, 99), publishing))
	pull.Author = dependabot
	results, _ := w.measureFork(pull)
	w.wantStatus(pull.HeadSHA, "benchbot", "")
	w.wantEnd(w.run(fakegithub.Completed(pull, 99), publishing, results), 0, "no_change")
	w.wantIn(w.comment(), "self-reported", "models_skipped")
}

func TestAForksResultIsJudgedAfreshAndShownAsSelfReported(t *testing.T) {
	built := filepath.Join(t.TempDir(), "built")
	w := newLoggingRig(t, "build: touch "+built)
	pull := w.open(fakegithub.Fork, regression)
	results, artifact := w.measureFork(pull)
	forged := strings.NewReplacer(`"regressed"`, `"improved"`, `"worse"`, `"better"`).Replace(contents(artifact + "/metrics.json"))
	run := strings.Replace(contents(artifact+"/run.json"), "bot compare", "their-own-command", 1)
	for name, text := range map[string]string{"metrics.json": forged, "run.json": run, "report.md": "forged", "report.html": "forged", "pr": "8"} {
		if err := os.WriteFile(filepath.Join(artifact, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Remove(built); err != nil {
		t.Fatal(err)
	}

	s := w.run(fakegithub.Completed(pull, 99), publishing, results)
	w.wantEnd(s, 1, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot", "failure", "self-reported")
	w.wantIn(w.comment(), "regressed", "self-reported", fakegithub.Fork, "/actions/runs/99")
	w.wantIn(contents(s.outputs["html"]), task)
	for _, name := range []string{"metrics.json", "report.md", "report.html"} {
		text := contents(filepath.Join(s.outputs["report_dir"], name))
		if !strings.Contains(text, "could have forged") || strings.Contains(text, "their-own-command") {
			t.Errorf("%s does not say that it is self-reported, or has the fork's command:\n%s", name, text)
		}
	}
	w.wantEntries(0)
	if _, err := os.Stat(built); err == nil || w.Comments(fakegithub.ActionsBot)[0].Pull != 7 {
		t.Error("the publisher built the fork's code, or commented elsewhere")
	}
}

func TestAnUnusableArtifactIsAnErrorOnTheCommit(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Fork, harmless)
	results, artifact := w.measureFork(pull)
	extra := filepath.Join(artifact, "extra")
	for cause, spoil := range map[string]func() error{
		"no regular file": func() error { return os.Symlink(filepath.Join(artifact, "report.md"), extra) },
		"over the limit": func() error {
			_ = os.WriteFile(extra, nil, 0o644)
			return os.Truncate(extra, maxForkBytes)
		},
	} {
		if err := spoil(); err != nil {
			t.Fatal(err)
		}
		w.wantEnd(w.run(fakegithub.Completed(pull, 99), publishing, results), 3, "error")
		w.wantStatus(pull.HeadSHA, "benchbot", "error", cause)
		_ = os.Remove(extra)
	}
	w.Push(pull, regression)
	w.wantEnd(w.run(fakegithub.Completed(pull, 100), publishing, results), 3, "error")
	w.wantIn(w.comment(), "not this run's commits")
}

func TestAForksSkipIsDecidedByThePublisher(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Fork, map[string]string{"README.md": "docs only"})
	w.wantEnd(w.run(fakegithub.Completed(pull, 99), publishing), 0, "skipped")
	w.wantStatus(pull.HeadSHA, "benchbot", "success")
	w.Push(pull, harmless)
	w.wantEnd(w.run(fakegithub.Completed(pull, 100), publishing), 3, "error")
	w.wantStatus(pull.HeadSHA, "benchbot", "error")
}

func TestAForkOfOurOwnCommitCannotReplaceItsStatus(t *testing.T) {
	w := newRig(t)
	ours := w.open(fakegithub.Repository, harmless)
	w.plan(fakegithub.Pushed(ours))
	theirs := &fakegithub.Pull{Number: 8, HeadRepo: fakegithub.Fork, HeadRef: "copy", BaseRef: "main"}
	w.Push(theirs, nil)
	theirs.HeadSHA = ours.HeadSHA
	w.wantEnd(w.run(fakegithub.Completed(theirs, 99), publishing), 3, "error")
	w.wantStatus(ours.HeadSHA, "benchbot", "pending")
}

func TestASelfReportNeverReplacesACommandsResult(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Fork, harmless)
	w.run(w.say(fakegithub.Maintainer, "/bench "+pull.HeadSHA))
	w.run(w.say(fakegithub.Maintainer, "/bench "+pull.HeadSHA+" tasks=read/plain"))
	before := w.comment()
	w.run(fakegithub.Completed(pull, 99), publishing)
	w.wantStatus(pull.HeadSHA, "benchbot", "success", "/bench")
	if w.comment() != before || before == "" {
		t.Errorf("the comment became:\n%s", w.comment())
	}
}
