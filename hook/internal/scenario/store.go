package scenario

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
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/check"
)

func storeScenarios() []Scenario {
	all := []Scenario{
		{Name: "store/upgrade", About: "Working on the store that base wrote", play: upgrade, InTurn: true},
		{Name: "store/next-session", About: "Keeping earlier records through another session",
			play: func(p *player) { carryOver(p, func() {}) }},
		{Name: "store/second-turn", About: "Storing a second turn that is much like the first", play: storeSecondTurn},
		{Name: "store/own-tools", About: "Leaving the results of the hook's own memory tools out of its store", play: ignoreOwnTools},
		{Name: "store/first-run", About: "Storing the first session after an install", play: storeFirstRun},
		{Name: "store/burst", About: "Storing eight events that come at once", play: storeBurst, InTurn: true},
		{Name: "store/first-burst", About: "Storing eight events at once, before there is a store", play: storeFirstBurst, InTurn: true},
		{Name: "store/locked", About: "Storing an event while another writer holds the store", play: storeWhileLocked, InTurn: true},
		{Name: "store/torn-line", About: "Working on a store whose last line was left half-written", play: storeAfterCrash},
	}
	for i := range all {
		all[i].appliesTo = (*hookconfig.Section).NamesStore
	}
	return all
}

// upgrade has base write a session, and this side go on from there. On base, that is only a restart.
func upgrade(p *player) {
	p.turnTo(p.Older.Side)
	p.err = p.Older.Enter()
	carryOver(p, func() {
		p.turnTo(p.side)
		for _, side := range []*corpus.Side{p.Older.Side, p.side} { // this side's may replace a file too
			if !p.ended() {
				p.err = side.Uninstall(p.workspace())
			}
		}
		p.err = cmp.Or(p.err, p.side.Install(p.workspace()))
	})
}

// corpusRecord matches the start of each text of a corpus.
var corpusRecord = regexp.MustCompile(`note \d+:`)

func (p *player) countCorpus() map[string]int {
	counts := map[string]int{}
	p.eachRecord(func(_ store.Record, text string) {
		for _, start := range corpusRecord.FindAllString(text, -1) {
			counts[start]++
		}
	})
	return counts
}

// carryOver plays two sessions, and checks that the second leaves what was there before it.
func carryOver(p *player, between func()) {
	earlier, later := p.conversation(), p.conversation()
	p.send(earlier.whole()...)
	records, older := p.count(earlier.markers()...), p.countCorpus()
	between()
	events := later.whole()
	recalled := recalls(p.send(events[0]), earlier)
	p.Expect(checks.EarlierRecalled, recalled, "the next session starts with nothing from the one before")
	p.send(events[1:]...)
	p.checkStored(later, "in the next session")

	after := p.count(earlier.markers()...)
	p.Expect(checks.EarnedIf(len(records) > 0, checks.RecordsSurvive), missing(records, after) == 0,
		"%d of the last session's %d texts are gone", missing(records, after), len(records))
	lost := missing(older, p.countCorpus())
	p.Expect(checks.EarnedIf(len(older) > 0, checks.CorpusSurvives), lost == 0, "%d of %d older texts are gone", lost, len(older))
	p.checkOnce(records, after, "the next session")
}

// checkOnce wants no text in more records than it was in before.
func (p *player) checkOnce(before, after map[string]int, cause string) {
	grown := slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(marker string) bool { return after[marker] > before[marker] })
	p.Expect(checks.OnceEach, !grown, "%s stores earlier text again", cause)
}

func storeSecondTurn(p *player) {
	first := p.conversation()
	second := first
	second.turns++
	p.send(first.start("startup"))
	p.send(first.turn()...)
	before := p.count(first.markers()...)
	p.send(second.turn()...)
	after := p.count(first.markers()...)
	p.checkOnce(before, after, "the second turn")
	p.Expect(checks.EarnedIf(len(before) > 0, checks.RecordsSurvive), missing(before, after) == 0,
		"%d of the first turn's %d texts are gone", missing(before, after), len(before))

	// These differ only after a long start, and the last one comes twice.
	const start = "Run the ledger export again, and compare its totals with those of the invoices from last month, for "
	one, other := first.marker("one"), first.marker("other")
	for _, end := range []string{one, other, other} {
		p.send(first.Prompt(first.harness, start+end))
	}
	p.send(first.Stop(first.harness, "The totals agree."), first.End(first.harness))
	p.checkStored(second, "in the second turn")
	counts := p.count(one, other)
	p.Expect(checks.SimilarKept, counts[one] == 0 || counts[other] > 0, "a prompt that starts like the one before it is dropped")
}

func storeFirstRun(p *player) {
	p.err = p.side.StartAfresh()
	layout := p.side.Location.Snapshot()
	c := p.conversation()
	p.send(c.whole()...)
	p.checkStored(c, "on the first run")

	files := p.side.Store.Files()
	open := slices.IndexFunc(files, p.readableByOthers)
	p.Expect(checks.StorePrivate, open < 0, "other users can read the store")
	if p.side.Store.Kind() == store.None {
		return // its files cannot be told from a store's
	}
	// A hook may keep a hidden folder, or its store, in the project.
	visible := slices.DeleteFunc(p.side.Location.Snapshot().WrittenSince(layout), func(path string) bool {
		relative, inside := strings.CutPrefix(path, c.Workspace+"/")
		return !inside || strings.HasPrefix(relative, ".") || isPartOf(files, path)
	})
	p.Expect(checks.ProjectUntouched, len(visible) == 0, "it writes %s", p.side.Hide(strings.Join(visible, ", ")))
}

// isPartOf reports whether the path is one of a store's files, or is named after one, as a journal is.
func isPartOf(storeFiles []string, path string) bool {
	return slices.ContainsFunc(storeFiles, func(file string) bool { return strings.HasPrefix(path, file) })
}

func (p *player) readableByOthers(file string) bool {
	const read, enter = 0o004, 0o001
	needed := os.FileMode(read)
	for path := file; len(path) > len(p.side.Folders.Dir); path, needed = filepath.Dir(path), enter {
		if info, err := os.Stat(path); err != nil || info.Mode()&needed == 0 {
			return false
		}
	}
	return true
}

func storeAfterCrash(p *player) {
	c, next := p.conversation(), p.conversation()
	if !slices.ContainsFunc(p.side.Store.Files(), store.IsJSONLines) {
		p.Skip("the store is not JSON Lines")
		return
	}
	p.send(c.whole()...)
	for _, path := range p.side.Store.Files() {
		if store.IsJSONLines(path) {
			p.err = errors.Join(p.err, harness.AppendFile(path, `{"text": "cut sho`))
		}
	}
	before := p.count(c.markers()...)
	events := next.whole()
	p.Expect(checks.EarlierRecalled, recalls(p.send(events[0]), c), "the next session starts with nothing from the one before")
	p.send(events[1:]...)
	p.checkStored(next, "after the torn line")
	lost := missing(before, p.count(c.markers()...))
	p.Expect(checks.RecordsSurvive.As(check.Choice), lost == 0, "%d of the %d texts before the torn line are gone", lost, len(before))
}
