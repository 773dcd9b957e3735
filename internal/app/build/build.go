// Package build checks each side out and runs its build command.
package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Request says which commits to check out and build.
type Request struct {
	Repo      *git.Repo
	Config    *config.Config
	Commits   map[result.Side]string
	ConfigRev string
	LogPath   func(result.Side) string // "" keeps no log
}

// Failure is a build that ran and failed. Its message ends with the last lines of its output.
type Failure struct {
	message string
	LogPath string // of all the output, if that was kept
}

func (f *Failure) Error() string { return f.message }

// Run builds each side in a checkout of its own. cleanup is never nil, and removes them all.
func (r Request) Run(ctx context.Context, host subject.Host, reporter *progress.Reporter) (setup subject.Setup, cleanup func(), err error) {
	root, err := workspace.NewTemp()
	if err != nil {
		return setup, func() {}, err
	}
	cleanup = func() {
		proc.StopStrays()
		_ = workspace.Remove(root)
	}
	setup = subject.Setup{Scratch: filepath.Join(root, "run"), Host: host, Logf: reporter.Logf}
	setup.Sides = map[result.Side]subject.Checkout{}
	if r.Config.NamesWorkspaces() {
		// A checkout that no build has touched, so both sides get the workspace as committed.
		setup.ConfigRoot = filepath.Join(root, "config")
		if err := r.Repo.Checkout(ctx, r.ConfigRev, setup.ConfigRoot); err != nil {
			return setup, cleanup, err
		}
	}
	// Head goes first: its build is the one more likely to be broken.
	for _, side := range []result.Side{result.Head, result.Base} {
		sha, ok := r.Commits[side]
		if !ok {
			continue
		}
		checkout := subject.Checkout{Dir: filepath.Join(root, string(side)), Temporary: true, Config: r.Config.ForSide(side)}
		if checkout.Config.Build != "" {
			reporter.Stage(fmt.Sprintf("Building %s %.7s", side, sha), 0)
		}
		if err := r.buildSide(ctx, host, side, checkout); err != nil {
			return setup, cleanup, fmt.Errorf("%s %.7s: %w", side, sha, err)
		}
		setup.Sides[side] = checkout
	}
	return setup, cleanup, os.Mkdir(setup.Scratch, 0o755)
}

func (r Request) buildSide(ctx context.Context, host subject.Host, side result.Side, checkout subject.Checkout) error {
	if err := r.Repo.Checkout(ctx, r.Commits[side], checkout.Dir); err != nil || checkout.Config.Build == "" {
		return err
	}
	return runCommand(ctx, host, checkout, r.LogPath(side))
}

const (
	buildTimeout   = time.Hour
	maxBuildOutput = 32 << 20
	buildTailLines = 20
)

// runCommand runs a side's build command in its checkout, and saves the output at logPath unless that is empty.
func runCommand(ctx context.Context, host subject.Host, checkout subject.Checkout, logPath string) error {
	command := proc.Command{
		Args: shellCommand(checkout.Config.Build),
		Dir:  checkout.Dir,
		Env:  append(environment(host, checkout.Config), "PWD="+checkout.Dir, "REV="+checkout.Dir, "BOT="+host.Bot),
	}
	outcome, err := proc.Run(ctx, command, nil, proc.Limits{Timeout: buildTimeout, MaxStdout: maxBuildOutput})
	if err != nil {
		return fmt.Errorf("build: %w", err)
	}
	output := string(outcome.Stdout) + outcome.Stderr // a syntax error comes before the redirect
	output = host.LogSecrets(checkout.Config).Redact(output)
	if logPath != "" {
		if err := os.MkdirAll(filepath.Dir(logPath), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(logPath, []byte(output), 0o644); err != nil {
			return err
		}
	}

	var what string
	switch {
	case outcome.TimedOut:
		what = "was stopped"
	case outcome.Overflowed:
		what = fmt.Sprintf("printed over %d MiB and was stopped", maxBuildOutput>>20)
	case outcome.ExitCode != 0:
		what = fmt.Sprintf("exited %d", outcome.ExitCode)
	default:
		return nil
	}
	what += " after " + outcome.Elapsed.Round(100*time.Millisecond).String()
	if strings.TrimSpace(output) == "" {
		return fmt.Errorf("build %s, with no output", what)
	}
	return &Failure{fmt.Sprintf("build %s; its output ends:\n%s", what, lastLines(output)), logPath}
}

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output[max(0, len(output)-4000):]), "\n")
	return strings.ToValidUTF8(strings.Join(lines[max(0, len(lines)-buildTailLines):], "\n"), "")
}

// Through these a build could read the action's inputs, or set the job's outputs and later steps' environment.
var runnerName = regexp.MustCompile(`^(INPUT_.*|ACTIONS_.*|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY))$`)

// environment is the caller's, less secrets under any name, unless keep_env names them.
func environment(host subject.Host, cfg *config.Config) (env []string) {
	keyNames, hidden := cfg.KeyNames(), host.LogSecrets(cfg)
	for _, entry := range host.Environ {
		name, value, _ := strings.Cut(entry, "=")
		isSecret := secrets.IsSecretName(name) || slices.Contains(keyNames, name) || hidden.Has(value)
		withheld := isSecret || runnerName.MatchString(name) || git.IsLocationVariable(name)
		if !withheld || slices.Contains(cfg.KeepEnv, name) {
			env = append(env, entry)
		}
	}
	return env
}
