package result_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestAnAcceptanceCoversNoLargerOrOtherChange(t *testing.T) {
	score := result.Acceptance{Least: 0.2, Most: 0.5, Checks: []string{"a", "b"}, Breaks: []string{"1", "2"}}
	cost := result.Acceptance{Cost: true, Least: 0.4, Most: 0.6, Rise: 10}
	for name, test := range map[string]struct {
		accepted, later result.Acceptance
		covers          bool
	}{
		"fewer checks and breaks":  {accepted: score, later: result.Acceptance{Checks: []string{"b"}, Breaks: []string{"2"}}, covers: true},
		"another check":            {accepted: score, later: result.Acceptance{Checks: []string{"c"}}},
		"another break":            {accepted: score, later: result.Acceptance{Breaks: []string{"3"}}},
		"another case":             {accepted: score, later: result.Acceptance{CellID: result.CellID{Case: "other"}}},
		"another metric":           {accepted: score, later: result.Acceptance{Metric: "other"}},
		"an overlapping interval":  {accepted: score, later: result.Acceptance{Least: 0.5, Most: 0.9}, covers: true},
		"an interval beyond it":    {accepted: score, later: result.Acceptance{Least: 0.6, Most: 0.9}},
		"a cost by the same share": {accepted: cost, later: result.Acceptance{Cost: true, Least: 0.5, Most: 0.7, Rise: 50}, covers: true},
		"a cost by the same rise":  {accepted: cost, later: result.Acceptance{Cost: true, Least: 2, Most: 3, Rise: 10}, covers: true},
		"a larger cost":            {accepted: cost, later: result.Acceptance{Cost: true, Least: 2, Most: 3, Rise: 50}},
		"a larger cost from 0":     {accepted: result.Acceptance{Cost: true, Rise: 10}, later: result.Acceptance{Cost: true, Rise: 50}},
	} {
		if got := test.accepted.Covers(test.later); got != test.covers {
			t.Errorf("%s: Covers is %v", name, got)
		}
	}
}

func TestCondensedBreaksCoverThoseBreaksInAnyOrderAndNoMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		breaks := rapid.SliceOfN(rapid.StringMatching(`[0-9a-f]{8}`), 1, 6).Draw(t, "breaks")
		accepted := result.Acceptance{Breaks: result.Condense(breaks)}
		if !accepted.Covers(result.Acceptance{Breaks: rapid.Permutation(breaks).Draw(t, "reordered")}) {
			t.Fatal("the same breaks are not covered")
		}
		if accepted.Covers(result.Acceptance{Breaks: append(breaks, "another")}) {
			t.Fatal("one more break is covered")
		}
	})
}

func TestNamesSelectCasesAndTheTotalsThatTheyMakeUp(t *testing.T) {
	change := func(name string, metric result.Metric) result.Acceptance {
		return result.Acceptance{CellID: result.CellID{Suite: "tools", Case: name}, Metric: metric}
	}
	changes := []result.Acceptance{
		change("edit/a", "score"), change("edit/b", "score"), change("read/a", "tokens"), change(result.AllCases, "score"),
	}
	for names, want := range map[string][]string{
		"all":           {"edit/a", "edit/b", "read/a", "all"},
		"edit/a":        {"edit/a"},
		"edit/a edit/b": {"edit/a", "edit/b", "all"},
		"*/a":           {"edit/a", "read/a"},
		"tokens":        {"read/a"},
	} {
		selected, err := result.SelectAcceptable(changes, strings.Fields(names))
		var got []string
		for _, change := range selected {
			got = append(got, change.Case)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s selects %v, %v", names, got, err)
		}
	}
	_, err := result.SelectAcceptable(changes, []string{"move/*"})
	if err == nil || !strings.HasSuffix(err.Error(), "from edit/a, edit/b, read/a, score") {
		t.Errorf("a name that matches nothing gave %v", err)
	}
}
