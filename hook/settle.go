package hook

import (
	"context"
	"time"

	"github.com/benchbot/benchbot/fixtures"
)

const pollInterval = 5 * time.Millisecond

// patience says how long to wait for writes: from least to most, and until the store has been still for quiet.
type patience struct{ least, most, quiet time.Duration }

// await gives lingering processes time to write. With none, as after any synchronous hook, nothing can write and
// it returns at once. It stops short of the most only if enough says so. It returns when the last write came.
func (s *session) await(ctx context.Context, p patience, enough func() bool) (lastWrite time.Duration) {
	if !s.lingers() {
		return 0
	}
	began := time.Now()
	seen, changed, asked := s.side.location.Fingerprint(), began, false
	for time.Since(began) < p.most && ctx.Err() == nil {
		lingers := s.lingers()
		if now := s.side.location.Fingerprint(); now != seen {
			seen, changed, asked = now, time.Now(), false
		} else if !asked && time.Since(changed) >= p.quiet && time.Since(began) >= p.least {
			asked = true
			if enough() {
				break
			}
		}
		if !lingers {
			break
		}
		time.Sleep(pollInterval)
	}
	return changed.Sub(began)
}

// lateWrite is what has been seen of a side's writes after one kind of event.
type lateWrite struct {
	writes bool
	latest time.Duration // after the handlers had ended
}

// settle waits for an event's writes, given the store's fingerprint from before it. The first event of a kind
// gets the whole settle time. That shows how late its writes come, and so how long later ones must wait.
func (s *session) settle(ctx context.Context, f *firing, before string, enough func() bool) {
	if len(f.outcomes) == 0 || !s.lingers() {
		return
	}
	limit := s.side.config.Settle
	wrote := func() bool { return s.side.location.Fingerprint() != before }
	usual, known := s.side.lateWrites[f.kind()]
	wait := patience{least: 2 * usual.latest, most: limit, quiet: limit / 10}
	latest := s.await(ctx, wait, func() bool { return known && (!usual.writes || wrote() && enough()) })
	s.side.lateWrites[f.kind()] = lateWrite{writes: usual.writes || wrote(), latest: max(usual.latest, latest)}
}

// drain waits for a backlog of writes.
func (s *session) drain(ctx context.Context) {
	s.await(ctx, patience{most: s.side.config.Settle + s.side.config.Timeout, quiet: s.side.config.Settle}, always)
}

func always() bool { return true }

// open sends the event that starts a daemon, and waits for what that writes.
func (s *session) open(ctx context.Context, start fixtures.Event) error {
	before := s.side.location.Fingerprint()
	f, err := s.fire(ctx, start)
	if err == nil {
		s.settle(ctx, f, before, always)
	}
	return err
}
