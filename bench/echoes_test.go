package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/suite"
)

// sixInputs plans scripted cases of the hook suite, named input/0 to input/5.
func sixInputs() result.Run {
	run := planOf(result.Hook, "100", 6, 1)
	run.Suites = result.Suites{hook.Definition.Spec(suite.Plan{})}
	for i := range run.Cells {
		run.Cells[i].Case = fmt.Sprint("input/", i)
	}
	return run
}

// headShows gives head, in the nth case and a repetition, the failure of that check, or "more tokens", or nothing.
func headShows(symptom func(n, rep int) string) func(result.CellID, result.Side, int) result.Trial {
	return func(id result.CellID, side result.Side, rep int) result.Trial {
		shown := ""
		if side == result.Head {
			shown = symptom(int(id.Case[len(id.Case)-1]-'0'), rep)
		}
		trial := result.Trial{Values: values{result.StoredTokens: 100}}
		if shown == "more tokens" {
			trial.Values[result.StoredTokens] = 200
		}
		for _, name := range []string{"exit_code", "text_kept"} {
			trial.Checks = append(trial.Checks, result.Check{Name: name, Passed: name != shown})
		}
		return trial
	}
}

func showsIf(shows bool, symptom string) string {
	if shows {
		return symptom
	}
	return ""
}

func TestOnlyTheFirstCasesWithASymptomGetAllTheirPairs(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		symptom func(n, rep int) string
		pairs   []int
		worse   int
	}{
		"one check": {func(int, int) string { return "exit_code" }, []int{8, 8, 8, 3, 3, 3}, 6},
		"one cost":  {func(int, int) string { return "more tokens" }, []int{8, 8, 8, 3, 3, 3}, 6},
		"another check has its own leaders": {
			func(n, _ int) string { return []string{"exit_code", "text_kept"}[n/5] }, []int{8, 8, 8, 3, 3, 8}, 6},
		"an unsteady case is no echo": {
			func(n, rep int) string { return showsIf(n < 5 || rep < 3, "exit_code") }, []int{8, 8, 8, 3, 3, 20}, 5},
		"with no leader confirmed, each case is on its own": {
			func(_, rep int) string { return showsIf(rep <= 3, "exit_code") }, []int{20, 20, 20, 20, 20, 20}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(t, sixInputs(), headShows(test.symptom))
			var pairs []int
			worse := 0
			for _, cell := range report.Cells {
				pairs = append(pairs, cell.Pairs)
				if cell.Metrics[result.Fidelity].Status == result.Worse || cell.Metrics[result.StoredTokens].Status == result.Worse {
					worse++
				}
			}
			if !slices.Equal(pairs, test.pairs) || worse != test.worse || (report.Verdict == result.Regressed) != (worse > 0) {
				t.Errorf("%s, with %d cases worse, on %v pairs", report.Verdict, worse, pairs)
			}
		})
	}
}

func TestRunWithEchoesIsNoPassUntilItEndsAndResumesAnywhere(t *testing.T) {
	t.Parallel()
	run, trial := sixInputs(), headShows(func(int, int) string { return "exit_code" })
	whole := measure(t, run, bench.Options{Suite: &scripted{trial: trial}})
	for cut := range whole {
		done := slices.Clone(whole[:cut])
		if partial := bench.Judge(run, done); partial.Verdict == result.NoChange || partial.Verdict == result.Improved {
			t.Errorf("%s after %d of %d pairs", partial.Verdict, cut, len(whole))
		}
		resumed := measure(t, run, bench.Options{Suite: &scripted{trial: trial}, Done: done})
		if verdict := bench.Judge(run, resumed).Verdict; verdict != result.Regressed {
			t.Errorf("resumed after %d pairs, it is %s", cut, verdict)
		}
	}
}
