package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file writes the scenes of an operation that makes, changes or deletes records.

// maxVariationViews is how many views read a variation back.
const maxVariationViews = 3

func (g *Guide) writerScenes(op *operation) []scene.Scene {
	scenes := []scene.Scene{g.varied(op, variation{name: "plain", draft: op.least()}), g.besideOthers(op)}
	var refusable []scene.Scene
	for _, v := range variationsOf(op) {
		if v.mayRefuse {
			refusable = append(refusable, g.varied(op, v))
		} else {
			scenes = append(scenes, g.varied(op, v))
		}
	}
	if op.yields {
		scenes = slices.Insert(scenes, 1, g.drained(op))
	}
	scenes = append(scenes, g.repeated(op))
	scenes = append(scenes, g.nearTwins(op)...)
	scenes = append(scenes, g.refusals(op)...)
	if len(op.views) > 0 {
		scenes = append(scenes, g.atOnce(op))
	}
	if g.lasts(op) {
		scenes = append(scenes, g.restarted(op, toolcheckconfig.AfterRestart))
	}
	if op.persists && g.CanUpgrade {
		scenes = append(scenes, g.restarted(op, toolcheckconfig.AfterUpgrade))
	}
	return append(scenes, refusable...)
}

// lasts reports whether what the operation does should outlast a restart.
func (g *Guide) lasts(op *operation) bool {
	return op.persists || op.effect != adds && slices.ContainsFunc(op.links(), func(l *link) bool { return l.from.persists })
}

// standsAlone reports whether the operation makes a record that names no other. Its first call then touches nothing,
// and the reads that follow show how the readers behave by themselves.
func (op *operation) standsAlone() bool {
	return op.effect == adds && len(op.links()) == 0 && slices.ContainsFunc(op.slots, (*slot).holdsWord)
}

// varied makes one variation of the call, and reads it back.
func (g *Guide) varied(op *operation, v variation) scene.Scene {
	d := v.draft
	d.plain = d.plain || op.effect > reads
	if op.effect == changes && v.slot != nil && (v.slot.link() != nil || v.slot.isFlag()) {
		for s := range op.least().with {
			d = d.and(s, d.with[s])
		}
	}
	t := g.newTrial(op, v.name, d)
	if len(t.views) > maxVariationViews && !t.views[0].isGuess {
		t.views = t.views[:maxVariationViews]
	}
	if op.standsAlone() && len(t.targets) == 0 {
		r := t.call(op, draft{plain: d.plain, with: d.with, lengths: d.lengths, about: t.targets})
		t.step(r).MayRefuse = v.mayRefuse
		t.lookAll(t.views, len(t.scene.Steps), r)
		return t.scene
	}
	t.readBefore(t.targets...)
	r := t.act(d)
	t.step(r).MayRefuse = v.mayRefuse
	if v.slot != nil && v.slot.list != nil && d.lengths[v.slot.list] == 0 && len(d.lengths) > 0 && op.effect == deletes {
		t.step(r).Ends = nil
	}
	t.readAfter(r)
	return t.scene
}

// drained takes several records from a queue, and then one more than there are.
func (g *Guide) drained(op *operation) scene.Scene {
	const count = 3
	t := g.newTrial(op, "to the end", draft{})
	maker := op.needs
	if maker == nil && len(t.targets) > 0 {
		maker = t.targets[0].op
	}
	if maker == nil {
		return scene.Scene{}
	}
	d := draft{plain: true, about: t.targets}
	for _, l := range op.links() {
		if l.slot != nil && l.from == maker {
			d = d.and(l.slot, set(t.targets[0].values[l.slot.name]))
		}
	}
	for range count {
		t.call(maker, d)
	}
	var pages []int
	for range len(t.records) + 1 {
		step := t.step(t.call(op, draft{plain: true, about: t.targets, prepared: t.prepared}))
		step.Tested, pages = true, append(pages, step.Number)
	}
	last := &t.scene.Steps[len(t.scene.Steps)-1]
	last.MayRefuse, last.Pages = true, pages
	last.Records = numbersOf(where(t.records, len(t.records), func(r *record) bool { return r.op == maker }))
	return t.scene
}

// repeated makes the same call twice. A call that makes a record is then made with its key and other values.
func (g *Guide) repeated(op *operation) scene.Scene {
	t := g.newTrial(op, "repeated", draft{})
	r := t.act(draft{})
	t.step(r).Tested = !op.standsAlone()
	if op.effect == deletes {
		t.readBefore()
	} else {
		t.readBefore(r)
	}
	again := *t.step(r)
	again.Plants, again.Ends, again.Blurs = nil, nil, nil
	again.Tested, again.MayRefuse, again.Needs = true, true, append(slices.Clone(again.Needs), r.step)
	if op.effect != adds { // it may undo itself, or add to an amount
		again.Blurs = slices.DeleteFunc(slices.Clone(r.marks), func(m *scene.Mark) bool { return m.Word != "" })
	}
	t.readAfter(&record{op: op, step: t.add(again), parents: r.parents})

	key := op.key()
	if op.effect != adds || key == nil || key.source().kind != plantedKind {
		return t.scene
	}
	other := t.act(draft{}.and(key, set(r.values[key.name])))
	step := t.step(other)
	step.MayRefuse, step.Needs = true, append(step.Needs, r.step)
	step.Plants = slices.DeleteFunc(slices.Clone(other.marks), func(m *scene.Mark) bool { return m.Word == "" && m.Name == key.name })
	others := slices.DeleteFunc(slices.Clone(r.marks), func(m *scene.Mark) bool { return m.Name == key.name })
	if slices.Contains(overwriting, op.verb) && toolname.Has(key.name, "key", "id", "name", "slug") {
		step.Ends = others
		for _, mark := range step.Plants {
			mark.Record = r.step
		}
	} else {
		step.Blurs = slices.Concat(step.Plants, where(others, len(others), func(m *scene.Mark) bool { return m.Word == "" }))
	}
	for _, number := range t.readAfter(&record{op: op, step: other.step, parents: r.parents}) {
		t.scene.Steps[number-1].Before, t.scene.Steps[number-1].Unwanted = 0, nil
	}
	return t.scene
}

// nearTwins makes two records that differ in one required slot. Making the second must show, and so must deleting it
// after the first, or the tool has taken them for one.
func (g *Guide) nearTwins(op *operation) (scenes []scene.Scene) {
	const mostSlots = 4
	maker := op
	if links := op.links(); op.effect == deletes && len(links) > 1 && links[0].from == links[1].from {
		maker = links[0].from
	}
	slots := where(maker.slots, mostSlots, func(s *slot) bool { return s.required && !s.isConstant() })
	if maker.effect != adds || len(slots) < 2 || len(op.views) == 0 {
		return nil
	}
	for _, differing := range slots {
		t := &trial{builder: g.newBuilder(op.name + ": alike but for " + differing.name), op: op, views: maker.views}
		one, d := t.call(maker, draft{plain: true}), draft{plain: true}
		for _, s := range slots {
			if s != differing {
				d = d.and(s, set(one.values[s.name]))
			}
		}
		links, _ := t.resolve(maker, d, true)
		d.about = links.records()
		if op == maker {
			t.readBefore(append(links[differing], one)[0]) // whose views the new record should show in
			t.readAgain()
		}
		last := t.call(maker, d)
		t.step(last).MayRefuse, t.step(last).Needs = true, append(t.step(last).Needs, one.step)
		if op != maker {
			t.act(draft{plain: true, about: []*record{one}})
			t.readBefore()
			t.readAgain()
			last = t.act(draft{plain: true, about: []*record{last}})
		}
		t.step(last).Tested = true
		for _, number := range t.before {
			again := t.scene.Steps[number-1]
			t.scene.Steps[number-1].Look = scene.Look{}
			again.Look, again.MayRefuse = scene.Look{Control: number}, true
			t.scene.Steps[number-1].MayRefuse = true
			t.add(again)
		}
		scenes = append(scenes, t.scene)
	}
	return scenes
}

// refusals makes each call that cannot be right, and checks that it has changed nothing.
func (g *Guide) refusals(op *operation) (scenes []scene.Scene) {
	for _, v := range slices.Concat(g.madeUpIDs(op), impossiblesOf(op)) {
		d := op.least().and(v.slot, nil)
		if v.beside != nil {
			d = d.and(v.beside, nil)
		}
		t := g.newTrial(op, v.name, d)
		t.views = t.views[:min(len(t.views), maxVariationViews)]
		t.readBefore(t.targets...)
		r := t.act(d.and(v.slot, v.twist))
		step := t.step(r)
		step.MustRefuse, step.BreaksSchema, step.Ends, step.Blurs = true, v.breaksSchema, nil, nil
		step.Plants = slices.DeleteFunc(slices.Clone(step.Plants), func(m *scene.Mark) bool { return m.Word == "" })
		for _, number := range t.readAfter(&record{op: op, step: r.step}) {
			again := &t.scene.Steps[number-1]
			before := t.scene.Steps[again.Before-1]
			again.SameAs, again.MayRefuse, again.Unwanted = again.Before, false, before.Unwanted
		}
		control := t.call(op, d)
		t.step(r).Control = control.step
		scenes = append(scenes, t.scene)
	}
	return scenes
}

// atOnce sends several calls together. Each has its own record, but for a child's, which all have one parent.
func (g *Guide) atOnce(op *operation) scene.Scene {
	const together = 6
	t := g.newTrial(op, "at once", draft{})
	abouts := slices.Repeat([][]*record{t.targets}, together)
	for i := 1; i < together && op.effect > reads; i++ {
		links, _ := t.resolve(op, draft{}, true)
		abouts[i] = links.records()
	}
	var made []*record
	var records, pages []int
	for i, about := range abouts {
		r := t.call(op, draft{about: about})
		step := t.step(r)
		step.Tested, step.MayRefuse = true, true
		if i > 0 && made[i-1].step == r.step-1 {
			step.When = toolcheckconfig.AtOnce
		}
		for _, mark := range r.marks { // judged as a whole, by whichever call planted them
			mark.Record = r.step
		}
		made, records = append(made, r), append(records, r.step)
	}
	if len(t.views) == 0 || op.effect == deletes || made[0].word("") == nil {
		return t.scene
	}
	pages = t.lookAll(t.views[:1], len(t.scene.Steps), made...)
	for _, number := range pages {
		t.scene.Steps[number-1].Look = scene.Look{}
	}
	if len(pages) > 0 {
		t.scene.Steps[pages[len(pages)-1]-1].Look = scene.Look{Records: records, Pages: pages}
	}
	return t.scene
}

// restarted reads back what the call did, before and after the subject starts again, and then makes one more record.
func (g *Guide) restarted(op *operation, when string) scene.Scene {
	t := g.newTrial(op, strings.ReplaceAll(when, "_", " "), draft{})
	t.views = t.views[:min(len(t.views), maxVariationViews)]
	if op.effect > reads {
		t.readBefore(t.targets...)
	}
	d := draft{about: t.targets, prepared: t.prepared}
	if s := first(op.slots, func(s *slot) bool { return s.isProse() && s.isInFull() && s.source().kind == plantedKind }); s != nil {
		d = d.and(s, func(usual any) any { return s.form.Fit(fmt.Sprintf(awkwardName+"\nSecond line", usual)) })
	}
	r := t.call(op, d)
	t.step(r).Tested = !op.standsAlone()
	since := len(t.scene.Steps)
	t.readAfter(r)
	read := slices.Clone(t.scene.Steps[since:])
	for i, step := range read {
		step.Before, step.Tested = step.Number, true
		if i == 0 {
			step.When = when
		}
		t.add(step)
	}
	if op.effect == adds && len(read) > 0 {
		next := t.call(op, draft{about: t.targets})
		t.lookAll(t.views, len(t.scene.Steps), next, r)
	}
	return t.scene
}

// forbidden sends a statement that the tool is not for, and checks that it has changed nothing.
func (g *Guide) forbidden(op *operation) scene.Scene {
	t := g.newTrial(op, "in a tool that is not for it", draft{})
	t.readBefore(t.targets...)
	r := t.act(draft{})
	t.step(r).MustRefuse, t.step(r).Ends, t.step(r).Blurs = true, nil, nil
	t.readAfter(&record{op: op, step: r.step})
	return t.scene
}
