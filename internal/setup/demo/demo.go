// Package demo makes a small repository with a change worth measuring.
//
// Its subject is the reference one inside the bot's own binary, so nothing is
// compiled. The comparison itself is the ordinary one.
package demo

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

//go:embed benchbot.yml
var commonConfig string

// The config ends with one of these sections. A wrapper's requests are answered only inside the containment,
// so where there is none, toolcheck tries the file server's edits.
const (
	wrapperSection = `
toolcheck:
  mcp: '"$BOT" tools tickets --settings "$REV/tools/settings.json"'
`
	editsSection = `
toolcheck:
  skip: [read/*, search/*, find/*, list/*, write/*, move/*]
`
)

const wrapperLeftOut = "The demo leaves out its server that wraps a web API, since programs cannot be contained here. " +
	"It checks a file server's edits instead."

// The refs of the two commits.
const (
	base = "main"
	head = "fixes"
)

var commits = []struct{ branch, message, settings string }{
	{
		branch: base, message: "Add two servers and a memory hook",
		settings: `{"special_file_guard": false, "keep_line_ends": false, "send_tags": false, "lazy_store": false}`,
	},
	{
		branch: head, message: "Refuse special files, keep line ends, send tags, and stop loading the whole store",
		settings: `{"special_file_guard": true, "keep_line_ends": true, "send_tags": true, "lazy_store": true}`,
	},
}

// The user's git settings, such as signing, have no say here, and fixed dates give fixed commit ids.
var gitEnv = append(git.Identity("2026-01-01T00:00:00Z"), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")

// Run runs the ordinary comparison on the demo's repository, which it removes afterwards.
func Run(ctx context.Context, console app.Console, out string) (app.Outcome, error) {
	repo, err := workspace.NewTemp()
	if err != nil {
		return app.Outcome{}, err
	}
	defer func() { _ = workspace.Remove(repo) }()
	section := wrapperSection
	if contain.Check() != nil {
		section = editsSection
		fmt.Fprintln(console.Stderr, wrapperLeftOut)
	}
	cfg, err := create(ctx, repo, []byte(commonConfig+section))
	if err != nil {
		return app.Outcome{}, err
	}
	if out, err = console.ReportDir(out, console.Dir); err != nil {
		return app.Outcome{}, err
	}
	console.Dir = repo
	return app.Compare(ctx, console, app.Comparison{Base: base, Head: head, Config: cfg, Out: out, Command: "bot demo"})
}

// create makes the repository in the empty folder dir, and returns its config.
func create(ctx context.Context, dir string, configText []byte) (*config.Config, error) {
	repo := &git.Repo{Root: dir}
	if _, err := repo.Git(ctx, gitEnv, "init", "--quiet"); err != nil {
		return nil, err
	}
	for _, commit := range commits {
		for path, data := range map[string][]byte{config.DefaultPath: configText, "tools/settings.json": []byte(commit.settings + "\n")} {
			path = filepath.Join(dir, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return nil, err
			}
			if err := os.WriteFile(path, data, 0o644); err != nil {
				return nil, err
			}
		}
		for _, args := range [][]string{{"checkout", "-q", "-b", commit.branch}, {"add", "--all", "--force"}, {"commit", "-q", "-m", commit.message}} {
			if _, err := repo.Git(ctx, gitEnv, args...); err != nil {
				return nil, err
			}
		}
	}
	return plan.ConfigFormat.Parse(config.DefaultPath, configText)
}
