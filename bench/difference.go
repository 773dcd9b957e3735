package bench

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchbot/benchbot/bench/result"
)

// firstDifference finds the first thing that the two versions of the subject did differently.
// What the model chose to do is passed over: that differs by chance.
func (v *variant) firstDifference(pair result.Pair) *result.Difference {
	if pair.Base == nil || pair.Head == nil {
		return nil
	}
	var found *result.Difference
	if base, head := pair.Base.Transcript, pair.Head.Transcript; base != nil && head != nil {
		inRequest, inResults := differenceInRequest(base, head), differenceInResults(base.Steps, head.Steps)
		found = cmp.Or(inRequest, inResults)
		if v.suite.Scripted {
			return withRep(inResults, pair.Rep)
		}
		// With no model, the score comes from tool results, so a reworded description cannot be why it moved.
		if !v.usesModel && pair.Base.Values[v.suite.Score] != pair.Head.Values[v.suite.Score] {
			found = cmp.Or(inResults, inRequest)
		}
	} else {
		found = differenceIn(result.InStoredText, "new rows", pair.Base.Stored, pair.Head.Stored)
	}
	return withRep(found, pair.Rep)
}

func withRep(found *result.Difference, rep int) *result.Difference {
	if found != nil {
		found.Rep = rep
	}
	return found
}

func differenceIn(kind result.DifferenceKind, where, base, head string) *result.Difference {
	if base == head {
		return nil
	}
	return &result.Difference{Kind: kind, Where: clip(where, 0), Diff: shortDiff(base, head)}
}

func differenceInRequest(base, head *result.Transcript) *result.Difference {
	if found := differenceIn(result.InPrompt, "system prompt", base.System, head.System); found != nil {
		return found
	}
	described := map[string][2]string{}
	for side, transcript := range []*result.Transcript{base, head} {
		for _, tool := range transcript.Tools {
			texts := described[tool.Name]
			texts[side] = tool.Description + "\n" + tool.Schema
			described[tool.Name] = texts
		}
	}
	for _, name := range slices.Sorted(maps.Keys(described)) {
		if found := differenceIn(result.InToolDescription, name, described[name][0], described[name][1]); found != nil {
			return found
		}
	}
	return differenceIn(result.InPrompt, "prompt", base.Prompt, head.Prompt)
}

// differenceInResults finds the first call that both sides made and that was answered differently.
func differenceInResults(base, head []result.Step) *result.Difference {
	matched := make([]bool, len(base))
	for h, step := range head {
		for b, other := range base {
			if matched[b] || step.Tool == "" || other.Tool != step.Tool || other.Arguments != step.Arguments {
				continue
			}
			found := differenceIn(result.InToolResult, step.Tool+" "+step.Arguments, other.Text, step.Text)
			if found != nil {
				found.BaseStep, found.HeadStep = b, h
				return found
			}
			matched[b] = true
			break
		}
	}
	return nil
}

const (
	diffLines = 3   // per side
	diffWidth = 160 // bytes per line
	diffLead  = 40  // bytes kept before the first one that differs
)

// shortDiff shows the lines between the texts' common start and common end. It runs on every
// pair, on texts up to 100 KB, and only its first lines are shown, so it makes no full diff.
func shortDiff(base, head string) string {
	common := 0
	for common < min(len(base), len(head)) && base[common] == head[common] {
		common++
	}
	lineStart := strings.LastIndexByte(base[:common], '\n') + 1
	removed, added := linesOf(base[lineStart:]), linesOf(head[lineStart:])
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}

	var diff []string
	if before := linesOf(base[:lineStart]); len(before) > 0 {
		diff = append(diff, " "+clip(strings.TrimSuffix(before[len(before)-1], "\n"), 0))
	}
	for side, lines := range [][]string{removed, added} {
		sign := "-+"[side : side+1]
		for i, line := range lines[:min(len(lines), diffLines)] {
			from := 0
			if column := common - lineStart; i == 0 && column > diffWidth-diffLead {
				from = column - diffLead
			}
			diff = append(diff, sign+clip(strings.TrimSuffix(line, "\n"), from))
		}
		if len(lines) > diffLines {
			diff = append(diff, sign+"…")
		}
	}
	return strings.Join(diff, "\n")
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

// clip keeps diffWidth bytes of the line from that offset, on rune boundaries.
func clip(line string, from int) string { return clipTo(line, from, diffWidth) }

func clipTo(line string, from, width int) string {
	from = min(from, len(line))
	for from > 0 && from < len(line) && !utf8.RuneStart(line[from]) {
		from--
	}
	to := min(from+width, len(line))
	for to < len(line) && to > from && !utf8.RuneStart(line[to]) {
		to--
	}
	clipped := strings.Clone(line[from:to]) // let the whole text be freed
	if from > 0 {
		clipped = "…" + clipped
	}
	if to < len(line) {
		clipped += "…"
	}
	return clipped
}
