package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/phrase"
)

// decide gives the verdict. The first rule that holds decides, so a doubt outranks a gain.
func decide(report *result.Report, run result.Run, groups []group) {
	better, worse := anyStatus(report, result.Better), anyStatus(report, result.Worse)
	failure, doubt := cmp.Or(run.Error, whyNothingMeasured(run, groups)), whyInconclusive(report, run, groups)
	switch {
	case failure != "":
		report.Verdict, report.Reason, report.Log = result.Error, failure, run.Log
	case worse && better:
		report.Verdict, report.Doubt = result.Mixed, doubt
	case worse:
		report.Verdict, report.Doubt = result.Regressed, doubt
	case doubt != "":
		report.Verdict, report.Reason = result.Inconclusive, doubt
	case better:
		report.Verdict = result.Improved
	default:
		report.Verdict = result.NoChange
	}
}

func anyStatus(report *result.Report, status result.Status) bool {
	for _, row := range slices.Concat(report.Cells, report.Totals) {
		for _, comparison := range row.Metrics {
			if comparison.Status == status {
				return true
			}
		}
	}
	return false
}

// whyNothingMeasured gives the cause when the run, or one variant of it, could not look at all.
func whyNothingMeasured(run result.Run, groups []group) string {
	isShard := run.Shard.Count > 1
	if isShard && len(groups) == 0 && len(run.Cells) > len(run.Families()) {
		return "" // it was dealt only cases that do not apply to the subject, and another shard has work
	}
	ran := func(g group) bool {
		return slices.ContainsFunc(g.cells, func(c *cell) bool { return len(c.pairs) > 0 })
	}
	if !slices.ContainsFunc(groups, ran) {
		cause := cmp.Or(flagMessage(run.Flags, result.CutShort), flagMessage(run.Flags, result.EventsSkipped))
		return "nothing ran" + prefixed(": ", cause)
	}
	if isShard {
		return "" // its few cells may be just the ones that fail
	}
	for _, g := range groups {
		if why := cmp.Or(g.whyNoAnswer(), g.whyEveryTrialFailed(), g.whyNoCallWorked()); why != "" {
			return why
		}
	}
	return ""
}

// whyNoAnswer names a model whose provider failed every pair.
func (g group) whyNoAnswer() string {
	for _, side := range bothSides {
		fault, kept := "", 0
		for _, c := range g.cells {
			kept += len(c.trials[side])
			for _, pair := range c.pairs {
				if pair.Trial(side) != nil && pair.HasProviderFault() {
					fault = cmp.Or(fault, providerFaultOf(pair), "no reason was given")
				}
			}
		}
		if fault != "" && kept == 0 {
			return fmt.Sprintf("%s gave no usable pair, since its provider failed every one: %s", g.name(), fault)
		}
	}
	return ""
}

// scoredTrials returns both sides' trials that have a score. Scripted cases count only where there are no others.
func (g group) scoredTrials() []*result.Trial {
	cells := g.sampled().cells
	if len(cells) == 0 {
		cells = g.cells
	}
	var trials []*result.Trial
	for _, c := range cells {
		for _, trial := range slices.Concat(c.trials[result.Head], c.trials[result.Base]) {
			if c.scored(trial) {
				trials = append(trials, trial)
			}
		}
	}
	return trials
}

func (g group) whyEveryTrialFailed() string {
	failure := func(t *result.Trial) string { return cmp.Or(t.Error, flagMessage(t.Flags, result.NoCallWorked)) }
	trials := g.scoredTrials()
	if len(trials) == 0 || slices.ContainsFunc(trials, func(t *result.Trial) bool { return failure(t) == "" }) {
		return ""
	}
	return fmt.Sprintf("every trial of %s failed: %s", g.name(), failure(trials[0]))
}

// leastScriptedTrials must have made calls before a scripted suite counts as dead. Fewer may be one known gap.
const leastScriptedTrials = 10

// whyNoCallWorked names a variant in which every tool call failed on both sides. A few cases
// are passed by a refusal, so it is enough that most fail.
func (g group) whyNoCallWorked() string {
	suite := g.lead().suite
	var counted, passed, made int
	first := ""
	for _, trial := range g.scoredTrials() {
		calls := trial.CountCalls()
		if calls.Made > calls.Failed {
			return ""
		}
		if !calls.Recorded || suite.Scripted && calls.Made == 0 {
			continue
		}
		counted, made, first = counted+1, made+calls.Made, cmp.Or(first, calls.First)
		if trial.Error == "" && trial.Values[suite.Score] == 1 {
			passed++
		}
	}
	switch {
	case 2*passed >= counted || suite.Scripted && counted < leastScriptedTrials:
		return ""
	case made == 0:
		return fmt.Sprintf("%s made no tool call on either side", g.name())
	default:
		return fmt.Sprintf("no tool call of %s worked on either side%s", g.name(), prefixed(": ", oneLine(first)))
	}
}

// flagUnseen flags what was run, and yet could not have shown a change.
func (g group) flagUnseen(run result.Run) {
	for i, c := range g.cells {
		hasScores := func(pair *result.Pair) bool { return c.scored(pair.Base) && c.scored(pair.Head) }
		seen := slices.ContainsFunc(c.usable, hasScores) || c.suite.Scripted && len(c.usable) > 0
		flags := (*flagList)(&g.rows[i].Flags)
		switch {
		case seen || !c.wasTried(result.Base):
		case c.wasTried(result.Head):
			flags.addDetailed(result.Unseen, "no pair was usable", providerFaultOf(c.pairs[0]))
		default: // only labels can differ in their cases
			flags.addDetailed(result.Unseen, "only base has this, so head no longer handles it or was measured with other options", "")
		}
	}
	trials := g.scoredTrials()
	passes := func(t *result.Trial) bool { return t.Error == "" && t.Values[g.lead().suite.Score] > 0 }
	if len(trials) > 0 && !slices.ContainsFunc(trials, passes) && !run.Narrowed && run.Shard.Count <= 1 {
		flags := (*flagList)(&g.total.Flags)
		cause := cmp.Or(trials[0].Error, prefixed("the first call returned ", trials[0].CountCalls().First))
		flags.addDetailed(result.NothingPasses, "nothing passes on either side", cause)
	}
}

func (c *cell) wasTried(side result.Side) bool {
	return slices.ContainsFunc(c.pairs, func(pair *result.Pair) bool { return pair.Trial(side) != nil })
}

// whyInconclusive gives the gravest doubt: a part that was not run, then thin coverage, then any other blocking flag.
// Last, it asks whether any pair is still wanted, so that a run which was killed needs no flag to be no pass.
func whyInconclusive(report *result.Report, run result.Run, groups []group) string {
	if thin := thinCoverage(groups); thin != "" && !result.IsPartial(report.Flags) {
		return thin
	}
	for _, flag := range result.FlagSpecs() {
		if flag.Effect == result.Warning {
			continue
		}
		for _, raised := range report.Flags {
			if raised.Code == flag.Code {
				return cmp.Or(raised.Cause, raised.Message, flag.Meaning)
			}
		}
		for _, row := range slices.Concat(report.Cells, report.Totals) {
			if result.HasFlag(row.Flags, flag.Code) {
				return fmt.Sprintf("%s: %s", nameOf(row.CellID), flagMessage(row.Flags, flag.Code))
			}
		}
	}
	if families := run.Families(); len(families) > 0 {
		return "the run ended before it found the cases of " + families[0].Case
	}
	if report.Coverage.NotApplicable > 0 && report.Coverage.Planned == 0 && run.Shard.Count <= 1 {
		return "no case applies to either side"
	}
	wanted := 0
	for _, g := range groups {
		for _, c := range g.cells {
			wanted += len(c.wanted)
		}
	}
	if wanted > 0 {
		return fmt.Sprintf("the run ended with %s still to measure", phrase.Count(wanted, "pair"))
	}
	return ""
}

// thinCoverage names a total with too few usable pairs. Over the whole run, hundreds
// of free pairs would hide a model that rarely answered.
func thinCoverage(groups []group) string {
	for _, g := range groups {
		usable, planned := 0, 0
		for _, c := range g.cells {
			usable += c.usableInScreen()
			planned += c.Reps
		}
		if float64(usable) < minCoverage*float64(planned) {
			return fmt.Sprintf("only %d of %d pairs were usable for %s", usable, planned, g.name())
		}
	}
	return ""
}

// nameOf words a cell for a reason: its case, or for a total its suite, then any variant.
func nameOf(id result.CellID) string {
	name := id.Case
	if name == result.AllCases {
		name = id.Suite
	}
	if variant := strings.TrimSpace(id.Variant + " " + id.Setting); variant != "" {
		name += " (" + variant + ")"
	}
	return name
}

func (g group) name() string { return nameOf(g.total.CellID) }
