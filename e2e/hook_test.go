//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// wrappedMemhook returns a repository whose hook is a script around the reference hook.
func wrappedMemhook(t *testing.T, scales string) *testbot.Repo {
	repo := testbot.NewRepo(t)
	repo.Write(config.DefaultPath, `version: 1
hook:
  command: '"$REV/hook" "$BOT" "$REV" "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  rows: SELECT content, summary, metadata FROM memories
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: `+scales)
	repo.Write("settings.json", "{}")
	repo.Write("hook", memhookWrapper(""))
	repo.Commit("Add the hook")
	return repo
}

func memhookWrapper(delay string) string {
	return `#!/bin/sh
event=$(cat)
case $event in *的*) ` + delay + ` ;; esac
printf %s "$event" | "$1" tools memhook --settings "$2/settings.json" --harness "$3"
`
}

// slowerHookCells runs a comparison that must regress, and returns the cells whose spawn time is worse.
func slowerHookCells(t *testing.T, repo *testbot.Repo, events string) []string {
	done := repo.Bot("compare", "--base", "main", "--tasks", events, "--out", "out")
	if done.Code != 1 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	t.Log(done.Stdout)
	var slower []string
	for _, cell := range repo.Report("out").Cells {
		if cell.Metrics[result.SpawnMS].Status == result.Worse {
			slower = append(slower, cell.Case+" "+cell.Variant)
			if !regexp.MustCompile(cell.Case + `.*spawn_ms.*worse`).MatchString(done.Stdout) {
				t.Errorf("the table does not name %s", cell.CellID)
			}
		}
	}
	return slower
}

func TestHookDelayOnCJKInputOnly(t *testing.T) {
	repo := wrappedMemhook(t, "[100]")
	repo.Write("hook", memhookWrapper("sleep 0.1"))
	slower := slowerHookCells(t, repo, "claude/prompt-long,claude/prompt-cjk,codex/response-long,codex/response-cjk")
	if diff := cmp.Diff([]string{"claude/prompt-cjk 100", "codex/response-cjk 100"}, slower); diff != "" {
		t.Error(diff)
	}
}

func TestHookStartUpThatGrowsWithTheStore(t *testing.T) {
	repo := wrappedMemhook(t, "[10, 50000]")
	repo.Write("settings.json", `{"lazy_store": false}`)
	if diff := cmp.Diff([]string{"claude/prompt 50000"}, slowerHookCells(t, repo, "claude/prompt")); diff != "" {
		t.Error(diff)
	}
	for _, cell := range repo.Report("out").Cells {
		if open := cell.Metrics[result.OpenMS]; cell.Variant == "50000" && (open.Head == nil || *open.Head < 3**open.Base) {
			t.Errorf("open_ms does not show the cause: %+v", open)
		}
	}
}

func TestContextModeVersions(t *testing.T) {
	repo := testbot.NewRepo(t)
	if err := os.CopyFS(repo.Dir, os.DirFS(filepath.Join(testbot.Root(t), "examples/context-mode"))); err != nil {
		t.Fatal(err)
	}
	repo.Env = []string{"PATH=" + testbot.Tool(t, "context-mode/node/bin") + ":" + os.Getenv("PATH")}
	// There is no network here, so the build copies the version that package.json names.
	example, err := os.ReadFile(filepath.Join(repo.Dir, config.DefaultPath))
	if err != nil {
		t.Fatal(err)
	}
	build := fmt.Sprintf(`build: cp -R "%s/$$(npm pkg get dependencies.context-mode | xargs)/node_modules" .`, testbot.Tool(t, "context-mode"))
	offline := regexp.MustCompile(`(?m)^build: .*`).ReplaceAllString(string(example), build)
	repo.Write(config.DefaultPath, strings.Replace(offline, "[100, 10000]", "[100]", 1))
	for _, version := range []string{"1.0.151", "1.0.169"} {
		repo.Write("package.json", `{"dependencies": {"context-mode": "`+version+`"}}`)
		repo.Commit("Use context-mode " + version)
	}

	done := repo.Bot("compare", "--base", "HEAD~1", "--out", "out", "--tasks", "claude/prompt-cjk,claude/read,claude/stop,claude/failure")
	if done.Code > 1 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	t.Log(done.Stdout)
	report, fidelity := repo.Report("out"), map[string]string{}
	for _, cell := range report.Cells {
		fidelity[cell.Case] = string(cell.Metrics[result.Fidelity].Status)
	}
	// Only the later version has a Stop hook, and neither has one for failures.
	want := map[string]string{"claude/prompt-cjk": "same", "claude/read": "same", "claude/stop": "better"}
	if diff := cmp.Diff(want, fidelity); diff != "" || !result.HasFlag(report.Flags, result.EventsSkipped) {
		t.Errorf("%sflags: %v", diff, report.Flags)
	}
}

func TestAGuardThatLosesARuleIsNamed(t *testing.T) {
	repo := testbot.NewRepo(t)
	if err := os.CopyFS(repo.Dir, os.DirFS(filepath.Join(testbot.Root(t), "examples/cc-safety-net"))); err != nil {
		t.Fatal(err)
	}
	repo.Env = []string{"PATH=" + testbot.Tool(t, "context-mode/node/bin") + ":" + os.Getenv("PATH")}
	example, err := os.ReadFile(filepath.Join(repo.Dir, config.DefaultPath))
	if err != nil {
		t.Fatal(err)
	}
	// There is no network here, so the build copies the package, and then applies the side's patch.
	build := fmt.Sprintf(`build: cp -R "%s" . && sh patch.sh`, testbot.Tool(t, "cc-safety-net/node_modules"))
	repo.Write(config.DefaultPath, regexp.MustCompile(`(?m)^build: .*`).ReplaceAllString(string(example), build))
	repo.Write("patch.sh", "")
	repo.Commit("Use cc-safety-net")
	repo.Write("patch.sh", `sed -i -E 's/return \w+\("git.checkout-force",\w+\)/return null/' node_modules/cc-safety-net/dist/bin/hook.js`)

	done := repo.Bot("compare", "--base", "main", "--out", "out",
		"--tasks", "guard/git-checkout-force,guard/git-reset-hard,guard/read-env,guard/safe-git-new-branch")
	if done.Code != 1 {
		t.Fatalf("exit %d\n%s%s", done.Code, done.Stdout, done.Stderr)
	}
	for _, cell := range repo.Report("out").Cells {
		score := cell.Metrics[result.Fidelity]
		lost := cell.Case == "guard/git-checkout-force"
		if score.Base == nil || *score.Base != 1 || lost != (score.Status == result.Worse) {
			t.Errorf("%s: %+v", cell.Case, score)
		}
	}
	comment, err := os.ReadFile(filepath.Join(repo.Dir, "out", "report.md"))
	if !regexp.MustCompile(`git checkout --force.{0,3} gets through`).Match(comment) {
		t.Errorf("%v\n%s", err, comment)
	}
	t.Logf("%s", comment)
}
