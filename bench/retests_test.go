package bench_test

import (
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// The hook has a crash to retest and a time to confirm, while the other suite is still repeating an exact difference.
func TestRetestsTakeNoNumberThatConfirmationNeeds(t *testing.T) {
	run := together(planOf(result.Readtool, result.Probe, 1, 3), planOf(result.Hook, "10", 2, 4))
	suite := &scripted{trial: func(id result.CellID, side result.Side, rep int) result.Trial {
		switch {
		case id.Suite == result.Readtool && side == result.Head:
			return task(1, 2000)
		case id.Suite == result.Readtool:
			return task(1, 1000)
		case side == result.Base:
			return event(1, 10)
		case id.Case == "case0":
			return event(1, 20+float64(rep))
		}
		trial := event(1, 10)
		if rep == 1 {
			trial.Flags = []result.Flag{{Code: result.CallCrashed, Message: "segfault"}}
		}
		return trial
	}}
	type number struct {
		cell result.CellID
		rep  int
	}
	phases := map[number]result.Phase{}
	for _, pair := range measure(t, run, bench.Options{Suite: suite}) {
		if earlier, taken := phases[number{pair.Cell, pair.Rep}]; taken {
			t.Fatalf("%s has repetition %d in %s and in %s", pair.Cell, pair.Rep, earlier, pair.Phase)
		}
		phases[number{pair.Cell, pair.Rep}] = pair.Phase
	}
}
