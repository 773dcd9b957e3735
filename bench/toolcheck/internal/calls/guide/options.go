package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// This file writes the scene that varies a reader's own arguments.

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
		full := ask
		full.plain = false
		b.call(op, full)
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
		return []any{s.form.Fit(1.0), s.form.Fit(2.0)}
	case s.source().kind == timeKind && boundOf(s.name) != 0:
		sample := s.sampleTime()
		if len(sample) > len("2001-") && strings.HasPrefix(sample, "20") {
			return []any{s.form.Fit("2001" + sample[4:]), s.form.Fit("2040" + sample[4:])}
		}
	case s.isConstant():
		for _, value := range append([]any{s.source().value(seat{})}, otherValues(s)...) {
			values = append(values, fit(s.form, value))
		}
		return values
	}
	for ordinal := range 2 {
		at := b.seat(&record{op: &operation{}, ordinal: ordinal, step: -ordinal}, s, ordinal)
		at.ordinal = ordinal
		values = append(values, fit(s.form, s.source().value(at)))
	}
	return values
}
