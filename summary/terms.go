package summary

import (
	"cmp"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// term is a word of the tables, with the test of whether a report uses it.
type term struct {
	word, meaning string
	used          func(reading) bool
}

var terms = []term{
	{"base, head", "the code before this change, and with it", reading.measured},
	{"probe", "a script that makes the tool calls in place of a model, the same way every time",
		func(r reading) bool { return r.cell.Variant == result.Probe }},
	{"pts", "percentage points", func(r reading) bool { return r.spec.Unit == result.Share && r.base() != r.head() }},
	{"exact", "each side gave the same value every time, so chance plays no part",
		func(r reading) bool { return r.Exact && r.Status.Moved() }},
	{"95% interval", "the range in which the true change is likely to lie", func(r reading) bool {
		_, _, ok := r.interval()
		return r.Status.Moved() || ok && r.spec.Latency
	}},
	{string(result.Unconfirmed), "the figures differ, but more runs did not confirm it, so it does not count",
		func(r reading) bool { return r.spec.Decides && r.status() == string(result.Unconfirmed) }},
	{withTotal, "the case moved as the average of all cases did, and only that average was confirmed",
		func(r reading) bool { return r.status() == withTotal }},
	{estimateMark, "head's figure is base's, moved by the usual difference between neighbouring runs. " +
		"Its plain average would mislead, as when the machine's speed drifted", func(r reading) bool { return r.estimated }},
}

// termList explains the words and the metrics that the tables use, and no others.
func (v view) termList(show func(reading) bool) []page.Block {
	var shown []reading
	for _, c := range v.cells {
		shown = append(shown, slices.DeleteFunc(readings(c), func(r reading) bool { return !show(r) || !r.measured() })...)
	}
	var lines page.List
	explain := func(word, meaning string) {
		lines = append(lines, page.Line{page.Code(word), page.Text(": " + sentence(meaning))})
	}
	for _, t := range terms {
		if slices.ContainsFunc(shown, t.used) {
			explain(t.word, t.meaning)
		}
	}
	for _, same := range first(lists.GroupBy(shown, reading.metric), 2*mostMetrics) {
		if meaning := cmp.Or(message(same[0].spec.About), same[0].title()); meaning != same[0].metric() {
			explain(same[0].metric(), meaning)
		}
	}
	return list(lines)
}
