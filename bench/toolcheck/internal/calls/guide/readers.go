package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file writes the scenes of an operation that reads.

// The most kinds of record that one reader is tried on, and the most other readers that show them beside it.
// Two readers often share their code, and so their faults.
const (
	maxMakers    = 4
	maxWitnesses = 2
)

// reading is a reader, and one kind of record that it shows.
type reading struct {
	*Guide
	op, maker *operation
	view      view
	// witness has other readers of those records, by which to tell whose fault a loss is. There may be none.
	witness []view
}

func (g *Guide) readerScenes(op *operation) (scenes []scene.Scene) {
	var readings []reading
	for _, maker := range g.operations {
		at := slices.IndexFunc(maker.views, func(v view) bool { return v.op == op && !v.isGuess })
		if maker.makesRecords() && at >= 0 {
			witness := where(maker.views, maxWitnesses, func(v view) bool { return v.op != op })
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
		step := r.read(b, r.view.draft(b, one).and(s, set(madeUp(s.link(), s, planted.Word(planted.Draw(r.Seed, s.name))))))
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
			step := r.read(b, r.view.draft(b, made).and(query, set(planted.Word(planted.Draw(r.Seed)))))
			step.Look = scene.Look{}
		}
		for _, s := range r.op.slots {
			value, l := any(nil), s.link()
			if v.slot != nil && l != nil && v.draft.lengths == nil {
				value = made.values[v.slot.name]
			}
			text, _ := value.(string)
			const longestQuery = 200
			isIndexed := slices.Contains(r.maker.views, view{op: r.op, by: v.slotName()}) && !r.op.findsAnything
			isSearched := l != nil && l.isQuery && isIndexed && len(text) < longestQuery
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
		shared := planted.Word(planted.Draw(r.Seed, b.scene.Name))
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
