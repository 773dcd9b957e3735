// Package catalog lists the cases that a config measures, with what it expects of each, and says which a hook handles.
//
// It runs nothing. The cases come from packages fixtures, cases, scenario and guard, and from the config itself.
package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/guard"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/scenario"
	"github.com/benchbot/benchbot/hook/internal/single"
)

// Kind says how a case is run.
type Kind int

// The kinds.
const (
	// Event is one event, which is timed unless the case is scripted.
	Event Kind = iota
	// Scenario is several events.
	Scenario
	// Batch is hundreds of calls for a guard.
	Batch
	// AtWork is the search for any call that a guard does something about.
	AtWork
)

// Case is one of the suite's cases. Unless it is an Event, its event has only a name and a harness.
type Case struct {
	single.Case
	Kind     Kind
	Scenario scenario.Scenario
	Batch    cases.Batch
}

// Catalog builds the cases of one config.
type Catalog struct {
	Config *hookconfig.Section
	// Spec says which cases are scripted.
	Spec result.SuiteSpec
}

// Cases lists the built-in cases and then the user's, less those skipped, with the session's paths in their events.
// It refuses a key of hook.expect that matches no case.
func (l Catalog) Cases(session fixtures.Session) ([]Case, error) {
	ofHarness := harness.Of(l.Config)
	all := l.withOwn(slices.Concat(events(session, cases.All(session, ofHarness)), longerCases(ofHarness)), session)
	var names []string
	for _, c := range all {
		names = append(names, c.ID())
	}
	for _, pattern := range slices.Sorted(maps.Keys(l.Config.Expect)) {
		if err := hookconfig.CheckEventPattern(pattern, names); err != nil {
			return nil, fmt.Errorf("hook.expect.%s %w", pattern, err)
		}
	}
	return slices.DeleteFunc(all, l.leavesOut), nil
}

// TimedEvents lists the events of the cases that are timed. It is quicker than Cases, which builds hundreds more.
func (l Catalog) TimedEvents(session fixtures.Session) []fixtures.Event {
	var timed []fixtures.Event
	for _, c := range l.withOwn(events(session, cases.Timed(session, harness.Of(l.Config))), session) {
		if !c.Scripted && !l.leavesOut(c) {
			timed = append(timed, c.Event)
		}
	}
	return timed
}

// events lists the eighteen that are timed at every size, and then the further ones.
func events(session fixtures.Session, further []cases.Case) []Case {
	var all []Case
	for _, event := range session.Events() {
		all = append(all, Case{Case: single.Case{Case: cases.Case{Event: event}, EverySize: true}})
	}
	for _, c := range further {
		all = append(all, Case{Case: single.Case{Case: c}})
	}
	return all
}

// longerCases lists those that send more than one event.
func longerCases(ofHarness string) []Case {
	named := func(name, about string) single.Case {
		return single.Case{Case: cases.Case{Event: fixtures.Event{Case: name, Harness: ofHarness}, About: about}}
	}
	var all []Case
	for _, s := range scenario.All() {
		all = append(all, Case{Case: named(s.Name, s.About), Kind: Scenario, Scenario: s})
	}
	all = append(all, Case{Case: named(guard.AtWork, "Stopping or answering any call at all"), Kind: AtWork})
	for _, batch := range cases.Batches() {
		all = append(all, Case{Case: named(batch.Name, batch.About), Kind: Batch, Batch: batch})
	}
	return all
}

// withOwn adds the config's events, and gives every case what the config expects of it.
func (l Catalog) withOwn(all []Case, session fixtures.Session) []Case {
	for _, event := range l.Config.Events {
		// A later release may add a case under a name that the user took first.
		all = slices.DeleteFunc(all, func(c Case) bool { return strings.EqualFold(c.ID(), event.ID) })
		all = append(all, ownCase(event, session))
	}
	for i, c := range all {
		all[i].Expect, all[i].Scripted = expectation(l.Config, c.ID()), l.Spec.IsScripted(c.ID())
	}
	return all
}

func (l Catalog) leavesOut(c Case) bool {
	switch {
	case c.Expect.Skip:
		return true
	case !c.EverySize && harness.Skips(l.Config, c.Harness):
		return true
	case c.Kind == AtWork:
		return l.Config.NamesStore()
	case c.Kind == Scenario:
		return !c.Scenario.AppliesTo(l.Config)
	}
	return c.OddRoot && l.Config.HooksJSON == ""
}
