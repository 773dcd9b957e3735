package bench

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// Options says how to measure a run.
type Options struct {
	Suite Suite
	// Done holds the pairs of an earlier attempt, which are not run again.
	Done []result.Pair
	// Only names the one side of a label, which gets its screen and nothing more.
	Only     result.Side
	Parallel int // model-bound pairs at once
	Budget   Budget
	// Planned and Finished are optional, and are never called concurrently. Planned announces each
	// batch of pairs. Finished gets each pair whole; afterwards its transcripts are dropped.
	Planned  func(phase result.Phase, pairs int)
	Finished func(result.Pair) error
}

// Budget keeps new pairs from starting. Zero means no limit.
type Budget struct {
	Deadline time.Time
	Tokens   int // this and USD count only what the call to Measure spends
	USD      float64
}

// Measure runs pairs until the judge has all that it wants, and returns them after those
// already done. cutShort says why it stopped early. An error is the suite's or Finished's,
// or says that the run does not describe what is measured.
func Measure(ctx context.Context, run result.Run, options Options) (pairs []result.Pair, cutShort string, err error) {
	if err := run.Suites.Check(run.Cells); err != nil {
		return options.Done, "", err
	}
	s := &scheduler{Options: options, seed: run.Seed, pairs: slices.Clone(options.Done), lost: map[pairKey]int{}}
	if s.differ, err = newDiffer(run.Volatile); err != nil {
		return options.Done, "", err
	}
	cells := cellsOf(run, s.pairs)
	for {
		before := len(s.pairs)
		var model, local []job
		for _, j := range wanted(run, cells, s.Only) {
			if j.cell.usesModel {
				model = append(model, j)
			} else {
				local = append(local, j)
			}
		}
		// Models go first, so that a refused key ends the run at once. Nothing runs beside a timed pair.
		err = s.runWithRetries(ctx, model, max(1, s.Parallel))
		if err == nil {
			err = s.runWithRetries(ctx, local, 1)
		}
		if ctx.Err() != nil {
			return s.pairs, "the run was interrupted", nil
		}
		if err != nil || len(s.pairs) == before {
			return s.pairs, s.cutShort, err
		}
		addPairs(run, cells, s.pairs[before:])
	}
}

type scheduler struct {
	Options
	seed uint64

	mutex    sync.Mutex // protects what follows, and the callbacks
	pairs    []result.Pair
	lost     map[pairKey]int // the index of each pair that a provider has just lost
	differ   *differ
	spent    result.Usage
	cutShort string
}

// Wants reports whether Measure has any pair left to run, so that a finished run need not be built again.
func Wants(run result.Run, options Options) bool {
	if run.Suites.Check(run.Cells) != nil || len(run.Families()) > 0 {
		return true
	}
	return len(wanted(run, cellsOf(run, options.Done), options.Only)) > 0
}

func wanted(run result.Run, cells []*cell, only result.Side) []job {
	if only == "" {
		return inRounds(assessTogether(run, assessAlone(cells)), run.Seed)
	}
	for _, c := range cells {
		reps := c.Reps
		if c.suite.Scripted {
			reps = max(reps, minReps) // a label cannot know yet which cases will differ
		}
		c.wanted = c.missing(result.Screen, 0, reps)
	}
	return inRounds(cells, run.Seed)
}

func (s *scheduler) runAll(ctx context.Context, jobs []job, parallel int) error {
	if len(jobs) == 0 || !s.mayStart(jobs[0]) {
		return nil
	}
	if s.Planned != nil {
		s.Planned(jobs[len(jobs)-1].phase, len(jobs))
	}
	if parallel == 1 {
		noteWhatFollows(jobs)
	}
	queue := make(chan job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	workers, ctx := errgroup.WithContext(ctx)
	for range min(parallel, len(jobs)) {
		workers.Go(func() error {
			for j := range queue {
				if ctx.Err() != nil || !s.mayStart(j) {
					break
				}
				if err := s.runPair(ctx, j); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

// noteWhatFollows gives each job its Request.Next.
func noteWhatFollows(jobs []job) {
	cells := make([]result.CellID, len(jobs))
	end := len(jobs)
	for i, j := range slices.Backward(jobs) {
		if i+1 < end && (jobs[i+1].cell.Total() != j.cell.Total() || jobs[i+1].rep != j.rep) {
			end = i + 1
		}
		cells[i], jobs[i].next = j.cell.CellID, cells[i+1:end]
	}
}

// mayStart checks the budget. Spent tokens or dollars do not stop the pairs that are free.
func (s *scheduler) mayStart(j job) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	limit := s.Budget
	switch {
	case !limit.Deadline.IsZero() && !time.Now().Before(limit.Deadline):
		s.cutShort = "the time budget was spent"
	case !j.cell.usesModel:
		return true
	case limit.Tokens > 0 && s.spent.Tokens >= limit.Tokens:
		s.cutShort = fmt.Sprintf("the token budget was spent (%d of %d)", s.spent.Tokens, limit.Tokens)
	case limit.USD > 0 && s.spent.USD != nil && *s.spent.USD >= limit.USD:
		s.cutShort = fmt.Sprintf("the dollar budget was spent ($%.2f of $%.2f)", *s.spent.USD, limit.USD)
	default:
		return true
	}
	return false
}

func (s *scheduler) runPair(ctx context.Context, j job) error {
	pair := result.Pair{Cell: j.cell.CellID, Rep: j.rep, Phase: j.phase}
	order := []result.Side{s.Only}
	if s.Only == "" {
		pair.Lead = j.leader(s.seed)
		order = []result.Side{pair.Lead, pair.Lead.Other()}
	}
	request := Request{
		Cell: pair.Cell, Rep: j.rep, Reps: j.cell.Reps, Order: order, TimeOnly: j.timeOnly(), Times: j.times, Next: j.next,
	}
	trials, err := s.Suite.RunPair(ctx, request)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err() // what failed in this pair may be our doing
	}
	if len(trials) != len(order) {
		return fmt.Errorf("%s: the suite returned %d trials for %d sides", pair.Cell, len(trials), len(order))
	}
	for i, side := range order {
		j.cell.scoreByChecks(&trials[i])
		trials[i].TimeOnly = request.TimeOnly
		if err := j.cell.checkTrial(&trials[i]); err != nil {
			return fmt.Errorf("%s: %w", pair.Cell, err)
		}
		pair.SetTrial(side, &trials[i])
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	pair.Difference = s.differ.first(j.cell.variant, pair)
	for i := range trials {
		s.spent.Add(trials[i].Usage)
	}
	s.inheritUsage(j, pair)
	if s.Finished != nil {
		if err := s.Finished(pair); err != nil {
			return err
		}
	}
	pair.DropText()
	s.keep(j, pair)
	return nil
}

// checkTrial refuses a trial whose fault would be passed over, and read as no change.
func (v *variant) checkTrial(trial *result.Trial) error {
	for name := range trial.Values {
		if _, described := v.suite.Metric(name); !described {
			return fmt.Errorf("the suite measured %q, which its description lacks", name)
		}
	}
	if !v.scored(trial) && !trial.TimeOnly && !trial.ProviderFault && !v.suite.Scripted {
		return fmt.Errorf("the suite gave a trial neither its score, %s, nor an error", v.suite.Score)
	}
	return nil
}

// draw is a random number that depends on nothing but its arguments, so a resumed run keeps its order.
func draw(seed uint64, purpose string, a, b int) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return rand.NewPCG(seed^hash.Sum64(), uint64(a)<<32|uint64(b)).Uint64()
}

// leader tosses one coin for each block of two pairs in two neighbouring cells and alternates within
// it. Each side then leads equally often in every cell and every round, in no pattern that a load could share.
func (j job) leader(seed uint64) result.Side {
	coin := draw(seed, string(j.phase), j.cell.index/2, j.position/2)
	return bothSides[(coin+uint64(j.cell.index+j.position))%2]
}

// inRounds lists the wanted jobs so that every cell gets a pair before any gets its next.
// Within a round the variants keep the plan's order and their cases are shuffled.
func inRounds(cells []*cell, seed uint64) []job {
	type placed struct {
		job
		group   int
		shuffle uint64
	}
	var all []placed
	for group, members := range lists.GroupBy(cells, (*cell).Total) {
		for _, c := range members {
			for _, j := range c.wanted {
				all = append(all, placed{j, group, draw(seed, "order", c.index, j.rep)})
			}
		}
	}
	slices.SortFunc(all, func(a, b placed) int {
		return cmp.Or(a.position-b.position, a.group-b.group, cmp.Compare(a.shuffle, b.shuffle))
	})
	jobs := make([]job, len(all))
	for i, p := range all {
		jobs[i] = p.job
	}
	return jobs
}
