package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

// forecast is the work that a run has before it.
type forecast struct {
	times      map[string]time.Duration // by suite
	shortcuts  map[string]string        // by suite
	modelPairs int
}

// Forecast says how long the pairs that the run still lacks should take, and what would shorten that.
func (s *Instances) Forecast(run result.Run, done []result.Pair) string {
	finished := map[result.CellID]int{}
	for _, pair := range done {
		finished[pair.Cell]++
	}
	f := forecast{times: map[string]time.Duration{}, shortcuts: map[string]string{}}
	for _, cell := range run.Cells {
		outlook, ok := s.outlooks[instanceKey{cell.Suite, cell.Setting}]
		if !ok || outlook.PairTime == nil || cell.Shard != run.Shard.Index {
			continue
		}
		pairs := max(0, likelyPairs(cell)-finished[cell.CellID])
		f.times[cell.Suite] += time.Duration(pairs) * outlook.PairTime(cell.CellID)
		f.shortcuts[cell.Suite] = outlook.Shortcut
		if spec, _ := run.Suites.Find(cell.Suite); spec.UsesModel(cell.Variant) {
			f.modelPairs += pairs
		}
	}
	return f.String()
}

// likelyPairs assumes that half of the screens which may end early do.
func likelyPairs(cell result.PlannedCell) int {
	return (cell.Reps + cmp.Or(cell.EarlyReps, cell.Reps)) / 2
}

func (f forecast) String() string {
	longestFirst := slices.SortedFunc(maps.Keys(f.times), func(a, b string) int {
		return cmp.Or(cmp.Compare(f.times[b], f.times[a]), cmp.Compare(a, b))
	})
	var total time.Duration
	var parts []string
	for _, name := range longestFirst {
		total += f.times[name]
		parts = append(parts, name+" "+inWords(f.times[name]))
	}
	text := "Measuring should take about " + inWords(total)
	if len(parts) > 1 {
		text += " (" + strings.Join(parts, ", ") + ")"
	}
	if f.modelPairs > 0 {
		text += fmt.Sprintf(", plus the models' time for %d trials", 2*f.modelPairs)
	}
	text += ", and longer if something differs or hangs."
	if len(longestFirst) > 0 && f.shortcuts[longestFirst[0]] != "" {
		text += "\n  To shorten it, " + f.shortcuts[longestFirst[0]] + "."
	}
	return text
}

// inWords rounds a time as coarsely as a forecast deserves.
func inWords(d time.Duration) string {
	switch {
	case d >= 90*time.Second:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d >= 10*time.Second:
		return fmt.Sprintf("%.0f s", d.Round(5*time.Second).Seconds())
	default:
		return fmt.Sprintf("%.0f s", max(1, d.Seconds()))
	}
}
