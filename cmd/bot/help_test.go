//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	t.Parallel()
	repo := testbot.NewRepo(t)
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		help := repo.Bot(append(strings.Fields(command.CommandPath())[1:], "--help")...)
		if help.Code != 0 || !strings.Contains(help.Stdout, "Examples:") {
			t.Errorf("%s --help exited %d with\n%s", command.CommandPath(), help.Code, help.Stdout)
		}
		for _, child := range command.Commands() {
			check(child)
		}
	}
	check(newRootCommand(app.Console{}))
}
