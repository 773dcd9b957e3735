package hook

import (
	"slices"

	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/hooksfile"
)

func handlersScenario() scenario {
	return scenario{
		name: checks.HandlersCase, about: "Keeping each handler of the hooks file", play: listHandlers,
		appliesTo: func(cfg *hookconfig.Section) bool { return cfg.HooksJSON != "" },
		isHandled: (*Suite).hasHandlersToCompare,
	}
}

// hasHandlersToCompare is false if nothing can be run and nothing is gone, so that this case alone never makes a pass.
func (s *Suite) hasHandlersToCompare() bool {
	if slices.ContainsFunc(s.cases, func(c testCase) bool { return s.handled[c.name()] }) {
		return true
	}
	base, head := s.sides[0].plugin, s.sides[len(s.sides)-1].plugin
	return base != nil && head != nil && len(hooksfile.Lost(head.harness, base.file.Registrations(), head.file.Registrations())) > 0
}

func listHandlers(t *trial) {
	t.checks.Expect(checks.HandlersKept, true, "")
	if p := t.side.plugin; p != nil {
		t.err = checks.ObserveHandlers(&t.Trial, p.harness, p.file.Registrations())
	}
}
