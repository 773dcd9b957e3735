package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
)

// This file has the frame of a scene about a call that writes: read, call, and read again.

// trial is a scene that is built around one call.
type trial struct {
	*builder
	op *operation
	// targets are the records that the call names, or that it may touch with no name.
	targets []*record
	// prepared is the call that the next one needs first. It is made ahead of the reads, or they would show both.
	prepared *record
	views    []view
	before   []int // the steps that read ahead of the call
}

func (g *Guide) newTrial(op *operation, name string, d draft) *trial {
	t := &trial{builder: g.newBuilder(op.name + ": " + name), op: op, views: op.views}
	links, _ := t.resolve(op, d, true)
	t.targets = links.records()
	if maker := g.makerNear(op); len(t.targets) == 0 && op.effect > reads && maker != nil {
		t.targets = []*record{t.call(maker, draft{})}
	}
	t.prepared = t.prepare(op, d, t.targets)
	if len(t.targets) > 0 && op.effect != adds {
		t.views = spread(slices.Concat(op.views, t.targets[0].op.views))
	}
	return t
}

// makerNear returns the operation whose records a call with no link most likely touches, or nil.
func (g *Guide) makerNear(op *operation) *operation {
	makes := func(other *operation) bool { return other.makesRecords() && len(other.views) > 0 }
	if near := first(g.operations, func(other *operation) bool { return makes(other) && overlap(other.nouns, op.nouns) }); near != nil {
		return near
	}
	return first(g.operations, makes)
}

func (t *trial) readBefore(records ...*record) {
	if len(records) == 0 {
		records = []*record{{op: t.op}} // a view that needs no record can still be read
	}
	t.before = t.lookAll(t.views, 0, records...)
}

// readAgain repeats the calls that read ahead, which shows whose results never hold still.
func (t *trial) readAgain() {
	for _, number := range t.before {
		again := t.scene.Steps[number-1]
		again.Look, again.MayRefuse = scene.Look{}, true
		t.add(again)
	}
}

// act adds the call that the scene is about.
func (t *trial) act(d draft) *record {
	d.about, d.prepared, t.prepared = append(d.about, t.targets...), t.prepared, nil
	r := t.call(t.op, d)
	t.step(r).Tested = true
	return r
}

// readAfter repeats each call that read ahead of the record's, and then reads the record in any further way.
// It returns the repeated steps.
func (t *trial) readAfter(r *record) (repeated []int) {
	since := len(t.scene.Steps)
	act := *t.step(r)
	for _, number := range t.before {
		step := t.scene.Steps[number-1]
		step.Before, step.Control, step.SameAs, step.When = number, 0, 0, ""
		text := strings.ToLower(step.Text())
		for _, mark := range act.Ends {
			if mark.Word != "" && strings.Contains(text, mark.Word) { // it asks by a value that is no more
				step.MayRefuse, step.Unwanted = true, append(slices.Clone(step.Unwanted), mark.Record)
			}
		}
		namesTarget := slices.ContainsFunc(t.targets, func(target *record) bool { return slices.Contains(step.Needs, target.step) })
		step.MayRefuse = step.MayRefuse || namesTarget && t.op.effect != adds && len(act.Plants) == 0
		if r.op.effect <= unknown && len(step.Unwanted)+len(step.Needs) > 0 && !namesTarget {
			step.Unwanted = append(slices.Clone(step.Unwanted), r.step)
		}
		repeated = append(repeated, t.add(step))
	}
	if t.op.effect != deletes {
		t.lookAll(t.views, since, r)
	}
	return repeated
}
