//go:build unix

package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
)

func newReportCommand(console app.Console) *cobra.Command {
	var labels nameList
	var out string
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "report (--labels A B | DIR)",
		Short: "Compare two saved labels, or rebuild a comparison's reports from its trials",
		Long: "A label is a name under results/, saved by bot run, or the path of a folder of rep files.\n" +
			"Those that Hermes Agent's readtool eval writes work too. The first label is the base.",
		Example: "  bot report --labels before after\n  bot report results/reports/20260314T210752Z",
		Args: func(_ *cobra.Command, args []string) error {
			if len(labels) == 0 && len(args) == 1 && out == "" || len(labels) > 0 && len(labels)+len(args) == 2 {
				return nil
			}
			return errors.New("give two labels, as in --labels before after, or one comparison's folder and no --out")
		},
		RunE: func(command *cobra.Command, args []string) error {
			return verdict.conclude(command, console, func() (app.Outcome, error) {
				if len(labels) == 0 {
					return app.Rebuild(args[0])
				}
				both := append(labels, args...)
				return app.CompareLabels(command.Context(), console, both[0], both[1], out)
			})
		},
	}
	command.Flags().Var(&labels, "labels", "the two labels, base first")
	command.Flags().StringVar(&out, "out", "", "the `folder` for the labels' report (default results/reports/<timestamp>)")
	verdict.addTo(command)
	return command
}
