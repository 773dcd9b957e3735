package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file says what a call should do to the records of its scene.

// describe fills in what the step plants and ends, or which records it asks for.
func (b *builder) describe(step *scene.Step, r *record, links linked, d draft) {
	op := r.op
	if op.effect == reads {
		step.Reads = true
		step.Unwanted, step.Unsure = b.unrelated(r.parents)
		// With no record to find, a call's own values are all that it can answer from.
		step.Echoes = len(r.parents) == 0 && len(b.records) == 0 && !slices.ContainsFunc(op.slots, (*slot).isQuery)
		if step.Echoes {
			isOption := func(m *scene.Mark) bool {
				return m.Word == "" && op.render == nil && !op.slotNamed(m.Name).isRequired()
			}
			step.Plants = slices.DeleteFunc(r.marks, isOption)
		}
		r.marks = nil
		return
	}
	step.Plants, step.Reads = r.marks, op.yields
	for _, length := range d.lengths {
		step.Items = length
	}
	if op.yields { // the oldest comes first
		isWaiting := func(other *record) bool { return other.op.effect == adds && !other.wasYielded && other.word("") != nil }
		waiting := where(b.records, len(b.records), isWaiting)
		slices.SortStableFunc(waiting, func(x, y *record) int { return y.op.depth() - x.op.depth() })
		step.Unsure = numbersOf(b.records)
		if len(waiting) > 0 {
			waiting[0].wasYielded = true
			step.Unsure = slices.DeleteFunc(step.Unsure, func(number int) bool { return number == waiting[0].step })
		}
		return
	}
	switch {
	case isDryRun(r):
		step.Plants, r.marks = nil, nil
	case op.effect == deletes:
		b.describeDelete(step, r, links)
	case len(r.parents) > 0:
		describeChange(step, r, links, d)
	}
}

func (s *slot) isRequired() bool { return s != nil && s.required }

func isDryRun(r *record) bool {
	for name, value := range r.values {
		if value == true && toolname.Has(name, "dry", "preview", "simulate") {
			return true
		}
	}
	return false
}

// unrelated sorts out the records that a call which names those does not ask for. One that is tied to them
// through another may show or not.
func (b *builder) unrelated(named []*record) (unwanted, unsure []int) {
	named = slices.DeleteFunc(slices.Clone(named), func(r *record) bool { return r.op.effect == reads })
	if len(named) == 0 {
		return nil, nil
	}
	wanted := slices.Concat(named, b.descendants(named...))
	if len(named) > 1 && slices.Contains(family(named[0]), named[1]) { // a row of a table
		wanted = slices.Concat(family(named[0]), b.descendants(named[0]))
	}
	tied := family(wanted...)
	for _, r := range b.records {
		switch {
		case slices.Contains(wanted, r):
		case slices.Contains(tied, r):
			unsure = append(unsure, r.step)
		default:
			unwanted = append(unwanted, r.step)
		}
	}
	return unwanted, unsure
}

// descendants lists the records that name any of these, or name one that does.
func (b *builder) descendants(of ...*record) []*record {
	return where(b.records, len(b.records), func(r *record) bool { return overlap(family(r.parents...), of) })
}

// describeDelete ends the part of a record that the operation is named after, such as a tag, or else the whole record.
func (b *builder) describeDelete(step *scene.Step, r *record, links linked) {
	step.Plants, r.marks = nil, nil
	for _, s := range r.op.slots {
		l := s.link()
		if len(links[s]) == 0 || l.slot == nil || l.slot == l.from.key() && l.from.depth() > 0 && overlap(l.from.nouns, r.op.nouns) {
			continue
		}
		isPart := overlap(toolname.Stems(s.name), r.op.nouns) && !overlap(l.from.nouns, r.op.nouns)
		if isPart {
			for _, parent := range links[s] {
				step.Ends = append(step.Ends, where(parent.marks, 1, func(m *scene.Mark) bool { return m.Name == l.slot.name })...)
			}
		}
	}
	if len(step.Ends) > 0 || len(r.parents) == 0 {
		return
	}
	targets := where(r.parents, len(r.parents), func(parent *record) bool { return parent.op == r.parents[0].op })
	isWhole := len(r.op.nouns) == 0 || overlap(r.op.nouns, targets[0].op.nouns) || len(targets) == 1 && len(b.descendants(targets...)) == 0
	for _, gone := range slices.Concat(targets, b.descendants(targets...)) {
		isTarget := slices.Contains(targets, gone)
		switch {
		case isTarget && isWhole, !isTarget && len(gone.op.links()) > 0 && (isWhole || overlap(gone.op.nouns, r.op.nouns)):
			step.Ends = append(step.Ends, gone.marks...)
		case !isTarget:
			step.Blurs = append(step.Blurs, gone.marks...)
		}
	}
}

// describeChange says what becomes of the values of the record that a call names.
func describeChange(step *scene.Step, r *record, links linked, d draft) {
	target := r.parents[0]
	carriesNumber := slices.ContainsFunc(r.marks, isNumberMark)
	for _, parent := range r.parents {
		for _, old := range parent.marks {
			s := first(r.op.slots, func(s *slot) bool { return d.has(s) && s.link() == nil && toolname.Same(recordsName(s.name), old.Name) })
			isNamedOld := slices.ContainsFunc(r.op.slots, func(s *slot) bool {
				return len(links[s]) > 0 && toolname.Has(s.name, "old") && r.values[s.name] == old.Value
			})
			switch {
			case r.op.effect == changes && parent == target && (isNamedOld || s != nil && !isAppended(r, s)):
				step.Ends = append(step.Ends, old)
			case old.Word != "":
			case isNumberMark(old) && carriesNumber && (r.op.effect != changes || !hasOnlyKnownNames(r, target)):
				step.Blurs = append(step.Blurs, old)
			case r.op.effect != adds && (len(r.marks) == 0 || r.op.effect == unknown): // it may move the record to another state
				step.Blurs = append(step.Blurs, old)
			}
		}
	}
	if r.op.effect != changes {
		return
	}
	target.marks = slices.DeleteFunc(slices.Clone(target.marks), func(old *scene.Mark) bool { return slices.Contains(step.Ends, old) })
	for _, mark := range r.marks {
		mark.Record = target.step
		target.marks = append(target.marks, mark)
		if s := target.op.slotNamed(mark.Name); s != nil {
			mark.Name, target.values[s.name] = s.name, mark.Value
		}
	}
}

func isNumberMark(mark *scene.Mark) bool {
	_, is := mark.Value.(float64)
	return is
}

func hasOnlyKnownNames(r, target *record) bool {
	return !slices.ContainsFunc(r.marks, func(m *scene.Mark) bool { return isNumberMark(m) && target.op.slotNamed(m.Name) == nil })
}

// isAppended reports whether a new value joins the old one, by the slot's description or by an option of the call.
func isAppended(r *record, s *slot) bool {
	joins := func(text string) bool { return toolname.Has(text, "append", "appended", "prepend", "merge", "merged") }
	for name, value := range r.values {
		choice, _ := value.(string)
		if value == true && joins(name) || len(r.op.slotNamed(name).form.Enum) > 0 && joins(choice) {
			return true
		}
	}
	described := strings.ToLower(s.form.Description)
	if s.isItem {
		described += " " + strings.ToLower(s.list.Description)
	}
	return !strings.Contains(described, "replace") && (joins(described) || strings.Contains(described, "to add"))
}
