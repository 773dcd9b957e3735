package files

import (
	"cmp"
	"context"

	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// reach is how the subject's tools get to the workspace.
type reach struct {
	// proved says that the read tool has returned a word that was planted there. Until then nothing is written,
	// since the tools may be working on some other folder, or on no files at all.
	proved   bool
	relative bool // absolute paths do not work
	failure  string
}

// findReach reads a planted file by its absolute path, and then by its relative one. That is the read tool's trial.
func (c *Checker) findReach(ctx context.Context) error {
	if c.reach != nil {
		return nil
	}
	reader := c.tools.Tool(roles.Read)
	first, failed := c.Trials.failureOf(reader)
	c.reach = &reach{failure: first.Why}
	if reader == nil || failed {
		return nil
	}
	for _, relative := range []bool{false, true} {
		failure, err := c.try(ctx, reader, relative)
		if err != nil {
			return err
		}
		if failure.Why == "" {
			c.reach = &reach{proved: true, relative: relative}
			c.Trials.note(reader, failure)
			return nil
		}
		first = cmp.Or(first, failure)
	}
	c.reach.failure = first.Why
	c.Trials.note(reader, first)
	return nil
}

// Unreached says why the subject's read tool could not read the workspace. It is empty if it could,
// if there is no such tool, or if no case has run yet.
func (c *Checker) Unreached() string {
	if c.reach == nil {
		return ""
	}
	return c.reach.failure
}

// Reaches reports whether the subject has a read tool that can read the workspace. An error is never the subject's fault.
func (c *Checker) Reaches(ctx context.Context) (bool, error) {
	if err := c.findReach(ctx); err != nil {
		return false, err
	}
	return c.reach.proved, nil
}
