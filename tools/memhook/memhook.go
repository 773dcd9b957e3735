// Package memhook is a memory hook for Claude Code and Codex.
//
// It saves each event to SQLite, links it to the file that it touched, and opens
// a session with the project's latest memories. It is the hook suite's reference
// subject, and knows nothing of the suite but the timings file.
package memhook

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/tools/settings"
)

const (
	usage = "usage: memhook [--settings FILE] --harness claude-code|codex"
	help  = usage + `

Saves the hook event on stdin to $MEMHOOK_DB, or else to ~/.memhook/memories.db.
The settings file turns behaviours off, as in {"lazy_store": false}.
`
)

// Main handles the event on stdin and returns the exit code. The store is at
// $MEMHOOK_DB, or else ~/.memhook/memories.db.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if err := run(args, stdin, stdout); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, help)
	} else if err != nil {
		fmt.Fprintln(stderr, "memhook:", err)
		return 1 // never 2, which would make the harness block the user's prompt
	}
	return 0
}

type options struct {
	harness  string
	settings settings.Settings
}

func parseOptions(args []string) (options, error) {
	flags := flag.NewFlagSet("memhook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	harness, settingsFile := flags.String("harness", "", ""), flags.String("settings", "", "")
	if err := flags.Parse(args); err != nil {
		return options{}, fmt.Errorf("%w; %s", err, usage)
	}
	if flags.NArg() > 0 || *harness != "claude-code" && *harness != "codex" {
		return options{}, errors.New(usage)
	}
	parsed := options{harness: *harness}
	var err error
	if *settingsFile != "" {
		parsed.settings, err = settings.Load(*settingsFile)
	}
	return parsed, err
}

func run(args []string, stdin io.Reader, stdout io.Writer) error {
	options, err := parseOptions(args)
	if err != nil {
		return err
	}
	var event event
	if err := json.NewDecoder(stdin).Decode(&event); err != nil {
		return fmt.Errorf("stdin is not a hook event: %w", err)
	}
	watch := startStopwatch()
	store, err := openStore(options.settings.Enabled("lazy_store"))
	if err != nil {
		return err
	}
	defer store.close()
	watch.opened()

	memory, known := remember(event, options)
	if !known {
		return nil
	}
	watch.lap("extract")
	if event.Name == "SessionStart" {
		if err := printRecent(stdout, store, event.project()); err != nil {
			return err
		}
	}
	watch.lap("recall")
	if err := store.add(memory, options.settings.Enabled("store_once")); err != nil {
		return err
	}
	watch.lap("record")
	if err := store.close(); err != nil {
		return err
	}
	watch.lap("checkpoint")
	return watch.report(os.Getenv("BENCHBOT_TIMINGS"))
}

// printRecent writes what the harness adds to the model's context.
func printRecent(stdout io.Writer, store *store, project string) error {
	summaries, err := store.recent(project)
	if err != nil || len(summaries) == 0 {
		return err
	}
	fmt.Fprintln(stdout, "Latest in this project, newest first:")
	for _, summary := range summaries {
		fmt.Fprintln(stdout, "-", summary)
	}
	return nil
}

func storePath() (string, error) {
	path := os.Getenv("MEMHOOK_DB")
	if path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set MEMHOOK_DB", err)
		}
		path = filepath.Join(home, ".memhook", "memories.db")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
