package summary

import (
	"net/url"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// Marker starts every comment, so that the next run can find and update it.
const Marker = "<!-- benchbot -->"

// LogHeader starts a new SUMMARY.md.
const LogHeader = "# Benchmark log\n\nbenchbot appends one entry for each run, the newest last.\n\n"

const (
	commentBytes = 59_000 // leaves the publisher 1,000 of 60,000
	reportBytes  = 990_000
	entryBytes   = 100_000
)

// Comment returns the pull request comment. It starts with Marker and is at most 59,000 bytes long.
func Comment(report *result.Report, context Context) string {
	v := newView(report, context, brief)
	verdict := page.Heading{Level: 4, Line: v.verdictLine(v.style().icon + " benchbot ")}
	details := slices.Concat(
		each(v.plain, suiteView.caseSection),
		each(v.everySuite(), suiteView.timeSections),
		each(v.sized, func(s suiteView) []page.Block { return s.section(s.casesTitle(), means(s.cells, deciding)...) }),
	)
	var blocks []page.Block
	if v.verdict() == result.NoChange {
		// People learn to skim a long comment that appears on every pull request.
		blocks = slices.Concat(
			[]page.Block{verdict, append(v.scopeLine(true), v.flagDigest()...)},
			fold("All results", slices.Concat(v.findings(), details, v.section("Flags", v.legend()...))...),
		)
	} else {
		blocks = slices.Concat(
			[]page.Block{verdict, v.scopeLine(true)}, v.findings(),
			fold("All results", details...), fold("Flags", v.legend()...),
		)
	}
	return withFooter(Marker+"\n", blocks, v.footer(), commentBytes-context.Reserve)
}

// Markdown returns report.md, which is also the job summary. It is under 1,000,000 bytes long.
func Markdown(report *result.Report, context Context) string {
	v := newView(report, context, complete)
	heading := page.Heading{Level: 1, Line: v.title("benchbot")}
	blocks := slices.Concat(
		[]page.Block{heading, v.verdictLine(v.style().icon + " "), v.scopeLine(true)},
		v.findings(),
		each(v.plain, suiteView.caseSection),
		each(v.everySuite(), suiteView.timeSections),
		v.section("Flags", v.legend()...),
		v.appendix(),
	)
	return withFooter("", blocks, v.footer(), reportBytes)
}

// Entry returns one entry of SUMMARY.md. When the context has a RunID, it starts with that run's EntryMarker.
func Entry(report *result.Report, context Context) string {
	v := newView(report, context, brief)
	marker, date := "", "Run"
	if context.RunID != "" {
		marker = EntryMarker(context.RunID) + "\n"
	}
	if !v.Started.IsZero() {
		date = v.Started.UTC().Format("2006-01-02 15:04 UTC")
	}
	heading := append(v.title(date), page.Text(" · "), page.Code(string(v.verdict())))
	finding := page.Line{page.Text(v.style().icon + " " + sentence(v.finding()))}
	blocks := slices.Concat(
		[]page.Block{page.Heading{Level: 2, Line: heading}, finding, v.scopeLine(false)},
		list(v.problemList()), v.movedTable(), v.settingTables(true),
		list(v.runFlags(), v.flagLegend()),
		fold("Means (base → head)", slices.Concat(
			each(v.plain, func(s suiteView) []page.Block { return means(s.cells, everyMetric) }),
			each(v.sized, func(s suiteView) []page.Block { return means(s.where((*cell).isTotal), deciding) }),
		)...),
	)
	return withFooter(marker, blocks, append(page.Line{page.Text(v.spend())}, v.links()...), entryBytes) + "\n"
}

// EntryMarker is the hidden line by which a publisher sees that SUMMARY.md already holds a run.
func EntryMarker(runID string) string {
	return "<!-- benchbot run " + strings.ReplaceAll(url.QueryEscape(runID), "--", "-%2D") + " -->"
}

// withFooter fits blocks between a marker and a footer, which are short and always kept.
func withFooter(marker string, blocks []page.Block, footer page.Line, limit int) string {
	end := page.Markdown(limit/2, footer)
	return marker + page.Markdown(limit-len(marker)-len(end), blocks...) + strings.TrimSuffix(end, "\n")
}

func (v view) title(opening string) page.Line {
	if v.context.Title != "" {
		opening += " · " + name(v.context.Title)
	}
	return page.Line{page.Text(opening)}
}

// warnings is what a reader must know before trusting the numbers.
func (v view) warnings() []page.Block {
	return slices.Concat(v.logTail(), list(v.runFlags(), v.problemList()))
}

// findings is what went wrong, what moved and why.
func (v view) findings() []page.Block {
	return slices.Concat(v.warnings(), v.movedTable(), v.firstDifferences(),
		v.section("Settings side by side", v.settingTables(true)...))
}

func (v suiteView) timeSections() []page.Block { return append(v.growthSection(), v.stageSection()...) }

func (v view) legend() []page.Block {
	return list(v.flagLegend(), v.unknowns())
}

// appendix holds the long tables of a full report.
func (v view) appendix() []page.Block {
	return slices.Concat(
		each(v.sized, func(s suiteView) []page.Block { return fold(s.casesTitle(), means(s.cells, everyMetric)...) }),
		fold("More first differences", v.otherDifferences()...),
		fold("Settings side by side, case by case", v.settingTables(false)...),
		fold("Every flag's detail", v.flagMessages()...),
		fold("The smallest change that this run could see", v.sensitivityTable()...),
	)
}
