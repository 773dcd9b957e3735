package guide

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file fills in a call's values, and makes their marks.

// dayOrder keeps the records' dates from being in the order of their making.
var dayOrder = []int{2, 0, 3, 1, 4}

func (b *builder) seat(r *record, s *slot, item int) seat {
	const days, apart = 2400, 3
	seed := b.guide.Seed
	draw := planted.Draw(seed, b.scene.Name, r.op.name, r.step, s.top, s.name, item)
	if b.isSteady {
		draw = planted.Draw(seed, b.scene.Name, s.top, s.name, s.twin(r.op), item)
	}
	nth := len(b.records) + item
	nth = nth - nth%len(dayOrder) + dayOrder[nth%len(dayOrder)]
	day := time.Date(2031, 1, 1+int(planted.Draw(seed, b.scene.Name)%days)+apart*nth, 9, 0, 0, 0, time.UTC)
	isChild := len(r.parents) > 0 && r.op.effect != changes && r.op.render == nil
	return seat{word: planted.Word(draw), draw: draw, ordinal: r.ordinal + s.twins + item, day: day, column: r.column(), isChild: isChild}
}

// twin counts the operation's earlier slots that have the same names.
func (s *slot) twin(op *operation) int {
	alike := where(op.slots, maxSlots, func(other *slot) bool { return other.top == s.top && other.name == s.name })
	return max(slices.Index(alike, s), 0)
}

// column returns the first that the record or its family has named, or "".
func (r *record) column() string {
	for _, named := range family(r) {
		if s := first(named.op.slots, (*slot).namesColumn); s != nil && named.values[s.name] != nil {
			return fmt.Sprint(named.values[s.name])
		}
	}
	return ""
}

// arguments fills the call's slots, and gives the record its values and marks.
func (b *builder) arguments(r *record, d draft, linkValues map[*slot][]any) map[string]any {
	value := func(s *slot, item int) any {
		at := b.seat(r, s, item)
		var value any
		switch values := linkValues[s]; {
		case len(values) > 0:
			value = values[item%len(values)]
		case s.link() != nil: // it is required only by an object that is optional
			value = s.form.Fit(at.word)
		default:
			value = fit(s.form, s.source().value(at))
		}
		if change := d.with[s]; change != nil {
			value = change(value)
		}
		if _, isSet := r.values[s.name]; !isSet {
			r.values[s.name] = value
		}
		if mark := markOf(r, s, value, at.word); mark != nil {
			r.marks = append(r.marks, mark)
		}
		return value
	}
	length := func(list *schema.Form) (int, bool) {
		length, isSet := d.lengths[list]
		return length, isSet
	}
	arguments := r.op.root.fill(filling{has: d.has, value: value, length: length}, 0).(map[string]any)
	maps.Copy(arguments, r.op.fixed)
	if r.op.render != nil {
		return r.op.render(arguments)
	}
	return arguments
}

// fit makes a value valid. A path is valid only once its variable has been filled in.
func fit(form *schema.Form, value any) any {
	if text, isText := value.(string); isText && strings.HasPrefix(text, "$WORKSPACE") {
		return value
	}
	return form.Fit(value)
}

// markOf returns the mark that a value plants, or nil if it plants none.
func markOf(r *record, s *slot, value any, word string) *scene.Mark {
	if s.purpose != content || value == nil || value == "" || value == (omitted{}) {
		return nil
	}
	mark := &scene.Mark{Record: r.step, Tool: r.op.tool.Name, Name: recordsName(s.name), Value: value}
	if len(s.form.Enum) > 1 {
		mark.Choices = s.form.Enum
	}
	_, isText := value.(string)
	switch {
	case s.link() != nil && isText && len(r.parents) > 1 && s.link().slot != nil: // two ends of one kind may be swapped
		for _, parent := range r.parents {
			mark.Choices = append(mark.Choices, parent.values[s.link().slot.name])
		}
	case s.link() != nil, s.isConstant(), s.isID() && !isText:
		return nil
	case strings.Contains(strings.ToLower(plainjson.Text(value)), word):
		mark.Word = word
	case s.form.Type == "object":
		return nil
	}
	return mark
}

// recordsName is what a record calls the value of that argument, so that new_title replaces title.
func recordsName(argument string) string {
	if words := toolname.Words(argument); len(words) > 1 && (words[0] == "new" || words[0] == "second") {
		return strings.Join(words[1:], "_")
	}
	return argument
}
