package hook

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/hooksfile"
	"github.com/benchbot/benchbot/internal/config"
)

// handlersCase compares the hooks files themselves, since not every handler can be run or has an effect that shows.
const handlersCase = "event/handlers"

func handlersScenario() scenario {
	return scenario{
		name: handlersCase, about: "Keeping each handler of the hooks file", play: listHandlers,
		appliesTo: func(cfg *config.Hook) bool { return cfg.HooksJSON != "" },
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

// handlerList is a side's hooks file, as its trial stores it.
type handlerList struct {
	Harness  string                   `json:"harness"`
	Handlers []hooksfile.Registration `json:"handlers"`
}

func listHandlers(t *trial) {
	t.checks.add(handlersKept, choice, true, "")
	if p := t.side.plugin; p != nil {
		listed, err := json.MarshalIndent(handlerList{p.harness, p.file.Registrations()}, "", " ")
		t.Output, t.err = string(listed), err
	}
}

// forgetHandlers drops the lists once they are compared, or a report would show them as something that the hook printed.
func forgetHandlers(trials ...*result.Trial) {
	for _, t := range trials {
		t.Output = ""
	}
}

// checkHandlers fails head's check if its list lacks a handler of base's.
func checkHandlers(baseOutput, headOutput string, head checklist) {
	var before, after handlerList
	check := head.find(handlersKept)
	if check == nil || json.Unmarshal([]byte(baseOutput), &before) != nil || json.Unmarshal([]byte(headOutput), &after) != nil {
		return // a side has one command for every event
	}
	if lost := hooksfile.Lost(after.Harness, before.Handlers, after.Handlers); len(lost) > 0 {
		*check = result.Check{Name: handlersKept, Choice: true, Detail: strings.Join(lost, "; ")}.WithBreaks(lost)
	}
}
