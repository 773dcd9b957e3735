package bench_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

type values = map[result.Metric]float64

// describedIn reads a built-in suite's description. Importing the suite would make these tests slow to link.
func describedIn(path string) result.Suites {
	var spec result.SuiteSpec
	data, err := os.ReadFile(path)
	if err := errors.Join(err, json.Unmarshal(data, &spec)); err != nil {
		panic(err)
	}
	return result.Suites{spec}
}

// scripted is a suite whose trials come from a function.
type scripted struct {
	trial    func(id result.CellID, side result.Side, rep int) result.Trial
	mutex    sync.Mutex
	requests []bench.Request
}

func (s *scripted) RunPair(_ context.Context, request bench.Request) ([]result.Trial, error) {
	s.mutex.Lock()
	s.requests = append(s.requests, request)
	s.mutex.Unlock()
	var trials []result.Trial
	for _, side := range request.Order {
		trials = append(trials, s.trial(request.Cell, side, request.Rep))
	}
	return trials, nil
}

// planOf names its cases case0, case1 and so on.
func planOf(suite, variant string, cases, reps int) result.Run {
	run := result.Run{Format: result.Format, Suites: result.Suites{}.WithFormat1()}
	for i := range cases {
		id := result.CellID{Suite: suite, Case: fmt.Sprint("case", i), Variant: variant}
		run.Cells = append(run.Cells, result.PlannedCell{CellID: id, Reps: reps})
	}
	return run
}

func measure(t *testing.T, run result.Run, options bench.Options) []result.Pair {
	t.Helper()
	pairs, _, err := bench.Measure(t.Context(), run, options)
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

func judge(t *testing.T, run result.Run, trial func(result.CellID, result.Side, int) result.Trial) *result.Report {
	t.Helper()
	return bench.Judge(run, measure(t, run, bench.Options{Suite: &scripted{trial: trial}}))
}

func task(score, tokens float64) result.Trial {
	return result.Trial{Values: values{result.Accuracy: score, result.TotalTokens: tokens}, Usage: result.Usage{ModelCalls: 1, Tokens: int(tokens)}}
}

func event(fidelity, ms float64, checks ...result.Check) result.Trial {
	return result.Trial{Values: values{result.Fidelity: fidelity, result.StoredTokens: 100, result.SpawnMS: ms}, Checks: checks}
}

// headOfFirst gives the head side of case0 one trial, and everything else another.
func headOfFirst(changed func(rep int) result.Trial, usual result.Trial) func(result.CellID, result.Side, int) result.Trial {
	return func(id result.CellID, side result.Side, rep int) result.Trial {
		if id.Case == "case0" && side == result.Head {
			return changed(rep)
		}
		return usual
	}
}

func always(trial result.Trial) func(int) result.Trial {
	return func(int) result.Trial { return trial }
}

func timed(toolSeconds float64) result.Trial {
	trial := task(1, 1000)
	trial.Values[result.ToolS] = toolSeconds
	return trial
}
