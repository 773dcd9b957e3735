package hook

import (
	"runtime"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/suite"
)

// How often a case starts the hook on one side, on average, and what the bot itself spends on each start.
const (
	startsWithDuet   = 2
	startsInScenario = 12
	startsInSweep    = 120
	ownTimePerStart  = 3 * time.Millisecond
)

// Outlook says how long the suite should take, and what it will leave out.
func (s *Suite) Outlook() suite.Outlook {
	return suite.Outlook{PairTime: s.pairTime, Shortcut: s.shortcut(), Unhandled: s.Unhandled(), Flags: s.Flags()}
}

// Rest has nothing to stop, since no process outlives its trial.
func (s *Suite) Rest() {}

// pairTime estimates one pair from the time that each side's first events took.
func (s *Suite) pairTime(cell result.CellID) time.Duration {
	c, _, err := s.lookUp(cell)
	if err != nil {
		return 0
	}
	var total time.Duration
	for _, side := range s.sides {
		start := side.usualTime + ownTimePerStart
		switch {
		case c.sweep != nil && side.store.Kind() != store.None: // it is seldom a guard
		case c.sweep != nil:
			total += startsInSweep * start / time.Duration(runtime.NumCPU())
		case c.scenario != nil:
			total += startsInScenario * start
		case !c.scripted && s.twin != nil:
			total += startsWithDuet * start
		default:
			total += start
		}
	}
	if s.mayOverlap(c, bench.Request{Rep: 1, Order: []result.Side{result.Base, result.Head}}) {
		return total / 2
	}
	return total
}

// shortcut says how to make the suite shorter.
func (s *Suite) shortcut() string {
	if s.sides[0].store.Kind() == store.None {
		return "skip groups of cases, as in hook.expect: {guard/*sweep*: {skip: true}}, or choose some with --tasks"
	}
	return "list fewer hook.scales, or choose cases with --tasks"
}
