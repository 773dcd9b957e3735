package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// sixInputs plans scripted cases of the hook suite, named input/0 to input/5.
func sixInputs() result.Run {
	run := planOf(result.Hook, "100", 6, 1)
	run.Suites = describedIn("../hook/suite.json")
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

func TestOnlyTheFirstCasesWithACauseGetAllTheirPairs(t *testing.T) {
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

func TestCasesThatShareAProcessAndACauseAreOneFindingOnFewPairs(t *testing.T) {
	t.Parallel()
	report := judge(t, scriptedRun(6), func(id result.CellID, side result.Side, _ int) result.Trial {
		trial := checked("ok", side == result.Base)
		if id.Case == "case5" {
			trial.Transcript.Steps[0].Tool = "edit"
		}
		return trial
	})
	var pairs []int
	for _, cell := range report.Cells {
		pairs = append(pairs, cell.Pairs)
	}
	if !slices.Equal(pairs, []int{8, 8, 8, 3, 3, 8}) || len(report.Findings) != 2 {
		t.Fatalf("on %v pairs, the findings are %+v", pairs, report.Findings)
	}
	first := report.Findings[0]
	if first.Cause != (result.Cause{Kind: result.SameCheck, Name: "a", Tool: "read"}) || len(first.Changes) != 5 {
		t.Errorf("the first finding is %+v", first)
	}
}

func TestAFlagThatManyScriptedCasesRaiseStaysOnTheFirst(t *testing.T) {
	t.Parallel()
	report := judge(t, scriptedRun(3), func(id result.CellID, _ result.Side, _ int) result.Trial {
		trial := checked("ok", true)
		trial.Flags = []result.Flag{{Code: result.Unseen, Message: "no side started"}}
		if id.Case == "case2" {
			trial.Flags = append(trial.Flags, result.Flag{Code: result.Unseen, Message: "no call worked"})
		}
		return trial
	})
	var messages []string
	for _, cell := range report.Cells {
		for _, flag := range cell.Flags {
			messages = append(messages, cell.Case+": "+flag.Message)
		}
	}
	if !slices.Equal(messages, []string{"case0: no side started", "case2: no call worked"}) || report.Verdict != result.Inconclusive {
		t.Errorf("%s, with %q", report.Verdict, messages)
	}
}
