// Package build checks each side out and runs its build command.
package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/proc"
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
		checkout := subject.Checkout{Dir: filepath.Join(root, string(side)), Config: r.Config.ForSide(side)}
		err := r.Repo.Checkout(ctx, sha, checkout.Dir)
		if err == nil && checkout.Config.Build != "" {
			reporter.Stage(fmt.Sprintf("Building %s %.7s", side, sha), 0)
			err = runCommand(ctx, host, checkout, r.LogPath(side))
		}
		if err != nil {
			return setup, cleanup, fmt.Errorf("%s %.7s: %w", side, sha, err)
		}
		setup.Sides[side] = checkout
	}
	return setup, cleanup, os.Mkdir(setup.Scratch, 0o755)
}
