package suite_test

// This file is a whole suite and its test. docs/extending.md gives it as the model for a new one.

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/subject/workspace"
	"github.com/benchbot/benchbot/internal/suite"
	"github.com/benchbot/benchbot/internal/testing/planted"
)

// definition is all that a suite's package exports, as Definition.
var definition = suite.Definition{
	Description: []byte(`{
		"name": "help", "scripted": true, "score_metric": "correctness", "scored_by_checks": true,
		"metrics": [{"name": "correctness", "title": "correctness", "unit": "share", "better": "higher", "noise": "exact", "decides": true}],
		"cases": {"long-flag": "Asking for help with --help"}
	}`),
	Config: config.Suite{Key: "help", Doc: "Checks of a command's help.", BaseDoc: "The base side's command.", Section: new(section)},
	Plan:   plan,
	Open:   func(setup subject.Setup) (suite.Instance, error) { return instance{setup}, nil },
	Checks: check.Groups{helpChecks},
}

var (
	helpChecks = &check.Group{Title: "Help"}
	succeeds   = helpChecks.Declare(check.Check{Name: "succeeds", Kind: check.Required, Sentence: "The command exits with 0"})
	prints     = helpChecks.Declare(check.Check{Name: "prints", Kind: check.Required, Sentence: "The help goes to stdout"})
)

// section is the suite's part of the config. Keys that `base:` may not replace go after Subject.
type section struct{ Subject }

// Subject says what to run. One key at least must have the tag program:"name".
type Subject struct {
	Command string            `yaml:"command" program:"name" weaker:"changed" doc:"The command to ask for help."`
	Env     map[string]string `yaml:"env" home:"true" weaker:"changed" doc:"Variables for the command."`
}

func (s *section) Complete(*config.Checker) {}

func (s *section) CheckSubject(c *config.Checker, at string) {
	c.CheckEnv(at, s.Env, c.Scope())
	c.CheckCommand(at+".command", s.Command, c.Scope().With(s.Env))
}

func (s *section) Outline() config.Outline {
	return config.Outline{Commands: []string{s.Command}, Env: &s.Env}
}

func plan(_ *config.Config, selection suite.Selection) (suite.Plan, error) {
	cell := result.PlannedCell{CellID: result.CellID{Suite: "help", Case: "long-flag"}, Reps: cmp.Or(selection.Reps, 1)}
	return suite.Plan{Cells: []result.PlannedCell{cell}}, nil
}

type instance struct{ setup subject.Setup }

func (instance) Prepare(context.Context, []result.CellID) error { return nil }
func (instance) Outlook() suite.Outlook                         { return suite.Outlook{} }
func (instance) Rest()                                          {}
func (i instance) Close() error                                 { return workspace.Remove(i.setup.Scratch) }

func (i instance) RunPair(ctx context.Context, request bench.Request) (trials []result.Trial, _ error) {
	for _, side := range request.Order {
		trial, err := i.run(ctx, i.setup.Sides[side])
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func (i instance) run(ctx context.Context, checkout subject.Checkout) (result.Trial, error) {
	own := checkout.Config.Suites["help"].(*section)
	folders := subject.NewFolders(i.setup.Scratch)
	if err := folders.Reset(""); err != nil {
		return result.Trial{}, err
	}
	command, err := i.setup.Host.Command(subject.Launch{Checkout: checkout, Vars: folders.Vars(), Env: own.Env}, own.Command)
	if err != nil {
		return result.Trial{}, err
	}
	command.Args = append(command.Args, "--help")
	// The sides lie in different folders, so a text that kept its path would always differ.
	mask := volatile.NewMask(map[string]string{"REV": checkout.Dir})
	outcome, err := proc.Run(ctx, command, nil, proc.Limits{Timeout: time.Minute})
	if err != nil {
		return result.Trial{Error: mask.Hide(err.Error())}, nil //nolint:nilerr // a subject's failure belongs in its trial
	}
	var checks check.List
	checks.Expect(succeeds, outcome.ExitCode == 0, "it exits with %d", outcome.ExitCode)
	checks.Expect(prints, len(outcome.Stdout) > 0, "it prints nothing")
	return result.Trial{Checks: checks, Output: mask.Hide(string(outcome.Stdout))}, nil
}

func checkoutWith(t *testing.T, script string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tool.sh"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

const sound = `echo "usage: $0"`

// faults has, for each check, a script that trips it.
var faults = map[string]string{
	"succeeds": sound + "; exit 2",
	"prints":   sound + " >&2",
}

// measure runs the suite with the sound script as base, and this one as head.
func measure(t *testing.T, script string) (result.Run, []result.Pair) {
	text := []byte(`help: {command: 'sh "$REV/tool.sh"'}`)
	opened, run, err := definition.OpenFolders(t.Context(), text, checkoutWith(t, sound), checkoutWith(t, script))
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	pairs, _, err := bench.Measure(t.Context(), run, bench.Options{Suite: opened})
	if err != nil {
		t.Fatal(err)
	}
	return run, pairs
}

func TestEachPlantedFaultTripsItsCheckAndIsARegression(t *testing.T) {
	var tripped []string
	for name, script := range faults {
		run, pairs := measure(t, script)
		planted.Trips(t, name, *pairs[0].Base, *pairs[0].Head)
		if verdict := bench.Judge(run, pairs).Verdict; verdict != result.Regressed {
			t.Errorf("%s: the verdict is %s", name, verdict)
		}
		tripped = append(tripped, name)
	}
	planted.Cover(t, definition.Checks.Checks(), tripped)
}

func TestTheSameProgramShowsNoDifference(t *testing.T) {
	run, pairs := measure(t, sound)
	if base, head := pairs[0].Base.Output, pairs[0].Head.Output; base != head {
		t.Errorf("base prints %q, and head %q", base, head)
	}
	if verdict := bench.Judge(run, pairs).Verdict; verdict != result.NoChange {
		t.Errorf("the verdict is %s", verdict)
	}
}
