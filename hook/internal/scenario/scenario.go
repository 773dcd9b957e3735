// Package scenario has the cases of several events, such as a session and what the next one recalls of it.
//
// Each is a function that tells a player what to send and what to look for, and a row in a table of its file.
// Package harness sends the events, and package checks declares what is looked for.
package scenario

import (
	"cmp"
	"context"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/trial"
)

// Scenario is a case of several events.
type Scenario struct {
	Name, About string
	// InTurn says that the sides cannot play it at once: it needs base's folders, or all of the machine.
	InTurn bool

	play func(*player)
	// appliesTo, if set, leaves it out of the configs for which it is false.
	appliesTo func(*hookconfig.Section) bool
	// asksGuard says that it also applies to a hook that handles only calls which have not run yet.
	asksGuard bool
	// onlyGuard says that it applies to no other.
	onlyGuard bool
}

// All lists them.
func All() []Scenario {
	return slices.Concat(guardScenarios(), recallScenarios(), sessionScenarios(), machineScenarios(), storeScenarios(),
		secretScenarios(), leakScenarios(), []Scenario{handlersScenario()})
}

// AppliesTo reports whether a config has the scenario among its cases.
func (s Scenario) AppliesTo(cfg *hookconfig.Section) bool {
	return s.appliesTo == nil || s.appliesTo(cfg)
}

// Events returns one of each kind that the scenario sends. A hook that handles none has no part in it.
func (s Scenario) Events(session fixtures.Session, harness string) []fixtures.Event {
	asked := cases.Before(session, harness, "ls")
	if s.onlyGuard {
		return []fixtures.Event{asked}
	}
	c := conversation{Session: session, harness: harness}
	events := append(c.turn(), c.start("startup"), c.End(harness))
	if s.asksGuard {
		events = append(events, asked)
	}
	return events
}

// Setting is where a scenario is played.
type Setting struct {
	// On is the corpus that it starts from, of the side that is tested.
	On *corpus.Corpus
	// Older is base's, which an upgrade starts from and whose source is read. For a label it is the same as On.
	Older *corpus.Corpus
	// Harness is the one whose events are sent.
	Harness string
	// Wanted is what the case asks of the answer to every event.
	Wanted trial.Wanted
}

// Play plays the scenario on one side.
func (s Scenario) Play(ctx context.Context, at Setting) (*trial.Record, error) {
	if err := at.On.Enter(); err != nil {
		return nil, err
	}
	p := &player{
		Record: trial.New(at.On.Hook), ctx: ctx, scenario: s, Setting: at, side: at.On.Side,
		session: &harness.Session{Hook: at.On.Hook}, running: at.On.Side,
	}
	defer p.session.Stop()
	s.play(p)
	p.Checks, p.Fired = append(p.Checks, p.notes...), p.session.Fired
	return p.Record, cmp.Or(ctx.Err(), p.err)
}
