package workflow

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
)

func TestEachPushUpdatesOneCommentAndAddsOneEntry(t *testing.T) {
	w := newLoggingRig(t)
	pull := w.open(fakegithub.Repository, regression)
	first := w.run(fakegithub.Pushed(pull))
	w.wantEnd(first, 1, "regressed")
	w.wantStatus(pull.HeadSHA, "benchbot", "failure", "regressed")
	w.wantIn(w.comment(), "regressed", task, pull.HeadSHA[:7], w.base[:7], w.URL+"/acme/widget/actions/runs/1#artifacts")
	w.wantIn(first.summary, "regressed", task)
	w.wantIn(contents(first.outputs["html"]), task)
	w.wantIn(contents(filepath.Join(first.outputs["report_dir"], "metrics.json")), pull.HeadSHA)
	earlier := w.logged()

	w.Push(pull, map[string]string{"tools/settings.json": "{ }"})
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 0, "no_change")
	w.wantStatus(pull.HeadSHA, "benchbot", "success")
	w.wantIn(w.comment(), "no_change", pull.HeadSHA[:7])
	w.wantEntries(2)
	if !strings.HasPrefix(w.logged(), earlier) {
		t.Errorf("the first entry changed:\n%s", w.logged())
	}

	w.Push(pull, map[string]string{"tools/settings.json": "{}", "README.md": "docs only"})
	w.wantEnd(w.run(fakegithub.Pushed(pull)), 0, "skipped")
	w.wantIn(w.comment(), "skipped", pull.HeadSHA[:7])
	w.wantEntries(2)
}

func TestUntouchedPathsGiveAGreenStatusAndNoComment(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, map[string]string{"README.md": "docs only"})
	planned := w.run(fakegithub.Pushed(pull), "INPUT_MODE=plan")
	w.wantEnd(w.run(fakegithub.Pushed(pull), publishing, "INPUT_PLAN="+planned.outputs["plan"]), 0, "skipped")
	w.wantStatus(pull.HeadSHA, "benchbot", "success", "skipped")
	if planned.outputs["matrix"] != "" || w.comment() != "" {
		t.Errorf("got the matrix %q and the comment %q", planned.outputs["matrix"], w.comment())
	}
}

func TestAPullRequestCannotSkipItselfByNarrowingPaths(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, map[string]string{configPath: strings.Replace(baseConfig, "tools/**", "other/**", 1), "tools/x": "x"})
	if p := decodePlan(t, w.plan(fakegithub.Pushed(pull))); p.Skipped || p.ConfigRev != pull.HeadSHA || len(p.Flags) != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestABranchOlderThanTheConfigUsesItsTargets(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, harmless)
	w.Work.Git("checkout", "--quiet", w.base)
	tip := w.Commit("main", map[string]string{"later.yaml": baseConfig})
	if p := decodePlan(t, w.plan(fakegithub.Pushed(pull), "INPUT_CONFIG=later.yml")); p.ConfigRev != tip || p.Base != w.base {
		t.Errorf("got %+v", p)
	}
}

func TestADeletedTargetBranchFallsBackToTheEventsCommit(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, harmless)
	pull.BaseRef = "deleted"
	if p := decodePlan(t, w.plan(fakegithub.Pushed(pull))); p.Base != w.base {
		t.Errorf("got %+v", p)
	}
}

func TestWhatCannotBeMeasuredIsPublishedAndThenFails(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config, input, cause string
		code                 int
	}{
		"broken build": {config: "build: echo no compiler; exit 9", cause: "build", code: 3},
		"bad config":   {config: "  model: x", cause: "models", code: 2},
		"bad input":    {input: "INPUT_FAIL_ON=worse", cause: "fail_on", code: 2},
		"no config":    {input: "INPUT_CONFIG=absent.yml", cause: "bot init", code: 2},
		"crash":        {config: "build: panic", cause: "crashed", code: 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRig(t, c.config)
			pull := w.open(fakegithub.Repository, harmless)
			s := w.run(fakegithub.Pushed(pull), "INPUT_FAIL_ON=none", c.input)
			w.wantEnd(s, c.code, "error")
			w.wantStatus(pull.HeadSHA, "benchbot", "error")
			w.wantIn(w.comment(), c.cause)
			w.wantIn(contents(filepath.Join(s.outputs["report_dir"], "metrics.json")), `"error"`)
		})
	}
}

func TestAJobThatDiedStillEndsWithAStatus(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, harmless)
	plan := w.plan(fakegithub.Pushed(pull))
	w.wantStatus(pull.HeadSHA, "benchbot", "pending")
	w.wantEnd(w.run(fakegithub.Pushed(pull), publishing, plan), 3, "error")
	w.wantStatus(pull.HeadSHA, "benchbot", "error", "no results")

	w.Push(pull, nil) // and this time the planning job dies
	w.wantEnd(w.run(fakegithub.Pushed(pull), publishing), 3, "error")
	w.wantStatus(pull.HeadSHA, "benchbot", "error", "no results")
}

func TestASlowRunOfAnOldCommitLeavesTheNewerComment(t *testing.T) {
	w := newRig(t)
	pull := w.open(fakegithub.Repository, harmless)
	old, oldHead := fakegithub.Pushed(pull), pull.HeadSHA
	w.Push(pull, nil)
	w.run(fakegithub.Pushed(pull))
	newer := w.comment()
	w.wantEnd(w.run(old), 0, "no_change")
	w.wantStatus(oldHead, "benchbot", "success")
	if w.comment() != newer || !strings.Contains(newer, pull.HeadSHA) {
		t.Errorf("the comment became:\n%s", w.comment())
	}
}

func TestARefusedTokenKeepsTheVerdictAndNamesThePermissions(t *testing.T) {
	w := newLoggingRig(t)
	s := w.run(fakegithub.Pushed(w.open(fakegithub.Repository, harmless)), "INPUT_TOKEN="+fakegithub.ReadToken)
	w.wantEnd(s, 0, "no_change")
	w.wantIn(s.summary, "no_change", "`pull-requests: write`", "`statuses: write`", "`contents: write`")
}

func TestALostEntryFailsTheJobAndARerunAddsItOnce(t *testing.T) {
	w := newLoggingRig(t)
	event := fakegithub.Pushed(w.open(fakegithub.Repository, harmless))
	plan := w.plan(event)
	results := w.measure(event, plan, 1)
	w.Inject(fakegithub.Fault{Method: "POST", PathSuffix: "/git-receive-pack", Times: 1, Status: 400})
	w.wantEnd(w.run(event, publishing, plan, results), 3, "no_change")
	for range 2 {
		w.wantEnd(w.run(event, publishing, plan, results), 0, "no_change")
		w.wantEntries(1)
	}
}

func TestPublishersAtOnceEachLeaveAnEntry(t *testing.T) {
	const atOnce = 3 // package resultlog has the test of many
	w := newLoggingRig(t)
	event := fakegithub.Pushed(w.open(fakegithub.Repository, harmless))
	results := w.measure(event, w.plan(event), 1)
	w.run(event, publishing, results)
	earlier := w.logged()
	var publishers []func(context.Context) step
	for range atOnce {
		publishers = append(publishers, w.prepare(event, publishing, results))
	}
	var running sync.WaitGroup
	for _, publisher := range publishers {
		running.Go(func() {
			if s := publisher(t.Context()); s.code != 0 {
				t.Errorf("exit %d:\n%s", s.code, s.log)
			}
		})
	}
	running.Wait()
	w.wantEntries(atOnce + 1)
	runs := map[string]bool{}
	for _, marker := range regexp.MustCompile(`<!-- benchbot run \d+ -->`).FindAllString(w.logged(), -1) {
		runs[marker] = true
	}
	if len(runs) != atOnce+1 || !strings.HasPrefix(w.logged(), earlier) {
		t.Errorf("got the runs %v in:\n%s", runs, w.logged())
	}
}

func TestASubjectCanIssueNoCommandAndLeakNoSecret(t *testing.T) {
	const key = "key-of-the-provider"
	w := newLoggingRig(t, "keep_env: [MY_KEY]", `hook: {command: sh "$REV/noisy.sh"}`)
	script := `exec >&2; printf 'z\n::stop-commands::x\n  ::add-mask::y\nz\r::notice::z\nz ##[error]z\n'; echo "is $MY_KEY ` + fakegithub.WriteToken + `"; exit 1`
	w.base = w.Commit("main", map[string]string{"noisy.sh": script})
	w.open(fakegithub.Repository, harmless)
	s := w.run(w.say(fakegithub.Maintainer, "/bench tasks=claude/prompt-cjk"), "MY_KEY="+key)
	w.wantEnd(s, 3, "error")
	w.wantIn(s.log, "stop-commands", "is $MY_KEY $INPUT_TOKEN")
	for _, command := range regexp.MustCompile(`(?m)(?:^|\r)[ \t]*::[\w-]*|##\[`).FindAllString(s.log, -1) {
		if command != "::group" && command != "::endgroup" && command != "::error" {
			t.Errorf("the log holds %q", command)
		}
	}
	published := s.log + s.summary + w.comment() + w.logged()
	err := fs.WalkDir(os.DirFS(s.outputs["report_dir"]), ".", func(path string, _ fs.DirEntry, err error) error {
		published += contents(filepath.Join(s.outputs["report_dir"], path))
		return err
	})
	for _, secret := range []string{key, fakegithub.WriteToken} {
		if err != nil || strings.Contains(published, secret) {
			t.Errorf("%s was published: %v", secret, err)
		}
	}
}

func TestUnsupportedEventsAndModesAreRefused(t *testing.T) {
	w := newRig(t)
	event := fakegithub.Pushed(w.open(fakegithub.Fork, harmless))
	for variable, want := range map[string]string{"GITHUB_EVENT_NAME=pull_request_target": "not supported", "INPUT_MODE=both": "plan, measure and publish"} {
		if s := w.run(event, variable); s.code != 2 || !strings.Contains(s.log, want) || len(w.Requests("")) > 0 {
			t.Errorf("%s: exit %d after %v:\n%s", variable, s.code, w.Requests(""), s.log)
		}
	}
}

func TestTheWorkflowsOwnModelsKeepItsRunsInTheTrend(t *testing.T) {
	w := newLoggingRig(t)
	w.wantEnd(w.run(fakegithub.Pushed(w.open(fakegithub.Repository, harmless)), "INPUT_MODELS=probe"), 0, "no_change")
	w.wantEnd(w.run(w.say(fakegithub.Maintainer, "/bench tasks=past_eof"), "INPUT_MODELS=probe"), 0, "no_change")
	standard, narrowed, _ := strings.Cut(w.File("benchbot-results", "history.jsonl"), "\n")
	if strings.Contains(standard, `"filter"`) || !strings.Contains(narrowed, `"filter"`) {
		t.Errorf("only the narrowed run should count as filtered:\n%s\n%s", standard, narrowed)
	}
}
