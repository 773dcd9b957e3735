package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// failingWith judges a scripted case whose one check fails on head. In a detail, "{id}" differs in each trial.
func failingWith(t *testing.T, firstID int, details ...string) *result.Report {
	head := func(rep int) result.Trial {
		trial := checked("ok", false)
		for i, detail := range details {
			detail = strings.ReplaceAll(detail, "{id}", fmt.Sprint("req", firstID+rep))
			if i == 0 {
				trial.Checks[0].Detail = detail
			} else {
				trial.Checks[0].AddBreak(detail)
			}
		}
		return trial
	}
	return judge(t, scriptedRun(3), sidesOfFirst(always(checked("ok", true)), head))
}

func TestAnAcceptanceCoversTheVeryBreakThatWasShown(t *testing.T) {
	long := strings.Repeat("the same words, ", 40)
	for name, c := range map[string]struct {
		accepted, later []string
		covered         bool
	}{
		"the same":             {accepted: []string{"add_f is gone"}, later: []string{"add_f is gone"}, covered: true},
		"another":              {accepted: []string{"add_f is gone"}, later: []string{"add_a is gone"}},
		"another number":       {accepted: []string{`add_1 returned "4"`}, later: []string{`add_1 returned "5"`}},
		"another sign":         {accepted: []string{"`rm -rf /` gets through"}, later: []string{"`rm -rf ~` gets through"}},
		"another past the cut": {accepted: []string{long + "add_f"}, later: []string{long + "add_a"}},
		"one more":             {accepted: []string{"add_f is gone"}, later: []string{"add_f is gone", "add_a is gone"}},
		"fewer":                {accepted: []string{"add_f is gone", "add_a is gone"}, later: []string{"add_a is gone"}, covered: true},
		"the same with an id":  {accepted: []string{"get failed in {id}"}, later: []string{"get failed in {id}"}, covered: true},
		"another with an id":   {accepted: []string{"get failed in {id}"}, later: []string{"put failed in {id}"}},
		"the same on another day and line": {
			accepted: []string{"2026-03-14 at server.js:12:5 after 3 ms (Sat, 14 Mar 2026)"},
			later:    []string{"2026-04-05 at server.js:19:7 after 12 ms (Sun, 5 Apr 2026)"}, covered: true,
		},
		"the same, cut at another word": {
			accepted: []string{`get failed with "` + long + `the sa…"`}, later: []string{`get failed with "` + long + `th…"`}, covered: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			later := failingWith(t, 100, c.later...)
			bench.Accept(later, failingWith(t, 0, c.accepted...).Acceptable())
			total := later.Totals[0].Metrics[correct]
			if later.AllAccepted() != c.covered || (total.Accepted != nil) != c.covered || total.Status != result.Worse {
				t.Errorf("got %+v, and the total %+v", later.Acceptable(), total)
			}
		})
	}
}

func TestAnAcceptedWrongAnswerDoesNotCoverACrash(t *testing.T) {
	failing := func(trial result.Trial) *result.Report {
		return judge(t, planOf(result.Readtool, result.Probe, 3, 3), headOfFirst(always(trial), task(1, 1000)))
	}
	crash := result.Trial{Error: "the server died"}
	for name, c := range map[string]struct {
		accepted result.Trial
		covered  bool
	}{"a wrong answer": {accepted: task(0, 1000)}, "the crash": {accepted: crash, covered: true}} {
		later := failing(crash)
		bench.Accept(later, failing(c.accepted).Acceptable())
		if later.AllAccepted() != c.covered {
			t.Errorf("after accepting %s, got %+v", name, later.Acceptable())
		}
	}
}

func TestAnAcceptanceThatNamesNoBreakCoversNone(t *testing.T) {
	report := failingWith(t, 0, "add_f is gone")
	acceptances := report.Acceptable()
	for i := range acceptances {
		acceptances[i].Breaks = nil
	}
	if bench.Accept(report, acceptances); report.AllAccepted() {
		t.Error("the check's name was enough")
	}
}
