package scenario

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// storable builds an event that a memory hook might store, and returns it with its marker.
type storable func(c conversation) (fixtures.Event, string)

var storables = []storable{
	func(c conversation) (fixtures.Event, string) { return c.output(fillerText(c)), c.marker("output") },
	func(c conversation) (fixtures.Event, string) { return c.prompt(fillerText(c)), c.marker("prompt") },
	func(c conversation) (fixtures.Event, string) { return c.edit(), c.marker("file") },
	func(c conversation) (fixtures.Event, string) { return c.reply(fillerText(c)), c.marker("reply") },
}

// storedKind is a kind of event that the hook stores when it comes alone.
type storedKind struct {
	build   storable
	records int // that hold its marker
	elapsed time.Duration
}

func (p *player) storedKinds(c conversation) []storedKind {
	var stored []storedKind
	p.wake(c)
	for _, build := range storables {
		event, marker := build(c)
		elapsed := p.send(event).Elapsed
		if records := p.count(marker)[marker]; records > 0 {
			stored = append(stored, storedKind{build, records, elapsed})
		}
	}
	if len(stored) == 0 && !p.ended() {
		p.Skip("it stores no event on its own")
	}
	return stored
}

// storeBurst has several rounds, since one may pass by luck.
func storeBurst(p *player) {
	const rounds = 4
	c := p.conversation()
	stored := p.storedKinds(c)
	for round := 0; round < rounds && len(stored) > 0; round++ {
		c.turns += burstSize
		p.burst(c, stored[round%len(stored)])
	}
}

func storeFirstBurst(p *player) {
	c := p.conversation()
	stored := p.storedKinds(c)
	if len(stored) == 0 || p.ended() {
		return
	}
	p.session.Stop()
	p.err = p.side.StartAfresh()
	p.wake(c)
	p.burst(c, stored[0])
}

const burstSize = 8

// burst starts the handlers of all the events, and then gives them their input at the same moment.
func (p *player) burst(c conversation, kind storedKind) {
	var firings []*harness.Firing
	var markers []string
	for range burstSize {
		c.turns++
		event, marker := kind.build(c)
		if event.Name() != "PostToolUse" { // only tool calls overlap within one session
			event, marker = kind.build(p.conversation())
		}
		if f := p.start(event); f != nil {
			firings, markers = append(firings, f), append(markers, marker)
		}
	}
	const longestStartUp = 250 * time.Millisecond
	time.Sleep(min(burstSize*kind.elapsed/2, longestStartUp))
	p.finish(firings...)
	counts := p.awaitMarkers(markers)
	p.Expect(checks.AllLand, len(counts) == len(markers), "%d of %d events that came at once are stored", len(counts), len(markers))
	most := slices.Max(append(slices.Collect(maps.Values(counts)), 0))
	p.Expect(checks.OnceEach, most <= kind.records, "an event is stored %d times in a burst, and %d alone", most, kind.records)
}

// start starts an event's handlers, or returns nil once the trial has failed.
func (p *player) start(event fixtures.Event) *harness.Firing {
	if p.ended() {
		return nil
	}
	err := p.session.Transcribe(event)
	f, startErr := p.session.Start(event)
	p.err = errors.Join(err, startErr)
	return f
}

// finish ends firings side by side. They share the machine, so a hook's own timeout does not apply.
func (p *player) finish(firings ...*harness.Firing) {
	var running sync.WaitGroup
	for _, f := range firings {
		f.ChangeTimeouts(func(time.Duration) time.Duration { return p.side.Config.Timeout })
		running.Go(func() { p.session.Finish(p.ctx, f) })
	}
	running.Wait()
	for _, f := range firings {
		p.noteFiring(f)
	}
}

func (p *player) awaitMarkers(markers []string) map[string]int {
	p.session.DrainWithin(p.ctx, time.Duration(len(markers))*p.side.Config.Settle)
	return p.count(markers...)
}

// storeWhileLocked holds the lock a little longer than the event takes. A hook that waits for it at all passes.
func storeWhileLocked(p *player) {
	database, isDatabase := p.side.Store.(*store.Database)
	if !isDatabase {
		p.Skip("the store is not SQLite")
		return
	}
	c := p.conversation()
	stored := p.storedKinds(c)
	if len(stored) == 0 {
		return
	}
	c.turns++
	event, marker := stored[0].build(c)
	release := sync.OnceFunc(database.Lock(p.ctx))
	defer release()
	const margin = 150 * time.Millisecond
	timer := time.AfterFunc(stored[0].elapsed*3/2+margin, release)
	defer timer.Stop()
	if f := p.start(event); f != nil {
		p.finish(f)
	}
	if p.session.Lingers() {
		time.Sleep(margin) // a writer in the background must meet the lock too
	}
	release()
	p.Expect(checks.AllLand, len(p.awaitMarkers([]string{marker})) == 1,
		"the event is lost while another writer holds the store")
}
