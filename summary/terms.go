package summary

import (
	"cmp"
	"slices"
	"strings"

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
	{"probe", "a script that makes the tool calls in place of a model",
		func(r reading) bool { return r.cell.Variant == result.Probe }},
	{"all …", "the average over all cases", func(r reading) bool { return r.cell.isTotal() }},
	{"pts", "percentage points", func(r reading) bool { return r.spec.Unit == result.Share && r.Status.Moved() }},
	{"exact", "each side gave the same value every time, so chance plays no part",
		func(r reading) bool { return r.Exact && r.Status.Moved() }},
	{"95% interval", "the range in which the true change is likely to lie", func(r reading) bool { return r.Status.Moved() }},
	{string(result.Unconfirmed), "the figures differ, but that was not confirmed, so it does not count. In a run that was cut short, it may be real",
		func(r reading) bool { return r.spec.Decides && r.status() == string(result.Unconfirmed) }},
	{withTotal, "the case moved as the average of all cases did, and only that average was confirmed",
		func(r reading) bool { return r.status() == withTotal }},
	{"like runs", "runs of the two sides that scored alike and, unless they are labels, were made back to back",
		reading.sameOnlyInPairs},
	{"typical pair", "one run of each side, back to back, whose change is nearest to that of all such pairs. " +
		"It is shown where the machine's speed varied too much for averages",
		func(r reading) bool { return (r.Status.Moved() || r.WithTotal) && r.onBasis().isOnePair() }},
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
		r := same[0]
		meaning := cmp.Or(message(r.spec.About), r.title())
		if meaning != r.label() && meaning != strings.ReplaceAll(r.label(), "_", " ") {
			explain(r.label(), meaning)
		}
	}
	return list(lines)
}
