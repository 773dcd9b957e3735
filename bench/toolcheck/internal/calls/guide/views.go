package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
)

// view is a reading call that shows what an operation did.
type view struct {
	op *operation
	// by names the mark that its query looks for, if it has one.
	by string
	// isGuess says that it was not seen to show anything.
	isGuess bool
}

// The most readers that are tried as views of one operation, and the most views that it keeps.
const (
	maxViewsTried = 10
	maxViews      = 6
)

// draft gives the view's call about a record.
func (v view) draft(b *builder, about ...*record) draft {
	d := b.wide(v.op, draft{about: about, by: v.by})
	if s := v.op.query(); s != nil && v.by != "" {
		return d.and(s, nil)
	}
	return d
}

// query returns the slot with which a reader searches the records, or nil.
func (op *operation) query() *slot {
	return first(op.slots, func(s *slot) bool { return s.link() != nil && s.link().isQuery })
}

// look adds the view's call, unless it would need another record. It returns the step's number, or 0.
func (b *builder) look(v view, about ...*record) int {
	d := v.draft(b, about...)
	if _, found := b.resolve(v.op, d, false); !found {
		return 0
	}
	return b.call(v.op, d).step
}

// lookAll adds each view's call about each record, less those that the scene has made since that step.
func (b *builder) lookAll(views []view, since int, records ...*record) (steps []int) {
	for _, about := range records {
		for _, v := range views {
			number := b.look(v, about)
			if number == 0 {
				continue
			}
			text := b.scene.Steps[number-1].Text()
			isRepeat := slices.ContainsFunc(b.scene.Steps[since:number-1], func(step scene.Step) bool { return step.Text() == text })
			if isRepeat {
				b.scene.Steps = b.scene.Steps[:number-1]
			} else {
				steps = append(steps, number)
			}
		}
	}
	return steps
}

// proof is a call whose result showed a planted word.
type proof struct {
	call mcp.Call
	word string
}

// findViews learns which readers show what those operations do. One that shows records and changes none is a reader too.
func (e *explorer) findViews(isDue func(*operation) bool) {
	for _, op := range e.operations {
		if isDue(op) && op.works && op.writes() && !op.slow && !op.viewed && op.mayKeepRecords() {
			e.findViewsOf(op)
		}
	}
}

func (e *explorer) findViewsOf(op *operation) {
	readers := where(e.operations, len(e.operations), func(other *operation) bool { return other.works && !other.slow && !other.writes() })
	slices.SortStableFunc(readers, func(x, y *operation) int { return cmp.Compare(kinship(y, op), kinship(x, op)) })
	readers = readers[:min(len(readers), maxViewsTried)]

	b, p := e.begin()
	links, _ := b.resolve(op, draft{}, true)
	before := map[string]int{}
	for _, reader := range readers {
		if number := b.look(view{op: reader}, links.records()...); number != 0 {
			before[b.scene.Steps[number-1].Text()] = number
		}
	}
	r := b.call(op, draft{about: links.records()})
	var tried []view
	var steps []int
	for _, v := range viewsToTry(readers, r) {
		if number := b.look(v, r); number != 0 {
			tried, steps = append(tried, v), append(steps, number)
		}
	}
	decoys := map[*operation]int{} // searches for a word that no record has
	for _, v := range tried {
		if v.by != "" && decoys[v.op] == 0 {
			decoys[v.op] = b.call(v.op, v.draft(b, r).and(v.op.query(), set(planted.Word(planted.Draw(e.Seed))))).step
		}
	}
	e.play(b, p)
	for reader, decoy := range decoys {
		reader.findsAnything = reader.findsAnything || attempt{Played: p.Take[decoy]}.wordOf(r) != ""
	}

	var showing, changing []view
	for i, v := range tried {
		got := attempt{Played: p.Take[steps[i]]}
		earlier, wasAsked := p.Take[before[b.scene.Steps[steps[i]-1].Text()]]
		isList := len(v.op.links()) == 0 && v.by == "" && overlap(v.op.nouns, op.nouns)
		switch word := got.wordOf(r); {
		case v.by != "" && v.op.findsAnything && (r.word("") == nil || v.by != r.word(op.keyName()).Name):
		case word != "":
			showing = append(showing, v)
			op.isShown, v.op.showsRecords = true, true
			e.proofs[op] = proof{got.Call, word}
			e.noteListedID(op, r, v, got)
		case isList:
			changing = append(changing, v)
		case wasAsked && facts.Differ(earlier.Reply.Text, got.Reply.Text) && !got.Failed():
			changing = append(changing, v)
		case v.by == "" && v.op.namesRecordsOf(op) && p.Take.Worked(b.scene.Steps[steps[i]-1]):
			changing = append(changing, v)
		}
	}
	op.views, op.viewed = spread(slices.Concat(showing, changing)), true
	own := attempt{Played: p.Take[r.step]}
	showsRecord := slices.ContainsFunc(r.parents, func(parent *record) bool { return own.wordOf(parent) != "" })
	if op.effect == unknown && !op.opens() && !op.yields && len(op.views) == 0 && (showsRecord || len(op.links()) == 0 && len(op.ids) == 0) {
		op.becomeReader(r.parents)
		return
	}
	// It may have had nothing left to do, where a fresh workspace would give it something.
	if len(op.views) == 0 && (!p.Take.Worked(*b.step(r)) || r.word("") == nil) {
		for _, reader := range where(readers, maxViews, func(reader *operation) bool { return len(reader.links()) == 0 }) {
			op.views = append(op.views, view{op: reader, isGuess: true})
		}
	}
}

func (op *operation) keyName() string {
	if key := op.key(); key != nil {
		return key.name
	}
	return ""
}

func (op *operation) namesRecordsOf(maker *operation) bool {
	return slices.ContainsFunc(op.links(), func(l *link) bool { return l.from == maker })
}

// becomeReader is for an operation whose name told nothing, and whose own result is all that it does.
func (op *operation) becomeReader(shown []*record) {
	op.effect = reads
	for _, s := range op.slots {
		s.purpose = purposeOf(s, reads)
	}
	for _, parent := range shown {
		parent.op.views = spread(append(parent.op.views, view{op: op}))
	}
}

// viewsToTry has each reader once, and a search once more for each of the record's first texts.
func viewsToTry(readers []*operation, r *record) (views []view) {
	const mostTexts = 3
	for _, reader := range readers {
		query := reader.query()
		texts := where(r.marks, mostTexts, func(m *scene.Mark) bool { return m.Word != "" && query != nil })
		if len(r.parents) > 0 && r.parents[0].word("") != nil && query != nil { // a hit may bring what belongs to it
			texts = append(texts, r.parents[0].word(r.parents[0].op.keyName()))
		}
		if query == nil || !query.required || len(texts) == 0 {
			views = append(views, view{op: reader})
		}
		for _, mark := range texts {
			views = append(views, view{op: reader, by: mark.Name})
		}
	}
	return views
}

// spread keeps the first few views, with a view of each reader before a second of any.
func spread(views []view) []view {
	var firsts, others []view
	for _, alike := range lists.GroupBy(lists.Unique(views), func(v view) *operation { return v.op }) {
		firsts, others = append(firsts, alike[0]), append(others, alike[1:]...)
	}
	views = append(firsts, others...)
	return views[:min(len(views), maxViews)]
}

// noteListedID learns a record's id from a listing, where the call that made the record gives none.
func (e *explorer) noteListedID(op *operation, r *record, v view, got attempt) {
	if len(op.ids) > 0 || !op.makesRecords() || v.op.namesRecordsOf(op) || r.word("") == nil || v.by != "" {
		return
	}
	if value, found := output.Read(got.Reply.Text).Find("id", r.word("").Word, got.Call.Arguments); found && len(op.links()) == 0 {
		op.ids = []idField{{label: "id", example: value, lister: v.op}}
	}
}

// findListedIDs reports whether a listing has given an id that an operation may have been waiting for.
func (e *explorer) findListedIDs() bool {
	isListed := func(op *operation) bool { return len(op.ids) > 0 && op.ids[0].lister != nil }
	return slices.ContainsFunc(e.operations, isListed)
}

// findWhatPersists starts the subject again, and asks once more for each operation's record.
func (e *explorer) findWhatPersists() {
	if len(e.proofs) == 0 || e.err != nil {
		return
	}
	e.err = e.stage.Restart(e.ctx)
	b, p := e.begin()
	e.play(b, p)
	for _, op := range e.operations {
		proved, found := e.proofs[op]
		if !found || e.err != nil {
			continue
		}
		var replies []mcp.Reply
		replies, e.err = e.stage.Call(e.ctx, proved.call)
		op.persists = e.err == nil && strings.Contains(strings.ToLower(replies[0].Text), proved.word)
	}
}
