// Package hook measures a hook of Claude Code or Codex: what it says, blocks and keeps, and how long the agent waits.
//
// Each trial sends one event, or plays a short scenario, on a fresh copy of a corpus. It reads the answers as the
// harness would, and the store as any outside observer would. Package bench chooses the trials and judges them.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Suite runs hook trials, one pair at a time. No process outlives the call that started it.
type Suite struct {
	dirs       *trialDirs
	cases      []testCase
	sides      []*side // base first
	handled    map[string]bool
	timedCells map[int]int // how many were prepared, by corpus size
	keeper     *keeper
	twin       *twin // nil when there are no duets
	// inTurnBecause says why two sides that are timed have no duets.
	inTurnBecause string
	overlaps      overlaps
	// crashedInExtraRun marks the cells whose every pair gets the extra runs.
	crashedInExtraRun map[result.CellID]bool
	// decidesWorse says, once it is known, whether head decides wrongly on a call that base gets right.
	decidesWorse *bool
	sweeper      *sweeper // made by the first sweep
	logf         func(format string, args ...any)
	scratch      string
}

// New checks the config. It starts nothing.
func New(setup subject.Setup) (*Suite, error) {
	s := &Suite{
		dirs: newTrialDirs(setup.Scratch, "hook"), handled: map[string]bool{}, keeper: newKeeper(setup),
		logf: setup.Logf, scratch: setup.Scratch, crashedInExtraRun: map[result.CellID]bool{},
	}
	for _, name := range slices.Sorted(maps.Keys(setup.Sides)) {
		side, err := newSide(name, setup.Sides[name], setup.Host, s.dirs)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.sides = append(s.sides, side)
	}
	if len(s.sides) == 0 {
		return nil, errors.New("the hook suite has no side to measure")
	}
	cfg := s.sides[len(s.sides)-1].config
	if err := checkExpectations(cfg); err != nil {
		return nil, err
	}
	s.cases = loadCases(cfg, s.dirs.session)
	if err := s.findHandled(); err != nil {
		return nil, err
	}
	return s, nil
}

// findHandled marks the cases for which any side has a handler.
func (s *Suite) findHandled() error {
	var dependent []testCase
	for _, c := range s.cases {
		if c.scenario != nil && c.scenario.isHandled != nil {
			dependent = append(dependent, c)
			continue
		}
		for _, side := range s.sides {
			handles, err := side.handles(c)
			if err != nil {
				return fmt.Errorf("%s: %w", side.name, err)
			}
			s.handled[c.name()] = s.handled[c.name()] || handles
		}
	}
	for _, c := range dependent {
		s.handled[c.name()] = c.scenario.isHandled(s)
	}
	return nil
}

// Unhandled lists the cases for which no side has a handler.
func (s *Suite) Unhandled() []string {
	var names []string
	for _, c := range s.cases {
		if !s.handled[c.name()] {
			names = append(names, c.name())
		}
	}
	return names
}

// Prepare builds each side's corpora for these cells, once. The context's deadline is the time budget.
func (s *Suite) Prepare(ctx context.Context, cells []result.CellID) error {
	var sizes []int
	s.timedCells = map[int]int{}
	for _, cell := range cells {
		c, size, err := s.lookUp(cell)
		if err != nil {
			return err
		}
		if !s.handled[cell.Case] {
			continue
		}
		sizes = append(sizes, size)
		if !c.scripted {
			s.timedCells[size]++
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	slices.Sort(sizes)
	return s.buildCorpora(ctx, slices.Compact(sizes), len(s.timedCells) > 0)
}

func (s *Suite) lookUp(cell result.CellID) (testCase, int, error) {
	index := slices.IndexFunc(s.cases, func(c testCase) bool { return c.name() == cell.Case })
	size, err := strconv.Atoi(cmp.Or(cell.Variant, "0")) // a hook with no store has no sizes
	if index < 0 || err != nil || size < 0 {
		return testCase{}, 0, fmt.Errorf("%q is not a hook event at a corpus size", cell)
	}
	return s.cases[index], size, nil
}

// RunPair runs the cell's case on each side.
func (s *Suite) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	c, size, err := s.lookUp(request.Cell)
	if err != nil {
		return nil, err
	}
	for _, name := range request.Order {
		if s.corpus(name, size) == nil {
			return nil, fmt.Errorf("%s was not prepared for %s", name, request.Cell)
		}
	}
	if !c.scripted && len(request.Order) == 2 {
		if err := s.crossOver(request, size); err != nil {
			return nil, err
		}
	}
	if s.mayOverlap(c, request) {
		return s.runOverlapped(ctx, request, c, size)
	}
	return s.runInTurn(ctx, request, c, size)
}

func (s *Suite) runInTurn(ctx context.Context, request bench.Request, c testCase, size int) ([]result.Trial, error) {
	bySide := map[result.Side]*trial{}
	var inOrder []*trial
	hasDuet := s.twin != nil && !c.scripted && len(request.Order) == 2
	for _, name := range request.Order {
		corpus := s.corpus(name, size)
		t := &trial{ctx: ctx, tc: c, side: corpus.side, corpus: corpus, older: s.sides[0].corpora[size], size: size}
		t.takesCPU = !hasDuet
		var err error
		switch {
		case c.sweep != nil:
			err = s.runSweep(t)
		case hasDuet && !request.Needs(result.SpawnMS):
			t.Values, t.session = map[result.Metric]float64{}, &session{side: t.side}
		default:
			err = t.run(request.TimeOnly)
		}
		if err != nil {
			return nil, err
		}
		if err := s.keeper.hold(t); err != nil {
			return nil, err
		}
		bySide[name], inOrder = t, append(inOrder, t)
	}
	if hasDuet && request.Needs(cpuMS) {
		if err := s.addDuet(ctx, request, inOrder); err != nil {
			return nil, err
		}
	}
	if !request.TimeOnly {
		if err := s.addExtraRuns(request, inOrder); err != nil {
			return nil, err
		}
	}
	if base, head := bySide[result.Base], bySide[result.Head]; base != nil && head != nil && !request.TimeOnly {
		if err := s.discountShift(base, head); err != nil {
			return nil, err
		}
	}
	var trials []result.Trial
	for _, t := range inOrder {
		trials = append(trials, t.result(request.TimeOnly))
	}
	judged := compared(request, trials)
	for i, t := range inOrder {
		if err := s.keeper.decide(t, judged[i], len(trials) == 2 && trials[0].Error+trials[1].Error == "", request.Cell); err != nil {
			return nil, err
		}
	}
	return trials, nil
}

// compared returns copies of a request's trials as the judge will see them.
func compared(request bench.Request, trials []result.Trial) []result.Trial {
	copies := slices.Clone(trials)
	base, head := slices.Index(request.Order, result.Base), slices.Index(request.Order, result.Head)
	if base >= 0 && head >= 0 && !request.TimeOnly {
		copies[base], copies[head] = checks.Compared(trials[base], trials[head])
	}
	return copies
}

func (s *Suite) corpus(name result.Side, size int) *corpus {
	for _, side := range s.sides {
		if side.name == name {
			return side.corpora[size]
		}
	}
	return nil
}

// Close releases the corpora and empties the scratch folder of them.
func (s *Suite) Close() error {
	var err error
	for _, side := range s.sidesAndTwin() {
		for _, corpus := range side.corpora {
			err = errors.Join(err, corpus.baseline.Close())
		}
		clear(side.corpora)
	}
	return errors.Join(err, workspace.Remove(s.scratch))
}
