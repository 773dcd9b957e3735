//go:build unix

package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/tools/fileserver"
	"github.com/benchbot/benchbot/tools/memhook"
	"github.com/benchbot/benchbot/tools/tickets"
)

var referenceTools = []struct {
	name, short, example string
	main                 func(args []string, stdin io.Reader, stdout, stderr io.Writer) int
}{
	{"fileserver", "An MCP server that reads, searches and edits files", "  bot tools fileserver .", fileserver.Main},
	{"memhook", "A hook that writes events to SQLite",
		"  MEMHOOK_DB=memory.db bot tools memhook --harness claude-code < event.json", memhook.Main},
	{"tickets", "An MCP server that wraps a made-up web API", "  bot tools tickets --settings settings.json", tickets.Main},
}

// referenceTool returns the tool that the arguments name, if they name one.
func referenceTool(args []string) (serve func() int, ok bool) {
	for _, tool := range referenceTools {
		if len(args) >= 2 && args[0] == "tools" && args[1] == tool.name {
			return func() int {
				code := tool.main(args[2:], os.Stdin, os.Stdout, os.Stderr)
				if last := args[len(args)-1]; last == "--help" || last == "-h" {
					fmt.Printf("\nExamples:\n%s\n", tool.example)
				}
				return code
			}, true
		}
	}
	return nil, false
}

// newToolsCommand serves help and completion. The tools themselves start before any command is made.
func newToolsCommand(app.Console) *cobra.Command {
	command := &cobra.Command{
		Use: "tools", Short: "Run the reference subject", Example: referenceTools[0].example,
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	for _, tool := range referenceTools {
		command.AddCommand(&cobra.Command{
			Use: tool.name, Short: tool.short, Example: tool.example, DisableFlagParsing: true,
			RunE: func(command *cobra.Command, args []string) error {
				return exitCode(tool.main(args, command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr()))
			},
		})
	}
	return command
}
