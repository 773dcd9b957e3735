package filerun

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
)

// bulkTime is how long the sides work before the scheduler can store their trials, or end the run.
const bulkTime = 500 * time.Millisecond

// runInBulk lets each server work through the case and the file cases after it, in order and at its own pace.
// A case takes about a millisecond, so waiting for the other side after each would take as long as the cases.
func runInBulk(ctx context.Context, id string, next []result.CellID, workers []*worker) {
	lacksCase := func(w *worker) bool { return !w.Keeps(id) }
	if !slices.ContainsFunc(workers, lacksCase) || slices.ContainsFunc(workers, (*worker).needsPace) {
		return
	}
	ids := []string{id}
	for _, cell := range next {
		if !files.IsCase(cell.Case) {
			break
		}
		ids = append(ids, cell.Case)
	}
	deadline := time.Now().Add(bulkTime)
	var working sync.WaitGroup
	for _, w := range workers {
		working.Go(func() { w.runUntil(ctx, deadline, ids) })
	}
	working.Wait()
}

// needsPace reports whether the side must take its cases as they are asked for. An agent has its own way of running
// ahead. After a hang or a crash, the suite decides case by case whether to give up.
func (w *worker) needsPace() bool { return w.Agent != nil || w.Exclusive || len(w.losses) > 0 }

func (w *worker) runUntil(ctx context.Context, deadline time.Time, ids []string) {
	for _, id := range ids {
		if w.Keeps(id) {
			continue
		}
		trial, err := w.run(ctx, id)
		if _, failed := w.Trials.Failed(id); !failed || err != nil { // else the other side may yet waive that trial
			w.Keep(id, trial, err)
		}
		if err != nil || w.needsPace() || time.Now().After(deadline) {
			return
		}
	}
}
