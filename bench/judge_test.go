package bench_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func TestRulingsOnOneChangedCell(t *testing.T) {
	probe, model, hook := planOf(result.Readtool, result.Probe, 9, 3), planOf(result.Readtool, "m", 9, 3), planOf(result.Hook, "100", 9, 8)
	pass, fail := func(name string) result.Check { return result.Check{Name: name, Passed: true} }, func(name string) result.Check { return result.Check{Name: name} }
	byRep := func(odd func(rep int) bool, then, otherwise result.Trial) func(int) result.Trial {
		return func(rep int) result.Trial {
			if odd(rep) {
				return then
			}
			return otherwise
		}
	}
	for name, c := range map[string]struct {
		run     result.Run
		usual   result.Trial
		head    func(rep int) result.Trial
		verdict result.Verdict
		metric  result.Metric
		status  result.Status
		pairs   int
		flag    result.FlagCode
	}{
		"an exact loss repeats on eight pairs": {probe, task(1, 1000), always(task(0, 1000)), result.Regressed, result.Accuracy, result.Worse, 8, ""},
		"an exact gain":                        {probe, task(1, 1000), always(task(1, 900)), result.Improved, result.TotalTokens, result.Better, 8, ""},
		"within the band":                      {probe, task(1, 10000), always(task(1, 10300)), result.NoChange, result.TotalTokens, result.Same, 3, ""},
		"under the floor":                      {probe, task(1, 100), always(task(1, 149)), result.NoChange, result.TotalTokens, result.Same, 3, ""},
		"two reps never decide": {planOf(result.Readtool, result.Probe, 9, 2), task(1, 1000), always(task(0, 1000)),
			result.Inconclusive, result.Accuracy, result.Unconfirmed, 2, result.Noise},
		"an exact loss that stops repeating": {probe, task(1, 1000), byRep(func(rep int) bool { return rep <= 3 }, task(0, 1000), task(1, 1000)),
			result.NoChange, result.Accuracy, result.Unconfirmed, 18, result.Nondeterministic},
		"a cheap failure is no win": {probe, task(1, 1000), always(task(0, 10)), result.Regressed, result.TotalTokens, result.Unknown, 8, ""},
		"an errored trial scores 0": {model, task(1, 1000), always(result.Trial{Error: "timed out"}), result.Regressed, result.Accuracy, result.Worse, 13, result.Errored},
		"and has no costs":          {model, task(1, 1000), always(result.Trial{Error: "x", Values: values{result.TotalTokens: 5}}), result.Regressed, result.TotalTokens, result.Unknown, 13, ""},
		"a provider's fault is no loss": {model, task(1, 1000), always(result.Trial{Error: "429", ProviderFault: true}),
			result.Inconclusive, result.Accuracy, result.Unknown, 0, result.Unseen},
		"the screen alone confirms nothing": {model, task(1, 1000), byRep(func(rep int) bool { return rep <= 3 }, task(1, 9000), task(1, 1000)),
			result.NoChange, result.TotalTokens, result.Unconfirmed, 9, result.Noise},
		"a provider that fails all confirmation": {model, task(1, 1000), byRep(func(rep int) bool { return rep <= 3 }, task(1, 9000), result.Trial{Error: "503", ProviderFault: true}),
			result.Inconclusive, result.TotalTokens, result.Unknown, 3, result.Unresolved},
		"a large drop left unresolved": {model, task(0.5, 1000), byRep(func(rep int) bool { return rep%5 < 3 }, task(0, 1000), task(0.51, 1000)),
			result.Inconclusive, result.Accuracy, result.Unknown, 43, result.Unresolved},
		"a broken check though the share stays": {hook, event(0.5, 10, pass("marker"), fail("link")), always(event(0.5, 10, fail("marker"), pass("link"))),
			result.Regressed, result.Fidelity, result.Worse, 8, result.CheckBroken},
		"a check that fails on both sides": {hook, event(0.5, 10, pass("exit"), fail("link")), always(event(0.5, 10, pass("exit"), fail("link"))),
			result.NoChange, result.Fidelity, result.Same, 8, result.AlreadyFailing},
		"a hook that breaks is still slower": {hook, event(1, 10), always(event(0.5, 20)), result.Regressed, result.SpawnMS, result.Worse, 18, ""},
		"but never faster":                   {hook, event(1, 10), always(event(0.5, 2)), result.Regressed, result.SpawnMS, result.Unknown, 8, ""},
		"slower tools":                       {probe, timed(0.1), always(timed(0.2)), result.Regressed, result.ToolS, result.Worse, 13, ""},
		"tools that only seemed slower": {probe, timed(0.1), byRep(func(rep int) bool { return rep <= 3 }, timed(0.2), timed(0.1)),
			result.NoChange, result.ToolS, result.Same, 13, ""},
		"a model's tool time never decides": {model, timed(0.1), always(timed(0.2)), result.NoChange, result.ToolS, result.Unconfirmed, 3, ""},
		"another upstream": {model, result.Trial{Values: task(1, 1000).Values, Served: []string{"m via a"}}, always(result.Trial{Values: task(1, 1000).Values, Served: []string{"m via b"}}),
			result.NoChange, result.Accuracy, result.Same, 3, result.ServedDiffers},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(t, c.run, headOfFirst(c.head, c.usual))
			cell := report.Cells[0]
			if got := cell.Metrics[c.metric].Status; report.Verdict != c.verdict || got != c.status || cell.Pairs != c.pairs {
				t.Errorf("got %s, with %s %s on %d pairs; want %s, %s, %d", report.Verdict, c.metric, got, cell.Pairs, c.verdict, c.status, c.pairs)
			}
			if c.flag != "" && !result.HasFlag(cell.Flags, c.flag) {
				t.Errorf("flags are %v, want %s among them", cell.Flags, c.flag)
			}
			if untouched := report.Cells[1]; untouched.Metrics[c.metric].Status != result.Same || untouched.Pairs != c.run.Cells[1].Reps {
				t.Errorf("an untouched cell gave %+v", untouched)
			}
		})
	}
}

func TestAConfirmedChangeComesFromFreshPairsAlone(t *testing.T) {
	report := judge(t, planOf(result.Readtool, "m", 9, 3), headOfFirst(func(rep int) result.Trial {
		if rep <= 3 {
			return task(1, 100)
		}
		return task(1, 490+20*float64(rep%2))
	}, task(1, 1000)))
	got := report.Cells[0].Metrics[result.TotalTokens]
	if got.Status != result.Better || *got.Change != -0.5 || got.Interval[0] < -0.52 || got.Interval[1] > -0.48 {
		t.Errorf("got %s, change %v in %v; want better by half", got.Status, *got.Change, got.Interval)
	}
}

func TestManyGainsDoNotHideOneLoss(t *testing.T) {
	report := judge(t, planOf(result.Hook, "100", 18, 8), func(id result.CellID, side result.Side, _ int) result.Trial {
		if side == result.Base {
			return event(1, 100)
		} else if id.Case == "case17" {
			return event(1, 120)
		}
		return event(1, 10)
	})
	underTotal := 0
	for _, cell := range report.Cells {
		if cell.Metrics[result.SpawnMS].WithTotal {
			underTotal++
		}
		if result.HasFlag(cell.Flags, result.Noise) {
			t.Errorf("%s moved with its total, yet is called noise", cell.Case)
		}
	}
	if report.Verdict != result.Mixed || report.Totals[0].Metrics[result.SpawnMS].Status != result.Better || underTotal != 13 {
		t.Errorf("got %s with %d cells under the total", report.Verdict, underTotal)
	}
}

func TestTotalsAreMeansOfMeansOverTasksThatBothSidesHave(t *testing.T) {
	report := judge(t, planOf(result.Readtool, result.Probe, 3, 3), func(id result.CellID, side result.Side, _ int) result.Trial {
		if id.Case == "case0" && side == result.Head {
			return result.Trial{Error: "crashed"}
		}
		return task(1, map[string]float64{"case0": 9000, "case1": 100, "case2": 300}[id.Case])
	})
	tokens, accuracy := report.Totals[0].Metrics[result.TotalTokens], report.Totals[0].Metrics[result.Accuracy]
	if *tokens.Base != 200 || *tokens.Head != 200 || *accuracy.Head != 2.0/3 {
		t.Errorf("tokens %v to %v, head's accuracy %v", *tokens.Base, *tokens.Head, *accuracy.Head)
	}
}

func TestZerosAndGapsHaveDefinedOutput(t *testing.T) {
	sides := map[string][2]float64{"case0": {0, 0}, "case1": {0, 500}, "case2": {500, 0}}
	report := judge(t, planOf(result.Readtool, result.Probe, 4, 3), func(id result.CellID, side result.Side, _ int) result.Trial {
		if tokens, ok := sides[id.Case]; ok {
			return task(1, tokens[map[result.Side]int{result.Head: 1}[side]])
		}
		return result.Trial{Values: values{result.Accuracy: 1}}
	})
	for i, want := range []string{
		`{"base":0,"head":0,"status":"same","change":0,`,
		`{"base":0,"head":500,"status":"worse","change":null,`,
		`{"base":500,"head":0,"status":"better","change":-1,`,
		`{"base":null,"head":null,"status":"unknown","change":null,`,
	} {
		if got, err := json.Marshal(report.Cells[i].Metrics[result.TotalTokens]); !strings.HasPrefix(string(got), want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	if _, err := json.Marshal(report); err != nil {
		t.Error(err)
	}
}

func TestARunThatMeasuredLittleIsNoPass(t *testing.T) {
	run := planOf(result.Readtool, "m", 4, 3)
	if report := bench.Judge(run, nil); report.Verdict != result.Error {
		t.Errorf("no pairs gave %s", report.Verdict)
	}
	crashing := judge(t, run, func(result.CellID, result.Side, int) result.Trial { return result.Trial{Error: "no such flag"} })
	if crashing.Verdict != result.Error || !strings.Contains(crashing.Reason, "no such flag") {
		t.Errorf("a subject that always fails gave %s: %s", crashing.Verdict, crashing.Reason)
	}
	thin := judge(t, run, headOfFirst(always(result.Trial{Error: "429", ProviderFault: true}), task(1, 1000)))
	if thin.Verdict != result.Inconclusive || !strings.Contains(thin.Reason, "9 of 12") {
		t.Errorf("75%% coverage gave %s: %s", thin.Verdict, thin.Reason)
	}
}

func TestStagesThatDoNotAddUpAreFlagged(t *testing.T) {
	for sum, want := range map[float64]bool{2: true, 3.3: false, 4.7: false, 5: true} {
		report := judge(t, planOf(result.Hook, "100", 2, 8), func(result.CellID, result.Side, int) result.Trial {
			trial := event(1, 10)
			trial.Values[result.WriteMS], trial.Stages = 4, map[string]float64{"resolve": 1, "record": sum - 1}
			return trial
		})
		if got := result.HasFlag(report.Totals[0].Flags, result.StageDrift); got != want {
			t.Errorf("stages of %v ms in a write of 4: flagged %v", sum, got)
		}
	}
}

func TestATotalThatConfirmedCellsPulledAlongSaysNothingOfTheOthers(t *testing.T) {
	for _, cases := range []int{1, 6} {
		report := judge(t, planOf(result.Hook, "100", cases, 8), func(id result.CellID, side result.Side, rep int) result.Trial {
			switch {
			case side == result.Base:
				return event(1, 100)
			case id.Case < "case4":
				return event(1, 300)
			case rep <= 8:
				return event(1, float64(80+50*(rep%2)+rep))
			default:
				return event(1, 100)
			}
		})
		last := report.Cells[cases-1].Metrics[result.SpawnMS]
		if total := report.Totals[0].Metrics[result.SpawnMS]; total.Status != result.Worse || last.WithTotal {
			t.Errorf("%d cases: the total is %s, and the last cell %+v", cases, total.Status, last)
		}
	}
}

func TestAModelThatWasBarelyMeasuredIsNotHiddenByManyFreePairs(t *testing.T) {
	run := planOf(result.Readtool, "m", 9, 3)
	run.Cells = append(run.Cells, planOf(result.Hook, "100", 18, 8).Cells...)
	report := judge(t, run, func(id result.CellID, _ result.Side, _ int) result.Trial {
		if id.Suite == result.Readtool && id.Variant != result.Probe {
			return result.Trial{Error: "503", ProviderFault: true}
		}
		return event(1, 10)
	})
	if report.Verdict != result.Error || !strings.Contains(report.Reason, "503") {
		t.Errorf("a model with no usable pair gave %s: %s", report.Verdict, report.Reason)
	}
}

func TestANewScoreLeavesAConfirmedLossStanding(t *testing.T) {
	run := planOf(result.Readtool, result.Probe, 3, 3)
	pairs := measure(t, run, bench.Options{Suite: &scripted{trial: headOfFirst(always(timed(0.2)), timed(0.1))}})
	for _, pair := range pairs {
		if pair.Cell.Case == "case1" {
			pair.Head.Values = values{result.Accuracy: 0, result.TotalTokens: 1000, result.ToolS: 0.1} // as grading again can
		}
	}
	report := bench.Judge(run, pairs)
	slower, regraded := report.Cells[0].Metrics[result.ToolS], report.Cells[1].Metrics[result.Accuracy]
	if report.Verdict != result.Regressed || slower.Status != result.Worse || regraded.Status != result.Unknown {
		t.Errorf("got %s, with the slower task %s and the regraded one %s", report.Verdict, slower.Status, regraded.Status)
	}
}

func TestAShardWhoseEventsAllLackAHandlerIsNoError(t *testing.T) {
	run := planOf(result.Hook, "100", 1, 8)
	run.Cells[0].Shard, run.Shard = 1, result.Shard{Index: 2, Count: 2}
	if report := bench.Judge(run, nil); report.Verdict == result.Error {
		t.Errorf("a shard with nothing to measure failed: %s", report.Reason)
	}
}
