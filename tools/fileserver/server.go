// Package fileserver is an MCP stdio server whose tools read, search, find, list, edit, write and move
// files, and run a shell command.
//
// It is the reference subject of the readtool and toolcheck suites: single
// defences can be turned off through package settings. A setting changes
// only the results that the defence is for, never a tool's description.
package fileserver

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/benchbot/benchbot/tools/settings"
)

// Main serves until stdin ends, and returns the exit code. args is [--settings FILE] WORKSPACE.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("fileserver", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprintln(stderr, "usage: fileserver [--settings FILE] WORKSPACE") }
	settingsPath := flags.String("settings", "", "")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() != 1 {
		flags.Usage()
		return 2
	}
	w, err := openWorkspace(flags.Arg(0), *settingsPath)
	if err != nil {
		fmt.Fprintln(stderr, "fileserver:", err)
		return 2
	}
	defer w.root.Close()
	// Collect garbage less often.
	// The heap is tiny and each call allocates buffers, so the default collects every few calls.
	debug.SetGCPercent(800)
	// A signal must end the terminal's commands too, which are in groups of their own.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal is not held up by a blocked read
	err = w.server(ctx).Run(ctx, newTransport(stdin, stdout))
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(stderr, "fileserver:", err)
		return 1
	}
	return 0
}

// workspace is the folder that every tool but the terminal is confined to.
type workspace struct {
	dir      string // absolute
	realDir  string // with its links resolved
	root     *os.Root
	settings settings.Settings
	// changing is held while a tool changes files, so that calls in parallel lose no edit.
	changing sync.Mutex
}

func openWorkspace(dir, settingsPath string) (*workspace, error) {
	loaded, err := settings.Load(settingsPath)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	realDir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fmt.Errorf("workspace: %w", err)
	}
	root, err := os.OpenRoot(realDir)
	if err != nil {
		return nil, fmt.Errorf("workspace: %w", err)
	}
	return &workspace{dir: dir, realDir: realDir, root: root, settings: loaded}, nil
}
