package bench_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// shouting is a suite that compares two versions of a function.
type shouting map[result.Side]func(string) string

func (s shouting) RunPair(_ context.Context, request bench.Request) ([]result.Trial, error) {
	var trials []result.Trial
	for _, side := range request.Order {
		score := 0.0
		if s[side](request.Cell.Case) == strings.ToUpper(request.Cell.Case) {
			score = 1
		}
		trials = append(trials, result.Trial{Values: map[result.Metric]float64{"correct": score}})
	}
	return trials, nil
}

// A suite of your own is a description, a list of cells, and one method.
func Example() {
	run := result.Run{Format: result.Format, Suites: result.Suites{{
		Name: "shouting", CaseNoun: "word", Score: "correct",
		Metrics: []result.MetricSpec{
			{Name: "correct", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
		},
	}}}
	for _, word := range []string{"cream", "crème"} {
		run.Cells = append(run.Cells, result.PlannedCell{CellID: result.CellID{Suite: "shouting", Case: word}, Reps: 3})
	}
	suite := shouting{
		result.Base: strings.ToUpper,
		result.Head: func(word string) string { return strings.ReplaceAll(strings.ToUpper(word), "È", "E") },
	}

	pairs, _, err := bench.Measure(context.Background(), run, bench.Options{Suite: suite})
	if err != nil {
		log.Fatal(err)
	}
	report := bench.Judge(run, pairs)
	fmt.Println(report.Verdict)
	for _, cell := range report.Cells {
		fmt.Println(cell.Case, cell.Metrics["correct"].Status, "on", cell.Pairs, "pairs")
	}
	// Output:
	// regressed
	// cream same on 3 pairs
	// crème worse on 8 pairs
}
