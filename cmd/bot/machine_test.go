//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestAnUnreadableFileStopsOnlyARunThatNeedsIt(t *testing.T) {
	t.Parallel()
	repo := referenceRepo(t)
	repo.Write("tracked", "old")
	repo.Commit("Add a file")
	repo.Write("untracked", "new")
	must(t, os.Chmod(filepath.Join(repo.Dir, "untracked"), 0))
	binary, attributes := testbot.Binary(t), &syscall.SysProcAttr{}
	if os.Geteuid() == 0 { // who can read anything
		binary = filepath.Join(t.TempDir(), "bot")
		must(t, exec.Command("cp", testbot.Binary(t), binary).Run())
		testbot.GiveAway(t, filepath.Dir(repo.Dir))
		attributes.Credential = &syscall.Credential{Uid: testbot.Nobody, Gid: testbot.Nobody}
	}
	plan := func(args ...string) (string, error) {
		cmd := repo.BotCommand(append([]string{"compare", "--dry-run"}, args...)...)
		cmd.Path, cmd.SysProcAttr, cmd.Env = binary, attributes, append(cmd.Env, "HOME="+repo.Dir)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	if output, err := plan(); err != nil {
		t.Errorf("beside an untracked one: %v\n%s", err, output)
	}
	repo.Write("tracked", "edited")
	must(t, os.Chmod(filepath.Join(repo.Dir, "tracked"), 0))
	if output, err := plan("--base", "main", "--head", "change"); err != nil {
		t.Errorf("with both commits named: %v\n%s", err, output)
	}
	if output, err := plan(); err == nil || !strings.Contains(output, "--head") || !strings.Contains(output, "tracked") {
		t.Errorf("with an edit that cannot be read: %v\n%s", err, output)
	}
}

func TestTheUsersSettingsOfTheCollectorHold(t *testing.T) {
	t.Parallel()
	repo := referenceRepo(t)
	collections := func(env ...string) int {
		repo.Env = append(env, "GODEBUG=gctrace=1")
		done := repo.Bot("fixtures", filepath.Join(t.TempDir(), "files"))
		return len(regexp.MustCompile(`(?m)^gc \d+ @`).FindAllString(done.Stderr, -1))
	}
	if got := collections("GOGC=off"); got > 0 {
		t.Errorf("with GOGC=off it collected %d times", got)
	}
	if usual, tight := collections(), collections("GOGC=off", "GOMEMLIMIT=1MiB"); tight < usual+10 {
		t.Errorf("it collected %d times as usual, and %d within GOMEMLIMIT=1MiB", usual, tight)
	}
}

func TestAFullDiskLeavesNoHalfEntry(t *testing.T) {
	t.Parallel()
	const limit = 400 << 10 // of any file, which the shell sets in place of a full disk
	repo := referenceRepo(t)
	wantExit(t, repo.Bot("compare", "--tasks", "read/empty", "--out", "out"), 0, "")
	before := strings.Repeat("x", limit-50) + "\n\n"
	repo.Write("SUMMARY.md", before)
	cmd := exec.Command("bash", "-c", `ulimit -f "$1"; exec "$0" report out --summary SUMMARY.md`, testbot.Binary(t), strconv.Itoa(limit>>10))
	cmd.Dir = repo.Dir
	output, err := cmd.CombinedOutput()
	after, _ := os.ReadFile(filepath.Join(repo.Dir, "SUMMARY.md"))
	if err == nil || !strings.Contains(string(output), "SUMMARY.md") || string(after) != before {
		t.Errorf("%d bytes became %d: %v\n%s", len(before), len(after), err, output)
	}
}
