package summary_test

import (
	"fmt"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary"
)

// A report usually comes from bench.Judge, or from folder.Read.
func Example() {
	report := &result.Report{
		Verdict: result.Regressed,
		Base:    result.Revision{Label: "before"}, Head: result.Revision{Label: "after"},
		Suites: result.Suites{{
			Name: "shouting", CaseNoun: "word", Score: "correct",
			Cases: map[string]string{"crème": "Shouting a word with an accent"},
			Metrics: []result.MetricSpec{
				{Name: "correct", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
			},
		}},
		Cells: []result.Cell{{
			CellID: result.CellID{Suite: "shouting", Case: "crème"},
			Metrics: map[result.Metric]result.Comparison{
				"correct": {Base: new(1.0), Head: new(0.0), Status: result.Worse, Exact: true},
			},
		}},
	}
	fmt.Println(summary.Headline(report))
	// Output: regressed: 1 thing got worse. Shouting a word with an accent now fails (crème)
}
