//go:build unix

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/buildinfo"
)

func newVersionCommand(console app.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and that of the results format",
		Example: "  bot version",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(console.Stdout, "bot %s, results format %d\n", buildinfo.String(), result.Format)
		},
	}
}
