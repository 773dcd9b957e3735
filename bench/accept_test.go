package bench_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func TestAnAcceptanceHoldsWhileTheChangeIsNoLarger(t *testing.T) {
	costing := func(tokens float64) *result.Report {
		return judge(t, planOf(result.Readtool, result.Probe, 3, 3), headOfFirst(always(task(1, tokens)), task(1, 1000)))
	}
	breaking := func(outcomes ...bool) *result.Report {
		return judge(t, scriptedRun(3), sidesOfFirst(always(checked("ok", true, true)), always(checked("ok", outcomes...))))
	}
	slower := func(ms, jitter float64) *result.Report {
		slow := func(rep int) result.Trial { return event(1, ms+jitter*float64(rep%5)) }
		return judge(t, planOf(result.Hook, "100", 3, 8), headOfFirst(slow, event(1, 10)))
	}
	for name, c := range map[string]struct {
		accepted, later *result.Report
		want            bool
	}{
		"the same cost":            {accepted: costing(2000), later: costing(2000), want: true},
		"a smaller one":            {accepted: costing(2000), later: costing(1500), want: true},
		"a larger one":             {accepted: costing(2000), later: costing(2200)},
		"the same broken check":    {accepted: breaking(false, true), later: breaking(false, true), want: true},
		"another check":            {accepted: breaking(false, true), later: breaking(true, false)},
		"one more check":           {accepted: breaking(false, true), later: breaking(false, false)},
		"a time, within its noise": {accepted: slower(20, 2), later: slower(21, 2), want: true},
		"a time that doubled":      {accepted: slower(20, 2), later: slower(44, 2)},
		"another suite":            {accepted: costing(2000), later: breaking(false, true)},
	} {
		t.Run(name, func(t *testing.T) {
			acceptances, err := result.SelectAcceptable(c.accepted.Acceptable(), []string{"case0"})
			if err != nil {
				t.Fatal(err)
			}
			for i := range acceptances {
				acceptances[i].By = "ada"
			}
			bench.Accept(c.later, acceptances)
			if c.later.AllAccepted() != c.want || c.later.Verdict != result.Regressed {
				t.Errorf("%+v against %+v gave %s", acceptances, c.later.Acceptable(), c.later.Verdict)
			}
		})
	}
	if _, err := result.SelectAcceptable(costing(2000).Acceptable(), []string{"case1"}); err == nil || !strings.Contains(err.Error(), "case0") {
		t.Errorf("a case that did not get worse gave %v", err)
	}
}

func TestAThresholdWidensTheBand(t *testing.T) {
	for head, want := range map[float64]result.Verdict{109: result.NoChange, 111: result.Regressed} {
		cost := result.MetricSpec{Name: "cost", Unit: result.Count, Better: result.Lower, Noise: result.Exact, Decides: true, Band: 0.1}
		costing := func(value float64) result.Trial { return result.Trial{Values: values{"ok": 1, "cost": value}} }
		if got := judge(t, ownRun(cost), headOfFirst(always(costing(head)), costing(100))); got.Verdict != want {
			t.Errorf("100 to %v gave %s", head, got.Verdict)
		}
	}
}
