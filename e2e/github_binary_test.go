//go:build e2e

package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// getBot runs a stage of the action's script, and returns what it printed and then what it output.
func getBot(t *testing.T, stage string, env ...string) (printed, outputs string, err error) {
	t.Helper()
	temp := t.TempDir()
	cmd := exec.Command("bash", filepath.Join(testbot.Root(t), "scripts", "get-bot.sh"), stage)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + temp + "/output"}, env...)
	text, err := cmd.CombinedOutput()
	written, _ := os.ReadFile(temp + "/output")
	return string(text), string(written), err
}

// serveRelease serves a repository, by git's plain protocol, with a release whose macOS archive has the wrong checksum.
func serveRelease(t *testing.T) (url, released string) {
	t.Helper()
	repo := testbot.NewRepo(t)
	repo.Write("bot", "#!/bin/sh\n")
	released = repo.Commit("release")
	repo.Git("tag", "--message=release", "v1.2.3")
	repo.Git("tag", "--message=major", "v1")
	repo.Commit("later")
	repo.Git("update-server-info")
	archive := repo.Dir + "/bot.tar.gz"
	repo.Git("archive", "--output", archive, "HEAD")
	data, err := os.ReadFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	const assets = ".git/releases/download/v1.2.3/"
	repo.Write(assets+"bot_linux_amd64.tar.gz", string(data))
	repo.Write(assets+"bot_darwin_arm64.tar.gz", string(data))
	repo.Write(assets+"checksums.txt", fmt.Sprintf("%x  bot_darwin_arm64.tar.gz\n%x  bot_linux_amd64.tar.gz\n", sha256.Sum256(nil), sha256.Sum256(data)))
	server := httptest.NewServer(http.StripPrefix("/o/r", http.FileServer(http.Dir(repo.Dir+"/.git"))))
	t.Cleanup(server.Close)
	return server.URL, released
}

func TestTheActionUsesAReleaseOnlyWhereItsRefHasASoundOne(t *testing.T) {
	url, released := serveRelease(t)
	for _, c := range []struct{ ref, os, arch, says string }{
		{"v1.2.3", "Linux", "X64", "Using the release v1.2.3"},
		{"v1", "Linux", "X64", "Using the release v1.2.3"},
		{released, "Linux", "X64", "Using the release v1.2.3"},
		{"main", "Linux", "X64", ""},
		{"v1.2.3", "Linux", "ARM64", ""},
		{"v1.2.3", "macOS", "ARM64", "does not match its checksum"},
	} {
		printed, outputs, err := getBot(t, "release", "GITHUB_SERVER_URL="+url, "GITHUB_ACTION_PATH="+t.TempDir(),
			"BENCHBOT_REPOSITORY=o/r", "BENCHBOT_REF="+c.ref, "RUNNER_OS="+c.os, "RUNNER_ARCH="+c.arch)
		path, _, _ := strings.Cut(strings.TrimPrefix(outputs, "path="), "\n")
		want := strings.HasPrefix(c.says, "Using")
		if runs := exec.Command(path).Run() == nil; err != nil || runs != want || strings.Contains(outputs, "key=") == want || !strings.Contains(printed, c.says) {
			t.Errorf("%+v: %v, and the binary runs: %t\n%s%s", c, err, runs, printed, outputs)
		}
	}
}

func TestTheCacheKeyFollowsTheSource(t *testing.T) {
	source := testbot.NewRepo(t)
	keyWith := func(path, text string) string {
		source.Write(path, text)
		_, outputs, _ := getBot(t, "release", "GITHUB_ACTION_PATH="+source.Dir)
		_, key, _ := strings.Cut(outputs, "key=")
		return key
	}
	first, documented, edited := keyWith("a/a.go", "1"), keyWith("docs/a.md", "1"), keyWith("a/a.go", "2")
	if first == "" || documented != first || edited == first {
		t.Errorf("got the keys %q, %q and %q", first, documented, edited)
	}
}

func TestTheActionRefusesWindows(t *testing.T) {
	if printed, _, err := getBot(t, "release", "RUNNER_OS=Windows"); err == nil || !strings.Contains(printed, "does not support Windows") {
		t.Errorf("got %v: %s", err, printed)
	}
}

func TestCompilingUsesTheToolCacheAndLeavesLaterStepsAlone(t *testing.T) {
	runner := testbot.NewRepo(t)
	runner.Write("tools/go/1.9.0/x64/bin/go", "#!/bin/sh\nexit 1\n")
	runner.Write("tools/go/1.25.0/x64/bin/go", "#!/bin/sh\necho \"newest Go, toolchain $GOTOOLCHAIN\"\n")
	for _, program := range []string{"env", "sort", "tail"} {
		path, _ := exec.LookPath(program)
		runner.Write("path/"+program, "#!/bin/sh\nexec "+path+` "$@"`)
	}
	env := []string{
		"PATH=" + runner.Dir + "/path", "GOTOOLCHAIN=local", "GITHUB_ACTION_PATH=" + runner.Dir, "BENCHBOT=" + runner.Dir + "/bot",
		"GITHUB_ENV=" + runner.Dir + "/later", "GITHUB_PATH=" + runner.Dir + "/later",
	}
	if printed, _, err := getBot(t, "compile", env...); err == nil || !strings.Contains(printed, "found no Go") {
		t.Errorf("with no Go: %v: %s", err, printed)
	}
	printed, outputs, err := getBot(t, "compile", append(env, "RUNNER_TOOL_CACHE="+runner.Dir+"/tools")...)
	if _, changed := os.Stat(runner.Dir + "/later"); err != nil || changed == nil || !strings.Contains(printed, "newest Go, toolchain auto") {
		t.Errorf("got %v:\n%s%s", err, printed, outputs)
	}
}
