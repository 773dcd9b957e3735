package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file sets a result beside other results of the same side.

// isRestless reports whether the tool has answered one call in two ways, with nothing written in between.
func (o *observer) isRestless(tool string) bool {
	said := map[mcp.Call]string{}
	for _, step := range o.scene.Steps {
		got := o.readings[step.Number]
		if step.Writes || step.When != "" {
			clear(said)
		}
		if got == nil || step.Writes || step.Tool != tool {
			continue
		}
		if earlier, found := said[got.Call]; found && Differ(earlier, got.Reply.Text) {
			return true
		}
		said[got.Call] = got.Reply.Text
	}
	return false
}

func (o *observer) contrasts(step scene.Step, got *reading) {
	if control := o.readings[step.Control]; control != nil && !control.Failed() {
		o.alignment(step, got, control)
		if !step.MayAgree && !o.isRestless(step.Tool) {
			o.difference(step, got, control)
		}
	}
	o.obedience(step, got)
	earlier := o.readings[step.SameAs]
	if earlier == nil || earlier.Failed() {
		return
	}
	was, is := earlier.loneFields(), got.loneFields()
	for label, value := range was {
		if now, found := is[label]; found {
			o.note(unchanged, label, now == value, step.SameAs)
		}
	}
}

var clockForm = lazy.Pattern(`\d\d:\d\d:(?:[1-5]\d|0[1-9])(?:\.\d+)?|\d\d:\d\d:00\.\d*[1-9]\d*|\b1\d{9,}(?:\.\d+)?|\b[\d.]+ ?(?:ms|µs)\b`)

// withoutClocks hides what the passing time changes. Planted times are whole minutes, so they stay.
func withoutClocks(text string) string { return clockForm().ReplaceAllString(text, "") }

// loneFields gives the values of the labels that the result has once.
func (r *reading) loneFields() map[string]string {
	values := map[string]string{}
	for _, alike := range lists.GroupBy(r.fields, func(field output.Field) string { return field.Label }) {
		if len(alike) == 1 {
			values[alike[0].Label] = withoutClocks(alike[0].Value)
		}
	}
	return values
}

// difference notes whether other arguments, or a write in between, have changed the result by more than their echo.
func (o *observer) difference(step scene.Step, got, control *reading) {
	names, echoes := differingArguments(got.Call.Arguments, control.Call.Arguments)
	if len(names) == 0 {
		o.change(step, got, control)
		return
	}
	if form := o.side.Form(step.Tool); slices.ContainsFunc(names, func(name string) bool { return form.Properties[name] == nil }) {
		return // the interface cases report an argument that is gone
	}
	varied := strings.Join(names, " and ")
	if mine, theirs := got.foundWords(control), control.foundWords(got); len(mine)+len(theirs) > 0 {
		o.note(picks, varied, !slices.Equal(mine, theirs), append(o.writesBefore(step), step.Control)...)
	} else {
		o.movingNumbers(step, got, control, varied, echoes)
	}
	mine, theirs := got.wordsBeside(echoes), control.wordsBeside(echoes)
	isSame := slices.Equal(mine, theirs) && (len(mine) > 0 || got.Text() == control.Text())
	// Beside the same records, a word or two more is a remark on the argument, which may go.
	const remark = 3
	isRemark := len(got.words) > 0 && slices.Equal(got.words, control.words) && max(len(mine)-len(theirs), len(theirs)-len(mine)) <= remark
	if isSame || !isRemark {
		o.note(differs, "with another "+varied, !isSame, step.Control)
	}
}

// wordsBeside gives the words of the result, less its clocks and those.
func (r *reading) wordsBeside(echoes []string) []string {
	return slices.DeleteFunc(toolname.Words(withoutClocks(r.Text())), func(word string) bool { return slices.Contains(echoes, word) })
}

// change notes whether a write shows in a result. Where it shows only in the values of fields, each field has its own
// fact, so that a side which lacks the field has not lost the write.
func (o *observer) change(step scene.Step, got, before *reading) {
	const whole = "as before the change"
	hasChanged := Differ(got.Reply.Text, before.Reply.Text)
	changed := map[string]bool{}
	if slices.EqualFunc(got.fields, before.fields, func(a, b output.Field) bool { return a.Label == b.Label }) {
		for i, field := range got.fields {
			changed[field.Label] = changed[field.Label] || Differ(field.Value, before.fields[i].Value)
		}
	}
	isInFields := false
	for label, has := range changed {
		isInFields = isInFields || has
		if has || !hasChanged {
			o.note(differs, fmt.Sprintf("for %q %s", label, whole), has, step.Control)
		}
	}
	if !isInFields {
		o.note(differs, whole, hasChanged, step.Control)
	}
}

// obedience notes whether the records that a reader shows have the choice or the flag that it was asked for.
func (o *observer) obedience(step scene.Step, got *reading) {
	if step.Writes || len(got.foundWords(got)) == 0 {
		return
	}
	for name, value := range step.Arguments {
		form := o.side.Form(step.Tool).Properties[name]
		if form == nil || len(form.Enum) == 0 && form.Type != "boolean" || toolname.Has(fmt.Sprint(value), "all", "any", "both") {
			continue
		}
		asked := &markState{Mark: &scene.Mark{Name: name, Value: value, Choices: form.Enum}}
		var verdicts []verdict
		for _, field := range got.fields {
			if toolname.Same(field.Label, name) {
				verdicts = append(verdicts, o.inField(field, asked))
			}
		}
		if slices.Contains(verdicts, confirmed) || slices.Contains(verdicts, contradicted) {
			o.note(obeys, name, !slices.Contains(verdicts, contradicted), o.writesBefore(step)...)
		}
	}
}

func (o *observer) writesBefore(step scene.Step) (numbers []int) {
	for _, earlier := range o.scene.Steps {
		if earlier.Writes && earlier.Number < step.Number {
			numbers = append(numbers, earlier.Number)
		}
	}
	return numbers
}

// foundWords lists the planted words that the result shows and that neither call held, each once.
func (r *reading) foundWords(other *reading) []string {
	return slices.DeleteFunc(lists.Unique(r.words), func(word string) bool { return r.wasSent(word) || other.wasSent(word) })
}

// movingNumbers notes, for each number that a tool works out, whether it depends on the argument that was varied.
func (o *observer) movingNumbers(step scene.Step, got, control *reading, varied string, echoes []string) {
	earlier := control.numbers()
	isEcho := func(n number) bool { return slices.Contains(echoes, fmt.Sprint(n.value)) }
	for _, n := range got.numbers() {
		at := slices.IndexFunc(earlier, func(other number) bool { return other.label == n.label })
		if at >= 0 && (!isEcho(n) || !isEcho(earlier[at])) {
			o.note(moves, fmt.Sprintf("%q with another %s", n.label, varied), n.value != earlier[at].value, step.Control)
		}
	}
}

// Differ reports whether two results differ by more than the clock.
func Differ(one, other string) bool {
	return one != other && withoutClocks(one) != withoutClocks(other)
}

// differingArguments names the arguments in which two calls differ, and gives the words of their names and values.
func differingArguments(one, other string) (names, words []string) {
	a, b := live.Decode[map[string]any](one), live.Decode[map[string]any](other)
	for _, arguments := range []map[string]any{a, b} {
		for name, value := range arguments {
			if plainjson.Text(a[name]) != plainjson.Text(b[name]) {
				names = append(names, name)
				words = append(words, toolname.Words(name+" "+fmt.Sprint(value))...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), words
}

// alignment notes whether a value has moved to another of the control's labels, as when a parser loses its place.
func (o *observer) alignment(step scene.Step, got, control *reading) {
	const leastTelling = 7 // bytes of a value
	labelsOf, labels := map[string][]string{}, map[string]bool{}
	for _, field := range control.fields {
		labels[field.Label] = true
		if len(field.Value) >= leastTelling && !strings.Contains(control.Call.Arguments+got.Call.Arguments, field.Value) {
			labelsOf[field.Value] = append(labelsOf[field.Value], field.Label)
		}
	}
	stays, moved := map[string]bool{}, map[string]bool{}
	for _, field := range got.fields {
		usual := labelsOf[field.Value]
		if slices.Contains(usual, field.Label) {
			stays[field.Value] = true
		} else if len(usual) > 0 && labels[field.Label] && got.Call != control.Call {
			moved[field.Value] = true
		}
	}
	for value := range stays {
		delete(moved, value)
	}
	if len(stays)+len(moved) > 0 {
		o.note(aligned, "", len(moved) == 0, step.Control)
	}
}
