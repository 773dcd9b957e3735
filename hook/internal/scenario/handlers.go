package scenario

import (
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/checks"
)

func handlersScenario() Scenario {
	return Scenario{
		Name: checks.HandlersCase, About: "Keeping each handler of the hooks file", play: listHandlers,
		appliesTo: func(cfg *hookconfig.Section) bool { return cfg.HooksJSON != "" },
	}
}

func listHandlers(p *player) {
	p.Expect(checks.HandlersKept, true, "")
	if p.side.HasHooksFile() {
		p.err = checks.ObserveHandlers(&p.Trial, p.side.Harness, p.side.Registrations())
	}
}
