package bench

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

const (
	lostPairRetries = 2
	// deadAfter is how many pairs a model may lose, with none usable, before its provider is taken to be down.
	deadAfter = 6
)

// runWithRetries runs the jobs, and then again those that a provider lost. They go last, so that a short outage can pass.
func (s *scheduler) runWithRetries(ctx context.Context, jobs []job, parallel int) error {
	err := s.runAll(ctx, jobs, parallel)
	for range lostPairRetries {
		if err != nil || ctx.Err() != nil {
			break
		}
		jobs = s.lostAmong(jobs)
		err = s.runAll(ctx, jobs, parallel)
	}
	return err
}

func (s *scheduler) lostAmong(jobs []job) []job {
	if len(s.lost) == 0 {
		return nil
	}
	lost, answered := map[result.CellID]int{}, map[result.CellID]bool{}
	for _, pair := range s.pairs {
		if pair.HasProviderFault() {
			lost[pair.Cell.Total()]++
		} else {
			answered[pair.Cell.Total()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(jobs), func(j job) bool {
		_, wasLost := s.lost[j.key()]
		down := lost[j.cell.Total()] >= deadAfter && !answered[j.cell.Total()]
		return !wasLost || down
	})
}

type pairKey struct {
	cell result.CellID
	rep  int
}

func (j job) key() pairKey { return pairKey{j.cell.CellID, j.rep} }

// inheritUsage charges a pair with what its lost attempt spent, since it takes that one's place.
func (s *scheduler) inheritUsage(j job, pair result.Pair) {
	index, retried := s.lost[j.key()]
	if !retried {
		return
	}
	for _, side := range bothSides {
		if trial := pair.Trial(side); trial != nil {
			trial.Usage.Add(s.pairs[index].Trial(side).Usage)
		}
	}
}

// keep adds a finished pair, in the place of any lost attempt at it.
func (s *scheduler) keep(j job, pair result.Pair) {
	index, retried := s.lost[j.key()]
	if retried {
		s.pairs[index] = pair
	} else {
		index, s.pairs = len(s.pairs), append(s.pairs, pair)
	}
	delete(s.lost, j.key())
	if pair.HasProviderFault() {
		s.lost[j.key()] = index
	}
}
