package bench_test

import (
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

func TestTheProbesTokensAreNotComparedWhenOneLabelCountsThePromptInThem(t *testing.T) {
	const prompt, turns, own = 900, 3, 400
	withPrompt := values{result.Accuracy: 1, result.TotalTokens: turns*prompt + own}
	apart := values{result.Accuracy: 1, result.TotalTokens: own, result.PromptTokens: prompt}
	for name, test := range map[string]struct {
		base, head values
		verdict    result.Verdict
		tokens     result.Status
	}{
		"base counts it": {withPrompt, apart, result.NoChange, result.Unknown},
		"head counts it": {apart, withPrompt, result.NoChange, result.Unknown},
		"both count it":  {withPrompt, values{result.Accuracy: 1, result.TotalTokens: 5000}, result.Regressed, result.Worse},
	} {
		var pairs []result.Pair
		for rep := 1; rep <= 3; rep++ {
			cell := result.CellID{Suite: result.Readtool, Case: "past_eof", Variant: result.Probe}
			pairs = append(pairs,
				result.Pair{Cell: cell, Rep: rep, Base: &result.Trial{Values: test.base}},
				result.Pair{Cell: cell, Rep: rep, Head: &result.Trial{Values: test.head}})
		}
		report := bench.JudgeLabels(result.Run{Suites: describedIn("readtool/suite.json")}, pairs)
		if tokens := report.Totals[0].Metrics[result.TotalTokens]; report.Verdict != test.verdict || tokens.Status != test.tokens {
			t.Errorf("%s: the verdict is %s, and the tokens are %s", name, report.Verdict, tokens.Status)
		}
	}
	if len(withPrompt) != 2 {
		t.Errorf("the caller's trial was changed to %v", withPrompt)
	}
}
