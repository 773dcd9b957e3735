package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// mostFlagKinds is more than a real run or cell can raise.
const mostFlagKinds = 16

// raised is a flag and the cell that carries it.
type raised struct {
	result.Flag
	cell *cell
}

func (v view) cellFlags() []raised {
	var all []raised
	for _, c := range v.cells {
		for _, flag := range c.Flags {
			all = append(all, raised{flag, c})
		}
	}
	return all
}

// flaggedCells names the cells that carry the flags.
func flaggedCells(flags []raised) string {
	return cellNames(lists.Keys(flags, func(f raised) *cell { return f.cell }), 4)
}

// cause is the message less its detail. Reports of the first release have only the message.
func (f raised) cause() string {
	if f.Cause != "" {
		return f.Cause
	}
	cause, _, _ := strings.Cut(f.Message, ": ")
	return cause
}

// detail is what the message adds to its cause.
func (f raised) detail() string {
	return strings.TrimPrefix(strings.TrimPrefix(f.Message, f.cause()), ": ")
}

// hasOwnSection reports whether reports word a flag in a section of its own, and so need not list it.
func hasOwnSection(code result.FlagCode) bool {
	own := []result.FlagCode{
		result.CheckBroken, result.AlreadyFailing, result.HeadCrashes,
		result.Listed, result.Changed, result.NewCase, result.NotApplicable, result.PartsChanged, result.WorthALook,
	}
	return slices.Contains(own, code)
}

// warningsOnCells returns the flags on cells that no other section words.
func (v view) warningsOnCells() []raised {
	return slices.DeleteFunc(v.cellFlags(), func(f raised) bool { return hasOwnSection(f.Code) })
}

func codeSpan(code result.FlagCode) page.Span { return page.Code(name(string(code))).In(page.Warning) }

// runFlags gives a line to each kind of flag on the whole run.
func (v view) runFlags() page.List {
	var items page.List
	flags := slices.DeleteFunc(slices.Clone(v.Flags), func(f result.Flag) bool {
		inVerdict := v.terse && f.Message != "" && cmp.Or(f.Cause, f.Message) == cmp.Or(v.Reason, v.Doubt)
		return inVerdict || f.Code == result.Uncontained // which stands beside the verdict
	})
	for _, same := range lists.GroupBy(flags, func(f result.Flag) result.FlagCode { return f.Code }) {
		text := some(lists.Keys(same, func(f result.Flag) string { return message(f.Message) }), 3)
		if text == "" {
			text = same[0].Code.Spec().Meaning
		}
		items = append(items, page.Line{codeSpan(same[0].Code), page.Text(": " + sentence(text))})
	}
	return shortList(items, mostFlagKinds)
}

// flagLegend gives a line to each kind of flag on cells, however many carry it.
func (v view) flagLegend() page.List {
	var items page.List
	for _, same := range lists.GroupBy(v.warningsOnCells(), func(f raised) result.FlagCode { return f.Code }) {
		meaning := cmp.Or(same[0].Code.Spec().Meaning, message(same[0].Message))
		if v.plainWords && same[0].Code == result.Noise {
			continue // the tables and their terms say it, with the variant
		}
		if len(same) == 1 && same[0].Code != result.Noise && !isLasting(same[0].Code) { // which stands whole elsewhere
			meaning = cmp.Or(message(same[0].Message), meaning)
		}
		items = append(items, page.Line{
			codeSpan(same[0].Code), page.Text(" (" + flaggedCells(same) + "): " + sentence(meaning)),
		})
	}
	return shortList(items, mostFlagKinds)
}

// flagMessages shows what each flag on a cell says, each message once.
func (v view) flagMessages() []page.Block {
	var rows [][]page.Span
	for _, same := range lists.GroupBy(v.warningsOnCells(), func(f raised) result.Flag { return f.Flag }) {
		rows = append(rows, page.Texts(name(string(same[0].Code)), flaggedCells(same), wholeMessage(same[0].Message)))
	}
	return table([]string{"flag", "where", "detail"}, rows, mostRows)
}

// flagDigest names the flags within a line, for a comment with no room for a list.
func (v view) flagDigest() page.Line {
	flags := slices.DeleteFunc(slices.Clone(v.Flags), func(f result.Flag) bool { return f.Code == result.Uncontained })
	for _, flag := range v.warningsOnCells() {
		if flag.Code != result.Noise {
			flags = append(flags, flag.Flag)
		}
	}
	var line page.Line
	separator := " · warnings, explained below: "
	for _, same := range first(lists.GroupBy(flags, func(f result.Flag) result.FlagCode { return f.Code }), 8) {
		line = append(line, page.Text(separator), codeSpan(same[0].Code))
		separator = ", "
	}
	return line
}

var problemKinds = []struct {
	code  result.FlagCode
	label page.Span
}{
	{result.Errored, page.Text("errored").In(page.Warning)},
	{result.CallCrashed, page.Text("crashed").In(page.Warning)},
	{result.CallTimedOut, page.Text("timed out").In(page.Warning)},
	{result.ProviderFault, page.Text("provider fault").In(page.Warning)},
}

// problemList shows the failed trials that no finding has. Flags with
// one cause share a line, with the first as its example.
func (v view) problemList() page.List {
	flags := slices.DeleteFunc(v.cellFlags(), func(f raised) bool {
		return f.cell.Metrics[f.cell.suite.Score].Status.Moved() && f.Code != result.ProviderFault
	})
	causes := lists.GroupBy(flags, func(f raised) result.Flag {
		return result.Flag{Code: f.Code, Cause: f.cause()}
	})
	var items page.List
	for _, kind := range problemKinds {
		for _, same := range causes {
			if same[0].Code != kind.code {
				continue
			}
			text := same[0].Message
			detail, hasDetail := strings.CutPrefix(text, same[0].cause()+": ")
			if hasDetail && slices.ContainsFunc(same, func(f raised) bool { return f.Message != text }) {
				text = same[0].cause() + ", for example: " + detail
			}
			items = append(items, page.Line{kind.label, page.Text(" (" + flaggedCells(same) + "): " + sentence(message(text)))})
		}
	}
	return shortList(items, v.problems)
}

// unsettled lists the changes that were seen, and neither confirmed nor ruled out, the losses first.
func (v view) unsettled() page.List {
	var open []reading
	for _, c := range v.flagged(result.Unresolved) {
		for _, r := range readings(c) {
			// The flag's cause is the metric's name. A rate of crashes has no other way to be unknown.
			names := func(f result.Flag) bool { return f.Code == result.Unresolved && f.Cause == string(r.spec.Name) }
			if r.Status == result.Unknown && (slices.ContainsFunc(c.Flags, names) || r.spec.Name == result.CrashRate) {
				open = append(open, r.onBasis())
			}
		}
	}
	slices.SortStableFunc(open, func(a, b reading) int {
		return cmp.Or(trueFirst(a.leansWorse(), b.leansWorse()), cmp.Compare(b.size(), a.size()))
	})
	var lines page.List
	for _, r := range open {
		alone := finding{readings: []reading{r}}
		what := alone.title()
		if r.isScore() {
			what = r.cell.doing() + " scores differently"
		}
		line := append(page.Texts("Seen, but not confirmed: "+uncapitalised(what)), alone.reference()...)
		lines = append(lines, append(line, page.Text(": "+r.valuesWithUnit()+".")))
	}
	return shortList(lines, v.problems)
}

// isLasting reports whether a flag blocks a pass for a cause that another run would meet again. Its message says what to do.
func isLasting(code result.FlagCode) bool {
	return code == result.NothingWorked || code == result.NotCompared
}

func (v view) lastingDoubts() []raised {
	return slices.DeleteFunc(v.cellFlags(), func(f raised) bool { return !isLasting(f.Code) })
}

// otherLastingDoubts gives those that the verdict has not, each message once.
func (v view) otherLastingDoubts() (lines page.List) {
	for _, same := range lists.GroupBy(v.lastingDoubts(), func(f raised) string { return f.Message }) {
		if text := same[0].Message; !strings.Contains(v.Reason+v.Doubt, text) {
			lines = append(lines, page.Line{
				codeSpan(same[0].Code), page.Text(" (" + flaggedCells(same) + "): " + sentence(wholeMessage(text))),
			})
		}
	}
	return shortList(lines, v.problems)
}

// notes is what a reader must know beside the findings.
func (v view) notes() page.List {
	var doubt page.List
	repeated := slices.ContainsFunc(v.Flags, func(f result.Flag) bool { return cmp.Or(f.Cause, f.Message) == v.Doubt })
	if v.Doubt != "" && (v.terse || !repeated) {
		doubt = page.List{page.Texts("Not everything was checked: " + sentence(wholeMessage(v.Doubt)))}
	}
	return slices.Concat(doubt, v.otherLastingDoubts(), v.unsettled(), v.messagesOf(result.PartsChanged), v.problemList(), v.runFlags())
}

var colorCodes = lazy.Pattern(`\x1b\[[0-9;]*[mK]`)

// logTail shows what follows the first line of the report's reason.
func (v view) logTail() []page.Block {
	const mostLines = 30
	_, tail, _ := strings.Cut(strings.TrimSpace(v.Reason), "\n")
	if tail == "" {
		return nil
	}
	lines := strings.Split(tail, "\n")
	if len(lines) > mostLines {
		lines = append([]string{"…"}, lines[len(lines)-mostLines:]...)
	}
	for i, line := range lines {
		lines[i] = colorCodes().ReplaceAllString(strings.TrimSuffix(line, "\r"), "")
	}
	blocks := []page.Block{page.Listing{Text: clipLines(lines, messageRunes)}}
	if v.Log != "" {
		link := page.Anchor(name(v.Log), v.Log)
		blocks = append(blocks, page.Line{page.Text("All of it is in "), link, page.Text(", in the folder of report.html.")})
	}
	return blocks
}

func clipLines(lines []string, runes int) string {
	clipped := make([]string, len(lines))
	for i, line := range lines {
		clipped[i] = page.Clip(page.VisibleLines(page.Clip(line, runes))[0], runes)
	}
	return strings.Join(clipped, "\n")
}
