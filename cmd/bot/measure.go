//go:build unix

package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/summary"
)

func newCompareCommand(console app.Console) *cobra.Command {
	console = onRunner(console)
	var comparison app.Comparison
	var measure measureFlags
	var verdict verdictFlags
	var dryRun, bisect bool
	command := &cobra.Command{
		Use:   "compare",
		Short: "Measure head against its merge base",
		Long: "Compare builds both sides in checkouts of their own, measures them in alternating pairs, and\n" +
			"writes the trials and the reports. The same command with the same --out resumes a run.",
		Example: "  bot compare                                   # the working tree against the default branch\n" +
			"  bot compare --base v1.2.0 --head v1.3.0 --suite hook\n" +
			"  bot compare --model qwen/qwen3.8-max --tasks fifo_hang,past_eof --dry-run",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var report *result.Report
			err := verdict.conclude(command, console, func() (app.Outcome, error) {
				ctx := command.Context()
				if err := comparison.LoadLocalConfig(ctx, console); err != nil {
					return app.Outcome{}, err
				}
				if err := measure.applyBudget(comparison.Config); err != nil {
					return app.Outcome{}, err
				}
				comparison.Selection, comparison.Summary = measure.selection, verdict.summary
				comparison.Accept = verdict.acceptor(ctx, console)
				if !dryRun {
					outcome, err := app.Compare(ctx, console, comparison)
					report = outcome.Report
					return outcome, err
				}
				run, err := app.DryRun(ctx, console, comparison)
				if err == nil {
					fmt.Fprint(console.Stdout, summary.Plan(run))
				}
				return app.Outcome{}, err
			})
			if bisect {
				return forBisect(console, report, err)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&comparison.Base, "base", "",
		"the `ref` whose merge base with head is measured (default: the default branch)")
	flags.StringVar(&comparison.Head, "head", "", "the `ref` to judge (default: the working tree, uncommitted work included)")
	flags.BoolVar(&comparison.NoMergeBase, "no-merge-base", false, "take --base as given")
	flags.StringVar(&comparison.Out, "out", "", "the `folder` for the results (default results/reports/<timestamp>)")
	measure.addTo(command, &comparison.ConfigFile)
	flags.BoolVar(&measure.selection.NoShare, "no-share", false, "sample every model response afresh on both sides")
	flags.Uint64Var(&comparison.Seed, "seed", 0, "sets the order of trials, and the generated calls")
	flags.Var((*shardValue)(&comparison.Shard), "shard", "measure one part of N, for bot merge")
	verdict.addTo(command)
	flags.BoolVar(&bisect, "bisect", false, "exit as git bisect run expects: 125 for a commit that cannot be judged")
	flags.BoolVar(&dryRun, "dry-run", false, "print the planned trials and stop")
	return command
}

func newRunCommand(console app.Console) *cobra.Command {
	console = onRunner(console)
	var name, configFile string
	var measure measureFlags
	command := &cobra.Command{
		Use:     "run --label NAME",
		Short:   "Measure the working tree alone and save it under a label",
		Long:    "Run saves its trials under results/NAME. A second call skips the reps that are there.",
		Example: "  bot run --label before\n  bot run --label after\n  bot report --labels before after",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			cfg, err := app.LoadConfig(ctx, console, configFile)
			if err != nil {
				return err
			}
			if err := measure.applyBudget(cfg); err != nil {
				return err
			}
			label, err := app.RunLabel(ctx, console, name, cfg, measure.selection)
			if err != nil {
				return err
			}
			report := bench.Describe(label.Run, label.Pairs)
			fmt.Fprint(console.Stdout, summary.Label(report))
			if len(label.Pairs) > 0 {
				fmt.Fprintf(console.Stdout, "\nSaved in %s\n", nearby(console, label.Dir))
			}
			if ctx.Err() != nil {
				return ctx.Err()
			} else if report.Reason != "" {
				return errors.New(report.Reason)
			}
			return nil
		},
	}
	command.Flags().StringVar(&name, "label", "", "the `name` to save under (required)")
	_ = command.MarkFlagRequired("label")
	measure.addTo(command, &configFile)
	return command
}
