//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/github/actions"
	"github.com/benchbot/benchbot/summary"
)

// verdictFlags are the options of the commands that end in a verdict.
type verdictFlags struct {
	summary string
	failOn  nameList
	accept  nameList
	// shown is what got worse in the earlier reports that --accept names.
	shown []result.Acceptance
}

func (v *verdictFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&v.summary, "summary", "", "append the run's entry to this `file`, such as results/SUMMARY.md")
	command.Flags().Var(&v.failOn, "fail-on", "the verdicts that exit 1, or none (default regressed,mixed)")
	command.Flags().Var(&v.accept, "accept",
		"the cases whose change for the worse is intended, or all; globs work; an earlier metrics.json accepts just what it shows")
	choices := []string{"none"}
	for _, verdict := range result.Verdicts() {
		choices = append(choices, string(verdict))
	}
	completeWith(command, "fail-on", choices...)
}

// conclude runs judge, shows and logs its report, if it has one, and gives the exit code.
func (v *verdictFlags) conclude(command *cobra.Command, console app.Console, judge func() (app.Outcome, error)) error {
	failOn, err := exit.ParseFailOn(v.failOn)
	if err != nil {
		return err
	}
	if err := errors.Join(v.checkSummary(console), v.readShown(console)); err != nil {
		return exit.Usage(err)
	}
	outcome, err := judge()
	if err != nil || outcome.Report == nil {
		return err
	}
	fmt.Fprint(console.Stdout, summary.Terminal(outcome.Report, wantsColor(console)))
	fmt.Fprintf(console.Stdout, "\nReport: %s\n", nearby(console, filepath.Join(outcome.Dir, "report.html")))
	if outcome.Report.Verdict == result.Error {
		fmt.Fprintln(console.Stderr, progress.Plain(outcome.Report.Reason))
	}
	if v.summary != "" {
		numbered, err := app.AppendSummary(console.Abs(v.summary), outcome.Report)
		if err != nil {
			return err
		}
		for _, path := range numbered {
			fmt.Fprintf(console.Stderr, "Older entries moved to %s. If you track the log, git add --force this file too.\n",
				nearby(console, path))
		}
	}
	if command.Context().Err() != nil {
		return exitCode(exitInterrupted)
	}
	return exitCode(exit.ForReport(outcome.Report, failOn))
}

func namesReport(name string) bool { return filepath.Base(name) == "metrics.json" }

// readShown reads the reports that --accept names before the run, which may write over them.
func (v *verdictFlags) readShown(console app.Console) error {
	for _, name := range v.accept {
		if !namesReport(name) {
			continue
		}
		report, err := archive.ReadReport(filepath.Dir(console.Abs(name)))
		if err != nil {
			return fmt.Errorf("--accept: %w", err)
		}
		v.shown = append(v.shown, report.Acceptable()...)
	}
	return nil
}

// acceptor accepts what --accept names, in the name of whoever runs the command.
func (v *verdictFlags) acceptor(ctx context.Context, console app.Console) app.Acceptor {
	if len(v.accept) == 0 {
		return nil
	}
	return func(changes []result.Acceptance) []result.Acceptance {
		accepted, err := result.SelectAcceptable(changes, slices.DeleteFunc(slices.Clone(v.accept), namesReport))
		if err != nil { // no mistake, since a script keeps its list after the change is merged
			fmt.Fprintln(console.Stderr, progress.Plain("--accept: "+err.Error()))
		}
		accepted = append(accepted, v.shown...)
		user, _ := (&git.Repo{Root: console.Dir}).Git(ctx, nil, "config", "user.name")
		for i := range accepted {
			accepted[i].By = cmp.Or(console.Host.Getenv("GITHUB_ACTOR"), user, console.Host.Getenv("USER"), "--accept")
		}
		return accepted
	}
}

// checkSummary refuses a path that can be no file before the run, which may be long and paid for.
func (v *verdictFlags) checkSummary(console app.Console) error {
	if v.summary == "" {
		return nil
	}
	info, err := os.Stat(console.Abs(v.summary))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--summary: %w", err)
	}
	if err == nil && info.IsDir() {
		return fmt.Errorf("--summary %s is a folder; name a file, such as %s", v.summary, filepath.Join(v.summary, "SUMMARY.md"))
	}
	return nil
}

func wantsColor(console app.Console) bool {
	return progress.IsTerminal(console.Stdout) && console.Host.Getenv("NO_COLOR") == ""
}

// nearby shortens a path that lies below the working directory.
func nearby(console app.Console, path string) string {
	if relative, err := filepath.Rel(console.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// onRunner gives a command in a GitHub job folded progress, in which a subject's text can be no workflow command.
func onRunner(console app.Console) app.Console {
	if console.Host.Getenv("GITHUB_ACTIONS") == "true" {
		console.Stderr = actions.NewLog(console.Stderr)
	}
	return console
}
