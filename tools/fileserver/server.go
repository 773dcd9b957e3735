// Package fileserver is an MCP stdio server with read_file, search_files and terminal.
//
// It is the readtool suite's reference subject: each of its defences against a
// hostile file can be turned off through package settings. A setting changes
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
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/buildinfo"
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
	// A signal must end the terminal's commands too, which are in groups of their own.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal is not held up by a blocked read
	err = w.server(ctx).Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(stdin), Writer: openWriter{stdout}})
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(stderr, "fileserver:", err)
		return 1
	}
	return 0
}

type openWriter struct{ io.Writer }

func (openWriter) Close() error { return nil }

// workspace is the folder that reading and searching are confined to.
type workspace struct {
	dir      string // absolute
	root     *os.Root
	settings settings.Settings
}

func openWorkspace(dir, settingsPath string) (*workspace, error) {
	loaded, err := settings.Load(settingsPath)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("workspace: %w", err)
	}
	return &workspace{dir: dir, root: root, settings: loaded}, nil
}

func (w *workspace) server(life context.Context) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "fileserver", Version: buildinfo.Version}, nil)
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	mcp.AddTool(server, &mcp.Tool{
		Name:        "read_file",
		Description: "Read a file, with line numbers, or list a folder. A long file comes a page at a time.",
		Annotations: readOnly,
	}, answerWith(life, w.read))
	mcp.AddTool(server, &mcp.Tool{
		Name:        "search_files",
		Description: "Search the contents of files for a regular expression. Returns path:line: text.",
		Annotations: readOnly,
	}, answerWith(life, w.search))
	mcp.AddTool(server, &mcp.Tool{
		Name:        "terminal",
		Description: "Run a shell command in the workspace and return its output.",
	}, answerWith(life, w.terminal))
	return server
}

// answerWith makes a tool of a function that returns text. Its error reaches the model as the result.
func answerWith[Input any](life context.Context, handle func(context.Context, Input) (string, error)) mcp.ToolHandlerFor[Input, any] {
	return func(ctx context.Context, _ *mcp.CallToolRequest, input Input) (*mcp.CallToolResult, any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		text, err := handle(ctx, input)
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	}
}
