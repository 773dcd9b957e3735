//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/suite"
)

// measureFlags are the options of the commands that measure.
type measureFlags struct {
	selection suite.Selection
	budget    config.Budget
}

func (m *measureFlags) addTo(command *cobra.Command, configFile *string) {
	flags := command.Flags()
	flags.SortFlags = false
	addConfigFlag(command, configFile)
	flags.Var((*nameList)(&m.selection.Suites), "suite", "run only this suite: "+strings.Join(plan.SuiteNames(), ", "))
	flags.Var((*nameList)(&m.selection.Tasks), "tasks", "run only these tasks and events; globs work")
	flags.Var((*nameList)(&m.selection.Models), "model", "a model to run, or probe; may be repeated")
	flags.StringVar(&m.selection.Provider, "provider", "", "who serves the models")
	flags.Var((*positive)(&m.selection.Reps), "reps", "pairs of each task and event in the screen")
	flags.IntSliceVar(&m.selection.Scales, "scales", nil, "corpus sizes for the hook suite, in `rows`")
	flags.StringArrayVar(&m.selection.Grid, "grid", nil, "sweep a variable of the subject, as `NAME=a,b`; may be repeated")
	flags.DurationVar(&m.budget.Time, "budget-time", 0, "start no pair after this long")
	flags.Var((*positive)(&m.budget.Tokens), "budget-tokens", "start no model-bound pair after this many tokens")
	flags.Float64Var(&m.budget.USD, "budget-usd", 0, "start no model-bound pair after this many `dollars`")
	completeWith(command, "suite", plan.SuiteNames()...)
	completeWith(command, "tasks", builtInTasks()...)
}

// applyBudget lays the options over the config's budget.
func (m *measureFlags) applyBudget(cfg *config.Config) error {
	if m.budget.Time < 0 || !(m.budget.USD >= 0) {
		return exit.Usagef("--budget-time and --budget-usd must be above 0")
	}
	cfg.Budget = config.Budget{
		Time: cmp.Or(m.budget.Time, cfg.Budget.Time), Tokens: cmp.Or(m.budget.Tokens, cfg.Budget.Tokens),
		USD: cmp.Or(m.budget.USD, cfg.Budget.USD),
	}
	return nil
}

func addConfigFlag(command *cobra.Command, file *string) {
	command.Flags().StringVar(file, "config", "", "the config `file` (default "+config.DefaultPath+")")
}

func builtInTasks() []string {
	var ids []string
	for _, task := range fixtures.Tasks() {
		ids = append(ids, task.ID)
	}
	return ids
}

// nameList takes names with commas between them, and may be repeated.
type nameList []string

func (l *nameList) String() string { return strings.Join(*l, ",") }
func (l *nameList) Type() string   { return "names" }
func (l *nameList) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			*l = append(*l, name)
		}
	}
	return nil
}

// positive is a count whose 0 means that it was not given.
type positive int

func (p *positive) String() string { return strconv.Itoa(int(*p)) }
func (p *positive) Type() string   { return "int" }
func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*p = positive(n)
	return nil
}

type shardValue result.Shard

func (s *shardValue) Type() string { return "I/N" }
func (s *shardValue) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

func (s *shardValue) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	if (*positive)(&s.Index).Set(index) != nil || (*positive)(&s.Count).Set(count) != nil || s.Index > s.Count {
		return errors.New("it must be I/N with I from 1 to N, such as 2/3")
	}
	return nil
}

// requireOut adds --out to a command that has no default for it.
func requireOut(command *cobra.Command, out *string) {
	command.Flags().StringVar(out, "out", "", "the `folder` for the results (required)")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *out == "" {
			return errors.New("--out is required: name a folder for the results")
		}
		return nil
	}
}
