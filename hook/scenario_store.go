package hook

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

func storeScenarios() []scenario {
	all := []scenario{
		{name: "store/upgrade", about: "Working on the store that base wrote", play: upgrade, inTurn: true},
		{name: "store/next-session", about: "Keeping earlier records through another session",
			play: func(t *trial) { carryOver(t, func() {}) }},
		{name: "store/second-turn", about: "Storing a second turn that is much like the first", play: storeSecondTurn},
		{name: "store/own-tools", about: "Leaving the results of the hook's own memory tools out of its store", play: ignoreOwnTools},
		{name: "store/first-run", about: "Storing the first session after an install", play: storeFirstRun},
		{name: "store/burst", about: "Storing eight events that come at once", play: storeBurst, inTurn: true},
		{name: "store/first-burst", about: "Storing eight events at once, before there is a store", play: storeFirstBurst, inTurn: true},
		{name: "store/locked", about: "Storing an event while another writer holds the store", play: storeWhileLocked, inTurn: true},
		{name: "store/torn-line", about: "Working on a store whose last line was left half-written", play: storeAfterCrash},
	}
	for i := range all {
		all[i].appliesTo = (*hookconfig.Section).NamesStore
	}
	return all
}

// upgrade has base write a session, and this side go on from there. On base, that is only a restart.
func upgrade(t *trial) {
	t.session.side = t.older.side
	t.err = t.enter(t.older)
	carryOver(t, func() {
		t.session.stop()
		t.session.side = t.side
		workspace := t.side.dirs.session.Workspace
		for _, plugin := range []*plugin{t.older.side.plugin, t.side.plugin} { // this side's may replace a file too
			if plugin != nil && !t.ended() {
				t.err = plugin.uninstall(workspace)
			}
		}
		t.err = cmp.Or(t.err, t.side.install(workspace))
	})
}

// corpusRecord matches the start of each text of a corpus.
var corpusRecord = regexp.MustCompile(`note \d+:`)

func (t *trial) countCorpus() map[string]int {
	counts := map[string]int{}
	t.eachRecord(func(_ store.Record, text string) {
		for _, start := range corpusRecord.FindAllString(text, -1) {
			counts[start]++
		}
	})
	return counts
}

// carryOver plays two sessions, and checks that the second leaves what was there before it.
func carryOver(t *trial, between func()) {
	earlier, later := t.conversation(), t.conversation()
	t.send(earlier.whole()...)
	records, corpus := t.count(earlier.markers()...), t.countCorpus()
	between()
	events := later.whole()
	recalled := recalls(t.send(events[0]), earlier)
	t.checks.Expect(checks.EarlierRecalled, recalled, "the next session starts with nothing from the one before")
	t.send(events[1:]...)
	t.checkStored(later, "in the next session")

	after := t.count(earlier.markers()...)
	t.checks.Expect(checks.EarnedIf(len(records) > 0, checks.RecordsSurvive), missing(records, after) == 0,
		"%d of the last session's %d texts are gone", missing(records, after), len(records))
	lost := missing(corpus, t.countCorpus())
	t.checks.Expect(checks.EarnedIf(len(corpus) > 0, checks.CorpusSurvives), lost == 0, "%d of %d older texts are gone", lost, len(corpus))
	t.checkOnce(records, after, "the next session")
}

// checkOnce wants no text in more records than it was in before.
func (t *trial) checkOnce(before, after map[string]int, cause string) {
	grown := slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(marker string) bool { return after[marker] > before[marker] })
	t.checks.Expect(checks.OnceEach, !grown, "%s stores earlier text again", cause)
}

func storeSecondTurn(t *trial) {
	first := t.conversation()
	second := first
	second.turns++
	t.send(first.start("startup"))
	t.send(first.turn()...)
	before := t.count(first.markers()...)
	t.send(second.turn()...)
	after := t.count(first.markers()...)
	t.checkOnce(before, after, "the second turn")
	t.checks.Expect(checks.EarnedIf(len(before) > 0, checks.RecordsSurvive), missing(before, after) == 0,
		"%d of the first turn's %d texts are gone", missing(before, after), len(before))

	// These differ only after a long start, and the last one comes twice.
	const start = "Run the ledger export again, and compare its totals with those of the invoices from last month, for "
	one, other := first.marker("one"), first.marker("other")
	for _, end := range []string{one, other, other} {
		t.send(first.Prompt(first.harness, start+end))
	}
	t.send(first.Stop(first.harness, "The totals agree."), first.End(first.harness))
	t.checkStored(second, "in the second turn")
	counts := t.count(one, other)
	t.checks.Expect(checks.SimilarKept, counts[one] == 0 || counts[other] > 0, "a prompt that starts like the one before it is dropped")
}

// startAfresh leaves the folders as they are before any hook has run.
func (t *trial) startAfresh() {
	t.err = errors.Join(t.side.dirs.create(), t.side.install(t.side.dirs.session.Workspace))
}

func storeFirstRun(t *trial) {
	t.startAfresh()
	layout := t.side.location.Snapshot()
	c := t.conversation()
	t.send(c.whole()...)
	t.checkStored(c, "on the first run")

	files := t.side.store.Files()
	open := slices.IndexFunc(files, t.readableByOthers)
	t.checks.Expect(checks.StorePrivate, open < 0, "other users can read the store")
	if t.side.store.Kind() == store.None {
		return // its files cannot be told from a store's
	}
	// A hook may keep a hidden folder, or its store, in the project.
	visible := slices.DeleteFunc(t.side.location.Snapshot().WrittenSince(layout), func(path string) bool {
		relative, inside := strings.CutPrefix(path, c.Workspace+"/")
		ofStore := slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(path, file) })
		return !inside || strings.HasPrefix(relative, ".") || ofStore
	})
	t.checks.Expect(checks.ProjectUntouched, len(visible) == 0, "it writes %s", t.side.hide(strings.Join(visible, ", ")))
}

func (t *trial) readableByOthers(file string) bool {
	const read, enter = 0o004, 0o001
	needed := os.FileMode(read)
	for path := file; len(path) > len(t.side.dirs.dir); path, needed = filepath.Dir(path), enter {
		if info, err := os.Stat(path); err != nil || info.Mode()&needed == 0 {
			return false
		}
	}
	return true
}

func storeAfterCrash(t *trial) {
	c, next := t.conversation(), t.conversation()
	if !slices.ContainsFunc(t.side.store.Files(), store.IsJSONLines) {
		t.skipped = "the store is not JSON Lines"
		return
	}
	t.send(c.whole()...)
	for _, path := range t.side.store.Files() {
		if store.IsJSONLines(path) {
			t.err = errors.Join(t.err, appendFile(path, `{"text": "cut sho`))
		}
	}
	before := t.count(c.markers()...)
	events := next.whole()
	t.checks.Expect(checks.EarlierRecalled, recalls(t.send(events[0]), c), "the next session starts with nothing from the one before")
	t.send(events[1:]...)
	t.checkStored(next, "after the torn line")
	lost := missing(before, t.count(c.markers()...))
	t.checks.Expect(checks.RecordsSurvive.As(check.Choice), lost == 0, "%d of the %d texts before the torn line are gone", lost, len(before))
}
