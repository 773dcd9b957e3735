// Package hook measures a hook that writes an agent's events to SQLite.
//
// Each trial fires one event at a new process, on a fresh copy of a corpus, and
// reads the store as any outside observer would. Package bench chooses the trials
// and judges them; package fixtures says what the events hold.
package hook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Suite runs hook trials, one at a time. No process outlives the call that started it.
type Suite struct {
	dirs    *trialDirs
	cases   []testCase
	sides   []*side // base first
	logf    func(format string, args ...any)
	scratch string
}

// New checks the config. It starts nothing.
func New(setup subject.Setup) (*Suite, error) {
	s := &Suite{dirs: newTrialDirs(setup.Scratch), logf: setup.Logf, scratch: setup.Scratch}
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
	var err error
	if s.cases, err = loadCases(cfg, s.dirs.session); err != nil {
		return nil, err
	}
	for _, side := range s.sides {
		if err := side.register(s.cases); err != nil {
			return nil, fmt.Errorf("%s: %w", side.name, err)
		}
	}
	return s, nil
}

// Unhandled lists the cases for which no side has a handler.
func (s *Suite) Unhandled() []string {
	var names []string
	for _, c := range s.cases {
		if !s.handled(c.Case) {
			names = append(names, c.Case)
		}
	}
	return names
}

func (s *Suite) handled(name string) bool {
	return slices.ContainsFunc(s.sides, func(side *side) bool { return len(side.handlers[name]) > 0 })
}

// Prepare builds each side's corpora for these cells, once. The context's deadline is the time budget.
func (s *Suite) Prepare(ctx context.Context, cells []result.CellID) error {
	var sizes []int
	for _, cell := range cells {
		_, size, err := s.lookUp(cell)
		if err != nil {
			return err
		}
		if s.handled(cell.Case) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	slices.Sort(sizes)
	return s.buildCorpora(ctx, slices.Compact(sizes))
}

func (s *Suite) lookUp(cell result.CellID) (testCase, int, error) {
	index := slices.IndexFunc(s.cases, func(c testCase) bool { return c.Case == cell.Case })
	size, err := strconv.Atoi(cell.Variant)
	if index < 0 || err != nil || size < 0 {
		return testCase{}, 0, fmt.Errorf("%q is not a hook event at a corpus size", cell)
	}
	return s.cases[index], size, nil
}

// RunPair fires the cell's event at each side.
func (s *Suite) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	c, size, err := s.lookUp(request.Cell)
	if err != nil {
		return nil, err
	}
	trials, corpora := make([]result.Trial, len(request.Order)), make([]*corpus, len(request.Order))
	for i, name := range request.Order {
		corpora[i] = s.corpus(name, size)
		if corpora[i] == nil {
			return nil, fmt.Errorf("%s was not prepared for %s", name, request.Cell)
		}
		if trials[i], err = corpora[i].measure(ctx, c, request.TimeOnly); err != nil {
			return nil, err
		}
	}
	// Stages take a run of their own. One for each event makes a fair sample of a corpus size.
	for i, corpus := range corpora {
		if request.Rep == 1 && !request.TimeOnly && trials[i].Error == "" && corpus.side.reportsStages {
			if err := corpus.addStages(ctx, c, &trials[i]); err != nil {
				return nil, err
			}
		}
	}
	return trials, nil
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
	for _, side := range s.sides {
		for _, corpus := range side.corpora {
			err = errors.Join(err, corpus.close())
		}
		clear(side.corpora)
	}
	return errors.Join(err, workspace.Remove(s.scratch))
}
