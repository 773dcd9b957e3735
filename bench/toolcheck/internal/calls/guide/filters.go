package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// filter is an argument of a reader that picks records by a value of theirs.
type filter struct {
	slot, field *slot
	// bound is 1 if the argument is the least value to show, -1 if it is the greatest, and 0 if it is the only one.
	bound int
}

// filtersOf pairs the reader's arguments with the maker's.
func (r reading) filtersOf() (filters []filter) {
	for _, s := range r.op.slots {
		l := s.link()
		isRange := func(field *slot) bool {
			if s.source().kind == timeKind {
				return field.source().kind == timeKind && field.isInFull()
			}
			return s.isNumber() && field.isNumber() && field.isInFull() && overlap(toolname.Stems(s.name), toolname.Stems(field.name))
		}
		isAlike := func(field *slot) bool {
			theirs := field.link()
			return theirs != nil && l != nil && *theirs == *l || l != nil && l.slot == field
		}
		switch {
		case s.purpose != content || l != nil && l.isQuery:
		case l == nil && boundOf(s.name) != 0 && first(r.maker.slots, isRange) != nil:
			filters = append(filters, filter{s, first(r.maker.slots, isRange), boundOf(s.name)})
		case l == nil && s.source().kind == timeKind && first(r.maker.slots, isRange) != nil:
			filters = append(filters, filter{s, first(r.maker.slots, isRange), 0})
		case !s.required && first(r.maker.slots, isAlike) != nil:
			filters = append(filters, filter{s, first(r.maker.slots, isAlike), 0})
		}
	}
	return filters
}

// valueFor gives the argument that picks the record. A date is cut or filled out to the argument's layout.
func (f filter) valueFor(r *record) any {
	value := r.values[f.field.name]
	text, isText := value.(string)
	if !isText || f.slot.link() != nil || f.slot.source().kind != timeKind {
		return value
	}
	sample := f.slot.sampleTime()
	if len(sample) <= len(text) {
		return text[:len(sample)]
	}
	return text + sample[len(text):]
}

// compare gives a negative number for a record that the value rules out, and 0 for one that is just at its edge.
func (f filter) compare(r *record, value any) int {
	own := f.valueFor(r)
	order := strings.Compare(plainjson.Text(own), plainjson.Text(value))
	if x, isNumber := own.(float64); isNumber {
		y, _ := value.(float64)
		order = cmp.Compare(x, y)
	}
	switch {
	case f.bound != 0:
		return order * f.bound
	case order == 0:
		return 1
	}
	return -1
}

// takesItsEdge reports whether a bound should show the record that is just at it. Most do, unless their words say otherwise.
func (f filter) takesItsEdge() bool {
	described := strings.ToLower(f.slot.form.Description)
	if strings.Contains(described, "inclusive") || strings.Contains(described, " or ") {
		return true
	}
	return !toolname.Has(f.slot.name+" "+described, "exclusive", "before", "after", "than", "above", "below")
}

// filters asks for some of three records: by each filter, and by two at once.
func (r reading) filters() scene.Scene {
	b := r.begin("filters")
	filters := r.filtersOf()
	full := draft{}
	for _, f := range filters {
		full = full.and(f.field, nil)
	}
	made, ask := r.siblings(b, 3, full)
	if made == nil || len(filters) == 0 {
		return scene.Scene{Name: b.scene.Name}
	}
	control := r.read(b, ask)
	control.Unwanted = nil
	usual := control.Number
	pick := func(picks ...filterPick) {
		d := ask
		var unwanted, unsure []int
		for _, p := range picks {
			value := p.valueFor(p.record)
			d = d.and(p.slot, set(value))
			for _, other := range made {
				switch order := p.compare(other, value); {
				case order < 0:
					unwanted = append(unwanted, other.step)
				case order == 0 && !p.takesItsEdge():
					unsure = append(unsure, other.step)
				}
			}
		}
		step := r.read(b, d)
		step.Unwanted, step.Unsure = unwanted, append(unsure, numbersOf(slices.DeleteFunc(family(made...), isIn(made)))...)
		step.Control, step.MayAgree = usual, true
	}
	for i, f := range filters {
		for _, picked := range made {
			pick(filterPick{f, picked})
		}
		if next := filters[(i+1)%len(filters)]; next != f {
			pick(filterPick{f, made[0]}, filterPick{next, made[0]})
			pick(filterPick{f, made[0]}, filterPick{next, made[1]})
		}
		if most := r.op.slotFor(limit); most != nil && f.bound == 0 { // a limit counts only the records that match
			for _, picked := range made[1:] {
				step := r.readSet(b, ask.and(f.slot, set(f.valueFor(picked))).and(most, set(1.0)), []*record{picked})
				if !slices.ContainsFunc(made, func(other *record) bool { return other != picked && f.compare(other, f.valueFor(picked)) > 0 }) {
					step.Pages = []int{step.Number}
				}
			}
		}
	}
	return b.scene
}

// filterPick is a filter, set to the value that one record has.
type filterPick struct {
	filter
	record *record
}

func isIn(records []*record) func(*record) bool {
	return func(r *record) bool { return slices.Contains(records, r) }
}
