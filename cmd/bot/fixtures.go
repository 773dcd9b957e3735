//go:build unix

package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/exit"
)

func newFixturesCommand(console app.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "fixtures DIR",
		Short:   "Write the hostile workspace",
		Long:    "The workspace holds a FIFO with no writer, so tools such as grep -r may hang in it.",
		Example: "  bot fixtures /tmp/workspace",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := fixtures.WriteWorkspace(console.Abs(args[0])); err != nil {
				return exit.Usage(err)
			}
			return nil
		},
	}
}
