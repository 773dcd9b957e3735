package app

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/task"
)

// LoadConfig reads the named file, or else the working tree's config.
func LoadConfig(ctx context.Context, console Console, file string) (*config.Config, error) {
	if file == "" {
		file = filepath.Join(console.root(ctx), config.DefaultPath)
		// Messages then start with a path that is short, and that an editor can open.
		if relative, err := filepath.Rel(console.Dir, file); err == nil {
			file = relative
		}
	}
	cfg, err := config.Load(file)
	return cfg, exit.Usage(err)
}

// LoadTasks returns the built-in tasks, and the config's if there is a config.
func LoadTasks(ctx context.Context, console Console, file string) ([]task.Task, error) {
	cfg, err := LoadConfig(ctx, console, file)
	if file == "" && errors.Is(err, fs.ErrNotExist) {
		cfg = &config.Config{}
	} else if err != nil {
		return nil, err
	}
	tasks, err := task.List(cfg.Readtool)
	return tasks, exit.Usage(err)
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
		return exit.Usage(openErr)
	}
	sha, resolveErr := repo.Resolve(ctx, c.Head)
	if resolveErr != nil {
		return exit.Usage(resolveErr)
	}
	for _, name := range config.Spellings(config.DefaultPath) {
		if data, readErr := repo.ReadFile(ctx, sha, name); readErr == nil {
			c.ConfigRev = sha
			c.Config, err = config.Parse(c.Head+":"+name, data)
			break
		}
	}
	return exit.Usage(err)
}
