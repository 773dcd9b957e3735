package filecheck

import (
	"context"
	"errors"
	"fmt"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/model/roles"
)

// reach is how the subject's tools get to the workspace.
type reach struct {
	// proved says that the read tool has returned a word that was planted there. Until then nothing is written,
	// since the tools may be working on some other folder, or on no files at all.
	proved   bool
	relative bool // absolute paths do not work
	failure  string
}

// findReach reads a planted file by its absolute path, and then by its relative one. A hang or a crash
// settles nothing, so it is tried a few times.
func (c *Checker) findReach(ctx context.Context) error {
	const attempts = 3
	if c.reach != nil {
		return nil
	}
	c.reach = &reach{}
	reader := c.tools.Tool(roles.Read)
	if reader == nil {
		return nil
	}
	for _, relative := range []bool{false, true} {
		for range attempts {
			s := c.newScene(ctx, reader, c.controlFolder())
			s.relative = relative
			s.putSample(notes, fixtures.PlainSample())
			got := s.read(notes)
			if err := errors.Join(s.err, s.clear()); err != nil {
				return err
			}
			if got.Has(fixtures.FirstWord) || got.Has(fixtures.LastWord) || got.Has(fixtures.TargetWord) {
				c.reach = &reach{proved: true, relative: relative}
				return nil
			}
			if c.reach.failure == "" {
				c.reach.failure = fmt.Sprintf("%s cannot read a file in $WORKSPACE: %s", reader.Name, got.summary())
			}
			if s.silence == "" {
				break
			}
		}
	}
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
