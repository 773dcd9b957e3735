package app

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/subject"
)

type suite interface {
	bench.Suite
	Prepare(ctx context.Context, cells []result.CellID) error
	Close() error
}

type suiteKey struct{ suite, setting string }

// suites sends each pair to the suite that was prepared for its setting.
type suites map[suiteKey]suite

func (s suites) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	return s[suiteKey{request.Cell.Suite, request.Cell.Setting}].RunPair(ctx, request)
}

func (s suites) close() {
	for _, each := range s {
		_ = each.Close() // whatever is left goes with the scratch folder
	}
}

// prepare readies a suite for each setting that the cells need. It returns the events that nothing handles.
func (s suites) prepare(ctx context.Context, setup subject.Setup, settings []setting, cells []result.CellID) (unhandled []string, err error) {
	// Readtool goes first, since it finds a missing key at once and a corpus can take minutes.
	for _, name := range []string{result.Readtool, result.Hook} {
		for _, setting := range settings {
			own := slices.DeleteFunc(slices.Clone(cells), func(id result.CellID) bool { return id.Suite != name || id.Setting != setting.name })
			if len(own) == 0 {
				continue
			}
			opened, err := openSuite(name, setup, setting)
			if err == nil {
				s[suiteKey{name, setting.name}] = opened
				err = opened.Prepare(ctx, own)
			}
			if err != nil && setting.name != "" {
				return nil, fmt.Errorf("with %s: %w", setting.name, err)
			} else if err != nil {
				return nil, err
			}
			if hooks, ok := opened.(*hook.Suite); ok {
				unhandled = append(unhandled, hooks.Unhandled()...)
			}
		}
	}
	return withoutRepeats(unhandled), nil
}

func openSuite(name string, setup subject.Setup, setting setting) (opened suite, err error) {
	sides := map[result.Side]subject.Checkout{}
	for side, checkout := range setup.Sides {
		sides[side] = subject.Checkout{Dir: checkout.Dir, Config: setting.over(checkout.Config)}
	}
	setup.Sides = sides
	if setup.Scratch, err = os.MkdirTemp(setup.Scratch, name); err != nil {
		return nil, err
	}
	if name == result.Hook {
		return hook.New(setup)
	}
	return readtool.New(setup)
}
