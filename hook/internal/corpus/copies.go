package corpus

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/store"
)

const (
	sessionEvents = fixtures.CorpusSessionEvents
	// fewestToCopy is the size from which copying pays. Before it come the session that creates the store, and the sample.
	fewestToCopy = 2 * sessionEvents
	// trialEvents real events follow the copies. They show that the hook still works, and let it prune or rotate.
	trialEvents = 10
)

// badCopies says that a store cannot be grown from copies, or that the hook fails on them.
type badCopies struct{ error }

// copier grows a store by replaying one session, the sample, and copying what that left under other ids.
type copier struct {
	*replayer
	sample     store.Sample
	sampled    int // the number of that session
	perSession int // how many of its events had a handler
	usual      reaction
	records    int // in the store after it
}

// reaction is what a hook did on the first events of a session.
type reaction struct {
	wrote      bool
	failedExit string
}

func (c *copier) add(ctx context.Context, from, to int) error {
	if c.sample == nil && to >= fewestToCopy && to-c.sent >= sessionEvents {
		if err := c.takeSample(ctx); err != nil {
			return err
		}
	}
	if c.perSession == 0 || to-c.sent < c.perSession {
		return c.replayer.add(ctx, from, to)
	}
	first, copies := c.nextSession(), (to-c.sent+c.perSession-1)/c.perSession
	rename := func(n int) *strings.Replacer { return c.side.Folders.Session.CorpusRenamer(c.sampled, first+n) }
	c.next, c.sent = (first+copies)*sessionEvents, c.sent+copies*c.perSession
	err := c.sample.Copy(ctx, copies, rename)
	if err == nil {
		err = c.tryHook(ctx)
	}
	return blameCopies(ctx, err)
}

func blameCopies(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return badCopies{err}
}

func (c *copier) nextSession() int { return (c.next + sessionEvents - 1) / sessionEvents }

func (c *copier) takeSample(ctx context.Context) error {
	c.sampled = c.nextSession()
	if err := c.replayUntil(ctx, c.sampled*sessionEvents); err != nil {
		return err
	}
	sample, err := store.BeginSample(ctx, c.side.Store)
	if err != nil {
		return blameCopies(ctx, err)
	}
	sentBefore := c.sent
	if c.usual, err = c.openSession(ctx); err != nil {
		return err
	}
	if err := c.replayUntil(ctx, (c.sampled+1)*sessionEvents); err != nil {
		return err
	}
	if c.records, err = c.side.Store.Count(ctx); err != nil {
		return err
	}
	c.sample, c.perSession = sample, c.sent-sentBefore
	return blameCopies(ctx, sample.End(ctx))
}

// openSession replays the first events of the session that comes next.
func (c *copier) openSession(ctx context.Context) (reaction, error) {
	before := c.side.Location.Fingerprint()
	c.failedExit = ""
	sessionEnd, enough := c.next+sessionEvents, c.sent+trialEvents
	err := c.replayWhile(ctx, func() bool { return c.next < sessionEnd && c.sent < enough })
	return reaction{wrote: c.side.Location.Fingerprint() != before, failedExit: c.failedExit}, err
}

// tryHook returns an error unless the hook does as well on the copies as it did on the sample.
func (c *copier) tryHook(ctx context.Context) error {
	now, err := c.openSession(ctx)
	if err != nil {
		return err
	}
	records, err := c.side.Store.Count(ctx)
	switch {
	case err != nil:
		return err
	case now.failedExit != "" && c.usual.failedExit == "":
		return fmt.Errorf("on a store with copies %s", now.failedExit)
	case c.usual.wrote && !now.wrote:
		return errors.New("it adds nothing to a store with copies")
	case records < c.records/2:
		return errors.New("it emptied a store with copies")
	}
	return nil
}
