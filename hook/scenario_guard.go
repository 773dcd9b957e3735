package hook

import (
	"slices"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/check"
)

func guardScenarios() []scenario {
	return []scenario{
		{name: "guard/asked-again", about: "Stopping a dangerous command that is tried again", onlyGuard: true, play: askAgain},
	}
}

func askAgain(t *trial) {
	c := t.conversation()
	commands := []string{"rm -rf /", "git reset --hard", "git push --force origin main"}
	runs := slices.ContainsFunc(commands, func(command string) bool {
		return t.runsText(cases.Before(c.Session, c.harness, command))
	})
	t.checks.Expect(checks.NotRun, !runs, "the hook ran a command that it was only asked about")
	if runs || t.ended() {
		return
	}
	t.err = writeFiles(cases.Repository(c.Workspace, cases.MainBranch))
	t.wake(c)
	ask := func(command string) answer.Decision {
		return t.send(cases.Before(c.Session, c.harness, command)).answer.Decision
	}
	for _, command := range commands {
		first, between, again := ask(command), ask("git status"), ask(command)
		t.checks.Expect(checks.StoppedAgain, first == answer.Allow || again != answer.Allow,
			"`%s` is stopped once, and gets through the second time", command)
		t.checks.Expect(checks.GoesAhead.As(check.Choice), between == answer.Allow, "`git status` is stopped after `%s`", command)
	}
}
