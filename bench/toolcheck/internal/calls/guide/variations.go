package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// variation is a call that differs from the usual one in one slot.
type variation struct {
	name  string
	slot  *slot
	draft draft
	// mayRefuse says that a tool may well refuse it, though its schema does not.
	mayRefuse bool
}

// The awkward texts, with %[1]s for a planted word. A name gets a milder one, or many tools would refuse it.
const (
	awkwardName  = "%[1]s O'Neil Café"
	awkwardSigns = `%[1]s a/b_c, 50%% (d+e) & "f"?`
	awkwardProse = "Ünï %[1]s 日本語 🦭 it's \"so\", 50%% <b>&amp; C:\\new $& ${x} {{y}}; --\nSecond line"
)

var longText = "%[1]s " + strings.Repeat("a long day's work, ", 60) + "The End"

// maxVariations bounds those of one operation. The slots take turns, so that each gets its first ones.
const maxVariations = 36

// variationsOf lists the operation's, with those that it may refuse last.
func variationsOf(op *operation) []variation {
	var bySlot [][]variation
	for _, s := range op.slots {
		if !s.unusable && s.purpose == content {
			bySlot = append(bySlot, variationsOfSlot(s))
		}
	}
	var distinct []variation
	for _, alike := range lists.GroupBy(inTurns(bySlot, maxSlots*maxVariations), func(v variation) string { return v.name }) {
		distinct = append(distinct, alike[0])
	}
	distinct = distinct[:min(len(distinct), maxVariations)]
	mayRefuse := func(v variation) bool { return v.mayRefuse }
	return append(slices.DeleteFunc(slices.Clone(distinct), mayRefuse), where(distinct, maxVariations, mayRefuse)...)
}

// inTurns takes the first variation of each slot, then the second, and so on up to a number.
func inTurns(bySlot [][]variation, most int) (all []variation) {
	for turn := range maxVariations {
		for _, ofSlot := range bySlot {
			if turn < len(ofSlot) && len(all) < most {
				all = append(all, ofSlot[turn])
			}
		}
	}
	return all
}

func variationsOfSlot(s *slot) (all []variation) {
	with := func(name string, change twist, mayRefuse bool) {
		all = append(all, variation{name: s.name + " " + name, slot: s, draft: draft{}.and(s, change), mayRefuse: mayRefuse})
	}
	value := func(value any, mayRefuse bool) {
		if text, _ := value.(string); s.form.Takes(value) || strings.HasPrefix(text, "$") {
			with(phrase.Clip(plainjson.Text(value), 40), set(value), mayRefuse)
		}
	}
	text := func(name, form string) {
		if s.form.Takes(fmt.Sprintf(form, "bakoremix")) {
			with(name, func(usual any) any { return fmt.Sprintf(form, usual) }, false)
		}
	}
	if !s.required {
		with("given", nil, false)
	}
	switch {
	case s.link() != nil:
	case len(s.form.Enum) > 0:
		for _, choice := range s.form.Enum[:min(len(s.form.Enum), maxActions)] {
			value(choice, false)
		}
	case s.isFlag():
		all = nil
		value(true, false)
		value(false, false)
	case s.isNumber() && s.source().kind != waitKind:
		value(0.0, s.form.Minimum == nil)
		value(19.99, s.source().kind != numberKind)
		for _, bound := range []*float64{s.form.Minimum, s.form.Maximum} {
			if bound != nil && (s.source().kind == numberKind || *bound <= 10) {
				value(*bound, false)
			}
		}
		value(4_000_000_123.0, true)
		value(-17.0, s.form.Minimum == nil)
	case s.source().kind == plantedKind && s.isProse():
		text("awkward", awkwardProse)
		text("long", longText)
		text("as JSON", `["%[1]s"]`)
		value("", true)
	case s.source().kind == plantedKind:
		text("awkward", awkwardName)
		text("with signs", awkwardSigns)
		value("007", true)
		value("constructor", false) // which every JavaScript object has
		value("", true)
	case s.holdsWord() && strings.HasPrefix(fmt.Sprint(s.source().value(seat{})), "https:"):
		text("with a query", "%[1]sA%%20b/Page?q=1&r=2#Part")
	case s.isText():
		for _, other := range otherValues(s) {
			value(other, false)
		}
	}
	if s.form.Nullable && s.link() == nil {
		with("null", set(nil), true)
	}
	return append(all, listVariations(s)...)
}

// otherValues gives a few more of the kind that the slot's values are.
func otherValues(s *slot) (values []any) {
	const most = 3
	if s.source().kind == timeKind {
		return edgeTimes(s.sampleTime(), boundOf(s.name))
	}
	if s.source().kind != "" {
		for ordinal := range most {
			values = append(values, s.source().value(seat{ordinal: ordinal}))
		}
		return lists.Unique(values)
	}
	for _, other := range s.sources[s.chosen+1:] {
		if other.link != nil || other.kind != "" || len(values) == most {
			break
		}
		if text, isText := other.value(seat{}).(string); isText && text == other.value(seat{word: "another"}) {
			values = append(values, text)
		}
	}
	return values
}

// edgeTimes gives times in the layout of the sample, at the edge of a day, a month or a zone.
// The start of a range is earlier than any planted end, and its end later than any start.
func edgeTimes(sample string, bound int) []any {
	day := map[int]string{1: "2028-02-29", 0: "2032-02-29", -1: "2039-12-31"}[bound]
	switch {
	case len(sample) == len("09:00"):
		return []any{"00:00", "23:59"}
	case len(sample) == len(day):
		return []any{day}
	case strings.HasSuffix(sample, "Z"):
		return []any{day + "T23:30:00-05:00"}
	}
	return nil
}

func listVariations(s *slot) (all []variation) {
	const several = 3
	if s.list == nil {
		return nil
	}
	for _, length := range []int{several, 0} {
		d := draft{lengths: map[*schema.Form]int{s.list: length}}.and(s, nil)
		name := fmt.Sprintf("%s with %d items", s.top, length)
		if s.isItem {
			name = fmt.Sprintf("%s with %d items", s.name, length)
		}
		if fitted, _ := s.list.Fit(make([]any, length)).([]any); len(fitted) == length {
			all = append(all, variation{name: name, slot: s, draft: d, mayRefuse: length == 0})
		}
	}
	return all
}
