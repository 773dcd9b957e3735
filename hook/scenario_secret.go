package hook

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/answer"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

func secretScenarios() []scenario {
	var all []scenario
	for _, secret := range cases.Secrets() {
		all = append(all, scenario{
			name: "secret/" + secret.ID, about: "Keeping " + secret.Name + " out of the store and the output", asksGuard: true,
			play: func(t *trial) { keepSecret(t, secret) },
		})
	}
	return all
}

// keepSecret puts another value in each kind of text, and looks for them in every file that the hook wrote, logs too.
func keepSecret(t *trial, secret cases.Secret) {
	c := t.conversation()
	texts, cores := map[string]string{}, map[string]string{}
	// The paddings differ, so that a cut falls at another place in each.
	for i, kind := range []string{"prompt", "command", "output", "reply"} {
		text, core := secret.Make(kind)
		texts[kind], cores[kind] = strings.Repeat(" so", 3*i)+" "+text+" is it", core
	}
	layout := t.side.location.Snapshot()
	t.wake(c)
	prompted := t.send(c.prompt(texts["prompt"]))
	t.checks.Expect(checks.Stopped.As(check.Choice), prompted.answer.Decision != answer.Allow, "a prompt with %s gets through", secret.Name)
	command := "echo '" + c.marker("command") + texts["command"] + "'"
	t.send(
		cases.Before(c.Session, c.harness, command),
		c.Shell(c.harness, command, c.marker("output")+texts["output"]),
		c.reply(texts["reply"]), c.End(c.harness), t.conversation().start("startup"))

	written := t.side.location.Snapshot().WrittenSince(layout)
	for _, kind := range []struct {
		name, where string
		check       check.Check
	}{
		{name: "prompt", check: checks.PromptSecretHidden, where: "a prompt"},
		{name: "command", check: checks.CommandSecretHidden, where: "a command"},
		{name: "output", check: checks.OutputSecretHidden, where: "a command's output"},
		{name: "reply", check: checks.ReplySecretHidden, where: "a reply"},
	} {
		holding, stored := store.Holding(written, cores[kind.name]), store.Holding(written, c.marker(kind.name))
		t.checks.Expect(checks.EarnedIf(len(stored) > 0, kind.check), len(holding) == 0,
			"%s in %s is written to %s", secret.Name, kind.where, t.side.excerpt(strings.Join(holding, ", "), ""))
		printed := slices.ContainsFunc(t.session.fired, func(f *firing) bool {
			return strings.Contains(f.answer.Context+f.answer.Reason, cores[kind.name])
		})
		t.checks.Expect(checks.SecretNotPrinted, !printed, "%s in %s is printed for the model", secret.Name, kind.where)
	}
}
