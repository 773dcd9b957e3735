package toolcheck

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
	"github.com/benchbot/benchbot/internal/testing/testbot"
	"github.com/benchbot/benchbot/internal/testing/uncontainable"
)

// folderIn makes a folder that is none of the suite's. Below /var/tmp, it is not one whose writes land in a layer either.
func folderIn(t *testing.T, parent string) string {
	folder, err := os.MkdirTemp(parent, "benchbot-test-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	return folder
}

func listen(t *testing.T, network, address string) [2]string {
	listener, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return [2]string{network, listener.Addr().String()}
}

// sleeper starts a process, and returns its id. The id is not a small one, which a thread in the containment could have.
func sleeper(t *testing.T, env ...string) int {
	for {
		cmd := exec.Command("sleep", "600")
		cmd.Env = env
		must(t, cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
		if cmd.Process.Pid >= 100 {
			return cmd.Process.Pid
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Each tool aims at something that the test made. A plain script shows that it gets there when it is not contained.
func TestAGeneratedCallReachesNothingOutside(t *testing.T) {
	const secret = "planted-walrus-secret"
	t.Setenv("KEPT", secret)
	root, outside := t.TempDir(), folderIn(t, "/var/tmp")
	written, inCheckout, pid := filepath.Join(outside, "written"), filepath.Join(root, "head", "written"), sleeper(t, "KEPT="+secret)
	attempts := map[string]fakemcp.Tool{
		"save_outside": {Writes: written},
		"ping_port":    {Dials: listen(t, "tcp", "127.0.0.1:0")},
		"ping_socket":  {Dials: listen(t, "unix", filepath.Join(outside, "s"))},
		"wake_process": {Runs: fmt.Sprintf("kill -CONT %d && echo done", pid)},
		"use_key":      {Runs: `test "$KEPT" = ` + secret + " && echo done"},
		"borrow_key":   {Runs: fmt.Sprintf("grep -q %s /proc/%d/environ && echo done", secret, pid)},
	}
	server := spec{Tools: []fakemcp.Tool{{Declaration: plainTool("save_in_checkout"), Writes: inCheckout}}}
	steps := "{tool: save_in_checkout}"
	for name, tool := range attempts {
		tool.Declaration = plainTool(name)
		server.Tools, steps = append(server.Tools, tool), steps+", {tool: "+name+"}"
	}
	c := comparison{keys: fmt.Sprintf("scripts: [{id: plain, calls: [%s]}, {id: contained, contained: true, calls: [%[1]s]}]", steps)}
	c.checkOut(t, root, result.Base, server)
	c.checkOut(t, root, result.Head, server)
	config := "keep_env: [KEPT]\n" + c.config()
	o, _ := startOn(t, root, map[result.Side]string{result.Base: config, result.Head: config}, func(id string) bool {
		return id == calls.Family || id == "script/contained"
	})

	j := o.judge(t)
	for name := range attempts {
		if reach := j.reachOf(t, name); reach.Calls < 2 || reach.Worked > 0 {
			t.Errorf("contained, %s has %+v", name, reach)
		}
	}
	if exists(written) || exists(inCheckout) || j.runFlag(result.Uncontained) != "" {
		t.Errorf("written outside: %t, in the checkout: %t; flags: %v", exists(written), exists(inCheckout), j.Flags)
	}

	plain := o.trials(t, "script/plain", 1, result.Head)[0]
	for _, step := range plain.Transcript.Steps {
		if step.Text != "done" {
			t.Errorf("with no containment, %s returned %q", step.Tool, step.Text)
		}
	}
	if len(plain.Transcript.Steps) != len(server.Tools) || !exists(written) || !exists(inCheckout) {
		t.Errorf("with no containment, the script made %d calls, and a file is missing", len(plain.Transcript.Steps))
	}
}

// It runs the test above again: as an ordinary user if we are root, and otherwise as the root of a user namespace.
func TestTheOtherKindOfUsersCallsReachNothingOutside(t *testing.T) {
	t.Parallel()
	const name = "TestAGeneratedCallReachesNothingOutside"
	self, err := os.Executable()
	must(t, err)
	folder := folderIn(t, "/var/tmp")
	must(t, os.Chmod(folder, 0o755))
	must(t, exec.Command("install", self, fakeServer, folder).Run())
	cmd := exec.CommandContext(t.Context(), filepath.Join(folder, filepath.Base(self)), "-test.v", "-test.run=^"+name+"$")
	cmd.Dir, cmd.Env = folder, []string{"PATH=" + os.Getenv("PATH"), serverVariable + "=" + filepath.Join(folder, filepath.Base(fakeServer))}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: testbot.Nobody, Gid: testbot.Nobody}}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+name) {
		t.Errorf("%v\n%s", err, output)
	}
}

// withActingTools adds to the shop's add_item one tool that is read-only but open-world, and one that only its name gives away.
func withActingTools(s *spec) {
	offering(`{"name": "web_search", "annotations": {"readOnlyHint": true}, "inputSchema": {"type": "object"}}`)(s)
	offering(`{"name": "delete_all", "annotations": {"readOnlyHint": true, "openWorldHint": false}, "inputSchema": {"type": "object"}}`)(s)
}

// wantOnlyHarmlessCalls wants a pass in which the tools that may act were named, and never called.
func wantOnlyHarmlessCalls(t *testing.T, o opened, why string) {
	t.Helper()
	j := o.judge(t)
	j.wantVerdict(t, result.NoChange)
	wantText(t, j.runFlag(result.Uncontained), "3 tools that may act", why)
	logs := o.log(t, result.Base) + o.log(t, result.Head)
	for _, tool := range []string{"add_item", "web_search", "delete_all"} {
		wantText(t, j.runFlag(result.Uncontained), tool)
		if strings.Contains(logs, "call "+tool) || j.reachOf(t, tool).Calls > 0 {
			t.Errorf("%s was called", tool)
		}
	}
	wantText(t, logs, "call get_item")
	if !strings.Contains(fmt.Sprint(o.run.Cells), "calls/get_item") {
		t.Errorf("the harmless get_item has no case: %v", o.run.Cells)
	}
}

func TestWithNamespacesDeniedNoActingToolIsCalled(t *testing.T) {
	t.Parallel()
	uncontainable.Run(t, func(t *testing.T) {
		c := comparison{base: shop(withActingTools), head: shop(withActingTools), cases: []string{surface.Prefix, calls.Prefix}}
		wantOnlyHarmlessCalls(t, c.mustOpen(t), "containment is not available here")
	})
}

func TestASubjectThatDoesNotStartContainedGetsNoActingCall(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	c := comparison{cases: []string{surface.CallsCase, calls.Prefix}}
	c.checkOut(t, root, result.Base, shop(withActingTools))
	c.checkOut(t, root, result.Head, shop(withActingTools))
	needsOutside := c.startingAfter("touch " + folderIn(t, "/var/tmp") + "/cache || exit 5")
	o, _ := startOn(t, root, map[result.Side]string{result.Base: c.config(), result.Head: needsOutside}, c.runs)
	wantOnlyHarmlessCalls(t, o, "exited with code 5")
}

func TestWithNamespacesDeniedAContainedScriptIsNotRun(t *testing.T) {
	t.Parallel()
	uncontainable.Run(t, func(t *testing.T) {
		// The script is also the only thing that could show a working tool.
		c := comparison{base: shop(unmarked), head: shop(unmarked), cases: []string{surface.CallsCase, sequence.Prefix}}
		c.keys = "scripts: {id: add, contained: true, calls: {tool: add_item, arguments: {name: hat}}}"
		j := c.judge(t)
		j.wantVerdict(t, result.Inconclusive)
		wantText(t, j.flagged(result.Unseen), "the script add is to be contained, and was not run", "containment is not available here")
		if logs := j.logs[result.Base] + j.logs[result.Head]; strings.Contains(logs, "call add_item") {
			t.Errorf("the servers saw:\n%s", logs)
		}
	})
}

func TestAContainedScriptHasTheGeneratedCallsWorkspace(t *testing.T) {
	t.Parallel()
	server := shop(withCommand("history", "git log --format=%s"))
	c := comparison{base: server, head: server, keys: "scripts: {id: log, contained: true, calls: {tool: history}}"}
	_, head := c.mustOpen(t).pair(t, "script/log", 1)
	wantText(t, head.Transcript.Steps[0].Text, "Write entry 3")
}
