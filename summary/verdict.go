package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

type verdictStyle struct {
	icon   string
	tone   page.Tone
	advice string
}

var verdictStyles = map[result.Verdict]verdictStyle{
	result.Improved:     {"🟢", page.Good, "Nothing to fix."},
	result.NoChange:     {"⚪", "", "Nothing to do."},
	result.Inconclusive: {"🟡", page.Warning, "Do not read this as a pass."},
	result.Regressed:    {"🔴", page.Bad, "Look before you merge."},
	result.Mixed:        {"🟠", page.Bad, "Weigh the trade before you merge."},
	result.Error:        {"🔴", page.Bad, "Fix that and run it again."},
}

// verdict is the report's verdict. One that this version does not know must not read as a pass.
func (v view) verdict() result.Verdict {
	if _, ok := verdictStyles[v.Verdict]; !ok {
		return result.Error
	}
	return v.Verdict
}

func (v view) style() verdictStyle { return verdictStyles[v.verdict()] }

// reason is the line that explains an inconclusive or error verdict.
func (v view) reason() string {
	line, _, _ := strings.Cut(strings.TrimSpace(v.Reason), "\n")
	// A clause such as "; its stderr ends:" introduces lines that a headline does not have.
	if i := strings.LastIndex(line, "; "); i > 0 && strings.HasSuffix(line, ":") {
		line = line[:i]
	}
	return message(line)
}

// finding says in a clause why the verdict is what it is.
func (v view) finding() string {
	went := func(status result.Status) string {
		return cmp.Or(some(v.subjects(status), 2), "something") + " got " + string(status)
	}
	switch v.Verdict {
	case result.Improved:
		return went(result.Better)
	case result.Regressed:
		return went(result.Worse)
	case result.Mixed:
		return "some results improved, but " + went(result.Worse)
	case result.NoChange:
		return "no measurable difference between base and head"
	case result.Inconclusive:
		return cmp.Or(v.reason(), "too little evidence to judge")
	case result.Error:
		return cmp.Or(v.reason(), "the run could not measure")
	}
	return fmt.Sprintf("the report's verdict, %q, is not one that this version knows", name(string(v.Verdict)))
}

// verdictLine gives the verdict and what to do.
func (v view) verdictLine(prefix string) page.Line {
	return page.Line{
		page.Text(prefix), page.Code(string(v.verdict())).In(v.style().tone),
		page.Text(": " + sentence(v.finding()) + " " + v.style().advice),
	}
}

// Headline returns the verdict and its cause as plain text of at most 140
// characters, which is the limit of a commit status.
func Headline(report *result.Report) string {
	v := newView(report, Context{}, brief)
	text := page.Terminal(false, page.Line{page.Textf("%s: %s", v.verdict(), v.finding())})
	// GitHub refuses a status that holds a character of four bytes.
	text = strings.Map(func(r rune) rune { return min(r, '\ufffd') }, strings.TrimSpace(text))
	return page.Clip(text, 140)
}

// scopeLine says what was compared, on what, and how much of the plan was usable.
func (v view) scopeLine(abbreviate bool) page.Line {
	line := slices.Concat(revisionSpans("base", v.Base, abbreviate), page.Texts(" → "),
		revisionSpans("head", v.Head, abbreviate))
	add := func(text string) { line = append(line, page.Text(" · "+text)) }
	for _, suite := range v.everySuite() {
		add(suite.scope())
	}
	if coverage := v.coverage(); coverage != "" {
		add(coverage)
	}
	if v.Filter != "" {
		add("filter: ")
		line = append(line, page.Code(message(v.Filter)))
	}
	if v.selfReported() {
		measurer := cmp.Or(message(v.context.MeasuredBy), "the pull request's own workflow")
		add("self-reported: measured by " + measurer + ", not verified")
	}
	return line
}

func (v view) selfReported() bool {
	return v.context.MeasuredBy != "" || result.HasFlag(v.Flags, result.SelfReported)
}

func revisionSpans(side string, revision result.Revision, abbreviate bool) []page.Span {
	spans := []page.Span{page.Text(side + " "), page.Code(revisionName(revision, abbreviate))}
	if revision.Label == "" && revision.Ref != "" && !strings.HasPrefix(revision.SHA, revision.Ref) {
		spans = append(spans, page.Text(" ("+name(revision.Ref)+")"))
	}
	return spans
}

// scope lists the variants that were measured. Models need no suite's name beside them.
func (v suiteView) scope() string {
	variants := some(lists.Keys(v.cells, (*cell).variantAlone), 4)
	switch {
	case v.suite.SizeUnit != "":
		sizes := some(lists.Keys(v.cells, func(c *cell) string { return name(c.Variant) }), 4)
		return v.suite.Name + " at " + sizes + " " + v.suite.SizeUnit + "s"
	case v.suite.Models:
		return variants
	case variants == "":
		return v.suite.Name
	}
	return v.suite.Name + " on " + variants
}

func (v view) coverage() string {
	switch {
	case result.HasFlag(v.Flags, result.Unpaired):
		return "measured apart, not in pairs"
	case v.Coverage.Planned == 0:
		return ""
	}
	text := decimal(float64(v.Coverage.Usable), 0) + " of " + count(v.Coverage.Planned, "pair") + " usable"
	if v.Coverage.Extra > 0 {
		text += ", plus " + decimal(float64(v.Coverage.Extra), 0) + " that checked what moved"
	}
	return text
}
