// Package doctor tries a config on the working tree, a step at a time, and says how to mend what fails.
//
// It starts the subject through the real suites, so what passes here starts in a
// comparison too. It measures nothing, and calls a provider only when asked to.
package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/setup/scaffold"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// Options choose the checks that are not free.
type Options struct {
	CallModels bool // run one short task on each configured model
}

type examination struct {
	*printer
	options Options
	config  *config.Config
	setup   subject.Setup
	shown   shown
	reach   result.Reach // of toolcheck's cases
}

// Run prints the result of each step to the console's Stdout, and reports whether none was a failure.
// An error means that the checks could not be made.
func Run(ctx context.Context, console app.Console, cfg *config.Config, options Options) (healthy bool, err error) {
	return run(ctx, console, cfg, plan.Suites(), options)
}

func run(ctx context.Context, console app.Console, cfg *config.Config, suites []suite.Definition, options Options) (bool, error) {
	e := &examination{printer: &printer{ctx: ctx, out: console.Stdout}, options: options, config: cfg}
	e.checkConfig()
	hasKey := readtoolconfig.Of(cfg) != nil && e.checkKey(console.Host)

	started := time.Now()
	setup, cleanup, err := app.BuildWorkingTree(ctx, console, cfg)
	defer cleanup()
	if exit.ForError(err) == exit.BadUsage {
		return false, err
	} else if err != nil {
		e.fail("build", err.Error(),
			"Make `build` work in a fresh clone: ignored files, such as node_modules, are not in the checkout.")
		return e.conclude()
	}
	e.setup, e.checkout = setup, setup.Sides[result.Head].Dir
	if cfg.Build == "" {
		e.pass("build", "none is configured")
	} else {
		e.pass("build", fmt.Sprintf("%s (%s)", cfg.Build, time.Since(started).Round(100*time.Millisecond)))
	}

	for _, definition := range suites {
		if !cfg.HasSuite(definition.Name()) {
			continue
		}
		switch definition.Name() {
		case result.Readtool:
			e.checkReadtool(ctx, hasKey)
		case toolcheckSuite:
			e.checkToolcheck(ctx, definition)
		case result.Hook:
			e.checkHook(ctx)
		default:
			e.checkSuite(ctx, definition)
		}
	}
	e.checkWorkflows()
	return e.conclude()
}

func (e *examination) checkConfig() {
	if e.config.RevUnused() {
		e.fail("config", "a suite never names $REV, so both sides would run the same program",
			`Start the copy in the checkout, as in node "$REV/server.js".`)
		return
	}
	e.pass("config", "valid")
}

func (e *examination) checkWorkflows() {
	paths, _ := filepath.Glob(filepath.Join(e.checkout, ".github", "workflows", "benchbot*.y*ml"))
	var unpinned []string
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil && strings.Contains(string(text), "@"+scaffold.PlaceholderRef) {
			unpinned = append(unpinned, filepath.Base(path))
		}
	}
	if len(unpinned) > 0 {
		e.warn("workflows", "the action is not pinned in "+strings.Join(unpinned, ", "),
			"Replace "+scaffold.PlaceholderRef+" with a release tag or commit. Local runs do not need it.")
	}
}

// runOnce runs one trial of a cell on the working tree.
func runOnce(ctx context.Context, opened bench.Suite, cell result.CellID) (result.Trial, error) {
	trials, err := opened.RunPair(ctx, bench.Request{Cell: cell, Rep: 1, Order: []result.Side{result.Head}})
	if err != nil {
		return result.Trial{}, err
	}
	return trials[0], nil
}
