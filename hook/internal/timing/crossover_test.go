package timing

import (
	"testing"
)

func TestHalfOfAnyScreenIsCrossed(t *testing.T) {
	const cells = 18
	for reps := 3; reps <= 9; reps++ {
		crossed := 0
		for rep := 1; rep <= reps; rep++ {
			for left := range cells {
				if (turn{rep: rep, reps: reps, left: left, cells: cells}).isCrossed() {
					crossed++
				}
			}
		}
		if 2*crossed != reps*cells {
			t.Errorf("with %d repetitions, %d of %d pairs are crossed", reps, crossed, reps*cells)
		}
	}
}
