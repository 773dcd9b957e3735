//go:build unix

package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/task"
	"github.com/benchbot/benchbot/summary"
)

func newRegradeCommand(console app.Console) *cobra.Command {
	var out, configFile string
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "regrade DIR --out DIR",
		Short: "Grade saved transcripts again, with no model calls",
		Long: "Regrade grades both sides of a comparison, or a label, with today's graders and the config's tasks.\n" +
			"It lists each score that changed, and leaves the original folder alone.",
		Example: "  bot regrade results/reports/20260314T210752Z --out results/reports/regraded",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return verdict.conclude(command, console, func() (app.Outcome, error) {
				tasks, err := app.LoadTasks(command.Context(), console, configFile)
				if err != nil {
					return app.Outcome{}, err
				}
				regraded, err := archive.Regrade(console.Abs(args[0]), console.Abs(out), task.Grader(tasks))
				if err != nil {
					return app.Outcome{}, err
				}
				printScoreChanges(console, regraded)
				if !archive.IsComparison(console.Abs(out)) {
					return app.Outcome{}, nil // a label has no report
				}
				return app.Rebuild(console.Abs(out))
			})
		},
	}
	requireOut(command, &out)
	addConfigFlag(command, &configFile)
	verdict.addTo(command)
	return command
}

func printScoreChanges(console app.Console, regraded archive.Regraded) {
	if len(regraded.Ungraded) > 0 {
		fmt.Fprintf(console.Stderr, "No grader for %q, so their scores stay; pass the --config that has them.\n", regraded.Ungraded)
	}
	fmt.Fprintf(console.Stdout, "%d of %d scores changed.\n", len(regraded.Changes), regraded.Graded)
	var rows [][]string
	for _, c := range regraded.Changes {
		rows = append(rows, []string{c.Cell.String(), c.Side, strconv.Itoa(c.Rep), formatScore(c.Old), formatScore(c.New)})
	}
	if len(rows) > 0 {
		fmt.Fprintln(console.Stdout, summary.Table([]string{"cell", "side", "rep", "was", "now"}, rows))
	}
}
