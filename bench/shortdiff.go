package bench

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	diffLines = 3   // per side
	diffWidth = 160 // bytes per line
	diffLead  = 40  // bytes kept before the first one that differs
)

// shortDiff shows the lines between the texts' common start and common end. It runs on every
// pair, on texts up to 100 KB, and only its first lines are shown, so it makes no full diff.
func shortDiff(base, head string) string {
	common := commonStart(base, head)
	lineStart := strings.LastIndexByte(base[:common], '\n') + 1
	removed, added := linesOf(base[lineStart:]), linesOf(head[lineStart:])
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}

	onlySpacing := slices.Equal(strings.Fields(firstOf(removed)), strings.Fields(firstOf(added)))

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
			shown := clip(strings.TrimSuffix(line, "\n"), from)
			if i == 0 && onlySpacing { // which would not show
				shown = strconv.Quote(clip(line, from))
			}
			diff = append(diff, sign+shown)
		}
		if len(lines) > diffLines {
			diff = append(diff, sign+"…")
		}
	}
	return strings.Join(diff, "\n")
}

// commonStart counts the bytes that start both texts.
func commonStart(a, b string) (common int) {
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	return common
}

func firstOf(lines []string) string { return strings.Join(lines[:min(1, len(lines))], "") }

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
