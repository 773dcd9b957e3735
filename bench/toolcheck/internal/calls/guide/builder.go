package guide

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// builder writes one scene. A call that names a record gets one: from those that it is about, or else a new one.
type builder struct {
	guide   *Guide
	scene   scene.Scene
	records []*record
	made    map[*operation]int
	// isSteady gives an argument the same value in each call of the scene, and leaves its replies to the caller.
	isSteady bool
	// filled is set in a scene whose calls all get the same replies.
	filled map[*upstream.Route]filled
}

// record is a call of a scene, with what it gave its slots.
type record struct {
	op      *operation
	step    int
	ordinal int
	// values has each slot's, by name. In a list it is the first item's.
	values map[string]any
	marks  []*scene.Mark
	// parents are the records that it names, the one that needs the most others first.
	parents []*record
	// listedAt is the step that shows its id, if its own result does not.
	listedAt int
	// wasYielded says that a call which hands out the next record should have handed out this one.
	wasYielded bool
}

// draft says how a call departs from a full one.
type draft struct {
	// plain leaves out the optional slots.
	plain bool
	about []*record
	// with has the slots that the call has in any case. One with a function gets what that makes of its usual value.
	with map[*slot]twist
	// lengths has those of lists.
	lengths map[*schema.Form]int
	// by names the mark that a query looks for.
	by string
	// prepared is the call that the operation needs first, if the scene has made it already.
	prepared *record
}

// twist changes a slot's usual value.
type twist func(usual any) any

func set(value any) twist { return func(any) any { return value } }

// and returns the draft with one more slot.
func (d draft) and(s *slot, change twist) draft {
	d.with = maps.Clone(d.with)
	if d.with == nil {
		d.with = map[*slot]twist{}
	}
	d.with[s] = change
	return d
}

// inScopeOf returns the draft with the scopes of the first record that the call is about.
func (d draft) inScopeOf(op *operation, about []*record) draft {
	for _, s := range op.slots {
		if _, isNamed := d.with[s]; !s.isScope || isNamed || len(about) == 0 {
			continue
		}
		if scoped := first(family(about[0]), func(r *record) bool { return r.values[s.name] != nil }); scoped != nil {
			d = d.and(s, set(scoped.values[s.name]))
		}
	}
	return d
}

func (d draft) has(s *slot) bool {
	_, isNamed := d.with[s]
	return isNamed || s.required || !d.plain && s.isInFull()
}

func (g *Guide) newBuilder(name string) *builder {
	b := &builder{guide: g, scene: scene.Scene{Name: name}, made: map[*operation]int{}}
	for _, op := range where(g.operations, 2, func(op *operation) bool { return op.works && op.opens() && op.depth() == 0 }) {
		b.step(b.call(op, draft{plain: true})).MayRefuse = true
	}
	b.records = nil
	return b
}

func (b *builder) step(r *record) *scene.Step { return &b.scene.Steps[r.step-1] }

func (b *builder) add(step scene.Step) int {
	step.Number = len(b.scene.Steps) + 1
	b.scene.Steps = append(b.scene.Steps, step)
	return step.Number
}

// family lists the records, and all that they name.
func family(records ...*record) (all []*record) {
	for _, r := range records {
		all = append(append(all, r), family(r.parents...)...)
	}
	return lists.Unique(all)
}

// accepts reports whether the record can fill the link. One that a like operation made will do.
func (l *link) accepts(r *record) bool {
	switch {
	case r.step == 0:
		return false
	case l.isQuery:
		return r.op.effect <= unknown && r.word("") != nil
	case r.op != l.from && (r.op.effect > unknown || !slices.Equal(r.op.nouns, l.from.nouns) || r.op.depth() != l.from.depth()):
		return false
	case l.slot != nil:
		return r.values[l.slot.name] != nil
	}
	return len(r.op.ids) > 0
}

// word returns the record's mark of that name, or else its first that has a word.
func (r *record) word(name string) *scene.Mark {
	named := first(r.marks, func(m *scene.Mark) bool { return m.Word != "" && m.Name == name })
	return cmp.Or(named, first(r.marks, func(m *scene.Mark) bool { return m.Word != "" }))
}

// linked says which record fills each link of a call, for each item of its list.
type linked map[*slot][]*record

func (l linked) records() (all []*record) {
	for _, records := range l {
		all = append(all, records...)
	}
	slices.SortFunc(all, func(a, b *record) int {
		return cmp.Or(cmp.Compare(b.op.depth(), a.op.depth()), cmp.Compare(a.step, b.step))
	})
	return lists.Unique(all)
}

// resolve finds the records that a call names. It makes those that are lacking, unless it may not.
// Two slots that ask for the same field get two records, as the two ends of a relation do.
func (b *builder) resolve(op *operation, d draft, mayMake bool) (linked, bool) {
	slots := where(op.slots, maxSlots, func(s *slot) bool { return d.has(s) && s.link() != nil })
	slices.SortStableFunc(slots, func(x, y *slot) int { return cmp.Compare(y.link().from.depth(), x.link().from.depth()) })
	about, found, taken := family(d.about...), linked{}, map[link][]*record{}
	for _, s := range slots {
		l := s.link()
		for range max(d.lengths[s.list], 1) {
			isFree := func(r *record) bool { return l.accepts(r) && !slices.Contains(taken[*l], r) }
			isAskedBy := func(r *record) bool { return isFree(r) && l.isQuery && r.word(d.by).Name == d.by }
			r := cmp.Or(first(about, isAskedBy), first(about, isFree))
			if r == nil && !mayMake && l.from.effect != reads {
				return nil, false
			}
			if r == nil {
				r = b.makeFor(l)
				about = family(append(about, r)...)
			}
			found[s], taken[*l] = append(found[s], r), append(taken[*l], r)
		}
	}
	return found, true
}

func (b *builder) makeFor(l *link) *record {
	d := draft{plain: l.from.effect == reads}
	if l.slot != nil {
		d = d.and(l.slot, nil)
	}
	return b.call(l.from, d)
}

// valueOf gives what a link takes from a record.
func (b *builder) valueOf(l *link, r *record, by string) any {
	switch {
	case l.isQuery:
		return r.word(cmp.Or(by, l.slot.name)).Word
	case l.slot != nil:
		return r.values[l.slot.name]
	case l.id.lister == nil || r.word("") == nil:
		return toolcheckconfig.Reference{Call: r.step, Field: l.id.label}.String()
	}
	if r.listedAt == 0 {
		r.listedAt = b.call(l.id.lister, b.wide(l.id.lister, draft{about: []*record{r}})).step
	}
	return toolcheckconfig.Reference{Call: r.listedAt, Field: l.id.label, Near: r.word("").Word}.String()
}

// wide returns the draft of a reading call that asks for as many records as it may.
func (b *builder) wide(op *operation, d draft) draft {
	d.plain = true
	if s := op.slotFor(limit); s != nil && d.with[s] == nil {
		return d.and(s, nil)
	}
	return d
}

// call adds a call of the operation, after any that it needs.
func (b *builder) call(op *operation, d draft) *record {
	links, _ := b.resolve(op, d, true)
	d = d.inScopeOf(op, slices.Concat(links.records(), d.about))
	r := &record{op: op, values: map[string]any{}, parents: links.records(), ordinal: b.made[op]}
	step := scene.Step{Writes: op.writes(), SoundsDoubtful: op.soundsDoubtful}
	if len(op.ids) > 0 && op.ids[0].lister == nil && op.writes() {
		step.ID = op.ids[0].label
	}
	if d.prepared == nil {
		d.prepared = b.prepare(op, d, r.parents)
	}
	if d.prepared != nil {
		step.Needs = append(step.Needs, d.prepared.step)
	}
	if op.effect == changes && len(r.parents) > 0 {
		r.ordinal = r.parents[0].ordinal + 1 // so that its choices are not the record's own
	}
	linkValues := map[*slot][]any{}
	for _, s := range op.slots {
		for _, parent := range links[s] {
			linkValues[s] = append(linkValues[s], b.valueOf(s.link(), parent, d.by))
			step.Needs = append(step.Needs, parent.step)
		}
	}
	r.step = len(b.scene.Steps) + 1
	step.Tool, step.Arguments = op.tool.Name, b.arguments(r, d, linkValues)
	for _, reference := range toolcheckconfig.ReferencesIn(step.Arguments) {
		step.Needs = append(step.Needs, reference.Call)
	}
	for name := range step.Arguments {
		isNeeded := func(s *slot) bool {
			_, isNamed := d.with[s]
			return s.top == name && (s.required || isNamed && s.purpose != limit)
		}
		if op.render == nil && op.fixed[name] == nil && !slices.ContainsFunc(op.slots, isNeeded) && !slices.Contains(op.tool.Form.Required, name) {
			step.Optional = append(step.Optional, name)
		}
	}
	step.Needs = lists.Unique(step.Needs)
	b.describe(&step, r, links, d)
	if op.web != nil && !b.isSteady {
		step.Replies, _ = b.replies(r, upstream.Filling{})
	}
	b.add(step)
	if b.isSteady {
		return r
	}
	b.made[op]++
	if op.effect <= unknown {
		b.records = append(b.records, r)
	}
	return r
}

// prepare adds the call that the operation needs first, if it needs one. A choice that the draft sets is made there too,
// so that what is taken from a place has been put there.
func (b *builder) prepare(op *operation, d draft, parents []*record) *record {
	if op.needs == nil {
		return nil
	}
	first := draft{about: slices.Concat(parents, d.about)}
	for _, own := range op.slots {
		for _, theirs := range op.needs.slots {
			if d.with[own] != nil && own.twins == 0 && len(own.form.Enum) > 0 && theirs.source().kind == own.source().kind {
				first = first.and(theirs, func(usual any) any { return theirs.form.Fit(d.with[own](usual)) })
			}
		}
	}
	return b.call(op.needs, first)
}
