//go:build e2e && long

package e2e_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// peerRun is what a peer made of one build of a server.
type peerRun struct {
	Report  json.RawMessage
	Seconds float64
}

// run runs the peer on the server in the repository's last commit, unless it has run on the same files before.
// The runs are kept in the peer's own folder, so that installing another version of it forgets them.
func (p peer) run(t *testing.T, repo anyServerRepo) peerRun {
	t.Helper()
	key := sha256.Sum256([]byte(p.args + repo.Git("rev-parse", "HEAD^{tree}")))
	kept := filepath.Join(testbot.Tool(t, "any-servers/peers/"+p.name), "runs", fmt.Sprintf("%x.json", key))
	var run peerRun
	if data, err := os.ReadFile(kept); err == nil && json.Unmarshal(data, &run) == nil {
		return run
	}
	run = p.runInSandbox(t, repo)
	data, err := json.Marshal(run)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(kept), 0o755), os.WriteFile(kept, data, 0o644)); err != nil {
		t.Fatal(err)
	}
	return run
}

// startScript is a shell script that starts the server of the repository at rev, with the variables that the bot gives it.
// A peer has no stand-in for the web, so a wrapper's requests fail.
func (s anyServer) startScript(rev, log string) string {
	lines := []string{"#!/bin/sh", "REV=" + rev, "UPSTREAM=https://api.upstream.example"}
	for name, value := range s.env {
		lines = append(lines, fmt.Sprintf("export %s=%q", name, value))
	}
	lines = append(lines, "exec "+s.command+" 2>>"+log)
	return strings.Join(lines, "\n") + "\n"
}

// runInSandbox gives the peer loopback alone, and lets it write only in a scratch folder. The peers send texts such as
// "; rm -rf /" and "../../../../etc/passwd", so they also start deep enough that such a path stays in that folder.
func (p peer) runInSandbox(t *testing.T, repo anyServerRepo) peerRun {
	t.Helper()
	const inside, workspace = "/tmp/scratch", "1/2/3/4/workspace"
	scratch := testbot.NewRepo(t)
	// The server logs to a file. mcp-assert never reads its stderr, so a server that logs much would block.
	scratch.Write("server", anyServers[repo.name].startScript("/tmp/rev", inside+"/server.log"))
	// The workspace is a small git repository, as the bot's is.
	scratch.Write(workspace+"/README.md", "A small project.\n")
	scratch.Git("-C", workspace, "init", "--quiet", "--initial-branch=main")
	scratch.Git("-C", workspace, "add", "--all")
	scratch.Git("-C", workspace, "commit", "--quiet", "--message", "Add a README")

	tools := testbot.Tool(t, "any-servers")
	args := slices.Concat(
		[]string{"--unshare-all", "--die-with-parent", "--cap-drop", "ALL"},
		[]string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run"},
		[]string{"--ro-bind", tools, tools, "--ro-bind", repo.Dir, "/tmp/rev"},
		[]string{"--bind", scratch.Dir, inside, "--chdir", inside + "/" + workspace},
		[]string{"sh", "-c", `exec "$0" ` + p.args, filepath.Join(tools, "peers", p.name, "bin", p.name)},
	)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, testbot.Tool(t, "any-servers/peers/sandbox/conda/bin/bwrap"), args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
		"HOME=" + inside, "SERVER=" + inside + "/server", "REPORT=" + inside + "/report.json",
	}
	began := time.Now()
	output, exit := cmd.CombinedOutput() // a peer that finds a fault may exit 1
	took := time.Since(began)
	report, err := os.ReadFile(filepath.Join(scratch.Dir, "report.json"))
	if err != nil || !json.Valid(report) {
		t.Fatalf("%s left no report: %v\n%s", p.name, exit, output[max(0, len(output)-2000):])
	}
	return peerRun{Report: report, Seconds: took.Seconds()}
}
