package bench_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

type trials = func(id result.CellID, side result.Side, rep int) result.Trial

var lost = result.Trial{Error: "the provider answered 500", ProviderFault: true}

func everywhere(trial result.Trial) trials {
	return func(result.CellID, result.Side, int) result.Trial { return trial }
}

func withSteps(trial result.Trial, steps ...result.Step) result.Trial {
	trial.Transcript = &result.Transcript{Steps: steps}
	return trial
}

func together(runs ...result.Run) (all result.Run) {
	for _, run := range runs {
		all.Cells = append(all.Cells, run.Cells...)
		for _, suite := range run.Suites {
			if _, err := all.Suites.Find(suite.Name); err != nil {
				all.Suites = append(all.Suites, suite)
			}
		}
	}
	return all
}

func TestARunThatCouldNotLookIsNoPassAndSaysWhy(t *testing.T) {
	probe, model := planOf(result.Readtool, result.Probe, 9, 3), planOf(result.Readtool, "m", 9, 3)
	narrowed := probe
	narrowed.Narrowed = true
	refused := result.Step{Tool: "read", Text: "no such flag", IsError: true}
	exited := event(0.5, 10)
	exited.Flags = []result.Flag{{Code: result.NoCallWorked, Message: "exit code 127"}}
	for name, c := range map[string]struct {
		run     result.Run
		trial   trials
		verdict result.Verdict
		reason  string
	}{
		"a dead provider": {run: model, trial: everywhere(lost), verdict: result.Error, reason: "answered 500"},
		"a dead provider beside a gain": {run: together(model, probe), verdict: result.Error, reason: "answered 500",
			trial: func(id result.CellID, side result.Side, rep int) result.Trial {
				if id.Variant == "m" {
					return lost
				}
				cheap, dear := task(1, 100), task(1, 1000)
				cheap.Values[result.ToolS], dear.Values[result.ToolS] = 1+float64(rep)/100, 5
				return headOfFirst(always(cheap), dear)(id, side, rep)
			}},
		"one task that head's requests always lose": {run: model, trial: headOfFirst(always(lost), task(1, 1000)),
			verdict: result.Inconclusive, reason: "case0 (m): no pair was usable: the provider answered 500"},
		"every call fails, and a refusal passes one task": {run: probe, verdict: result.Error, reason: "no such flag",
			trial: func(id result.CellID, _ result.Side, _ int) result.Trial {
				return withSteps(task(map[string]float64{"case0": 1}[id.Case], 100), refused)
			}},
		"a task that is passed by a refusal": {run: narrowed, trial: everywhere(withSteps(task(1, 100), refused)),
			verdict: result.NoChange},
		"every reply is empty": {run: model, trial: everywhere(withSteps(task(0, 100))),
			verdict: result.Error, reason: "made no tool call"},
		"a sandbox that cannot start": {run: probe, verdict: result.Inconclusive, reason: "bwrap: denied",
			trial: everywhere(withSteps(task(0, 100), result.Step{Tool: "shell", Text: "bwrap: denied"}))},
		"only failing tasks were asked for": {run: narrowed, trial: everywhere(task(0, 100)), verdict: result.NoChange},
		"no event works": {run: planOf(result.Hook, "100", 3, 8), trial: everywhere(exited),
			verdict: result.Error, reason: "exit code 127"},
		"no scripted case applies": {run: scriptedRun(3), trial: everywhere(result.Trial{}),
			verdict: result.Inconclusive, reason: "no case applies"},
	} {
		t.Run(name, func(t *testing.T) {
			if report := judge(t, c.run, c.trial); report.Verdict != c.verdict || !strings.Contains(report.Reason, c.reason) {
				t.Errorf("got %s: %s", report.Verdict, report.Reason)
			}
		})
	}
}

func TestAGainDoesNotHideASlowdownThatWasStillBeingConfirmed(t *testing.T) {
	run := planOf(result.Readtool, result.Probe, 3, 3)
	pairs := measure(t, run, bench.Options{Suite: &scripted{trial: func(id result.CellID, side result.Side, _ int) result.Trial {
		trial := timed(0.01)
		if side == result.Head && id.Case == "case0" {
			trial.Values[result.TotalTokens] = 100
		} else if side == result.Head && id.Case == "case1" {
			trial.Values[result.ToolS] = 1.35
		}
		return trial
	}}})
	// A killed run may leave no flag, so none is given.
	report := bench.Judge(run, pairs[:len(pairs)-1])
	if gain := report.Cells[0].Metrics[result.TotalTokens]; report.Verdict != result.Inconclusive || gain.Status != result.Better {
		t.Errorf("got %s, with the gain %s", report.Verdict, gain.Status)
	}
}

func TestLostPairsAreRunAgainAndStillPaidFor(t *testing.T) {
	attempts := 0
	flaky := headOfFirst(func(rep int) result.Trial {
		if rep == 1 {
			attempts++
		}
		trial := task(1, 1000)
		if rep == 1 && attempts < 3 {
			trial.Error, trial.ProviderFault = "429", true
		}
		return trial
	}, task(1, 1000))
	report := judge(t, planOf(result.Readtool, "m", 3, 3), flaky)
	if report.Verdict != result.NoChange || report.Coverage.Usable != 9 || report.Usage.ModelCalls != 2*(9+2) {
		t.Errorf("got %s, %+v, %+v", report.Verdict, report.Coverage, report.Usage)
	}
	dead := &scripted{trial: everywhere(lost)}
	if measure(t, planOf(result.Readtool, "m", 3, 3), bench.Options{Suite: dead}); len(dead.requests) != 9 {
		t.Errorf("a provider that never answered was asked for %d pairs", len(dead.requests))
	}
}

func TestATrialWithNoScoreIsNeverAPass(t *testing.T) {
	run, unscored := ownRun(), &result.Trial{}
	if _, _, err := bench.Measure(t.Context(), run, bench.Options{Suite: &scripted{trial: everywhere(*unscored)}}); err == nil {
		t.Error("Measure took it")
	}
	pairs := measure(t, run, bench.Options{Suite: &scripted{trial: everywhere(result.Trial{Values: values{"ok": 1}})}})
	for i := range pairs {
		if pairs[i].Cell.Case == "case0" {
			pairs[i].Head = unscored
		}
	}
	if report := bench.Judge(run, pairs); report.Verdict != result.Inconclusive {
		t.Errorf("Judge gave %s", report.Verdict)
	}
}

func TestASavingCountsOnlyWhereTheSubjectWorks(t *testing.T) {
	for _, variant := range []string{result.Probe, "m"} {
		cheaperFailure := func(id result.CellID, side result.Side, _ int) result.Trial {
			if id.Case == "case0" {
				return task(1, 1000)
			}
			return task(0, map[result.Side]float64{result.Base: 9000, result.Head: 100}[side])
		}
		run := planOf(result.Readtool, variant, 9, 6)
		for _, report := range []*result.Report{judge(t, run, cheaperFailure), judgeLabels(t, run, cheaperFailure)} {
			if tokens := report.Cells[1].Metrics[result.TotalTokens]; report.Verdict != result.NoChange || tokens.Note == "" {
				t.Errorf("%s: got %s, with %+v", variant, report.Verdict, tokens)
			}
		}
	}
	report := judge(t, together(planOf(result.Readtool, result.Probe, 2, 3), scriptedRun(2)),
		func(id result.CellID, side result.Side, rep int) result.Trial {
			if id.Suite == result.Readtool {
				cheap, dear := task(1, 100), task(1, 1000)
				cheap.Values[result.ToolS], dear.Values[result.ToolS] = 1+float64(rep)/100, 5
				return headOfFirst(always(cheap), dear)(id, side, rep)
			}
			return checked("ok", side == result.Base || id.Case != "case0")
		})
	if report.Verdict != result.Regressed {
		t.Errorf("tokens and time saved beside a broken check gave %s", report.Verdict)
	}
}

func TestCrashesThatOnlyHeadHasArePooled(t *testing.T) {
	timedOut := withSteps(task(1, 1000), result.Step{Tool: "read", TimedOut: true})
	for name, c := range map[string]struct {
		bad     result.Trial
		onBase  bool
		every   int // starts
		verdict result.Verdict
	}{
		"one start in ten":        {bad: result.Trial{Error: "segfault"}, every: 10, verdict: result.Regressed},
		"one call in ten hangs":   {bad: timedOut, every: 10, verdict: result.Regressed},
		"one start in thirty":     {bad: result.Trial{Error: "segfault"}, every: 30, verdict: result.Inconclusive},
		"one in ten on each side": {bad: result.Trial{Error: "segfault"}, onBase: true, every: 10, verdict: result.NoChange},
	} {
		t.Run(name, func(t *testing.T) {
			starts := map[result.Side]int{result.Base: 3}
			report := judge(t, planOf(result.Readtool, result.Probe, 12, 3), func(_ result.CellID, side result.Side, _ int) result.Trial {
				starts[side]++
				if starts[side]%c.every == 0 && (side == result.Head || c.onBase) {
					return c.bad
				}
				return task(1, 1000)
			})
			rate := report.Totals[0].Metrics[result.CrashRate]
			if report.Verdict != c.verdict || (rate.Status == result.Worse) != (c.verdict == result.Regressed) {
				t.Errorf("got %s (%s), with crashes %+v", report.Verdict, report.Reason, rate)
			}
		})
	}
}

func TestOneBadStartOfASharedProcessIsOneCrash(t *testing.T) {
	report := judge(t, scriptedRun(100), func(_ result.CellID, side result.Side, rep int) result.Trial {
		if side == result.Head && rep == 1 {
			return result.Trial{Error: "the port was taken"}
		}
		return checked("ok", true)
	})
	if report.Verdict != result.NoChange {
		t.Errorf("got %s: %s", report.Verdict, report.Reason)
	}
}

func TestFractionalScoresOfLabelsAreCompared(t *testing.T) {
	report := judgeLabels(t, planOf(result.Readtool, "m", 3, 50), headOfFirst(always(task(0, 1000)), task(0.67, 1000)))
	if report.Verdict != result.Regressed {
		t.Errorf("0.67 to 0 on 50 trials gave %s", report.Verdict)
	}
}

func TestTheFirstDifferenceLeavesOutWhatIsVolatile(t *testing.T) {
	run := together(planOf(result.Readtool, result.Probe, 1, 3), scriptedRun(2))
	run.Volatile = []string{`build \w+`}
	clock := 0
	report := judge(t, run, func(id result.CellID, side result.Side, _ int) result.Trial {
		clock++
		text := fmt.Sprintf("\"search_time_ms\": %d\nbuild %s\n", clock, side)
		if id.Case == "case0" {
			text += map[result.Side]string{result.Base: "old", result.Head: "new"}[side]
		}
		if id.Suite != result.Readtool {
			return checked(text, true)
		}
		return withSteps(task(1, map[result.Side]float64{result.Base: 500, result.Head: 900}[side]), result.Step{Tool: "grep", Text: text})
	})
	for _, cell := range report.Cells[:2] {
		if cell.Difference == nil || cell.Difference.Diff != " <varies>\n-old\n+new" {
			t.Errorf("%s: got %+v", cell.CellID, cell.Difference)
		}
	}
	if changed, same := report.Cells[1], report.Cells[2]; !result.HasFlag(changed.Flags, result.Changed) || len(same.Flags) > 0 {
		t.Errorf("the flags are %v and %v", changed.Flags, same.Flags)
	}
}

// faulty is a suite in which providers, subjects and the user may do anything at any pair.
type faulty struct {
	scripted
	interruptAt int
	interrupt   func()
}

func (f *faulty) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	if len(f.requests) == f.interruptAt {
		f.interrupt()
	}
	return f.scripted.RunPair(ctx, request)
}

// The rule for good: a pass means that every planned case was seen on both sides, and that nothing is left open.
func TestAPassMeansThatEverythingWasSeen(t *testing.T) {
	verdicts := map[result.Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			verdicts[checkAFaultyRun(t)]++
		}
	})
	for _, verdict := range []result.Verdict{result.Improved, result.NoChange, result.Inconclusive, result.Regressed, result.Error} {
		if verdicts[verdict] == 0 {
			t.Errorf("no run was %s, so the faults are too many or too few: %v", verdict, verdicts)
		}
	}
}

func checkAFaultyRun(t *rapid.T) result.Verdict {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	sometimes := func(values ...int) int { // 0 two times in three
		if random.IntN(3) > 0 {
			return 0
		}
		return values[random.IntN(len(values))]
	}
	run := together(planOf(result.Readtool, "m", 3, 3), planOf(result.Readtool, result.Probe, 3, 3), scriptedRun(4))
	shards := sometimes(2, 3)
	for i := range run.Cells {
		run.Cells[i].Shard = min(shards, i%max(1, shards)+1)
	}
	anyCell := func() result.CellID { return run.Cells[random.IntN(len(run.Cells))].CellID }
	lostPercent, crashPercent := sometimes(5, 50, 100), sometimes(2, 10, 100)
	gains, loses, alwaysLost := anyCell(), []result.CellID{{}, {}, anyCell()}[random.IntN(3)], []result.CellID{{}, anyCell()}[sometimes(1)]
	trial := func(id result.CellID, side result.Side, _ int) result.Trial {
		onHead := side == result.Head
		switch {
		case id.Variant == "m" && (random.IntN(100) < lostPercent || onHead && id == alwaysLost):
			return lost
		case random.IntN(100) < crashPercent:
			return result.Trial{Error: "crashed"}
		case id.Suite != result.Readtool:
			return checked("ok", true, (!onHead || id != loses) && (onHead || id != gains))
		case onHead && id == loses:
			return task(1, 3000+random.Float64())
		case onHead && id == gains:
			return task(1, 300)
		default:
			return task(1, 1000)
		}
	}

	var pairs []result.Pair
	missing := sometimes(1, 2)
	for index := min(1, shards); index <= shards; index++ {
		if index == missing && shards > 0 {
			continue
		}
		part := run
		part.Shard = result.Shard{Index: index, Count: shards}
		ctx, cancel := context.WithCancel(t.Context())
		suite := &faulty{scripted: scripted{trial: trial}, interruptAt: sometimes(3, 15, 23, 30) - 1, interrupt: cancel}
		done, _, err := bench.Measure(ctx, part, bench.Options{Suite: suite, Budget: bench.Budget{Tokens: sometimes(3000, 20000)}})
		cancel()
		if err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, done...)
	}

	// The run gets no flag for what went wrong, as after a kill, so the judge has only the pairs to go by.
	report := bench.Judge(run, pairs)
	if report.Verdict != result.Improved && report.Verdict != result.NoChange {
		return report.Verdict
	}
	for _, cell := range run.Cells {
		usable := func(pair result.Pair) bool { return pair.Cell == cell.CellID && !pair.HasProviderFault() }
		if !slices.ContainsFunc(pairs, usable) {
			t.Fatalf("%s, though %s has no usable pair", report.Verdict, cell.CellID)
		}
	}
	if bench.Wants(run, bench.Options{Done: pairs}) || crashPercent == 100 {
		t.Fatalf("%s, though pairs are still wanted or nothing ever worked", report.Verdict)
	}
	if sound := lostPercent+crashPercent == 0; sound && loses != (result.CellID{}) && loses != gains {
		t.Fatalf("%s, though %s got worse", report.Verdict, loses)
	}
	return report.Verdict
}
