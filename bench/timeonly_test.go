package bench_test

import (
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func TestTrialsThatWereOnlyTimedCountInNoScore(t *testing.T) {
	const screen = 8
	report := judge(t, planOf(result.Hook, "100", 1, screen), func(_ result.CellID, side result.Side, rep int) result.Trial {
		ms := 20 + float64(rep%3)
		if side == result.Head {
			ms *= 2
		}
		switch {
		case rep <= screen || rep > screen+20: // the timeouts are retested in full
			return event(1, ms)
		case side == result.Head && rep <= screen+2:
			return result.Trial{Values: values{result.SpawnMS: 30000}, Error: "the hook timed out after 30s"}
		}
		return result.Trial{Values: values{result.SpawnMS: ms}}
	})
	cell := report.Cells[0]
	if score := cell.Metrics[result.Fidelity]; *score.Head != 1 || score.Status != result.Same {
		t.Errorf("fidelity is %v and %s", *score.Head, score.Status)
	}
	if cell.Metrics[result.SpawnMS].Status != result.Worse || !result.HasFlag(cell.Flags, result.Errored) {
		t.Errorf("the timeouts went unreported: %+v", cell)
	}
}
