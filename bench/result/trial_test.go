package result_test

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func TestCallsAreStillCountedOnceTheTextIsDropped(t *testing.T) {
	trial := &result.Trial{Transcript: &result.Transcript{Steps: []result.Step{
		{Text: "Let me look."},
		{Tool: "read", Text: "no such file", IsError: true},
		{Tool: "read", TimedOut: true},
		{Tool: "read", Text: "ok"},
	}}}
	result.Pair{Head: trial}.DropText()
	want := result.Calls{Recorded: true, Made: 3, Failed: 2, TimedOut: 1, First: "no such file"}
	if got := trial.CountCalls(); got != want || trial.Transcript != nil {
		t.Errorf("got %+v, and the transcript %v", got, trial.Transcript)
	}
}

func TestABreakIsAddedOnceAndToNoCopyOfTheCheck(t *testing.T) {
	check := result.Check{Detail: "first"}
	check.AddBreak("second")
	copied := check
	check.AddBreak("first")
	check.AddBreak("third")
	if !slices.Equal(check.AllBreaks(), []string{"first", "second", "third"}) || len(copied.AllBreaks()) != 2 {
		t.Errorf("the check has %q, and its copy %q", check.AllBreaks(), copied.AllBreaks())
	}
}
