package harness

import (
	"context"
	"time"

	"github.com/benchbot/benchbot/fixtures"
)

const pollInterval = 5 * time.Millisecond

// waiting says how long to wait for writes: from least to most, and until the store has been still for quiet.
type waiting struct{ least, most, quiet time.Duration }

// await gives lingering processes time to write. With none, as after any synchronous hook, nothing can write and
// it returns at once. It stops short of the most only if enough says so. It returns when the last write came.
func (s *Session) await(ctx context.Context, p waiting, enough func() bool) (lastWrite time.Duration) {
	if !s.Lingers() {
		return 0
	}
	began := time.Now()
	seen, changed, asked := s.Hook.Location.Fingerprint(), began, false
	for time.Since(began) < p.most && ctx.Err() == nil {
		lingers := s.Lingers()
		if now := s.Hook.Location.Fingerprint(); now != seen {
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

// Settle waits for an event's writes, given the store's fingerprint from before it.
func (s *Session) Settle(ctx context.Context, f *Firing, before string) {
	s.SettleUntil(ctx, f, before, always)
}

// SettleUntil is Settle for a caller that can tell when enough is written. The first event of a kind gets the
// whole settle time. That shows how late its writes come, and so how long later ones must wait.
func (s *Session) SettleUntil(ctx context.Context, f *Firing, before string, enough func() bool) {
	if len(f.Outcomes) == 0 || !s.Lingers() {
		return
	}
	limit := s.Hook.Config.Settle
	wrote := func() bool { return s.Hook.Location.Fingerprint() != before }
	usual, known := s.Hook.history.lateWrites[f.kind()]
	wait := waiting{least: 2 * usual.latest, most: limit, quiet: limit / 10}
	latest := s.await(ctx, wait, func() bool { return known && (!usual.writes || wrote() && enough()) })
	s.Hook.history.lateWrites[f.kind()] = lateWrite{writes: usual.writes || wrote(), latest: max(usual.latest, latest)}
}

// Drain waits for a backlog of writes.
func (s *Session) Drain(ctx context.Context) {
	s.DrainWithin(ctx, s.Hook.Config.Settle+s.Hook.Config.Timeout)
}

// DrainWithin waits until the store has been still for the settle time, but for no longer than that in all.
func (s *Session) DrainWithin(ctx context.Context, most time.Duration) {
	s.await(ctx, waiting{most: most, quiet: s.Hook.Config.Settle}, always)
}

func always() bool { return true }

// Open sends the event that starts a daemon, and waits for what that writes.
func (s *Session) Open(ctx context.Context, start fixtures.Event) error {
	before := s.Hook.Location.Fingerprint()
	f, err := s.Fire(ctx, start)
	if err == nil {
		s.Settle(ctx, f, before)
	}
	return err
}
