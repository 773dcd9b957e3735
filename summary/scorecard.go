package summary

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// ScorecardTerminal returns a scorecard's tables. The calls behind its failures are in the other two forms.
func ScorecardTerminal(card *result.Scorecard, color bool) string {
	return page.Terminal(color, layOutScorecard(card).tables...)
}

// ScorecardMarkdown returns a scorecard, in which each failure links to the call and result behind it.
func ScorecardMarkdown(card *result.Scorecard) string {
	const limit = 16 << 20
	return page.Markdown(limit, layOutScorecard(card).whole()...)
}

// ScorecardHTML returns the same as one file with no script, that loads nothing.
func ScorecardHTML(card *result.Scorecard) string {
	style := styleSheet + scorecardStyle
	hash := sha256.Sum256([]byte(style))
	return fmt.Sprintf(scorecardFrame, base64.StdEncoding.EncodeToString(hash[:]), style, page.HTML(layOutScorecard(card).whole()...))
}

const scorecardFrame = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>benchbot: scorecard</title>
<style>%s</style>
</head>
<body>
<main>%s</main>
</body>
</html>
`

// scorecardStyle keeps a table with many labels a grid, wherever the screen has room for one.
const scorecardStyle = `
body { max-width: 90rem }
td .bad a { color: inherit }
h3 { margin: 1.6rem 0 .3rem; font-size: 1rem }
@media (min-width: 56.01rem) {
  .wide { display: table }
  .wide thead { display: table-header-group }
  .wide tbody { display: table-row-group }
  .wide tr { display: table-row }
  .wide td, .wide td:empty { display: table-cell; padding: .35rem .7rem .35rem 0 }
  .wide td::before { display: none }
}
`

// scorecardPage is a scorecard as blocks.
type scorecardPage struct {
	card             *result.Scorecard
	tables, evidence []page.Block
	places           page.Place // how many have been made
}

func layOutScorecard(card *result.Scorecard) *scorecardPage {
	p := &scorecardPage{card: card}
	for _, flag := range card.Flags {
		p.tables = append(p.tables, page.Line{page.Text(capitalised(sentence(flag.Message))).In(page.Warning)})
	}
	for _, rows := range lists.GroupBy(card.Rows, result.ScorecardRow.Total) {
		p.addTable(rows)
	}
	return p
}

func (p *scorecardPage) whole() []page.Block {
	opening := []page.Block{page.Heading{Level: 1, Line: page.Line{page.Text("Scorecard")}}}
	closing := []page.Block{page.Line{page.Text("Make it again with "), page.Code(p.card.Command)}}
	if len(p.evidence) > 0 {
		closing = append(closing, page.Heading{Level: 2, Line: page.Line{page.Text("Failures and differences")}})
	}
	return slices.Concat(opening, p.tables, closing, p.evidence)
}

// addTable adds the rows of one suite and variant.
func (p *scorecardPage) addTable(rows []result.ScorecardRow) {
	suite, _ := p.card.Suites.Find(rows[0].Suite)
	table := page.Table{Header: []string{cmp.Or(suite.CaseNoun, "case")}}
	for _, label := range p.card.Labels {
		table.Header = append(table.Header, label.Label)
	}
	totals := make([]result.Mark, len(p.card.Labels))
	var overheads [][]page.Span
	for _, row := range rows {
		if row.Overhead != "" {
			overheads = append(overheads, overheadSpans(suite, row))
			continue
		}
		spans := []page.Span{page.Code(row.Case)}
		for i, mark := range row.Marks {
			spans = append(spans, p.markSpan(suite, row, i))
			totals[i].Cases, totals[i].Passed = totals[i].Cases+mark.Cases, totals[i].Passed+mark.Passed
		}
		table.Rows = append(table.Rows, spans)
	}
	passed := page.Texts("passed")
	for _, total := range totals {
		passed = append(passed, page.Text(passedOf(total)))
	}
	table.Rows = append(append(table.Rows, passed), overheads...)

	title := cmp.Or(suite.Title, suite.Name)
	if variant := strings.TrimSpace(rows[0].Variant + " " + rows[0].Setting); variant != "" {
		title += " (" + variant + ")"
	}
	p.tables = append(p.tables, page.Heading{Level: 2, Line: page.Line{page.Text(title)}}, table,
		page.Line{page.Text(scorecardLegend(rows)).In(page.Quiet)})
}

func scorecardLegend(rows []result.ScorecardRow) string {
	var notes []string
	if slices.ContainsFunc(rows, func(row result.ScorecardRow) bool { return row.Group }) {
		notes = append(notes, "A group gives the cases that pass, of those that the label has the tools for.",
			"Of those that pass, one that differs shows a design choice, such as skipping ignored files.")
	}
	hasTokens := func(row result.ScorecardRow) bool {
		return slices.ContainsFunc(row.Marks, func(mark result.Mark) bool { return mark.Tokens != nil })
	}
	if slices.ContainsFunc(rows, hasTokens) {
		notes = append(notes, "The figure after a result is its tokens.")
	}
	return strings.Join(append(notes, notMeasured+" means that nothing applied or was measured."), " ")
}

const notMeasured = "n/a"

func passedOf(mark result.Mark) string {
	if mark.Cases == 0 {
		return notMeasured
	}
	return fmt.Sprintf("%d of %d", mark.Passed, mark.Cases)
}

func overheadSpans(suite result.SuiteSpec, row result.ScorecardRow) []page.Span {
	metric, _ := suite.Metric(row.Overhead)
	spans := page.Texts(cmp.Or(metric.Title, string(row.Overhead)))
	for _, mark := range row.Marks {
		if mark.Tokens == nil {
			spans = append(spans, page.Text(notMeasured))
		} else {
			spans = append(spans, page.Text(decimal(*mark.Tokens, 0)))
		}
	}
	return spans
}

// markSpan words one label's mark. If it has failures or differences, it adds them to the page and links there.
func (p *scorecardPage) markSpan(suite result.SuiteSpec, row result.ScorecardRow, label int) page.Span {
	mark := row.Marks[label]
	text := passedOf(mark)
	switch {
	case mark.Score == nil:
	case len(mark.Failures) == 0:
		text = "pass"
	case *mark.Score == 0, *mark.Score == 1: // a score may leave out an optional check
		text = "fail"
	default:
		text = amount(result.Share, mark.Score)
	}
	if mark.Tokens != nil {
		text += ", " + decimal(*mark.Tokens, 0)
	}
	switch differing := len(byCase(mark.Differences)); differing {
	case 0:
	case 1:
		text += ", 1 differs"
	default:
		text += fmt.Sprintf(", %d differ", differing)
	}
	if len(mark.Failures)+len(mark.Differences) == 0 {
		return page.Text(text)
	}

	p.places++
	heading := page.Line{page.Text(p.card.Labels[label].Label + ": "), page.Code(row.Case), page.Text(" " + row.Variant)}
	p.evidence = append(p.evidence, p.places, page.Heading{Level: 3, Line: heading})
	p.addEvidence(suite, "Fails", page.Bad, mark.Failures)
	p.addEvidence(suite, "Differs", page.Quiet, mark.Differences)
	if len(mark.Failures) == 0 {
		return p.places.Link(text)
	}
	return p.places.Link(text).In(page.Bad)
}

func byCase(evidence []result.Evidence) [][]result.Evidence {
	return lists.GroupBy(evidence, func(e result.Evidence) string { return e.Case })
}

// addEvidence says of each case what it does and what went wrong, and shows the calls.
func (p *scorecardPage) addEvidence(suite result.SuiteSpec, verb string, tone page.Tone, evidence []result.Evidence) {
	for _, checks := range byCase(evidence) {
		name := checks[0].Case
		line := page.Line{page.Text(verb).In(tone), page.Text(" "), page.Code(name)}
		if about := suite.About(name); about != "" {
			line = append(line, page.Text(": "+sentence(about)))
		}
		var sights page.List
		var steps []result.Step
		for _, check := range checks {
			seen := cmp.Or(check.Detail, check.Check)
			if check.Failed < check.Trials {
				seen = strings.TrimSpace(fmt.Sprintf("%s (in %d of %d runs)", seen, check.Failed, check.Trials))
			}
			if seen != "" {
				sights = append(sights, page.Line{page.Text(seen)})
			}
			steps = append(steps, check.Steps...)
		}
		p.evidence = append(p.evidence, line, sights)
		if len(steps) > 0 {
			p.evidence = append(p.evidence, page.Listing{Text: stepsText(lists.Unique(steps))})
		}
	}
}

func stepsText(steps []result.Step) string {
	var texts []string
	for _, step := range steps {
		text := cmp.Or(step.Text, "(nothing)")
		if step.Tool != "" {
			text = "> " + step.Tool + " " + step.Arguments + "\n" + text
		}
		texts = append(texts, strings.TrimRight(text, "\n"))
	}
	return strings.Join(texts, "\n\n")
}
