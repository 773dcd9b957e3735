package result_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
)

func soundRun() result.Run {
	return result.Run{
		Format: result.Format,
		Cells:  []result.PlannedCell{{CellID: result.CellID{Suite: "words", Case: "gauge"}, Reps: 3}},
		Suites: result.Suites{{Name: "words", Score: "right", Metrics: []result.MetricSpec{
			{Name: "right", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true},
			{Name: "wait", Unit: result.Milliseconds, Better: result.Lower, Noise: result.Timing, Decides: true, Latency: true},
			{Name: "tokens", Unit: result.Tokens, Better: result.Lower, Noise: result.Exact, Decides: true},
		}}},
	}
}

func TestARunThatNoPlanCouldGiveIsRefused(t *testing.T) {
	if err := soundRun().Check(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*result.Run){
		"not a run":              func(r *result.Run) { r.Format = 0 },
		"shard 3/2":              func(r *result.Run) { r.Shard = result.Shard{Index: 3, Count: 2} },
		"build.log":              func(r *result.Run) { r.Log = "../elsewhere" },
		"0 repetitions":          func(r *result.Run) { r.Cells[0].Reps = 0 },
		"cannot end after 4":     func(r *result.Run) { r.Cells[0].EarlyReps = 4 },
		"planned twice":          func(r *result.Run) { r.Cells = append(r.Cells, r.Cells[0]) },
		"unknown suite":          func(r *result.Run) { r.Cells[0].Suite = "other" },
		"described twice":        func(r *result.Run) { r.Suites = append(r.Suites, r.Suites[0]) },
		"name must match ^[a-z]": func(r *result.Run) { r.Suites[0].Name = "../words" },
		"must be unique":         func(r *result.Run) { r.Suites[0].Metrics[1].Name = "right" },
		"unit must be":           func(r *result.Run) { r.Suites[0].Metrics[1].Unit = "days" },
		"better must be":         func(r *result.Run) { r.Suites[0].Metrics[1].Better = "" },
		"noise must be":          func(r *result.Run) { r.Suites[0].Metrics[1].Noise = "" },
		"0 or more":              func(r *result.Run) { r.Suites[0].Metrics[1].Floor = -1 },
		"must have timing":       func(r *result.Run) { r.Suites[0].Metrics[1].Noise = result.Exact },
		"its score":              func(r *result.Run) { r.Suites[0].Score = "wait" },
		"scripted suite uses":    func(r *result.Run) { r.Suites[0].Scripted, r.Suites[0].Models = true, true },
		"has over 200000 pairs":  func(r *result.Run) { r.Cells = manyCells(201, result.MaxReps) },
	} {
		run := soundRun()
		spoil(&run)
		if err := run.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func manyCells(count, reps int) (cells []result.PlannedCell) {
	for i := range count {
		cells = append(cells, result.PlannedCell{CellID: result.CellID{Suite: "words", Case: fmt.Sprint(i)}, Reps: reps})
	}
	return cells
}

func TestOnAModelNothingIsExactAndNoTimeDecides(t *testing.T) {
	suite := soundRun().Suites[0]
	suite.Models = true
	onModel := suite.MetricsOf("qwen")
	if onModel[0].Noise != result.Sampled || onModel[1].Decides || !onModel[2].Decides {
		t.Errorf("on a model, the metrics are %+v", onModel)
	}
	if onProbe := suite.MetricsOf(result.Probe); !slices.Equal(onProbe, soundRun().Suites[0].Metrics) {
		t.Errorf("on the probe, the metrics are %+v", onProbe)
	}
}
