//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/buildinfo"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
)

var commands = []func(app.Console) *cobra.Command{
	newActionCommand, newCompareCommand, newDemoCommand, newDoctorCommand, newFixturesCommand,
	newGradeCommand, newInitCommand, newMergeCommand, newRegradeCommand, newReportCommand,
	newRunCommand, newToolsCommand, newVersionCommand,
}

// exitCode, as a command's error, ends the program with that code and no message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

// exitInterrupted is what a shell gives for Ctrl-C.
const exitInterrupted = 130

func main() { os.Exit(run()) }

func run() int {
	// A subject must start fast, and die of a signal like any other program.
	if serve, ok := referenceTool(os.Args[1:]); ok {
		return serve()
	}
	proc.EraseInitialEnviron() // it holds keys, and the code under test runs as the same user
	tuneCollector()

	dir, dirErr := os.Getwd()
	bot, botErr := os.Executable()
	if err := errors.Join(dirErr, botErr, anchorTempDir()); err != nil {
		fmt.Fprintln(os.Stderr, "bot:", err)
		return exit.Error
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Without this, a reader that stops, as in `bot compare 2>&1 | head`, would end us before we clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	console := app.Console{
		Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Host: subject.Host{Bot: bot, Environ: os.Environ()},
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		console.Git.Trusted = os.Getenv("GITHUB_WORKSPACE")
	}
	root, started := newRootCommand(console), false
	markStart(root, &started)
	command, err := root.ExecuteContextC(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "bot: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, progress.Plain(err.Error()))
	if !started {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
	}
	if exit.ForError(err) == exit.BadUsage || !started {
		return exit.BadUsage
	}
	return exit.Error
}

// tuneCollector sets what the user has not. Our heap is small, so by default it is
// collected every few trials. The limit brings that back when a subject floods us.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(120 << 20)
	}
}

// anchorTempDir makes a relative TMPDIR absolute, since git, builds and subjects run in other folders.
func anchorTempDir() error {
	if filepath.IsAbs(os.TempDir()) {
		return nil
	}
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	return os.Setenv("TMPDIR", dir)
}

// markStart notes when a command's own work begins. Any error before that is in its usage.
func markStart(command *cobra.Command, started *bool) {
	if work := command.RunE; work != nil {
		command.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return work(cmd, args)
		}
	}
	for _, child := range command.Commands() {
		markStart(child, started)
	}
}

func newRootCommand(console app.Console) *cobra.Command {
	root := &cobra.Command{
		Use:   "bot",
		Short: "Did this change make the agent's tools better or worse?",
		Long: "benchbot builds two versions of an agent's tools or hooks, measures them in alternation,\n" +
			"and reports only what the data supports.\n\n" +
			"Exit codes: 0 passed, 1 regressed or mixed, 2 bad usage or config, 3 could not measure.",
		Example:       "  bot demo\n  bot init && bot doctor && bot compare",
		Version:       buildinfo.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(console.Stdin)
	root.SetOut(console.Stdout)
	root.SetErr(console.Stderr)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(console))
	}
	addCompletion(root)
	return root
}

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
