package plan

import (
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/suite"
)

func paced(pairTime time.Duration, shortcut string) suite.Outlook {
	return suite.Outlook{PairTime: func(result.CellID) time.Duration { return pairTime }, Shortcut: shortcut}
}

func TestForecastCountsWhatIsLeftAndAdvisesOnTheLongestSuite(t *testing.T) {
	t.Parallel()
	event := result.CellID{Suite: result.Hook, Case: "event", Variant: "100"}
	task := result.CellID{Suite: result.Readtool, Case: "task", Variant: "a-model"}
	run := result.Run{Suites: result.Suites{}.WithFormat1(), Cells: []result.PlannedCell{
		{CellID: event, Reps: 8, EarlyReps: 4},
		{CellID: task, Reps: 3},
		{CellID: result.CellID{Suite: "unpaced"}, Reps: 1},
		{CellID: result.CellID{Suite: result.Hook, Case: "of another shard"}, Reps: 8, Shard: 2},
	}}
	instances := &Instances{outlooks: map[instanceKey]suite.Outlook{
		{"unpaced", ""}:       {},
		{result.Hook, ""}:     paced(30*time.Second, "send fewer events"),
		{result.Readtool, ""}: paced(time.Second, "run fewer tasks"),
	}}
	want := "Measuring should take about 2 min (hook 2 min, readtool 3 s), plus the models' time for 6 trials, " +
		"and longer if something differs or hangs.\n  To shorten it, send fewer events."
	if got := instances.Forecast(run, []result.Pair{{Cell: event}, {Cell: event}}); got != want {
		t.Error(got)
	}
}
