package app

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
)

// LoadConfig reads the named file, or else the working tree's config.
func LoadConfig(ctx context.Context, console Console, file string) (*config.Config, error) {
	if file == "" {
		file = filepath.Join(resultsRoot(ctx, console), config.DefaultPath)
		// Messages then start with a path that is short, and that an editor can open.
		if relative, err := filepath.Rel(console.Dir, file); err == nil {
			file = relative
		}
	}
	cfg, err := config.Load(file)
	return cfg, usage(err)
}

// LoadTasks is LoadConfig for commands that can do with the built-in tasks alone. It may return nil.
func LoadTasks(ctx context.Context, console Console, file string) (*config.Readtool, error) {
	cfg, err := LoadConfig(ctx, console, file)
	if file == "" && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return cfg.Readtool, nil
}

// LoadLocalConfig gives a comparison the working tree's config, or head's when the tree has none.
func (c *Comparison) LoadLocalConfig(ctx context.Context, console Console) (err error) {
	c.ConfigRev = WorkingTree
	c.Config, err = LoadConfig(ctx, console, c.ConfigFile)
	if c.Head == "" || c.ConfigFile != "" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	repo, openErr := git.Open(ctx, console.Dir)
	if openErr != nil {
		return usage(openErr)
	}
	sha, resolveErr := repo.Resolve(ctx, c.Head)
	if resolveErr != nil {
		return usage(resolveErr)
	}
	for _, name := range config.Spellings(config.DefaultPath) {
		if data, readErr := repo.ReadFile(ctx, sha, name); readErr == nil {
			c.ConfigRev = sha
			c.Config, err = config.Parse(c.Head+":"+name, data)
			break
		}
	}
	return usage(err)
}
