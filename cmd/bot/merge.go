//go:build unix

package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/archive"
)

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
				return app.Merge(out, shards, archive.Origin{})
			})
		},
	}
	requireOut(command, &out)
	verdict.addTo(command)
	return command
}
