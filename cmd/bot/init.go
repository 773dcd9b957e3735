//go:build unix

package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/setup/scaffold"
)

func newInitCommand(console app.Console) *cobra.Command {
	var uses string
	var printSchema bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a config and the workflows for this repository",
		Long: "Look for an MCP server in Go, Node or Python, and for a hooks.json. Then write a commented\n" +
			"config, the workflows and results/.gitignore. No file is overwritten, and none of your code is run.",
		Example: "  bot init\n  bot init --uses my-org/benchbot@v1.2.3\n  bot init --schema > benchbot.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if printSchema {
				schema, err := config.Schema()
				if err == nil {
					_, err = console.Stdout.Write(schema)
				}
				return err
			}
			// Unlike Version, this also knows the tag that `go install` was given.
			version, _, _ := strings.Cut(buildinfo.String(), " ")
			action := scaffold.ActionOf(buildinfo.Repository, version)
			if uses != "" {
				if action, err = scaffold.ParseAction(uses); err != nil {
					return exit.Usage(err)
				}
			}
			repo, err := git.Open(command.Context(), console.Dir)
			if err != nil {
				return exit.Usage(err)
			}
			return scaffold.Init(command.Context(), repo, action, console.Stdout)
		},
	}
	command.Flags().StringVar(&uses, "uses", "", "the action for the workflows, as `owner/repo@ref` (default: this release)")
	command.Flags().BoolVar(&printSchema, "schema", false, "print the config's JSON Schema, and write nothing")
	command.MarkFlagsMutuallyExclusive("uses", "schema")
	return command
}
