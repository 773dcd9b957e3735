package facts

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file asks whether the numbers that a tool works out follow from what was planted.

// number is one in a result, with the word that it goes by.
type number struct {
	label string
	value float64
	// counts says that it stands before its word, as in "3 tasks".
	counts bool
}

var numberForm = lazy.Pattern(`(?:([A-Za-z_]+)(["'*]*\s?[:=])?[\s"'*(\[$€£]*)?` +
	`(-?\d+(?:,\d{3})*(?:\.\d+)?)((?:[-:/.]?\d|[A-Za-z_])[\w:.+-]*)?(?: ([a-z]+)\b(\s?[:=])?)?`)

var signBeforeCurrency = strings.NewReplacer("-$", "$-", "-€", "€-", "-£", "£-")

// numbersIn leaves out the digits of dates, times and ids.
func numbersIn(text string) (numbers []number) {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	text = signBeforeCurrency.Replace(text)
	for len(text) > 0 {
		at := numberForm().FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		part := func(group int) string { return text[max(at[2*group], 0):max(at[2*group+1], 0)] }
		value, _ := strconv.ParseFloat(strings.ReplaceAll(part(3), ",", ""), 64) // the pattern allows only digits
		isInWord := at[3] == at[6] || part(4) != ""
		switch {
		case isInWord:
		case part(2) == "" && part(1) != "of" && part(5) != "of" && part(5) != "" && part(6) == "":
			numbers = append(numbers, number{label: strings.TrimSuffix(part(5), "s"), value: value, counts: true})
		default:
			numbers = append(numbers, number{label: strings.ToLower(part(1)), value: value})
		}
		text = text[max(at[7], at[9]):]
	}
	return numbers
}

// namedNumbers gives the numbers of those lines that no other shares a label with, less the ids.
func namedNumbers(lines []string) (named []number) {
	const mostRead = 20_000 // bytes. Totals stand at the start or the end.
	text := strings.Join(lines, "\n")
	if len(text) > mostRead {
		text = text[:mostRead/2] + "\n" + text[len(text)-mostRead/2:]
	}
	for _, alike := range lists.GroupBy(numbersIn(text), func(n number) string { return n.label }) {
		if len(alike) == 1 && !output.IsID(alike[0].label) {
			named = append(named, alike[0])
		}
	}
	return named
}

// isNear allows for rounding to cents.
func isNear(a, b float64) bool { return math.Abs(a-b) < 0.0051 }

func anyNear(values []float64, to float64) bool {
	return slices.ContainsFunc(values, func(value float64) bool { return isNear(value, to) })
}

func (n number) isCount() bool {
	return n.counts || toolname.Has(n.label, "total", "count", "found", "matches", "results", "size", "length")
}

func (o *observer) numbers(step scene.Step, got *reading) {
	named := got.numbers()
	planted, sums, plantings := o.arithmetic(step)
	shown := o.recordsShown(step, got)
	for _, n := range named {
		if len(sums) > 0 && !anyNear(planted, n.value) {
			o.note(derived, n.label, anyNear(sums, n.value), plantings...)
		}
		switch {
		case step.Limit > 0 && !n.counts && toolname.Has(n.label, "total", "of"):
			o.note(counted, "total", n.value == float64(len(step.Records)), step.Records...)
		case !n.isCount():
		case step.Items > 1:
			o.note(counted, n.label, n.value == float64(step.Items))
		case step.Reads && len(shown) > 0:
			o.note(counted, n.label, n.value == float64(len(shown)), shown...)
		}
	}
	o.shifts(step, got)
}

// recordsShown lists the records that the result shows, of the tool that made the first of them.
func (o *observer) recordsShown(step scene.Step, got *reading) (records []int) {
	for _, mark := range o.wanted(step) {
		isAlike := len(records) == 0 || o.toolOf(mark.Record) == o.toolOf(records[0])
		if got.shows(mark.Word) && isAlike && mark.Record != step.Number {
			records = append(records, mark.Record)
		}
	}
	return lists.Unique(records)
}

func (o *observer) toolOf(number int) string {
	if step := o.scene.Step(number); step != nil {
		return step.Tool
	}
	return ""
}

// arithmetic gives the planted numbers that the step may show, what simple sums make of them, and who planted them.
// Small results are left out, since they turn up by chance.
func (o *observer) arithmetic(step scene.Step) (planted, sums []float64, plantings []int) {
	const mostNumbers, leastTelling = 12, 10
	byName := map[string][]float64{}
	for _, mark := range o.wanted(step) {
		if value, isNumber := mark.Value.(float64); isNumber && len(planted) < mostNumbers {
			planted, plantings = append(planted, value), append(plantings, mark.planted)
			byName[mark.Name] = append(byName[mark.Name], value)
		}
	}
	for i, a := range planted {
		for _, b := range planted[:i] {
			sums = append(sums, a+b, a*b, b-a, b/a)
		}
	}
	for _, values := range byName {
		total := 0.0
		for _, value := range values {
			total += value
		}
		if len(values) > 1 {
			sums = append(sums, total, total/float64(len(values)))
		}
	}
	isChance := func(sum float64) bool { return math.Abs(sum) <= leastTelling && isNear(sum, math.Round(sum)) }
	return planted, slices.DeleteFunc(sums, isChance), plantings
}

// shifts notes whether each number has moved since before a change, by as much as the change would move a count or a sum.
func (o *observer) shifts(step scene.Step, got *reading) {
	before := o.readings[step.Before]
	if before == nil || len(step.Shifts) == 0 || before.Failed() {
		return
	}
	noteShifts := func(earlier, later []number, of string) {
		for _, n := range later {
			at := slices.IndexFunc(earlier, func(other number) bool { return other.label == n.label })
			if at >= 0 {
				o.note(shifted, n.label+of, anyNear(step.Shifts, n.value-earlier[at].value), step.Before)
			}
		}
	}
	noteShifts(before.numbers(), got.numbers(), "")
	for _, record := range step.Shifted {
		was, is := o.recordIn(step, before, record), o.recordIn(step, got, record)
		if len(is) < len(got.lines) { // other records have the same labels
			noteShifts(namedNumbers(was), namedNumbers(is), fmt.Sprint(" of record ", record))
		}
	}
}
