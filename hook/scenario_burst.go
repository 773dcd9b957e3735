package hook

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
)

// note builds an event that a memory hook might store, and returns it with its marker.
type note func(c conversation) (fixtures.Event, string)

func noteText(c conversation) string {
	_, words, _ := strings.Cut(fixtures.CorpusText(c.Number+c.turns), ":")
	return words
}

var notes = []note{
	func(c conversation) (fixtures.Event, string) { return c.output(noteText(c)), c.marker("output") },
	func(c conversation) (fixtures.Event, string) { return c.prompt(noteText(c)), c.marker("prompt") },
	func(c conversation) (fixtures.Event, string) { return c.edit(), c.marker("file") },
	func(c conversation) (fixtures.Event, string) { return c.reply(noteText(c)), c.marker("reply") },
}

// storedNote is a kind of event that the hook stores when it comes alone.
type storedNote struct {
	build   note
	records int // that hold its marker
	elapsed time.Duration
}

func (t *trial) storedNotes(c conversation) []storedNote {
	var stored []storedNote
	t.wake(c)
	for _, build := range notes {
		event, marker := build(c)
		elapsed := t.send(event).elapsed
		if records := t.count(marker)[marker]; records > 0 {
			stored = append(stored, storedNote{build, records, elapsed})
		}
	}
	if len(stored) == 0 && !t.ended() {
		t.skipped = "it stores no event on its own"
	}
	return stored
}

// storeBurst has several rounds, since one may pass by luck.
func storeBurst(t *trial) {
	const rounds = 4
	c := t.conversation()
	stored := t.storedNotes(c)
	for round := 0; round < rounds && len(stored) > 0; round++ {
		c.turns += burstSize
		t.burst(c, stored[round%len(stored)])
	}
}

func storeFirstBurst(t *trial) {
	c := t.conversation()
	stored := t.storedNotes(c)
	if len(stored) == 0 || t.ended() {
		return
	}
	t.session.stop()
	t.startAfresh()
	t.wake(c)
	t.burst(c, stored[0])
}

const burstSize = 8

// burst starts the handlers of all the events, and then gives them their input at the same moment.
func (t *trial) burst(c conversation, kind storedNote) {
	var firings []*firing
	var markers []string
	for range burstSize {
		c.turns++
		event, marker := kind.build(c)
		if event.Name() != "PostToolUse" { // only tool calls overlap within one session
			event, marker = kind.build(t.conversation())
		}
		if f := t.start(event); f != nil {
			firings, markers = append(firings, f), append(markers, marker)
		}
	}
	const longestStartUp = 250 * time.Millisecond
	time.Sleep(min(burstSize*kind.elapsed/2, longestStartUp))
	t.finish(firings...)
	counts := t.awaitMarkers(markers)
	t.checks.Expect(checks.AllLand, len(counts) == len(markers), "%d of %d events that came at once are stored", len(counts), len(markers))
	most := slices.Max(append(slices.Collect(maps.Values(counts)), 0))
	t.checks.Expect(checks.OnceEach, most <= kind.records, "an event is stored %d times in a burst, and %d alone", most, kind.records)
}

// start starts an event's handlers, or returns nil once the trial has failed.
func (t *trial) start(event fixtures.Event) *firing {
	if t.ended() {
		return nil
	}
	err := t.session.transcribe(event)
	f, startErr := t.session.start(event)
	t.err = errors.Join(err, startErr)
	return f
}

// finish ends firings side by side. They share the machine, so a hook's own timeout does not apply.
func (t *trial) finish(firings ...*firing) {
	var running sync.WaitGroup
	for _, f := range firings {
		for i := range f.handlers {
			f.handlers[i].timeout = t.side.config.Timeout
		}
		running.Go(func() { t.session.finish(t.ctx, f) })
	}
	running.Wait()
	for _, f := range firings {
		t.noteFiring(f)
	}
}

func (t *trial) awaitMarkers(markers []string) map[string]int {
	settle := t.side.config.Settle
	t.session.await(t.ctx, patience{most: time.Duration(len(markers)) * settle, quiet: settle}, always)
	return t.count(markers...)
}

// storeWhileLocked holds the lock a little longer than the event takes. A hook that waits for it at all passes.
func storeWhileLocked(t *trial) {
	database, isDatabase := t.side.store.(*store.Database)
	if !isDatabase {
		t.skipped = "the store is not SQLite"
		return
	}
	c := t.conversation()
	stored := t.storedNotes(c)
	if len(stored) == 0 {
		return
	}
	c.turns++
	event, marker := stored[0].build(c)
	release := sync.OnceFunc(database.Lock(t.ctx))
	defer release()
	const margin = 150 * time.Millisecond
	timer := time.AfterFunc(stored[0].elapsed*3/2+margin, release)
	defer timer.Stop()
	if f := t.start(event); f != nil {
		t.finish(f)
	}
	if t.session.lingers() {
		time.Sleep(margin) // a writer in the background must meet the lock too
	}
	release()
	t.checks.Expect(checks.AllLand, len(t.awaitMarkers([]string{marker})) == 1,
		"the event is lost while another writer holds the store")
}
