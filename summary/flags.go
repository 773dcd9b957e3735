package summary

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

var flagMeanings = map[result.FlagCode]string{
	result.Noise:            "a change passed ±3% but was not confirmed, so it does not count",
	result.Errored:          "a trial failed as a whole; it scores 0 and its costs are left out",
	result.ProviderFault:    "the provider failed after retries, so that pair is no evidence",
	result.ServedDiffers:    "the sides were served by different models or providers",
	result.EstimatedTokens:  "the provider gave no usage, so tokens are estimated",
	result.TruncatedResult:  "a tool result was cut at 100 KB before the model saw it",
	result.Nondeterministic: "the subject gave different results for the same input",
	result.AnswerInPrompt:   "the answer was in the first request, so the task says little about the tools",
	result.CheckBroken:      "a check passes on base and fails on head",
	result.AlreadyFailing:   "a task or a check fails on both sides, which is no regression",
	result.Unresolved:       "a change was neither confirmed nor ruled out",
	result.StageDrift:       "the hook's stages are over 20% from its write time, so its breakdown is untrustworthy",
	result.UnsteadyMachine:  "the machine's speed varied, so small changes in time may be missed",
	result.TooFewReps:       "fewer than 3 repetitions can show no change",
	result.SameCommit:       "base and head are the same commit",
	result.ConfigChanged:    "the config differs from the base's",
	result.RevUnused:        "a command never names its side's checkout, so both sides may run the same program",
	result.ModelsSkipped:    "the models were skipped; only the probe and the hook ran",
	result.EventsSkipped:    "events with no handler were skipped",
	result.CutShort:         "the run stopped before its plan was done",
	result.Unpriced:         "the provider reports no cost, so the dollar budget cannot bind",
	result.ShardMissing:     "a shard's results are missing",
	result.Unpaired:         "the sides were measured at different times, so times never decide",
	result.SelfReported:     "the pull request's own workflow measured this, and could have forged it",
}

// mostFlagKinds is more than a real run or cell can raise.
const mostFlagKinds = 16

// raised is a flag and the cell that carries it.
type raised struct {
	result.Flag
	cell result.CellID
}

func (v view) cellFlags() []raised {
	var all []raised
	for _, cell := range v.cells {
		for _, flag := range cell.Flags {
			all = append(all, raised{flag, cell.CellID})
		}
	}
	return all
}

func flaggedCells(flags []raised) []result.CellID {
	var ids []result.CellID
	for _, same := range groupBy(flags, func(f raised) result.CellID { return f.cell }) {
		ids = append(ids, same[0].cell)
	}
	return ids
}

func codeSpan(code result.FlagCode) page.Span { return page.Code(name(string(code))).In(page.Warning) }

// runFlags gives a line to each kind of flag on the whole run.
func (v view) runFlags() page.List {
	var items page.List
	for _, same := range groupBy(v.Flags, func(f result.Flag) result.FlagCode { return f.Code }) {
		text := some(distinct(same, func(f result.Flag) string { return message(f.Message) }), 3)
		if text == "" {
			text = flagMeanings[same[0].Code]
		}
		items = append(items, page.Line{codeSpan(same[0].Code), page.Text(": " + sentence(text))})
	}
	return shortList(items, mostFlagKinds)
}

// flagLegend gives a line to each kind of flag on cells, however many carry it.
func (v view) flagLegend() page.List {
	var items page.List
	for _, same := range groupBy(v.cellFlags(), func(f raised) result.FlagCode { return f.Code }) {
		meaning, ok := flagMeanings[same[0].Code]
		if !ok {
			meaning = message(same[0].Message)
		}
		items = append(items, page.Line{
			codeSpan(same[0].Code), page.Text(" (" + cellNames(flaggedCells(same), 4) + "): " + sentence(meaning)),
		})
	}
	return shortList(items, mostFlagKinds)
}

// flagMessages shows what each flag on a cell says, each message once.
func (v view) flagMessages() []page.Block {
	var rows [][]page.Span
	for _, same := range groupBy(v.cellFlags(), func(f raised) result.Flag { return f.Flag }) {
		rows = append(rows, page.Texts(name(string(same[0].Code)), cellNames(flaggedCells(same), 4), message(same[0].Message)))
	}
	return table([]string{"flag", "where", "detail"}, rows, mostRows)
}

// flagDigest names the flags within a line, for a comment with no room for a list.
func (v view) flagDigest() page.Line {
	flags := slices.Clone(v.Flags)
	for _, flag := range v.cellFlags() {
		if flag.Code != result.Noise {
			flags = append(flags, flag.Flag)
		}
	}
	var line page.Line
	separator := " · flags: "
	for _, same := range first(groupBy(flags, func(f result.Flag) result.FlagCode { return f.Code }), 8) {
		line = append(line, page.Text(separator), codeSpan(same[0].Code))
		separator = ", "
	}
	return line
}

var problemKinds = []struct {
	code  result.FlagCode
	label page.Span
}{
	{result.CheckBroken, page.Text("broken check").In(page.Bad)},
	{result.Errored, page.Text("errored").In(page.Bad)},
	{result.ProviderFault, page.Text("provider fault").In(page.Warning)},
	{result.Unresolved, page.Text("unresolved").In(page.Warning)},
	{result.AlreadyFailing, page.Text("already failing").In(page.Quiet)},
}

// problemList shows broken checks and failed trials. Messages that differ only
// in what follows a colon share a line, with the first as its example.
func (v view) problemList() page.List {
	causes := groupBy(v.cellFlags(), func(f raised) result.Flag {
		cause, _, _ := strings.Cut(f.Message, ": ")
		return result.Flag{Code: f.Code, Message: cause}
	})
	var items page.List
	for _, kind := range problemKinds {
		for _, same := range causes {
			if same[0].Code != kind.code {
				continue
			}
			text := same[0].Message
			if slices.ContainsFunc(same, func(f raised) bool { return f.Message != text }) {
				text = strings.Replace(text, ": ", ", for example: ", 1)
			}
			where := cellNames(flaggedCells(same), 4)
			items = append(items, page.Line{kind.label, page.Text(" (" + where + "): " + sentence(message(text)))})
		}
	}
	return shortList(items, v.problems)
}

var colorCodes = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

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
		lines[i] = colorCodes.ReplaceAllString(strings.TrimSuffix(line, "\r"), "")
	}
	return []page.Block{page.Listing{Text: clipLines(lines, messageRunes)}}
}

func clipLines(lines []string, runes int) string {
	clipped := make([]string, len(lines))
	for i, line := range lines {
		clipped[i] = page.Clip(page.VisibleLines(page.Clip(line, runes))[0], runes)
	}
	return strings.Join(clipped, "\n")
}
