package workflow

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestActionAllowsNamespacesOnlyOnAHostedRunner(t *testing.T) {
	steps := readAction(t).Runs.Steps
	at := slices.IndexFunc(steps, func(s actionStep) bool { return strings.Contains(s.Run, "allow-namespaces") })
	if at < 0 || at > slices.IndexFunc(steps, func(s actionStep) bool { return s.ID == "bot" }) {
		t.Fatal("no step allows namespaces before the bot runs")
	}
	const lifted = "-n sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
	for _, test := range []struct{ name, runner, sysctl, sudoExit, want string }{
		{name: "hosted", runner: "github-hosted", sysctl: "echo 1", sudoExit: "0", want: lifted},
		{name: "hosted, and sudo fails", runner: "github-hosted", sysctl: "echo 1", sudoExit: "1", want: lifted},
		{name: "hosted, with no such setting", runner: "github-hosted", sysctl: "exit 1"},
		{name: "self-hosted", runner: "self-hosted", sysctl: "echo 1"},
		{name: "unknown", sysctl: "echo 1"},
	} {
		fakes := t.TempDir()
		asked := filepath.Join(fakes, "asked")
		for name, script := range map[string]string{"sysctl": test.sysctl, "sudo": `printf %s "$*" >"$ASKED"; exit ` + test.sudoExit} {
			if err := os.WriteFile(filepath.Join(fakes, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		step := exec.Command("bash", "-ec", steps[at].Run)
		step.Env = []string{
			"PATH=" + fakes + ":" + os.Getenv("PATH"), "ASKED=" + asked,
			"GITHUB_ACTION_PATH=" + testbot.Root(t), "RUNNER_ENVIRONMENT=" + test.runner,
		}
		output, err := step.CombinedOutput()
		if got := contents(asked); err != nil || got != test.want {
			t.Errorf("%s: sudo got %q, want %q: %v\n%s", test.name, got, test.want, err, output)
		}
	}
}
