//go:build unix

package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/setup/demo"
	"github.com/benchbot/benchbot/internal/setup/doctor"
	"github.com/benchbot/benchbot/internal/setup/scaffold"
)

func newInitCommand(console app.Console) *cobra.Command {
	var uses string
	var servers []string
	var printSchema bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a config and the workflows for this repository",
		Long: "Look for an MCP server in Go, Node or Python, and for a hooks.json. Then write a commented\n" +
			"config, the workflows and results/.gitignore. No file is overwritten, and none of your code is run.\n" +
			"Where there are several servers, set up the likeliest and list the others.",
		Example: "  bot init\n  bot init --server all\n  bot init --uses my-org/benchbot@v1.2.3\n" +
			"  bot init --schema > benchbot.schema.json",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if printSchema {
				schema, err := plan.ConfigFormat.Schema()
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
			return scaffold.Init(command.Context(), repo, action, servers, console.Stdout)
		},
	}
	command.Flags().StringVar(&uses, "uses", "", "the action for the workflows, as `owner/repo@ref` (default: this release)")
	command.Flags().BoolVar(&printSchema, "schema", false, "print the config's JSON Schema, and write nothing")
	command.Flags().StringSliceVar(&servers, "server", nil, "the `names` of a monorepo's servers to set up, or all")
	command.MarkFlagsMutuallyExclusive("uses", "schema")
	command.MarkFlagsMutuallyExclusive("server", "schema")
	return command
}

func newDoctorCommand(console app.Console) *cobra.Command {
	var configFile string
	var options doctor.Options
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Try the config on the working tree, and say how to mend what fails",
		Long: "Build the subject, start it, show its tools' roles, read a file, check its interface, run your scripts,\n" +
			"fire one event and check that the key is set. No provider is contacted without --call-models.",
		Example: "  bot doctor\n  bot doctor --config other.yml --call-models",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			cfg, err := app.LoadConfig(ctx, console, configFile)
			if err != nil {
				return err
			}
			switch healthy, err := doctor.Run(ctx, console, cfg, options); {
			case err != nil:
				return err
			case !healthy:
				return exitCode(exit.Error)
			}
			return nil
		},
	}
	addConfigFlag(command, &configFile)
	command.Flags().BoolVar(&options.CallModels, "call-models", false,
		"run one short task on each configured model, which costs tokens")
	return command
}

func newDemoCommand(console app.Console) *cobra.Command {
	console = onRunner(console)
	var out string
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run a whole comparison on the reference subject, with no key or network",
		Long: "Demo makes a scratch repository with two commits and compares them. In the first, the file server\n" +
			"hangs on a FIFO, a server that wraps a web API leaves an argument out of its request, and the memory\n" +
			"hook loads its whole store on every event. The second mends all three.\n\n" +
			"Where programs cannot be contained, as on macOS, an edit that turns CRLF into LF takes the wrapper's place.",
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
