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

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
)

const (
	buildTimeout   = time.Hour
	maxBuildOutput = 32 << 20
	buildTailLines = 20
)

// runCommand runs a side's build command in its checkout, and saves the output at logPath unless that is empty.
func runCommand(ctx context.Context, host subject.Host, checkout subject.Checkout, logPath string) error {
	command := proc.Command{
		// With -e, the failure of any line of a longer script fails the build.
		Args: []string{"/bin/sh", "-ec", "exec 2>&1; " + checkout.Config.Build},
		Dir:  checkout.Dir,
		Env:  append(environment(host, checkout.Config), "PWD="+checkout.Dir, "REV="+checkout.Dir, "BOT="+host.Bot),
	}
	outcome, err := proc.Run(ctx, command, nil, proc.Limits{Timeout: buildTimeout, MaxStdout: maxBuildOutput})
	if err != nil {
		return fmt.Errorf("build: %w", err)
	}
	output := string(outcome.Stdout) + outcome.Stderr // a syntax error comes before the redirect
	output = host.LogSecrets(checkout.Config).Redact(output)
	where := ""
	if logPath != "" {
		if err := os.MkdirAll(filepath.Dir(logPath), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(logPath, []byte(output), 0o644); err != nil {
			return err
		}
		where = " (all of it: " + logPath + ")"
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
	return fmt.Errorf("build %s; last lines follow%s\n%s", what, where, lastLines(output))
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
