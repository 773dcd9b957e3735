package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file writes the scene in which a call must leave other records alone, and move counts and sums.

// besideOthers makes the usual call beside records that it must leave alone.
func (g *Guide) besideOthers(op *operation) scene.Scene {
	t := g.newTrial(op, "beside other records", draft{})
	maker := op
	if len(t.targets) > 0 {
		maker = t.targets[0].op
	}
	var bystanders []*record
	if maker.makesRecords() && len(t.views) > 0 {
		if op.effect == changes {
			t.made[maker] = 0 // so that it has the target's choices, and none of the new ones
		}
		bystanders = append(bystanders, t.call(maker, t.nearlyLike(maker)))
	}
	for _, child := range where(g.operations, 2, func(child *operation) bool {
		return child.effect == adds && child.works && child != op && child.namesRecordsOf(maker)
	}) {
		if len(t.targets) > 0 && !child.slow {
			t.call(child, draft{about: t.targets[:1]})
			t.call(child, draft{about: bystanders})
			t.views = spread(slices.Concat(t.views, child.views))
		}
	}
	t.readBefore(slices.Concat(t.targets, bystanders)...)
	t.readAgain()
	r := t.act(draft{})
	for _, number := range t.readAfter(r) {
		step := &t.scene.Steps[number-1]
		isAboutBystander := len(bystanders) > 0 && slices.Contains(step.Needs, bystanders[0].step)
		if isAboutBystander && len(op.links()) > 0 {
			step.SameAs = step.Before
		} else if !isAboutBystander {
			step.Control, step.Shifts, step.Shifted = step.Before, t.shifts(r), numbersOf(t.targets)
		}
	}
	if op.effect == deletes && len(bystanders) > 0 && len(t.targets) > 0 { // a new record must not take the place of one that is left
		d := draft{about: t.targets[0].parents}
		if key := maker.key(); key != nil && key.link() == nil && overlap(t.step(r).Ends, t.targets[0].marks[:min(1, len(t.targets[0].marks))]) {
			d = d.and(key, set(t.targets[0].values[key.name])) // and the old one's name is free again
		}
		next := t.call(maker, d)
		step := t.step(next)
		step.Needs = append(step.Needs, r.step)
		step.Blurs = where(t.step(r).Ends, maxSlots, func(m *scene.Mark) bool { return m.Word != "" && strings.Contains(step.Text(), m.Word) })
		t.lookAll(t.views, len(t.scene.Steps), next, bystanders[0])
	}
	return t.scene
}

// nearlyLike is the draft of a record that belongs where the target does, and whose key starts as the target's does.
// Where there are scopes, it has the same key in another.
func (t *trial) nearlyLike(maker *operation) draft {
	if len(t.targets) == 0 {
		return draft{}
	}
	target := t.targets[0]
	d := draft{about: target.parents[:min(len(target.parents), 1)]}
	key := maker.key()
	if key == nil || key.source().kind != plantedKind {
		return d
	}
	if scope := first(maker.slots, func(s *slot) bool { return s.isScope }); scope != nil {
		return d.and(scope, nil).and(key, set(target.values[key.name]))
	}
	if t.op.effect != deletes {
		return d
	}
	const shared = 5 // letters, which are too few to be the target's word
	prefix := fmt.Sprint(target.values[key.name])
	return d.and(key, func(usual any) any { return key.form.Fit(prefix[:min(len(prefix), shared)] + fmt.Sprint(usual)) })
}

// shifts lists how far the call may move a count or a sum.
func (t *trial) shifts(r *record) (shifts []float64) {
	marks, signs := r.marks, []float64{1, -1}
	switch {
	case t.op.effect == adds && len(r.parents) == 0:
		shifts, signs = []float64{1}, signs[:1]
	case t.op.effect == adds:
		shifts = []float64{1}
	case t.op.effect == deletes && len(t.targets) > 0:
		shifts, marks = []float64{-1}, t.targets[0].marks
	case len(marks) == 0:
		shifts = signs
	}
	for _, mark := range where(marks, len(marks), isNumberMark) {
		for _, sign := range signs {
			if sign != -signOf(t.op, mark, t.targets) {
				shifts = append(shifts, sign*mark.Value.(float64))
			}
		}
	}
	return shifts
}

// signOf says which way a call moves the target's own number of the same name, or 0 if its verb does not say.
func signOf(op *operation, mark *scene.Mark, targets []*record) float64 {
	switch {
	case len(targets) != 1 || targets[0].op.slotNamed(mark.Name) == nil && !toolname.Has(op.name, "deposit", "withdraw"):
		return 0
	case toolname.Has(op.name, "add", "deposit", "restock", "receive", "increment", "increase"):
		return 1
	case toolname.Has(op.name, takingAway...):
		return -1
	}
	return 0
}
