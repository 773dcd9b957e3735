// Package bench runs a comparison: it schedules pairs, confirms the cells that
// moved, and judges the trials.
//
// It knows no suite and no metric. A Suite runs the trials, the run's
// result.SuiteSpec says what they mean, and package summary words the result.
package bench

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// Suite measures cells.
type Suite interface {
	// RunPair runs one trial for each side in the request, in that order, and
	// returns them in that order. A subject's failure belongs in its trial. An
	// error means that nothing more can be measured, and ends the run.
	//
	// Pairs of cells that use a model run concurrently. Any other pair runs alone.
	RunPair(ctx context.Context, request Request) ([]result.Trial, error)
}

// SuiteCloser is a suite that holds processes and folders until it is closed.
type SuiteCloser interface {
	Suite
	Close() error
}

// Request asks for one pair.
type Request struct {
	Cell result.CellID
	Rep  int
	// Reps is the planned size of the cell's screen. Pairs beyond it repeat or confirm.
	Reps int
	// Order holds both sides, the leader first, or one side when a label is measured.
	Order []result.Side
	// TimeOnly says that only the duration is needed, so the suite may skip its other checks.
	TimeOnly bool
	// Times names, when TimeOnly is set, the metrics that are needed. The suite may leave out its others.
	Times []result.Metric
	// Next lists the cells that are asked for right after this one, in order, for as long as they have its variant and
	// repetition. A suite that times nothing may run them early. The run can end before they are asked for.
	Next []result.CellID
}

// Needs reports whether the trials must have that time.
func (r Request) Needs(time result.Metric) bool {
	return len(r.Times) == 0 || slices.Contains(r.Times, time)
}
