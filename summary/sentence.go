package summary

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// This file words a finding from the suite's own descriptions and the measured values.

// doing says what a case does, as the subject of a sentence.
func (c *cell) doing() string {
	if c.isTotal() {
		return "The average " + c.fullNoun()
	}
	if described := oneLine(c.suite.Cases[c.Case], 160); described != "" {
		return inBackticks.ReplaceAllString(strings.TrimRight(described, "."), "“$1”") // a title holds no code
	}
	return "The " + c.suite.CaseNoun + " " + c.caseName()
}

// fullNoun is what the suite calls a case, with the suite's name where that helps, as in "hook event".
func (c *cell) fullNoun() string {
	if c.suite.Models {
		return c.suite.CaseNoun
	}
	return c.suite.Name + " " + c.suite.CaseNoun
}

// title says in a clause what happened.
func (f finding) title() string {
	r := f.lead()
	switch {
	case r.spec.Name == result.CrashRate:
		return "The program now crashes or hangs from time to time"
	case r.isScore():
		return r.cell.doing() + " " + r.scorePhrase()
	case r.spec.Overhead:
		return capitalised(r.title()) + " " + r.overheadPhrase()
	default:
		return r.cell.doing() + " " + r.costPhrase()
	}
}

func (r reading) scorePhrase() string {
	base, _ := known(r.Base)
	head, _ := known(r.Head)
	checks := r.cell.checksThatAre(r.Status)
	has := func(name string) bool {
		return slices.ContainsFunc(checks, func(check result.CheckComparison) bool { return check.Name == name })
	}
	byChecks := len(checks) > 0 || r.cell.suite.ScoredByChecks && !r.cell.isTotal()
	switch {
	case r.Status == result.Better && head == 1 && !r.cell.isTotal():
		return "now works"
	case r.Status == result.Better:
		return "works better"
	case has(result.CheckApplies):
		return "is no longer possible"
	case has(result.CheckFinishes):
		return "now crashes or hangs"
	case byChecks:
		return "broke"
	case head == 0 && base > 0:
		return "now fails"
	default:
		return "succeeds less often"
	}
}

// costPhrase words the change in a cost, as in "takes 25% more tokens" or "is 12 times as fast".
func (r reading) costPhrase() string {
	change, ok := r.change()
	times := figure(max(1+change, 1/(1+change)))
	percent := strings.TrimLeft(hundredths(change), "-") + "%"
	less := "less"
	if r.spec.Unit == result.Tokens || r.spec.Unit == result.Count {
		less = "fewer"
	}
	switch {
	case !r.hasBothSides() || r.spec.Unit == result.Share || r.spec.HigherIsBetter():
		return "got " + string(r.Status) + " in " + r.title()
	case !ok && r.spec.Latency:
		return "now makes the caller wait"
	case !ok:
		return "now takes " + r.title() + ", and took none before"
	case change <= -1 && r.spec.Latency:
		return "no longer makes the caller wait"
	case change <= -1:
		return "no longer takes any " + r.title()
	case change >= 1 && r.spec.Latency:
		return "takes " + times + " times as long"
	case change >= 1:
		return "takes " + times + " times the " + r.title()
	case change > 0 && r.spec.Latency:
		return "takes " + percent + " longer"
	case change > 0:
		return "takes " + percent + " more " + r.title()
	case change <= -0.5 && r.spec.Latency:
		return "is " + times + " times as fast"
	case r.spec.Latency:
		return "takes " + percent + " less time"
	case change <= tenth:
		return "takes " + times + " times " + less + " " + r.title()
	default:
		return "takes " + percent + " " + less + " " + r.title()
	}
}

func (r reading) overheadPhrase() string {
	r.spec.Title = string(r.spec.Unit)
	return strings.Replace(r.costPhrase(), "takes", "take", 1) + " in every request"
}

// circumstance says where a cell was measured, when a reader needs that: with which model, or at which size.
func (c *cell) circumstance() string {
	var parts []string
	size, sized := c.size()
	switch {
	case !c.hasSiblings && (sized || c.Variant == result.Probe):
	case sized:
		parts = append(parts, "with "+count(size, c.suite.SizeUnit)+" stored")
	case c.Variant == result.Probe:
		parts = append(parts, "with no model")
	case c.Variant != "":
		parts = append(parts, "with "+name(c.Variant))
	}
	if c.Setting != "" {
		parts = append(parts, "under "+name(c.Setting))
	}
	return strings.Join(parts, " ")
}

// reference names a reading's cell in brackets. A total is named by its metric, as an acceptance names it.
func (f finding) reference() page.Line {
	r := f.lead()
	sameCase := slices.DeleteFunc(slices.Clone(f.readings), func(other reading) bool {
		return other.cell.Suite != r.cell.Suite || other.cell.Case != r.cell.Case || other.spec.Name != r.spec.Name
	})
	where := lists.Keys(sameCase, func(r reading) string { return r.cell.circumstance() })
	switch {
	case r.isScore() && r.cell.isSized() && (len(where) > 1 || r.cell.isScripted()):
		where = nil // the size has nothing to do with it
	case !r.isScore():
		where = where[:1] // the figures are of the first
	}
	text := some(slices.DeleteFunc(where, func(s string) bool { return s == "" }), 3)
	switch {
	case f.needsHandle():
		return page.Line{page.Text(" ("), page.Code(f.handle()), page.Text(prefixed(", ", text) + ")")}
	case text != "":
		return page.Texts(" (" + text + ")")
	default:
		return nil
	}
}

// needsHandle is false for a case with no description, whose name is already in the title.
func (f finding) needsHandle() bool {
	c := f.lead().cell
	return c.isTotal() || c.suite.Cases[c.Case] != ""
}

func (f finding) handle() string {
	if r := f.lead(); r.cell.isTotal() {
		return r.metric()
	}
	return f.lead().cell.caseName()
}

// opening is a finding's first line: what happened, where, and its figures.
func (f finding) opening() page.Line {
	r := f.lead()
	line := append(page.Line{page.Strong(f.title())}, f.reference()...)
	base, _ := known(r.Base)
	head, _ := known(r.Head)
	allOrNothing := base+head == 1 && base*head == 0
	switch checks := r.checksSeen(); {
	case len(checks) > 0 && r.Status == result.Worse && checks[0].Detail != "":
		line = append(line, withQuotesAsCode(": "+strings.TrimRight(r.cell.sight(checks[0]), "."))...)
	case !r.hasBothSides() || r.isScore() && !r.cell.isTotal() && (allOrNothing || r.cell.suite.ScoredByChecks):
	case r.isScore():
		line = append(line, page.Textf(": it scored %s and now scores %s", r.base(), r.head()))
	case r.spec.Name == result.CrashRate:
		line = append(line, page.Textf(": in %s of starts, against %s before", r.head(), r.base()))
	default:
		line = append(line, page.Text(": "+r.valuesWithUnit()))
	}
	line = append(line, page.Text("."))
	if accepted := f.accepted(); accepted != nil {
		text := " Accepted by " + cmp.Or(name(accepted.By), "the caller") + prefixed(": ", message(accepted.Reason))
		line = append(line, page.Text(sentence(text)).In(page.Good))
	}
	return line
}

func (r reading) valuesWithUnit() string {
	if r.spec.Unit == result.Tokens {
		return r.values() + " tokens"
	}
	return r.values()
}

// item words a finding in full: what should hold and what was seen, the call with both results, and what else it touches.
func (v view) item(f finding) page.Item {
	r := f.lead()
	notes := r.evidence()
	var diff []page.Block
	if shown := f.difference(); shown != nil {
		line, listing := describeDifference(shown.Difference)
		if anchor := v.anchors[shown.CellID]; anchor != "" {
			line = append(line, page.Text(" "), page.Anchor("See both transcripts.", anchor))
		}
		notes, diff = append(notes, line), listing
	}
	return page.Item{Line: f.opening(), Blocks: slices.Concat(list(notes), diff, list(f.alsoMoved(), v.alsoIn(f)))}
}

// difference returns the cell whose first difference explains the finding, if one does.
func (f finding) difference() *cell {
	for _, r := range f.readings {
		// A total's difference is that of its overhead.
		explains := !r.spec.IsTime() && (!r.cell.isTotal() || r.spec.Overhead)
		if r.cell.Difference != nil && explains {
			return r.cell
		}
		if !f.lead().cell.isTotal() {
			break // another case's call would not match the title
		}
	}
	return nil
}

// evidence says what the checks saw, or what a cost measures.
func (r reading) evidence() page.List {
	const mostChecks = 3
	var lines page.List
	add := func(text string) { lines = append(lines, withQuotesAsCode(sentence(text))) }
	if r.spec.Unit != result.Share && r.spec.About != "" {
		add("This is " + message(r.spec.About))
	}
	for i, check := range first(r.checksSeen(), mostChecks) {
		expected := "“" + capitalised(r.cell.expectation(check.Name)) + "”"
		switch {
		case check.Status == result.Better:
			add("This check now passes: " + expected + prefixed(". Before: ", uncapitalised(message(check.Detail))))
		case i == 0:
			add("This no longer holds: " + expected)
		default:
			add("Nor does " + expected + prefixed(": ", r.cell.sight(check)))
		}
	}
	if r.Status != result.Worse || r.spec.Unit != result.Share || len(lines) > 0 {
		return lines
	}
	causes := []result.FlagCode{result.HeadCrashes, result.CheckBroken, result.Errored}
	if r.cell.Difference == nil { // which would show the call
		causes = append(causes, result.CallCrashed, result.CallTimedOut)
	}
	for _, flag := range r.cell.Flags {
		if slices.Contains(causes, flag.Code) && len(lines) < mostChecks {
			add("In detail: " + message(flag.Message))
		}
	}
	return lines
}

var judgesChecks = map[string]string{
	result.CheckFinishes: "it finishes with no crash or hang",
	result.CheckApplies:  "the tool or option that this needs is still offered",
	result.CheckScore:    "it gets full marks",
}

// expectation says what should hold for a check to pass.
func (c *cell) expectation(check string) string {
	described := cmp.Or(judgesChecks[check], message(c.suite.Checks[check]), "the check "+name(check)+" passes")
	return strings.TrimRight(uncapitalised(described), ".")
}

// checksSeen returns the checks that went the way of a score. A hang fails them all in the same words, and needs saying once.
func (r reading) checksSeen() (seen []result.CheckComparison) {
	if !r.isScore() {
		return nil
	}
	checks := r.cell.checksThatAre(r.Status)
	crashed := slices.ContainsFunc(checks, func(check result.CheckComparison) bool { return check.Name == result.CheckFinishes })
	for _, same := range lists.GroupBy(checks, func(check result.CheckComparison) string { return cmp.Or(check.Detail, check.Name) }) {
		seen = append(seen, same[0])
	}
	if crashed {
		return seen[:1]
	}
	return seen
}

// sight says what a broken check saw on head, and how often if not always.
func (c *cell) sight(check result.CheckComparison) string {
	detail := uncapitalised(oneLine(check.Detail, 400))
	if check.HeadFailures < c.Pairs && c.isScripted() && detail != "" {
		return fmt.Sprintf("in %d of %d tries, %s", check.HeadFailures, c.Pairs, detail)
	}
	return detail
}

// alsoMoved gives the largest change of each metric in the finding, where the opening has not.
func (f finding) alsoMoved() page.List {
	const mostLines = 4
	var lines page.List
	for _, same := range lists.GroupBy(f.readings, reading.metric) {
		r := slices.MaxFunc(same, func(a, b reading) int {
			return cmp.Or(trueFirst(b.Status.Moved(), a.Status.Moved()), cmp.Compare(a.size(), b.size()))
		})
		if r.cell == f.lead().cell && r.spec.Name == f.lead().spec.Name || r.isScore() || !r.Status.Moved() {
			continue
		}
		alone, opening := finding{readings: []reading{r}}, "Also, "
		if r.spec.Name == f.lead().spec.Name {
			opening = "The largest change: "
		}
		line := page.Line{page.Text(opening + uncapitalised(alone.title()))}
		line = append(line, alone.reference()...)
		lines = append(lines, append(line, page.Text(": "+r.valuesWithUnit()+".")))
	}
	return first(lines, mostLines)
}

// alsoIn names the finding's other cases, and the other checks that broke in them.
func (v view) alsoIn(f finding) page.List {
	cases, opening := f.cases(), "It shows in "
	if !f.lead().cell.isTotal() {
		cases, opening = cases[1:], "The same cause seems to show in "
	}
	if len(cases) == 0 {
		return nil
	}
	noun := f.lead().cell.suite.CaseNoun
	if slices.ContainsFunc(cases, func(c *cell) bool { return c.suite.CaseNoun != noun }) {
		noun = "case"
	}
	if !f.lead().cell.isTotal() {
		noun = "more " + noun
	}
	line := append(page.Line{page.Text(opening + count(len(cases), noun) + ": ")}, codeNames(cases, v.namesInFinding)...)
	lines := page.List{append(line, page.Text("."))}

	shown := lists.Keys(f.lead().cell.checksThatAre(f.status), func(check result.CheckComparison) string { return check.Name })
	var others []string
	for _, c := range cases {
		for _, check := range c.checksThatAre(f.status) {
			if !slices.Contains(shown, check.Name) && f.status == result.Worse && f.lead().isScore() {
				shown, others = append(shown, check.Name), append(others, c.expectation(check.Name))
			}
		}
	}
	if len(others) > 0 {
		lines = append(lines, page.Line{page.Text("There, this no longer holds either: “" + strings.Join(first(others, 6), "”, “") + "”.")})
	}
	return lines
}

// codeNames names that many cases, and counts the rest.
func codeNames(cells []*cell, most int) page.Line {
	var line page.Line
	names := lists.Keys(cells, (*cell).caseName)
	if len(names) == most+1 {
		most++ // "1 more" would save nothing
	}
	for i, caseName := range first(names, most) {
		if i > 0 {
			line = append(line, page.Text(", "))
		}
		line = append(line, page.Code(caseName))
	}
	if len(names) > most {
		line = append(line, page.Text(" and "+count(len(names)-most, "other")))
	}
	return line
}

// findingList numbers the findings. Past the first few, each has only its opening, so that none is hidden.
func (v view) findingList(findings []finding, inFull int) []page.Block {
	const mostItems = 200
	var items page.Numbered
	for i, f := range first(findings, mostItems) {
		if i < inFull {
			items = append(items, v.item(f))
		} else {
			items = append(items, page.Item{Line: f.opening()})
		}
	}
	if len(items) == 0 {
		return nil
	}
	return append([]page.Block{items}, leftOut(len(findings)-mostItems, "more finding")...)
}

var (
	inBackticks = regexp.MustCompile("`([^`]+)`")
	quotation   = regexp.MustCompile(`"(?:[^"\\]|\\.)+"|` + inBackticks.String())
)

// withQuotesAsCode sets quoted text in a fixed-width face, where its spaces and signs can be seen as they are.
func withQuotesAsCode(text string) (line page.Line) {
	copied := 0
	for _, at := range quotation.FindAllStringIndex(text, -1) {
		if at[0] > copied && text[at[0]-1] == ' ' { // two code spans that touch would run together
			line = append(line, page.Text(text[copied:at[0]]), page.Code(strings.Trim(text[at[0]:at[1]], "`")))
			copied = at[1]
		}
	}
	return append(line, page.Text(text[copied:]))
}

// uncapitalised lowers the first letter of a plain word, and leaves a name such as JSON alone.
func uncapitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	_, size := utf8.DecodeRuneInString(word)
	if strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) }) {
		return text
	}
	return strings.ToLower(text[:size]) + text[size:]
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
