//go:build unix

package main

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/testing/manual"
)

func commandTree() *cobra.Command {
	root := newRootCommand(app.Console{Stdout: io.Discard, Stderr: io.Discard})
	root.InitDefaultHelpCmd()
	return root
}

// checkUsage does all that cobra does with a command line but run it.
func checkUsage(args []string) error {
	command, rest, err := commandTree().Find(args)
	if err != nil || command.DisableFlagParsing {
		return err
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	if err := command.ParseFlags(rest); err != nil || command.Flags().Changed("help") {
		return err
	}
	rest = command.Flags().Args()
	if !command.Runnable() && len(rest) > 0 {
		return fmt.Errorf("%s has no command %q", command.CommandPath(), rest[0])
	}
	for _, err := range []error{command.ValidateArgs(rest), command.ValidateRequiredFlags(), command.ValidateFlagGroups()} {
		if err != nil {
			return err
		}
	}
	if command.PreRunE != nil {
		return command.PreRunE(command, rest)
	}
	return nil
}

// botCalls returns the arguments of each call of the bot in a script. Variables and substitutions stand as "1".
func botCalls(script string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	standIns := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "IFS" {
				return ""
			}
			return "1"
		}),
		CmdSubst:  func(w io.Writer, _ *syntax.CmdSubst) error { _, err := io.WriteString(w, "1"); return err },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "1", nil },
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		words, err := expand.Fields(standIns, call.Args...)
		switch {
		case err != nil:
			return nil, err
		case len(words) > 0 && path.Base(words[0]) == "bot":
			calls = append(calls, words[1:])
		case len(words) > 2 && slices.Equal(words[:2], []string{"go", "run"}) && strings.Contains(words[2], "/cmd/bot"):
			calls = append(calls, words[3:])
		}
	}
	return calls, nil
}

func checkScript(t *testing.T, where, script string) (checked int) {
	t.Helper()
	calls, err := botCalls(script)
	if err != nil {
		t.Errorf("%s: %v", where, err)
	}
	for _, args := range calls {
		if err := checkUsage(args); err != nil {
			t.Errorf("%s: bot %s: %v", where, strings.Join(args, " "), err)
		}
	}
	return len(calls)
}

func TestCommandsInTheDocsAreReal(t *testing.T) {
	checked := 0
	for _, block := range manual.Blocks(t, "sh", "bash", "shell") {
		checked += checkScript(t, block.Where, block.Text)
	}
	if checked == 0 {
		t.Error("found no command in the docs")
	}
}

func TestEveryHelpHasARealExample(t *testing.T) {
	for _, command := range commandTree().Commands() {
		if command.IsAvailableCommand() && checkScript(t, command.CommandPath()+" --help", command.Example) == 0 {
			t.Errorf("%s has no example", command.CommandPath())
		}
	}
}

func TestTheUsageCheckCatchesMistakes(t *testing.T) {
	for _, line := range []string{"bot compar", "bot compare --bse main", "bot compare --reps many", "bot fixtures", "bot grade", "x | go run ./cmd/bot init extra"} {
		if calls, err := botCalls(line); err != nil || len(calls) != 1 || checkUsage(calls[0]) == nil {
			t.Errorf("%s: passed as %v, %v", line, calls, err)
		}
	}
}
