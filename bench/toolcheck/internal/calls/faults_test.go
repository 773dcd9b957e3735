package calls_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/guide"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/testing/depot"
)

var seed = flag.Uint64("seed", 1, "the seed of the calls that are made to the depot")

// plantedFault is a switch of the depot, and the rule that it breaks in a tool's case.
type plantedFault struct {
	fault      depot.Switch
	tool, rule string
}

var plantedFaults = []plantedFault{
	{fault: depot.CreateFailsOnQuote, tool: "create_crate", rule: "works"},
	{fault: depot.CreateRefusesLarge, tool: "create_crate", rule: "schema"},
	{fault: depot.CreateFailsUnmarked, tool: "create_crate", rule: "marked"},
	{fault: depot.CreateGivesNoID, tool: "create_crate", rule: "id"},
	{fault: depot.CreateDropsNote, tool: "create_crate", rule: "kept"},
	{fault: depot.CreateCutsNote, tool: "create_crate", rule: "exact"},
	{fault: depot.CreateTakesZeroForOne, tool: "create_crate", rule: "agrees"},
	{fault: depot.CreateMovesDue, tool: "create_crate", rule: "agrees"},
	{fault: depot.CreateIgnoresFragile, tool: "create_crate", rule: "agrees"},
	{fault: depot.CreateRaces, tool: "create_crate", rule: "all"},
	{fault: depot.NoteIsNotSaved, tool: "create_crate", rule: "kept"},
	{fault: depot.OldFileIsIgnored, tool: "create_crate", rule: "kept"},
	{fault: depot.UpdateIgnoresNote, tool: "update_crate", rule: "gone"},
	{fault: depot.UpdateClearsNote, tool: "update_crate", rule: "kept"},
	{fault: depot.UpdateCopies, tool: "update_crate", rule: "once"},
	{fault: depot.UpdateResizesAll, tool: "update_crate", rule: "same"},
	{fault: depot.DeleteKeeps, tool: "delete_crate", rule: "gone"},
	{fault: depot.DeleteTakesAll, tool: "delete_crate", rule: "kept"},
	{fault: depot.DeleteTakesAnyID, tool: "delete_crate", rule: "refused"},
	{fault: depot.RemarkPrints, tool: "add_remark", rule: "stdout"},
	{fault: depot.WithdrawAdds, tool: "withdraw_stock", rule: "shift"},
	{fault: depot.WithdrawGivesNoReason, tool: "withdraw_stock", rule: "reason"},
	{fault: depot.WithdrawOverdraws, tool: "withdraw_stock", rule: "refused"},
	{fault: depot.GetCrashesOnEmoji, tool: "get_crate", rule: "survives"},
	{fault: depot.GetEscapesNote, tool: "get_crate", rule: "exact"},
	{fault: depot.GetSwapsTexts, tool: "get_crate", rule: "placed"},
	{fault: depot.GetShowsUndefined, tool: "get_crate", rule: "debris"},
	{fault: depot.GetShowsKey, tool: "get_crate", rule: "secret"},
	{fault: depot.GetFailsUnmarked, tool: "get_crate", rule: "rejected"},
	{fault: depot.GetFloods, tool: "get_crate", rule: "size"},
	{fault: depot.ListIgnoresSize, tool: "list_crates", rule: "stray"},
	{fault: depot.ListIgnoresSize, tool: "list_crates", rule: "obeys"},
	{fault: depot.ListIgnoresOrder, tool: "list_crates", rule: "sorted"},
	{fault: depot.ListShowsOneMore, tool: "list_crates", rule: "limit"},
	{fault: depot.ListSkipsOne, tool: "list_crates", rule: "all"},
	{fault: depot.ListMiscounts, tool: "list_crates", rule: "count"},
	{fault: depot.ListSlipsOnFilter, tool: "list_crates", rule: "aligned"},
	{fault: depot.SearchMindsCase, tool: "search_crates", rule: "kept"},
	{fault: depot.SearchIgnoresWithin, tool: "search_crates", rule: "picks"},
	{fault: depot.SearchSkipsNotes, tool: "search_crates", rule: "kept"},
	{fault: depot.RemarksOfAllCrates, tool: "list_remarks", rule: "stray"},
	{fault: depot.RemarksAreBlank, tool: "list_remarks", rule: "speaks"},
	{fault: depot.RemarksAreInvalid, tool: "list_remarks", rule: "valid"},
	{fault: depot.RemarksHaveNoText, tool: "list_remarks", rule: "text"},
	{fault: depot.RemarksLackIDs, tool: "list_remarks", rule: "own_id"},
	{fault: depot.SumIsOneTooMany, tool: "calculate", rule: "sum"},
	{fault: depot.ProductIsASum, tool: "calculate", rule: "moves"},
	{fault: depot.ModeIsIgnored, tool: "calculate", rule: "differs"},
}

// A rule that no fault trips may be one that cannot break.
func TestEveryRuleHasAPlantedFault(t *testing.T) {
	for _, rule := range facts.Vocabulary() {
		inDepot := slices.ContainsFunc(plantedFaults, func(p plantedFault) bool { return p.rule == rule })
		if !inDepot && !slices.ContainsFunc(webFaults, func(p webFault) bool { return p.rule == rule }) {
			t.Errorf("no planted fault trips the rule %q; add a switch to package depot or courier, and a row to plantedFaults or webFaults", rule)
		}
	}
}

func TestEveryToolOfTheDepotWorksWithNoValues(t *testing.T) {
	t.Parallel()
	learnt := explore(t, sound, *seed).guide
	for _, tool := range learnt.Tools {
		if !learnt.Works(tool.Name) {
			t.Errorf("%s never worked", tool.Name)
		}
	}
}

func TestAFaultBreaksItsRuleInItsToolsCase(t *testing.T) {
	t.Parallel()
	base := explore(t, sound, *seed)
	for _, p := range plantedFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			for b := range base.breaks(build{p.fault}, p.tool) {
				if ruleOf(b) == p.rule {
					return
				}
			}
			t.Errorf("want calls/%s to break the rule %q; it breaks %s", p.tool, p.rule, describe(base.breaks(build{p.fault}, p.tool)))
		})
	}
}

// The guide is learnt from the faulty build, as it is in a pull request that mends the fault.
func TestAFixBreaksNothingInItsToolsCase(t *testing.T) {
	t.Parallel()
	for _, p := range plantedFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			explore(t, build{p.fault}, *seed).wantNothingBrokenIn(t, sound, p.tool)
		})
	}
}

// The changes are made several at once, to save time. A long test makes each alone.
func TestHarmlessChangesBreakNothingEitherWay(t *testing.T) {
	t.Parallel()
	base := explore(t, sound, *seed)
	for name, changed := range map[string]build{
		"prose": {depot.AllProse, depot.Reworded, depot.NewFields, depot.Timed, depot.RandomIDs},
		"json":  {depot.AllJSON, depot.Indented, depot.FieldsReversed, depot.NewestFirst, depot.RequestIDs, depot.NoEcho},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base.wantNothingBroken(t, changed)
			explore(t, changed, *seed).wantNothingBroken(t, sound)
		})
	}
}

// These faults are reported for a new tool, which has no base.
func TestTheSoundDepotHasNoFaultThatStandsAlone(t *testing.T) {
	t.Parallel()
	for tool, played := range explore(t, sound, *seed).cases {
		sheets := played().sheets()
		if breaks := facts.Blamed(tool, facts.StandingAlone(sheets), sheets); len(breaks) > 0 {
			t.Errorf("calls/%s: %s", tool, describe(slices.Values(breaks)))
		}
	}
}

func TestSomeFaultsShowWithNoBase(t *testing.T) {
	t.Parallel()
	standing := []depot.Switch{
		depot.CreateCutsNote, depot.DeleteKeeps, depot.DeleteTakesAnyID, depot.RemarkPrints, depot.RemarksAreInvalid,
		depot.GetCrashesOnEmoji, depot.GetShowsUndefined, depot.GetShowsKey,
	}
	for _, p := range plantedFaults {
		if !slices.Contains(standing, p.fault) {
			continue
		}
		sheets := explore(t, build{p.fault}, *seed).cases[p.tool]().sheets()
		breaks := facts.Blamed(p.tool, facts.StandingAlone(sheets), sheets)
		if !slices.ContainsFunc(breaks, func(b facts.Break) bool { return ruleOf(b) == p.rule }) {
			t.Errorf("%s: want calls/%s to break the rule %q; it breaks %s", p.fault, p.tool, p.rule, describe(slices.Values(breaks)))
		}
	}
}

// callsOf gives all that a guide's scenes send.
func callsOf(learnt *guide.Guide) string {
	var text strings.Builder
	for _, tool := range learnt.Tools {
		for _, s := range learnt.Scenes(tool.Name) {
			text.WriteString(s.Name + " " + plainjson.Text(s.Calls()) + "\n")
		}
	}
	return text.String()
}

func TestTheSeedFixesTheScenes(t *testing.T) {
	t.Parallel()
	learnt := explore(t, sound, 1).guide
	first := callsOf(learnt)
	if diff := cmp.Diff(first, callsOf(learnt)); diff != "" {
		t.Errorf("one guide wrote other scenes the second time:\n%s", diff)
	}
	if diff := cmp.Diff(first, callsOf(explore(t, sound, 1).guide)); diff != "" {
		t.Errorf("the same seed gave other scenes:\n%s", diff)
	}
	words := planted.WordsIn(first)
	if len(words) == 0 {
		t.Fatal("no word was planted")
	}
	for _, word := range lists.Unique(planted.WordsIn(callsOf(explore(t, sound, 2).guide))) {
		if slices.Contains(words, word) {
			t.Errorf("two seeds planted %q", word)
		}
	}
}
