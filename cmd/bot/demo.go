//go:build unix

package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/setup/demo"
)

func newDemoCommand(console app.Console) *cobra.Command {
	console = onRunner(console)
	var out string
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run a whole comparison on the reference subject, with no key or network",
		Long: "Demo makes a scratch repository with two commits and compares them. In the first, the file server\n" +
			"hangs on a FIFO and the memory hook loads its whole store on every event. The second mends both.",
		Example: "  bot demo\n  bot demo --out /tmp/demo",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return verdict.conclude(command, console, func() (app.Outcome, error) {
				return demo.Run(command.Context(), console, out)
			})
		},
	}
	command.Flags().StringVar(&out, "out", "", "the `folder` for the results (default results/reports/<timestamp>)")
	verdict.addTo(command)
	return command
}
