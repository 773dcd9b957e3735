// Package app wires the stages together: plan, build both sides, measure, judge, write the report once.
//
// The command line and the action both come through here. Parsing flags is
// cmd/bot's job, and talking to GitHub is package workflow's.
package app

import (
	"context"
	"io"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/subject"
)

// Console is the caller's surroundings. Results go to Stdout, progress to Stderr.
type Console struct {
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Host           subject.Host
}

// Abs resolves a path that the user typed. An empty one stays empty.
func (c Console) Abs(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// Outcome is a report and the folder that holds it.
type Outcome struct {
	Report *result.Report
	Dir    string
}

// ReportDir resolves --out. Without one, it makes a new folder under the root's results/reports.
func (c Console) ReportDir(out, root string) (string, error) {
	if out != "" {
		return c.Abs(out), nil
	}
	return archive.NewReportDir(root)
}

// root is the repository's root, or the working directory outside one.
func (c Console) root(ctx context.Context) string {
	if repo, err := git.Open(ctx, c.Dir); err == nil {
		return repo.Root
	}
	return c.Dir
}
