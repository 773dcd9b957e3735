package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// pooledTest is the one look at a total's whole screen, which catches a small shift in everything.
type pooledTest struct {
	group
	spec result.MetricSpec
}

func pooledTests(groups []group) []pooledTest {
	var tests []pooledTest
	for _, g := range groups {
		for _, spec := range g.total.CellID.Metrics() {
			if total := g.total.Metrics[spec.Name]; spec.Decides && !total.Exact && total.Status != result.Unknown {
				tests = append(tests, pooledTest{g, spec})
			}
		}
	}
	return tests
}

// behindGate is the level for one corpus size once all sizes together have shown a shift that way.
// It spends nothing on unchanged code, where the gate has already paid for any error.
const behindGate = 0.025

// judgeTotals spends the budget on the tests. A budget of 0 gives their estimates alone.
func judgeTotals(tests []pooledTest, budget float64) {
	// One size has too few pairs to show 5% on a busy machine, so spawn time is also tested over all of them.
	var everySize sample
	gates := 0
	for _, test := range tests {
		if pooled, complete := test.pool(); complete && test.spec.Name == result.SpawnMS {
			everySize, gates = sample{test.spec, append(everySize.observations, pooled.observations...)}, 1
		}
	}
	level := budget / float64(len(tests)+gates) / 2 // one-sided
	for _, test := range tests {
		pooled, complete := test.pool()
		moved, testable := pooled.movement()
		if !testable {
			continue
		}
		confirmed := false
		if complete && budget > 0 && moved.way != flat {
			p := pooled.probability(moved.way)
			confirmed = p <= level || test.spec.Name == result.SpawnMS && p <= behindGate && everySize.probability(moved.way) <= level
		}
		total := test.total.Metrics[test.spec.Name]
		describe(&total, moved)
		// A total that confirmed cells have clearly pulled along is no noise, and claims nothing new.
		column, status := test.column(test.spec.Name), moved.way.status(test.spec)
		if confirmed || moved.way != flat && moved.Low*moved.High > 0 && hasStatus(column, status) {
			total.Status = status
		}
		if len(column) == 1 && column[0].Status.Moved() {
			total = column[0]
		}
		test.total.Metrics[test.spec.Name] = total
		if confirmed && test.unconfirmedCells().probability(moved.way) <= behindGate {
			test.gatherCells(moved.way)
		}
	}
}

// unconfirmedCells pools the cells with no ruling of their own. Unless they shift too, the total says nothing of them.
func (t pooledTest) unconfirmedCells() sample {
	t.cells = slices.DeleteFunc(slices.Clone(t.cells), func(c *cell) bool { return c.findingFor(t.spec.Name).status.Moved() })
	pooled, _ := t.pool()
	return pooled
}

// pool gathers the screen's pairs. Only a complete screen is tested, or a resumed run would look twice.
func (t pooledTest) pool() (pooled sample, complete bool) {
	pooled, complete = sample{spec: t.spec}, true
	for _, c := range t.cells {
		pooled.observations = append(pooled.observations, c.findingFor(t.spec.Name).sample.screened().observations...)
		complete = complete && c.Reps >= minReps && len(c.missing(result.Screen, 0, c.Reps)) == 0
	}
	return pooled, complete
}

func (s sample) probability(way direction) float64 {
	if s.spec.Unit == result.Share {
		return stats.SignTest(s.differences(way))
	}
	return stats.SignedRankTest(s.evidenceFor(way).differences(way))
}

// gatherCells marks the unconfirmed cells that went the way of a confirmed total.
func (t pooledTest) gatherCells(way direction) {
	if !t.total.Metrics[t.spec.Name].Status.Moved() {
		return
	}
	for _, row := range t.rows {
		if c := row.Metrics[t.spec.Name]; c.Status == result.Unconfirmed && c.Change != nil && *c.Change*float64(way) > 0 {
			c.WithTotal = true
			row.Metrics[t.spec.Name] = c
		}
	}
}
