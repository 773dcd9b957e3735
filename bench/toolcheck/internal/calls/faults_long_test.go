//go:build e2e

package calls_test

import (
	"testing"

	"github.com/benchbot/benchbot/internal/testing/depot"
)

// These tests play every tool's case for each switch, which takes a minute.

var harmlessChanges = []depot.Switch{
	depot.Reworded, depot.AllJSON, depot.AllProse, depot.Indented, depot.FieldsReversed, depot.NewestFirst,
	depot.NewFields, depot.RandomIDs, depot.Timed, depot.RequestIDs, depot.NoEcho,
}

// alsoShownIn names the other cases in which a fault shows, because it needs the state that their tool's own call leaves,
// or because the scene has no second reader by which to tell whose fault it is. No other case may be worse.
var alsoShownIn = map[depot.Switch][]string{
	depot.CreateRefusesLarge: {"delete_crate"},
	depot.NoteIsNotSaved:     {"update_crate", "withdraw_stock"},
	depot.OldFileIsIgnored:   {"add_remark"},
	depot.DeleteKeeps:        {"search_crates"},
	depot.DeleteTakesAll:     {"search_crates"},
	depot.GetCrashesOnEmoji:  {"update_crate"},
	depot.GetEscapesNote:     {"update_crate"},
	depot.GetShowsUndefined:  {"update_crate"},
	depot.GetFailsUnmarked:   {"delete_crate"},
	depot.ListMiscounts:      {"create_crate"},
	depot.RemarksLackIDs:     {"add_remark"},
	depot.RemarksOfAllCrates: {"add_remark"},
}

func TestLongAFaultLeavesTheOtherToolsCasesAlone(t *testing.T) {
	t.Parallel()
	base := explore(t, sound, *seed)
	for _, p := range plantedFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			base.wantNothingBroken(t, build{p.fault}, append([]string{p.tool}, alsoShownIn[p.fault]...)...)
		})
	}
}

func TestLongAFixBreaksNothingInAnyCase(t *testing.T) {
	t.Parallel()
	for _, p := range plantedFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			explore(t, build{p.fault}, *seed).wantNothingBroken(t, sound)
		})
	}
}

func TestLongEachHarmlessChangeBreaksNothingEitherWay(t *testing.T) {
	t.Parallel()
	base := explore(t, sound, *seed)
	for _, change := range harmlessChanges {
		t.Run(string(change), func(t *testing.T) {
			t.Parallel()
			base.wantNothingBroken(t, build{change})
			explore(t, build{change}, *seed).wantNothingBroken(t, sound)
		})
	}
}
