//go:build unix

package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/github/workflow"
)

func newActionCommand(console app.Console) *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Run as a step of a GitHub Actions job",
		Long: `Plan, measure and publish a run for the event that started the job.

action.yml calls this. It reads the runner's GITHUB_ variables, and the action's
inputs as INPUT_ variables. docs/github.md lists them.`,
		Example: `  INPUT_MODE=plan INPUT_TOKEN="$GITHUB_TOKEN" bot action`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if code := workflow.Run(cmd.Context(), console); code != 0 {
				return exitCode(code)
			}
			return nil
		},
	}
}
