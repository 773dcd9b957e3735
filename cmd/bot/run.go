//go:build unix

package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/summary"
)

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
			fmt.Fprintf(console.Stdout, "\nSaved in %s\n", nearby(console, label.Dir))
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
