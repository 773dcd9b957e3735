//go:build unix

package main

import "github.com/spf13/cobra"

// addCompletion adds cobra's own commands, with the examples that they lack.
func addCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"help":       "  bot help compare",
		"completion": "  source <(bot completion bash)",
		"bash":       "  source <(bot completion bash)",
		"zsh":        "  source <(bot completion zsh)",
		"fish":       "  bot completion fish | source",
		"powershell": "  bot completion powershell | Out-String | Invoke-Expression",
	}
	for _, command := range root.Commands() {
		for _, each := range append(command.Commands(), command) {
			if each.Example == "" {
				each.Example = examples[each.Name()]
			}
		}
	}
}

// completeWith offers fixed values for a flag.
func completeWith(command *cobra.Command, flag string, values ...string) {
	// This fails only for a flag that does not exist, which a test of the completions would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
