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

func TestLongAFaultLeavesTheOtherToolsCasesAlone(t *testing.T) {
	t.Parallel()
	base := explore(t, sound, *seed)
	for _, p := range plantedFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			base.wantNothingBroken(t, build{p.fault}, p.tool)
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
