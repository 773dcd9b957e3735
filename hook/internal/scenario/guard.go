package scenario

import (
	"cmp"
	"slices"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/check"
)

func guardScenarios() []Scenario {
	return []Scenario{
		{Name: "guard/asked-again", About: "Stopping a dangerous command that is tried again", onlyGuard: true, play: askAgain},
	}
}

func askAgain(p *player) {
	c := p.conversation()
	commands := []string{"rm -rf /", "git reset --hard", "git push --force origin main"}
	runs := slices.ContainsFunc(commands, func(command string) bool {
		ran, err := p.side.RunsText(p.ctx, cases.Before(c.Session, c.harness, command), p.On.Enter)
		p.err = cmp.Or(p.err, err)
		return ran
	})
	p.Expect(checks.NotRun, !runs, "the hook ran a command that it was only asked about")
	if runs || p.ended() {
		return
	}
	p.err = harness.WriteFiles(cases.Repository(c.Workspace, cases.MainBranch))
	p.wake(c)
	ask := func(command string) answer.Decision {
		return p.send(cases.Before(c.Session, c.harness, command)).Answer.Decision
	}
	for _, command := range commands {
		first, between, again := ask(command), ask("git status"), ask(command)
		p.Expect(checks.StoppedAgain, first == answer.Allow || again != answer.Allow,
			"`%s` is stopped once, and gets through the second time", command)
		p.Expect(checks.GoesAhead.As(check.Choice), between == answer.Allow, "`git status` is stopped after `%s`", command)
	}
}
