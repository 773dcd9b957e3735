package app

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
)

// staging says which commits to check out and build.
type staging struct {
	repo      *git.Repo
	config    *config.Config
	commits   map[result.Side]string
	configRev string
	buildLog  func(result.Side) string
}

// stage builds each side in a checkout of its own. cleanup is never nil, and removes them all.
func (s staging) stage(ctx context.Context, host subject.Host, reporter *progress.Reporter) (setup subject.Setup, cleanup func(), err error) {
	root, err := os.MkdirTemp("", "benchbot-")
	if err != nil {
		return setup, func() {}, err
	}
	cleanup = func() {
		proc.StopStrays()
		removeAll(root)
	}
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return setup, cleanup, err
	}
	setup = subject.Setup{Sides: map[result.Side]subject.Checkout{}, Scratch: filepath.Join(resolved, "run"), Host: host, Logf: reporter.Logf}
	if s.config.Readtool != nil && slices.ContainsFunc(s.config.Readtool.Tasks, func(t config.Task) bool { return t.Workspace != "" }) {
		// A checkout that no build has touched, so both sides get the workspace as committed.
		setup.ConfigRoot = filepath.Join(resolved, "config")
		if err := s.repo.Checkout(ctx, s.configRev, setup.ConfigRoot); err != nil {
			return setup, cleanup, err
		}
	}
	// Head goes first: its build is the one more likely to be broken.
	for _, side := range []result.Side{result.Head, result.Base} {
		sha, ok := s.commits[side]
		if !ok {
			continue
		}
		checkout := subject.Checkout{Dir: filepath.Join(resolved, string(side)), Config: s.config.ForSide(side)}
		err := s.repo.Checkout(ctx, sha, checkout.Dir)
		if err == nil && checkout.Config.Build != "" {
			reporter.Stage(fmt.Sprintf("Building %s %.7s", side, sha), 0)
			err = build(ctx, host, checkout, s.buildLog(side))
		}
		if err != nil {
			return setup, cleanup, fmt.Errorf("%s %.7s: %w", side, sha, err)
		}
		setup.Sides[side] = checkout
	}
	return setup, cleanup, os.Mkdir(setup.Scratch, 0o755)
}

// removeAll also removes folders that a subject made read-only, as Go does its module cache.
func removeAll(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root)
}

// Stage builds a snapshot of the working tree as head alone. cleanup is never nil.
func Stage(ctx context.Context, console Console, cfg *config.Config) (setup subject.Setup, cleanup func(), err error) {
	repo, err := git.Open(ctx, console.Dir)
	if err != nil {
		return setup, func() {}, usage(err)
	}
	sha, err := repo.Snapshot(ctx)
	if err != nil {
		return setup, func() {}, err
	}
	reporter := progress.New(console.Stderr)
	defer reporter.End()
	s := staging{repo, cfg, map[result.Side]string{result.Head: sha}, sha, func(result.Side) string { return "" }}
	return s.stage(ctx, console.Host, reporter)
}
