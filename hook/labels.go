package hook

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// compareLabels makes the judgements of align for sides that were measured apart. An earlier release made fewer checks.
func compareLabels(_ result.Run, cell result.CellID, base, head []*result.Trial) error {
	fillUnhandled(base, head)
	fillUnhandled(head, base)
	for _, t := range base {
		excuseIdleBase(t)
	}
	firstBase, firstHead := firstChecked(base), firstChecked(head)
	if firstBase == nil || firstHead == nil {
		return nil
	}
	for _, t := range head {
		if cell.Case == handlersCase {
			checkHandlers(firstBase.Output, firstHead.Output, t.Checks)
		}
		nameDecisions(firstBase.Output, firstHead.Output, t.Checks)
	}
	if cell.Case == handlersCase {
		forgetHandlers(slices.Concat(base, head)...)
	}
	ofBase, ofHead := firstBase.Checks, firstHead.Checks
	alignWith(base, ofHead)
	alignWith(head, ofBase)
	return nil
}

func firstChecked(trials []*result.Trial) *result.Trial {
	if i := slices.IndexFunc(trials, func(t *result.Trial) bool { return len(t.Checks) > 0 }); i >= 0 {
		return trials[i]
	}
	return nil
}

func alignWith(trials []*result.Trial, other checklist) {
	for _, t := range trials {
		if len(t.Checks) > 0 {
			aligned, _ := alignChecks(t.Checks, other)
			t.Checks, t.Values[result.Fidelity] = aligned, aligned.score()
		}
	}
}

// fillUnhandled gives a label's blank trials what a comparison measures on a side that has no handler.
func fillUnhandled(trials, others []*result.Trial) {
	for _, t := range trials {
		if !result.HasFlag(t.Flags, result.EventsSkipped) {
			continue
		}
		other := firstChecked(others)
		if other == nil && result.HasFlag(others[0].Flags, result.NotApplicable) {
			t.Flags = others[0].Flags
			continue
		}
		var checks checklist
		if other != nil {
			checks = checksWithNoHandler(other)
		}
		*t = result.Trial{Checks: checks, Values: map[result.Metric]float64{result.Fidelity: checks.score()}}
	}
}

// needAHandler are the checks that only something done can pass.
var needAHandler = []string{
	stopped, warned, approved, contextKept, rowAdded, textKept, middleKept, endKept, textUnchanged, pathKept, commandKept, toolKept,
	fieldsStored, cutAtCeiling, promptRecalled, replyRecalled, toolRecalled, earlierRecalled, stillRecalled, stillStored,
	promptStored, replyStored, toolStored,
}

// checksWithNoHandler goes through the checks of a side that has one. Passing by doing nothing earns nothing.
func checksWithNoHandler(handled *result.Trial) checklist {
	var checks checklist
	for _, check := range handled.Checks {
		const detail = "no hook is registered for the event"
		metByAnswer := (check.Name == decided || check.Name == outputExpected) && strings.TrimSpace(handled.Output) != ""
		if slices.Contains(needAHandler, check.Name) || metByAnswer && check.Passed {
			checks = append(checks, result.Check{Name: check.Name, Detail: detail, Optional: check.Optional, Choice: check.Choice})
		} else if check.Passed {
			checks.add(check.Name, choice, true, "")
		}
	}
	return checks
}
