package guide

import (
	"fmt"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
)

// This file writes the scenes that read several records: in pages, in order, and many at once.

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
			switch choice {
			case true:
				sign = directionOf(way.name)
			case false:
				sign = -directionOf(way.name)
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
