package readtool

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

type (
	request = fakeprovider.Request
	reply   = fakeprovider.Reply
)

const (
	providerKey = "sk-the-real-provider-key"
	login       = "kept-login-secret"

	agentCommand = `"$BOT" agent chat/completions "$PROMPT"`

	configText = `
version: 1
keep_env: [MY_LOGIN]
providers:
  fake: {base_url: %q, key_env: FAKE_KEY}
readtool:
  mcp: '"$BOT" server'
  env: {INSTALL: $REV, PIDS: %q}
  provider: fake
  tasks:
    - {id: colour, prompt: "What does note.txt say?", workspace: evals, expect: {contains: [teal]}}
`
)

// rig is a suite with two sides, in front of a scripted provider.
type rig struct {
	t        *testing.T
	provider *fakeprovider.Server
	config   *config.Config
	setup    subject.Setup
	suite    *suite.Running
	pids     string
}

func newRig(t *testing.T, script fakeprovider.Script) *rig {
	t.Parallel()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	r := &rig{t: t, provider: fakeprovider.Start(t, script), pids: filepath.Join(root, "pids")}
	var err error
	if r.config, err = readtoolconfig.Suite.Parse("benchbot.yml", fmt.Appendf(nil, configText, r.provider.URL, r.pids)); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"base", "head/evals", "scratch"} {
		r.must(os.MkdirAll(filepath.Join(root, dir), 0o755))
	}
	r.must(os.WriteFile(filepath.Join(root, "head/evals/note.txt"), []byte("teal"), 0o644))
	self, _ := os.Executable()
	r.setup = subject.Setup{
		Sides: map[result.Side]subject.Checkout{
			result.Base: {Dir: filepath.Join(root, "base"), Config: r.config}, result.Head: {Dir: filepath.Join(root, "head"), Config: r.config},
		},
		ConfigRoot: filepath.Join(root, "head"), Scratch: filepath.Join(root, "scratch"), Logf: t.Logf,
		Host: subject.Host{Bot: self, Environ: []string{"PATH=" + os.Getenv("PATH"), "FAKE_KEY=" + providerKey + "\n", "MY_LOGIN=" + login}},
	}
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) useAgent(command string) {
	cfg := readtoolconfig.Of(r.config)
	cfg.MCP, cfg.Agent = "", command
	cfg.Env["AGENT_URL"], cfg.Env["AGENT_KEY"], cfg.Env["AGENT_MODEL"] = "$BASE_URL", "$API_KEY", "$MODEL"
}

// changeHead gives head a config of its own.
func (r *rig) changeHead() *readtoolconfig.Section {
	head := r.setup.Sides[result.Head]
	head.Config = r.config.Clone()
	r.setup.Sides[result.Head] = head
	return readtoolconfig.Of(head.Config)
}

func cell(task, model string) result.CellID {
	return result.CellID{Suite: result.Readtool, Case: task, Variant: model}
}

var colour = cell("colour", "m")

func (r *rig) prepare(cells ...result.CellID) (err error) {
	if r.suite, err = Definition.Start(r.setup); err != nil {
		return err
	}
	r.t.Cleanup(func() { _ = r.suite.Close() })
	return r.suite.Prepare(r.t.Context(), cells)
}

func (r *rig) try(id result.CellID, order ...result.Side) ([]result.Trial, error) {
	r.t.Helper()
	if r.suite == nil {
		r.must(r.prepare(id))
	}
	return r.suite.RunPair(r.t.Context(), bench.Request{Cell: id, Rep: 1, Order: order})
}

func (r *rig) pair(id result.CellID) (base, head result.Trial) {
	r.t.Helper()
	trials, err := r.try(id, result.Base, result.Head)
	r.must(err)
	return trials[0], trials[1]
}

func (r *rig) single(id result.CellID) result.Trial {
	r.t.Helper()
	trials, err := r.try(id, result.Head)
	r.must(err)
	return trials[0]
}

// wantNoSurvivors checks the processes that a hanging subject noted. A zombie that waits for init is dead.
func (r *rig) wantNoSurvivors() {
	r.t.Helper()
	pids, err := os.ReadFile(r.pids)
	r.must(err)
	for _, pid := range strings.Fields(string(pids)) {
		for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(10 * time.Millisecond) {
			state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			if _, gone := err.(*exec.ExitError); gone || strings.HasPrefix(string(state), "Z") { //nolint:errorlint // Output does not wrap
				break
			}
			if time.Now().After(deadline) {
				r.t.Fatalf("process %s is still there: %s %v", pid, state, err)
			}
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want %q in it", err, part)
		}
	}
}

var readNote = fakeprovider.Call{Name: "read_file", Arguments: `{"path":"note.txt"}`}

func act(what string) fakeprovider.Call {
	return fakeprovider.Call{Name: "sys_act", Arguments: fmt.Sprintf(`{"do":%q}`, what)}
}

func shell(script string) fakeprovider.Call {
	return fakeprovider.Call{Name: "sys_act", Arguments: fmt.Sprintf(`{"do":"shell","script":%q}`, script)}
}

// calling makes the calls a turn at a time, then answers with the last result.
func calling(calls ...fakeprovider.Call) fakeprovider.Script {
	return func(r request) reply {
		if done := len(r.Results); done < len(calls) {
			return reply{Calls: calls[done : done+1]}
		}
		return reply{Text: "It says " + r.Results[len(r.Results)-1]}
	}
}
