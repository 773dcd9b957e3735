//go:build unix

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/task"
	"github.com/benchbot/benchbot/summary"
)

func newReportCommand(console app.Console) *cobra.Command {
	var labels nameList
	var out string
	var sideBySide bool
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "report (--labels A B ... | DIR)",
		Short: "Compare saved labels, or rebuild a comparison's reports from its trials",
		Long: "A label is a name under results/, saved by bot run, or the path of a folder of rep files.\n" +
			"Those that Hermes Agent's readtool eval writes work too. Two labels get a verdict, with the\n" +
			"first as the base. Any other number is set side by side, in a scorecard.",
		Example: "  bot report --labels before after\n  bot report results/reports/20260314T210752Z",
		Args: func(_ *cobra.Command, args []string) error {
			if len(labels) == 0 && len(args) == 1 && out == "" && !sideBySide || len(labels) > 0 {
				return nil
			}
			return errors.New("give labels, as in --labels before after, or one comparison's folder and no --out")
		},
		RunE: func(command *cobra.Command, args []string) error {
			names := append(labels, args...)
			if len(labels) > 0 && (sideBySide || len(names) != 2) {
				return printScorecard(command, console, names, out)
			}
			return verdict.conclude(command, console, func() (app.Outcome, error) {
				accept := verdict.acceptor(command.Context(), console)
				if len(labels) == 0 {
					return app.Rebuild(args[0], accept)
				}
				return app.CompareLabels(command.Context(), console, names[0], names[1], out, accept)
			})
		},
	}
	command.Flags().Var(&labels, "labels", "the labels, base first")
	command.Flags().BoolVar(&sideBySide, "side-by-side", false, "make a scorecard of two labels too, and give no verdict")
	command.Flags().StringVar(&out, "out", "", "the `folder` for the labels' report (default results/reports/<timestamp>)")
	verdict.addTo(command)
	return command
}

func printScorecard(command *cobra.Command, console app.Console, labels []string, out string) error {
	for _, flag := range []string{"summary", "fail-on", "accept"} {
		if command.Flags().Changed(flag) {
			return exit.Usagef("a scorecard has no verdict, so --%s needs exactly two labels", flag)
		}
	}
	card, dir, err := app.SetSideBySide(command.Context(), console, labels, out)
	if err != nil {
		return err
	}
	fmt.Fprint(console.Stdout, summary.ScorecardTerminal(card, wantsColor(console)))
	fmt.Fprintf(console.Stdout, "\nThe call behind each failure: %s\n", nearby(console, filepath.Join(dir, "report.html")))
	return nil
}

func newMergeCommand(console app.Console) *cobra.Command {
	console = onRunner(console)
	var out string
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "merge --out DIR SHARD...",
		Short: "Judge shards as one run",
		Example: "  bot compare --shard 1/2 --out shard1\n  bot compare --shard 2/2 --out shard2\n" +
			"  bot merge --out merged shard1 shard2",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, shards []string) error {
			return verdict.conclude(command, console, func() (app.Outcome, error) {
				return app.Merge(out, shards, archive.Origin{}, verdict.acceptor(command.Context(), console))
			})
		},
	}
	requireOut(command, &out)
	verdict.addTo(command)
	return command
}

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
				return app.Rebuild(console.Abs(out), verdict.acceptor(command.Context(), console))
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
		fmt.Fprintf(console.Stderr, "No grader for %q, so their scores stay; pass the --config that has them.\n",
			regraded.Ungraded)
	}
	fmt.Fprintf(console.Stdout, "%d of %d scores changed.\n", len(regraded.Changes), regraded.Graded)
	if regraded.Graded == 0 {
		fmt.Fprintln(console.Stdout, "Only readtool's replies can be graded again. Other trials keep their checks until you measure anew.")
	}
	var rows [][]string
	for _, c := range regraded.Changes {
		rows = append(rows, []string{c.Cell.String(), c.Side, strconv.Itoa(c.Rep), formatScore(c.Old), formatScore(c.New)})
	}
	if len(rows) > 0 {
		fmt.Fprintln(console.Stdout, summary.Table([]string{"cell", "side", "rep", "was", "now"}, rows))
	}
}
