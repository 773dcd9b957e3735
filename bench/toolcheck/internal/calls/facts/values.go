package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file looks for planted values that have no word of their own: numbers, flags, choices and dates.

// verdict is what a result says of such a value.
type verdict int

const (
	unclear verdict = iota
	confirmed
	contradicted
)

// agreement notes whether the record's part of the result bears the value out. Prose may spell a value in any way,
// so most that are merely absent are not known.
func (o *observer) agreement(step scene.Step, got *reading, mark *markState) {
	lines := o.recordIn(step, got, mark.Record)
	if lines == nil {
		return
	}
	found := unclear
	for _, field := range output.FieldsOf(lines) {
		if toolname.Same(field.Label, mark.Name) && found != confirmed {
			found = latestVerdict(found, o.inField(field, mark))
		}
	}
	if _, isText := mark.Value.(string); found == unclear && step.Reads && (isText || !o.mayMatchByChance(step, got, mark)) {
		found = o.inText(strings.Join(lines, "\n"), got, mark)
	}
	if found != unclear {
		o.noteOn(mark.basis(), agrees, mark.subject(), found == confirmed)
	}
}

// mayMatchByChance reports whether a number in the result may only happen to equal the mark's: an answer to the call
// that planted it, or a balance that an amount has gone into.
func (o *observer) mayMatchByChance(step scene.Step, got *reading, mark *markState) bool {
	hasWord := slices.ContainsFunc(o.marks, func(other *markState) bool { return other.Record == mark.Record && other.Word != "" })
	before := o.readings[step.Before]
	isNamed := func(line string) bool { return len(planted.WordsIn(line)) > 0 }
	isBalance := slices.ContainsFunc(got.lines, isNamed) && (before == nil || slices.ContainsFunc(before.linesSince(got), isNamed))
	return mark.planted == step.Number || !hasWord && isBalance
}

func latestVerdict(earlier, later verdict) verdict {
	if later == unclear {
		return earlier
	}
	return later
}

func verdictOf(agrees, disagrees bool) verdict {
	switch {
	case agrees:
		return confirmed
	case disagrees:
		return contradicted
	}
	return unclear
}

var flagWords = map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}

// inField reads a field that has the mark's own name.
func (o *observer) inField(field output.Field, mark *markState) verdict {
	switch value := mark.Value.(type) {
	case bool:
		flag, isFlag := flagWords[strings.ToLower(field.Value)]
		return verdictOf(isFlag && flag == value, isFlag || field.IsEmpty())
	case float64:
		numbers := numbersIn(field.Value)
		if len(numbers) > 0 && o.isAdjustment(mark, numbers[0].value) {
			return unclear
		}
		return verdictOf(len(numbers) > 0 && isNear(numbers[0].value, value), len(numbers) > 0 || field.IsEmpty())
	case string:
		if isoDay().MatchString(value) {
			return onDate(field.Value, value, field.IsEmpty())
		}
		isOther := len(mark.Choices) == 0 || field.IsEmpty() || hasChoice(field.Value, mark.Choices)
		return verdictOf(toolname.HasPhrase(field.Value, value), isOther)
	}
	return unclear
}

// isAdjustment reports whether the number is the mark's, added to another planted one or taken from it.
// A tool may mean either an amount or a new value by the same argument.
func (o *observer) isAdjustment(mark *markState, shown float64) bool {
	value := mark.Value.(float64)
	return slices.ContainsFunc(o.marks, func(other *markState) bool {
		number, isNumber := other.Value.(float64)
		if !isNumber || other == mark || number == 0 || value == 0 {
			return false
		}
		return isNear(shown, number+value) || isNear(shown, number-value) || isNear(shown, value-number)
	})
}

// inText reads a record that has no field of the mark's name.
func (o *observer) inText(record string, got *reading, mark *markState) verdict {
	switch value := mark.Value.(type) {
	case float64:
		const leastTelling = 10 // a smaller number may stand anywhere by chance
		holds := func(text string) bool {
			return slices.ContainsFunc(numbersIn(text), func(n number) bool { return isNear(n.value, value) })
		}
		isTelling := value > leastTelling || value < -leastTelling
		return verdictOf(isTelling && holds(record), isTelling && !holds(got.Text()))
	case string:
		if isoDay().MatchString(value) {
			return onDate(record, value, !got.Has(value[2:4]))
		}
		const leastTelling = 6 // bytes of a text that is no choice, and so has no other spelling
		isLost := len(mark.Choices) == 0 && len(value) >= leastTelling && !toolname.HasPhrase(got.Text(), value)
		return verdictOf(toolname.HasPhrase(record, value), isLost || hasChoice(record, o.rivals(mark)))
	}
	return unclear
}

// rivals lists the choices that would contradict the mark, less those that another argument has planted.
func (o *observer) rivals(mark *markState) []any {
	return slices.DeleteFunc(slices.Clone(mark.Choices), func(choice any) bool {
		text, isText := choice.(string)
		return isText && slices.ContainsFunc(o.marks, func(other *markState) bool { return other.Name != mark.Name && other.Value == text })
	})
}

var isoDay = lazy.Pattern(`\d{4}-\d\d-\d\d(?:[T ](\d\d:\d\d)(?::[\d.]+)?(Z|[+-]\d\d:?\d\d)?)?`)

// onDate looks for a planted date, and its time of day if the text gives one with no other zone.
func onDate(text, planted string, isAbsent bool) verdict {
	const year, day = len("2031"), len("2031-03-04")
	want, found := isoDay().FindStringSubmatch(planted), verdictOf(false, isAbsent)
	for _, shown := range isoDay().FindAllStringSubmatch(text, -1) {
		inOtherZone := shown[2] != want[2] && strings.Trim(shown[2], "Z+0:") != ""
		switch {
		case shown[0][:year] != want[0][:year]:
		case shown[0][:day] == want[0][:day] && (shown[1] == want[1] || shown[1] == "" || want[1] == ""):
			return confirmed
		case inOtherZone || strings.Trim(want[2], "Z+0:") != "":
			return unclear
		default:
			found = contradicted
		}
	}
	return found
}

func hasChoice(text string, choices []any) bool {
	return slices.ContainsFunc(choices, func(choice any) bool { return toolname.HasPhrase(text, fmt.Sprint(choice)) })
}
