package toolcheck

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

// finishedCase is a file case that a side has run before it was asked for.
type finishedCase struct {
	trial result.Trial
	err   error
}

// runInBulk lets each server work through the case and the file cases after it, in order and at its own pace.
// A case takes about a millisecond, so waiting for the other side after each would take as long as the cases.
func runInBulk(ctx context.Context, id string, next []result.CellID, sides []*side) {
	lacksCase := func(s *side) bool {
		_, found := s.finished[id]
		return !found
	}
	if !slices.ContainsFunc(sides, lacksCase) || slices.ContainsFunc(sides, (*side).needsPace) {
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
	for _, side := range sides {
		working.Go(func() { side.runUntil(ctx, deadline, ids) })
	}
	working.Wait()
}

// needsPace reports whether the side must take its cases as they are asked for. An agent has its own way of running
// ahead. After a hang or a crash, the suite decides case by case whether to give up.
func (s *side) needsPace() bool { return s.agent != nil || s.exclusive || len(s.losses) > 0 }

func (s *side) runUntil(ctx context.Context, deadline time.Time, ids []string) {
	for _, id := range ids {
		if _, found := s.finished[id]; found {
			continue
		}
		trial, err := s.runFileCase(ctx, id)
		if _, failed := s.trials.Failed(id); !failed || err != nil { // else the other side may yet waive that trial
			s.finished[id] = finishedCase{trial, err}
		}
		if err != nil || s.needsPace() || time.Now().After(deadline) {
			return
		}
	}
}
