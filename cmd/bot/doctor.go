//go:build unix

package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/setup/doctor"
)

func newDoctorCommand(console app.Console) *cobra.Command {
	var configFile string
	var options doctor.Options
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Try the config on the working tree, and say how to mend what fails",
		Long: "Build the subject, start it, list its tools and how the probe maps them, read a file, fire one\n" +
			"event and check that the key is set. No provider is contacted without --call-models.",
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
	command.Flags().BoolVar(&options.CallModels, "call-models", false, "run one short task on each configured model, which costs tokens")
	return command
}
