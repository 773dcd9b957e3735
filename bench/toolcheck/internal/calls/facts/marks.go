package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file follows each planted value through a scene, and looks for it in the results.

// markState is what has become of a mark on one side.
type markState struct {
	*scene.Mark
	planted, ended   int // steps
	refused, blurred bool
	// shownBy has the tools that have shown it.
	shownBy map[string]bool
}

func (m *markState) isLive() bool { return m.ended == 0 && !m.refused && !m.blurred }

func (m *markState) subject() string {
	if m.Word != "" {
		return fmt.Sprintf("the %s %q", m.Name, m.Word)
	}
	return fmt.Sprintf("the %s %s of record %d", m.Name, phrase.Clip(plainjson.Text(m.Value), 40), m.Record)
}

func (m *markState) basis(steps ...int) basis {
	return basis{steps: append(steps, m.planted), name: m.Name, source: m.Tool}
}

// plant takes account of what a step planted, ended and blurred.
func (o *observer) plant(step scene.Step) {
	worked := o.take.Worked(step)
	for _, mark := range step.Plants {
		o.marks = append(o.marks, &markState{Mark: mark, planted: step.Number, refused: !worked, shownBy: map[string]bool{}})
	}
	for _, mark := range o.marks {
		if worked && slices.Contains(step.Ends, mark.Mark) {
			mark.ended = step.Number
		}
		mark.blurred = mark.blurred || worked && slices.Contains(step.Blurs, mark.Mark)
	}
}

func (r *reading) shows(word string) bool { return slices.Contains(r.words, word) }

// wasSent reports whether the call itself holds the word, so that an echo could pass for the record.
func (r *reading) wasSent(word string) bool {
	return strings.Contains(strings.ToLower(r.Call.Arguments), word)
}

// absences looks for the words that the result should not have. Their absence tells something only of a tool that
// has shown them before, in this scene or in the one that it was shrunk from.
func (o *observer) absences(step scene.Step, got *reading) {
	for _, mark := range o.marks {
		if mark.Word == "" || mark.blurred || got.wasSent(mark.Word) {
			continue
		}
		switch {
		case mark.refused:
			o.noteOn(mark.basis(), gone, mark.subject(), !got.shows(mark.Word))
		case !mark.shownBy[step.Tool] && !o.scene.IsShrunk:
		case mark.ended != 0:
			o.noteOn(mark.basis(mark.ended), gone, mark.subject(), !got.shows(mark.Word))
		case slices.Contains(step.Unwanted, mark.Record):
			o.noteOn(mark.basis(), stray, mark.subject(), !got.shows(mark.Word))
		}
	}
}

// wanted lists the marks that the step's result may show.
func (o *observer) wanted(step scene.Step) (marks []*markState) {
	for _, mark := range o.marks {
		isOwn := mark.planted == step.Number
		isAskedFor := !slices.Contains(step.Unwanted, mark.Record) && !slices.Contains(step.Unsure, mark.Record)
		if mark.isLive() && isAskedFor && (step.Reads || isOwn) {
			marks = append(marks, mark)
		}
	}
	return marks
}

// presences looks for what was planted. The result of a call that writes may leave it out, but not contradict it.
func (o *observer) presences(step scene.Step, got *reading) {
	for _, mark := range o.wanted(step) {
		switch {
		case mark.Word == "":
			o.agreement(step, got, mark)
		case step.Reads && (step.Echoes || !got.wasSent(mark.Word)):
			o.presence(got, mark)
		}
	}
	if !step.Reads {
		return
	}
	for _, mark := range o.marks {
		if got.shows(mark.Word) && !got.wasSent(mark.Word) {
			mark.shownBy[step.Tool] = true
		}
	}
	o.repeats(step, got)
	o.ids(step, got)
}

// ids notes whether a record that shows has the id beside it that later calls need.
func (o *observer) ids(step scene.Step, got *reading) {
	for _, record := range o.recordsShown(step, got) {
		made, maker := o.scene.Step(record), o.readings[record]
		if made == nil || maker == nil || made.ID == "" || slices.Contains(step.Needs, record) {
			continue
		}
		id, found := maker.Find(made.ID, "", maker.Call.Arguments)
		isBeside := found && toolname.HasPhrase(strings.Join(o.recordIn(step, got, record), "\n"), id)
		if isBeside || found && !toolname.HasPhrase(got.Text(), id) {
			o.note(keepsID, fmt.Sprint(record), isBeside, record)
		}
	}
}

func (o *observer) presence(got *reading, mark *markState) {
	on := mark.basis()
	on.isUntouched = mark.Record == mark.planted && mark.planted >= o.tested
	on.lacksRecord = !o.namesRecord(got, mark.Record)
	o.noteOn(on, kept, mark.subject(), got.shows(mark.Word))
	if !got.shows(mark.Word) {
		return
	}
	if text, isText := mark.Value.(string); isText && text != mark.Word {
		o.noteOn(mark.basis(), exact, mark.subject(), !slices.ContainsFunc(strings.Split(text, "\n"), got.lacksLine))
	}
	var labels []string
	for _, field := range got.fields {
		if strings.Contains(strings.ToLower(field.Value), mark.Word) {
			labels = append(labels, field.Label)
		}
	}
	isLabelOf := func(m *markState) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return toolname.Same(label, m.Name) })
	}
	isSwapped := slices.ContainsFunc(o.marks, func(other *markState) bool { return other.Record == mark.Record && isLabelOf(other) })
	if isSwapped || isLabelOf(mark) {
		o.noteOn(mark.basis(), placed, mark.subject(), isLabelOf(mark))
	}
}

// lacksLine reports whether the result has a line of a planted text in no form.
func (r *reading) lacksLine(line string) bool {
	isInCell := slices.ContainsFunc(r.lines, func(shown string) bool { return strings.Contains(shown, line) })
	return !isInCell && !r.Has(strings.TrimSpace(line)) && !r.Has(inJSON(line))
}

// namesRecord reports whether the result has any word of the record, be it only an echo.
func (o *observer) namesRecord(got *reading, record int) bool {
	return slices.ContainsFunc(o.marks, func(mark *markState) bool { return mark.Record == record && got.shows(mark.Word) })
}

// inJSON gives a text as it stands in a JSON string that a line of prose quotes.
func inJSON(text string) string {
	quoted := plainjson.Text(text)
	return quoted[1 : len(quoted)-1]
}

var listNumber = lazy.Pattern(`^\s*\d+[.)] `)

// repeats notes whether a record shows twice: in two equal lines, or more often than before a change.
func (o *observer) repeats(step scene.Step, got *reading) {
	var plantings []int
	isRepeated := false
	before := o.readings[step.Before]
	for _, mark := range o.wanted(step) {
		if mark.Word == "" || !got.shows(mark.Word) {
			continue
		}
		plantings = append(plantings, mark.planted)
		if before != nil && before.shows(mark.Word) && !o.wasSentBetween(mark.Word, step) {
			isRepeated = isRepeated || got.Count(mark.Word) > before.Count(mark.Word)
		}
		var holding []string
		for _, line := range got.lines {
			if strings.Contains(line, mark.Word) {
				holding = append(holding, listNumber().ReplaceAllString(line, ""))
			}
		}
		isRepeated = isRepeated || o.row.baseline && len(holding) > 1 && len(lists.Unique(holding)) == 1 && o.isFirstOfRecord(mark)
	}
	if len(plantings) > 0 {
		o.note(once, "", !isRepeated, append(plantings, step.Before)...)
	}
}

// wasSentBetween reports whether a new record has named the word since the step's Before, and so may show it again.
func (o *observer) wasSentBetween(word string, step scene.Step) bool {
	return slices.ContainsFunc(o.marks, func(mark *markState) bool {
		return mark.planted > step.Before && mark.Record == mark.planted && o.readings[mark.planted].wasSent(word)
	})
}

func (o *observer) isFirstOfRecord(mark *markState) bool {
	return mark == o.marks[slices.IndexFunc(o.marks, func(m *markState) bool { return m.Record == mark.Record && m.Word != "" })]
}

// linesSince returns the lines that an earlier result lacks, which tell of what has been written in between.
func (r *reading) linesSince(earlier *reading) (lines []string) {
	for _, line := range r.lines {
		if !slices.Contains(earlier.lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// recordIn returns the part of a result that tells of a record, or nil if the result does not show the record.
func (o *observer) recordIn(step scene.Step, got *reading, record int) []string {
	var own []string
	for _, mark := range o.marks {
		if mark.Record == record && mark.Word != "" {
			own = append(own, mark.Word)
		}
	}
	if before := o.readings[step.Before]; len(own) == 0 && before != nil && before != got && record > step.Before {
		return got.linesSince(before)
	}
	first := slices.IndexFunc(got.words, func(word string) bool { return slices.Contains(own, word) })
	showsOthers := slices.ContainsFunc(got.words, func(word string) bool { return !slices.Contains(own, word) && !got.wasSent(word) })
	switch {
	case first >= 0 && showsOthers:
		return output.RecordOf(got.lines, got.words[first])
	case first >= 0, !showsOthers && (len(own) == 0 || record == step.Number):
		return got.lines
	}
	return nil
}
