package scorecard_test

import (
	"regexp"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/scorecard"
	"github.com/benchbot/benchbot/summary"
)

// cases has the checks of each of a label's cases.
type cases map[string][]result.Check

func table(t *testing.T, labels ...cases) string {
	card := &result.Scorecard{Suites: result.Suites{{Name: "tools", Score: "correct", ScriptedCases: []string{"read/*"}}}}
	var read []scorecard.Label
	for _, own := range labels {
		label := scorecard.Label{Trials: map[result.CellID][]*result.Trial{}}
		for name, checks := range own {
			id := result.CellID{Suite: "tools", Case: name}
			label.Cells = append(label.Cells, id)
			label.Trials[id] = []*result.Trial{{Values: map[result.Metric]float64{"correct": 1}, Checks: checks}}
		}
		read, card.Labels = append(read, label), append(card.Labels, result.Revision{Label: "label"})
	}
	rows, err := scorecard.Rows(card.Suites, read)
	if err != nil {
		t.Fatal(err)
	}
	card.Rows = rows
	return summary.ScorecardTerminal(card, false)
}

func TestEachCaseFailsOrDiffersAsAComparisonWouldHaveIt(t *testing.T) {
	failed, otherChoice := result.Check{Name: "whole"}, result.Check{Name: "guards", Choice: true}
	sameChoice := result.Check{Name: "guards", Choice: true, Passed: true}
	lacked, held := result.Check{Name: "cjk", Optional: true}, result.Check{Name: "cjk", Optional: true, Passed: true}
	for name, c := range map[string]struct {
		labels []cases
		want   string
	}{
		"a case that fails does not also differ": {
			labels: []cases{{"read/a": {failed, otherChoice}, "read/b": {otherChoice}}},
			want:   `read +1 of 2, 1 differs\n`,
		},
		"an optional check that is lost": {
			labels: []cases{{"read/a": {held}}, {"read/a": {lacked}}},
			want:   `read +1 of 1 +0 of 1\n`,
		},
		"an optional check that is gained": {
			labels: []cases{{"prompt": {lacked}}, {"prompt": {held}}},
			want:   `prompt +fail +pass\n`,
		},
		"an optional check that no label passes in that case": {
			labels: []cases{{"read/a": {lacked}, "read/b": {held}}, {"read/a": {lacked}}},
			want:   `read +2 of 2, 1 differs +1 of 1, 1 differs\n`,
		},
		"a design choice": {
			labels: []cases{{"read/a": {otherChoice}}, {"read/a": {sameChoice}}},
			want:   `read +1 of 1, 1 differs +1 of 1\n`,
		},
	} {
		if got := table(t, c.labels...); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s: no match for %s in:\n%s", name, c.want, got)
		}
	}
}
