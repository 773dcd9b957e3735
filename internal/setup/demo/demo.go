// Package demo makes a small repository with a change worth measuring.
//
// Its subject is the reference one inside the bot's own binary, so nothing is
// compiled. The comparison itself is the ordinary one.
package demo

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
)

//go:embed benchbot.yml
var configText []byte

// The refs of the two commits.
const (
	Base = "main"
	Head = "guard-and-lazy-store"
)

var commits = []struct{ branch, message, settings string }{
	{Base, "Add a file server and a memory hook", `{"special_file_guard": false, "lazy_store": false}`},
	{Head, "Refuse special files, and stop loading the whole store", `{"special_file_guard": true, "lazy_store": true}`},
}

// The user's git settings, such as signing, have no say here, and fixed dates give fixed commit ids.
var gitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=benchbot", "GIT_AUTHOR_EMAIL=benchbot@example.com", "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z",
	"GIT_COMMITTER_NAME=benchbot", "GIT_COMMITTER_EMAIL=benchbot@example.com", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
}

// Create makes the repository in the empty folder dir, and returns its config.
func Create(ctx context.Context, dir string) (*config.Config, error) {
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
	return config.Parse(config.DefaultPath, configText)
}
