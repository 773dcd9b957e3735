package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file writes the scenes of an operation that reads.

// maxMakers bounds the kinds of record that one reader is tried on.
const maxMakers = 4

// reading is a reader, and one kind of record that it shows.
type reading struct {
	*Guide
	op, maker *operation
	view      view
	// witness is another reader of those records, by which to tell whose fault a loss is. There may be none.
	witness []view
}

func (g *Guide) readerScenes(op *operation) (scenes []scene.Scene) {
	var readings []reading
	for _, maker := range g.operations {
		at := slices.IndexFunc(maker.views, func(v view) bool { return v.op == op && !v.isGuess })
		if maker.makesRecords() && at >= 0 {
			witness := where(maker.views, 1, func(v view) bool { return v.op != op })
			readings = append(readings, reading{g, op, maker, maker.views[at], witness})
		}
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return kinship(op, b.maker) - kinship(op, a.maker) })
	readings = readings[:min(len(readings), maxMakers)]

	b := g.newBuilder(op.name + ": at first")
	if len(op.links()) == 0 || len(readings) == 0 {
		b.call(op, draft{plain: true})
		scenes = append(scenes, b.scene)
	}
	if len(readings) == 0 {
		b = g.newBuilder(op.name + ": options")
		b.options(op, draft{plain: true})
		return append(scenes, b.scene)
	}
	main := readings[0]
	scenes = append(scenes, main.pages(), main.filters())
	for _, r := range readings {
		scenes = append(scenes, r.ordinary())
	}
	scenes = append(scenes, main.options(), main.nearMisses())
	for i, r := range readings {
		scenes = append(scenes, r.variations(maxVariations>>i)...)
	}
	return append(scenes, main.many())
}

func (r reading) begin(name string) *builder {
	return r.newBuilder(fmt.Sprintf("%s after %s: %s", r.op.name, r.maker.name, name))
}

// read adds the reader's call about a record, and returns its step.
func (r reading) read(b *builder, d draft) *scene.Step { return b.step(b.call(r.op, d)) }

// ordinary reads two full records in each way that shows them, and checks that reading has changed nothing.
func (r reading) ordinary() scene.Scene {
	b := r.begin("full records")
	one, other := b.call(r.maker, draft{}), b.call(r.maker, draft{})
	witnessed := b.lookAll(r.witness, 0, one, other)
	own := where(r.maker.views, maxViews, func(v view) bool { return v.op == r.op })
	b.lookAll(own, 0, one, other)
	b.lookAll(own[:1], len(b.scene.Steps), one) // now that it has shown the other
	if s := first(r.op.slots, func(s *slot) bool { return s.isItem && s.link() != nil }); s != nil {
		d := r.view.draft(b, one, other).and(s, nil)
		d.lengths = map[*schema.Form]int{s.list: 2}
		r.read(b, d)
	}
	for _, number := range witnessed {
		again := b.scene.Steps[number-1]
		again.SameAs, again.Tested = number, true
		b.add(again)
	}
	for _, s := range where(r.op.slots, 2, func(s *slot) bool { return s.required && s.link() != nil }) {
		control := r.read(b, r.view.draft(b, one)).Number
		step := r.read(b, r.view.draft(b, one).and(s, set(madeUp(s.link(), s, scene.Word(scene.Draw(r.Seed, s.name))))))
		step.Control, step.Unwanted, step.Unsure = control, numbersOf(b.records), nil
		step.MustRefuse = !s.link().isQuery && (s.link().slot == nil || s.link().slot == s.link().from.key())
		step.MayRefuse = !step.MustRefuse
	}
	return b.scene
}

func numbersOf(records []*record) []int {
	return lists.Keys(records, func(r *record) int { return r.step })
}

// variations reads back the first variations of the maker's call. A search or a filter asks by the varied value too.
func (r reading) variations(most int) (scenes []scene.Scene) {
	all := append([]variation{{name: "plain", draft: draft{plain: true}}}, variationsOf(r.maker)...)
	for _, v := range all[:min(len(all), most)] {
		b := r.begin(v.name)
		made := b.call(r.maker, v.draft)
		b.step(made).MayRefuse = v.mayRefuse
		b.lookAll(append([]view{r.view}, r.witness...), 0, made)
		if query := r.op.query(); query != nil { // a search that finds nothing looks at every field
			step := r.read(b, r.view.draft(b, made).and(query, set(scene.Word(scene.Draw(r.Seed)))))
			step.Look = scene.Look{}
		}
		for _, s := range r.op.slots {
			value, l := any(nil), s.link()
			if v.slot != nil && l != nil && v.draft.lengths == nil {
				value = made.values[v.slot.name]
			}
			text, _ := value.(string)
			isSearched := l != nil && l.isQuery && !r.op.findsAnything && slices.Contains(r.maker.views, view{op: r.op, by: v.slotName()}) && len(text) < 200
			if value != nil && value != "" && (isSearched || l.slot == v.slot && !l.isQuery) && s.form.Takes(value) {
				r.read(b, r.view.draft(b, made).and(s, set(value)))
			}
		}
		scenes = append(scenes, b.scene)
	}
	return scenes
}

func (v variation) slotName() string {
	if v.slot == nil {
		return ""
	}
	return v.slot.name
}

// siblings makes records that one call of the reader can show together, and returns that call's draft.
// It makes none for a reader of single records.
func (r reading) siblings(b *builder, count int, d draft) ([]*record, draft) {
	ask := r.view.draft(b)
	if query := r.op.query(); query != nil && ask.has(query) {
		text := r.maker.slotNamed(r.view.by)
		if text == nil || text.source().kind != plantedKind {
			return nil, ask
		}
		shared := scene.Word(scene.Draw(r.Seed, b.scene.Name))
		d = d.and(text, func(usual any) any { return text.form.Fit(fmt.Sprint(shared, " ", usual)) })
		ask = ask.and(query, set(shared))
	}
	var made []*record
	for i := range count {
		made = append(made, b.call(r.maker, d))
		for _, l := range r.op.links() {
			switch {
			case i > 0 || l.isQuery || l.from != r.maker:
			case l.slot == nil || l.slot == r.maker.key():
				return nil, ask
			default:
				d = d.and(l.slot, set(made[0].values[l.slot.name]))
			}
		}
		d.about = made[0].parents[:min(len(made[0].parents), 1)]
	}
	ask.about = made[:1]
	return made, ask
}

// readSet adds a call whose records are judged as a whole.
func (r reading) readSet(b *builder, d draft, made []*record) *scene.Step {
	step := r.read(b, d)
	step.Look = scene.Look{Records: numbersOf(made)}
	return step
}

// pages asks for a few records at a time, to the end, and in each order.
func (r reading) pages() scene.Scene {
	const count, size = 5, 2
	b := r.begin("pages")
	made, ask := r.siblings(b, count, draft{})
	if made == nil {
		return scene.Scene{Name: b.scene.Name}
	}
	r.read(b, ask).Unwanted = nil
	r.orders(b, ask, made)
	most := r.op.slotFor(limit)
	if most == nil {
		return b.scene
	}
	r.readSet(b, ask.and(most, set(1.0)), made).Limit = 1
	ask = ask.and(most, set(float64(size)))
	step := r.readSet(b, ask, made)
	step.Limit = size
	pages := []int{step.Number}
	next := first(r.op.slots, func(s *slot) bool { return s.purpose == offset || s.purpose == page || s.purpose == cursor })
	for turn := 1; next != nil && turn*size < count; turn++ {
		step = r.readSet(b, ask.and(next, set(placeOfPage(next, turn, size, step.Number))), nil)
		step.Needs = append(step.Needs, pages[turn-1])
		pages = append(pages, step.Number)
	}
	if next == nil {
		return b.scene
	}
	// The first page is read again to carry the verdict, since a later one is not asked for where its cursor is missing.
	step = r.readSet(b, ask, made)
	step.Pages = pages
	if next.purpose != cursor {
		step = r.read(b, ask.and(next, set(next.form.Fit(50.0))))
		step.MayRefuse, step.Unwanted = true, numbersOf(made)
	}
	return b.scene
}

// placeOfPage gives the argument that asks for a page after the first.
func placeOfPage(s *slot, turn, size, previous int) any {
	switch {
	case s.purpose == cursor:
		return toolcheckconfig.Reference{Call: previous, Field: "next_cursor"}.String()
	case s.purpose == offset:
		return float64(turn * size)
	case s.form.Default == 0.0 || s.form.Minimum != nil && *s.form.Minimum == 0:
		return float64(turn)
	}
	return float64(turn + 1)
}

// orders sorts the records by each key that is a field of theirs, and in each direction.
func (r reading) orders(b *builder, ask draft, made []*record) {
	key, way := r.op.slotFor(sortKey), r.op.slotFor(direction)
	type sorting struct {
		d  draft
		by string
	}
	sortings := []sorting{{d: ask}}
	if key != nil {
		for _, choice := range key.form.Enum[:min(len(key.form.Enum), maxViews)] {
			if s := r.maker.slotNamed(fmt.Sprint(choice)); s != nil {
				sortings = append(sortings, sorting{ask.and(key, set(choice)), s.name})
			}
		}
	}
	for _, sorted := range sortings {
		if way == nil && sorted.by != "" {
			r.readSet(b, sorted.d, made).Order = &scene.Order{By: sorted.by}
		}
		if way == nil {
			continue
		}
		for _, choice := range way.choices() {
			sign := directionOf(choice)
			if flag, isFlag := choice.(bool); isFlag {
				sign = directionOf(way.name) * map[bool]int{true: 1, false: -1}[flag]
			}
			r.readSet(b, sorted.d.and(way, set(choice)), made).Order = &scene.Order{By: sorted.by, Direction: sign}
		}
	}
}

func (s *slot) choices() []any {
	if s.isFlag() {
		return []any{true, false}
	}
	return s.form.Enum[:min(len(s.form.Enum), maxActions)]
}

// many lists more records than a page usually holds.
func (r reading) many() scene.Scene {
	const count = 26
	b := r.begin("many records")
	made, ask := r.siblings(b, count, draft{plain: r.op.query() == nil})
	if made == nil {
		return scene.Scene{Name: b.scene.Name}
	}
	step := r.readSet(b, ask, made)
	step.Pages = []int{step.Number}
	return b.scene
}

// options tries the reader's other arguments, on records in each state that one call can put them in.
func (r reading) options() scene.Scene {
	b := r.begin("options")
	made, ask := r.siblings(b, 3, draft{})
	if made == nil {
		ask.about = []*record{b.call(r.maker, draft{})}
	}
	movesState := func(op *operation) bool {
		takesValue := slices.ContainsFunc(op.slots, func(s *slot) bool { return s.isInFull() && s.link() == nil })
		return op.works && !op.slow && op.effect != reads && op.effect != adds && op.namesRecordsOf(r.maker) && !takesValue
	}
	var unsure []int
	for i, op := range where(r.operations, max(len(made)-1, 0), movesState) {
		step := b.step(b.call(op, draft{about: made[i+1 : i+2]}))
		step.MayRefuse, step.Ends, step.Blurs = true, nil, nil
		unsure = append(unsure, made[i+1].step)
	}
	if len(unsure) > 0 { // so that a wrong move is not taken for the reader's fault
		for _, number := range b.lookAll(r.witness, 0, made[0]) {
			b.scene.Steps[number-1].Unsure = unsure
		}
	}
	for _, number := range b.options(r.op, ask) {
		step := &b.scene.Steps[number-1]
		step.Unwanted, step.Unsure = nil, append(step.Unsure, unsure...)
	}
	// An option such as "any or all" shows only where a list names two records.
	if s := first(r.op.slots, func(s *slot) bool { return s.isItem && s.link() != nil && s.link().from == r.maker }); s != nil {
		ask = r.view.draft(b, b.makeFor(s.link()), b.makeFor(s.link())).and(s, nil)
		ask.lengths = map[*schema.Form]int{s.list: 2}
		b.options(r.op, ask)
	}
	return b.scene
}

// options varies each argument of a reader that names no record, and returns the steps. Each value is set against
// another that was given, since a value may rightly do what the default does.
func (b *builder) options(op *operation, ask draft) (steps []int) {
	usual := b.call(op, ask)
	again := *b.step(usual) // to show whether the result holds still
	again.Look, again.Plants = scene.Look{}, nil
	b.add(again)
	steps = append(steps, usual.step)
	read := func(d draft) *scene.Step {
		for name, value := range usual.values { // only the varied slot may differ
			if s := op.slotNamed(name); s.link() == nil && d.with[s] == nil {
				d = d.and(s, set(value))
			}
		}
		step := b.step(b.call(op, d))
		steps = append(steps, step.Number)
		return step
	}
	for _, s := range op.slots {
		if s.link() != nil || s.unusable || s.purpose != content && (s.purpose != limit || len(b.records) > 0) && s.purpose != sortKey {
			continue
		}
		previous := 0
		for _, value := range optionValues(b, s) {
			step := read(ask.and(s, set(value)))
			step.Control = previous
			if earlier := b.scene.Step(previous); earlier != nil && earlier.Control == 0 {
				earlier.Control = step.Number
			}
			previous = step.Number
		}
		if s.source().kind == timeKind && boundOf(s.name) != 0 {
			read(ask.and(s, nil)).Look = scene.Look{Control: usual.step, MayAgree: true}
		}
	}
	if len(b.records) == 0 { // some arguments count only together
		ask.plain = false
		b.call(op, ask)
	}
	for _, v := range variationsOf(op) {
		if v.slot.link() == nil && len(v.slot.choices()) == 0 {
			d := ask.and(v.slot, v.draft.with[v.slot])
			d.lengths = v.draft.lengths
			step := b.step(b.call(op, d))
			step.MayRefuse = v.mayRefuse
			step.Reads = step.Echoes
		}
	}
	for _, v := range impossiblesOf(op) {
		if !v.breaksSchema {
			step := b.step(b.call(op, ask.and(v.slot, v.twist)))
			step.MustRefuse, step.Plants, step.Look = true, nil, scene.Look{Control: usual.step}
		}
	}
	return steps
}

// optionValues gives values for a slot that should not all give one result.
func optionValues(b *builder, s *slot) (values []any) {
	switch {
	case len(s.choices()) > 0:
		return s.choices()
	case s.purpose == limit:
		return []any{1.0, 2.0}
	case s.source().kind == timeKind && boundOf(s.name) != 0:
		sample := fmt.Sprint(s.source().value(seat{day: longAgo}))
		if len(sample) > len("2001-") && strings.HasPrefix(sample, "20") {
			return []any{"2001" + sample[4:], "2040" + sample[4:]}
		}
	case s.isConstant():
		return append([]any{s.source().value(seat{})}, otherValues(s)...)
	}
	for ordinal := range 2 {
		at := b.seat(&record{op: &operation{}, ordinal: ordinal, step: -ordinal}, s, ordinal)
		at.ordinal = ordinal
		values = append(values, fit(s.form, s.source().value(at)))
	}
	return values
}

// nearMisses asks for a record by a value that is nearly its own. A search should forgive case, and a filter nothing.
func (r reading) nearMisses() scene.Scene {
	b := r.begin("near misses")
	for _, s := range r.op.slots {
		l := s.link()
		if l == nil || l.slot == nil || l.from != r.maker && !l.isQuery || l.slot.source().kind != plantedKind || r.op.findsAnything {
			continue
		}
		made := b.call(r.maker, draft{}.and(askedBy(r.maker, l), nil))
		ask := r.view.draft(b, made).and(s, nil)
		if made.word("") == nil {
			continue
		}
		r.read(b, ask)
		asking := func(change func(string) string) *scene.Step {
			return r.read(b, ask.and(s, func(usual any) any { return s.form.Fit(change(fmt.Sprint(usual))) }))
		}
		shorter := func(text string) string { return text[:max(len(text)-2, 1)] }
		saysSo := toolname.Has(s.form.Description+" "+r.op.tool.Description, "regex", "regular", "glob", "wildcard", "wildcards", "pattern")
		if l.isQuery || toolname.Has(s.form.Description, "insensitive", "insensitively") {
			asking(strings.ToUpper)
		}
		if l.isQuery || toolname.Has(s.form.Description, "substring", "partial", "contains", "prefix") {
			asking(shorter)
		} else {
			step := asking(shorter)
			step.MayRefuse, step.Unwanted = true, numbersOf(b.records)
		}
		for _, wildcard := range []string{"_", "."} {
			if step := asking(func(text string) string { return text[:1] + wildcard + text[min(2, len(text)):] }); !saysSo {
				step.MayRefuse, step.Unwanted = true, numbersOf(b.records)
			}
		}
		if l.isQuery {
			if words := where(made.marks, 2, func(m *scene.Mark) bool {
				return m.Word != "" && slices.Contains(r.maker.views, view{op: r.op, by: m.Name})
			}); len(words) == 2 {
				asking(func(string) string { return words[1].Word + " " + words[0].Word })
			}
			text := askedBy(r.maker, l)
			loud := b.call(r.maker, draft{}.and(text, func(usual any) any { return text.form.Fit(strings.ToUpper(fmt.Sprint(usual))) }))
			r.read(b, r.view.draft(b, loud).and(s, nil))
			step := asking(func(string) string { return "" })
			step.MayRefuse, step.Look = true, scene.Look{}
		}
	}
	return b.scene
}

// askedBy returns the maker's slot that a link asks by.
func askedBy(maker *operation, l *link) *slot {
	if l.from == maker {
		return l.slot
	}
	if key := maker.key(); key != nil {
		return key
	}
	return l.slot
}
