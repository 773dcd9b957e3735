package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/summary/internal/page"
)

var differenceKinds = map[result.DifferenceKind]string{
	result.InPrompt:          "the prompt",
	result.InToolDescription: "a tool's description",
	result.InToolResult:      "a tool result",
	result.InStoredText:      "the stored text",
}

// firstDifferences says why cells moved.
func (v view) firstDifferences() []page.Block {
	causes := v.causes()
	return append(explain(first(causes, v.differences)), leftOut(len(causes)-v.differences, "more first difference")...)
}

// otherDifferences shows those that firstDifferences has no room for.
func (v view) otherDifferences() []page.Block {
	const most = 100
	causes := v.causes()
	rest := causes[min(v.differences, len(causes)):]
	return append(explain(first(rest, most)), leftOut(len(rest)-most, "more first difference")...)
}

// causes groups the cells that first differed in the same way, the worst first.
func (v view) causes() [][]*cell {
	var cells []*cell
	for _, s := range v.shifts {
		for _, r := range s.confirmed {
			cells = append(cells, r.cell)
		}
	}
	explained := slices.DeleteFunc(lists.Unique(append(cells, v.cells...)), func(c *cell) bool { return c.Difference == nil })
	return lists.GroupBy(explained, func(c *cell) [2]string {
		return [2]string{string(c.Difference.Kind), c.Difference.Diff}
	})
}

func explain(causes [][]*cell) []page.Block {
	var blocks []page.Block
	for _, same := range causes {
		blocks = append(blocks, differenceBlocks(cellNames(same, 4), same[0].Difference)...)
	}
	return blocks
}

func differenceBlocks(cells string, difference *result.Difference) []page.Block {
	const mostLines, lineRunes = 12, 200
	kind := cmp.Or(differenceKinds[difference.Kind], "the transcript")
	line := page.Line{page.Textf("%s: first difference (- base, + head) in %s", cells, kind)}
	if difference.Where != "" && difference.Where != "prompt" && difference.Kind != result.InStoredText {
		line = append(line, page.Text(", "), page.Code(oneLine(difference.Where, 120)))
	}
	if strings.TrimSpace(difference.Diff) == "" {
		return []page.Block{line}
	}
	lines := strings.SplitN(strings.TrimRight(difference.Diff, "\n"), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = " …"
	}
	return []page.Block{line, page.Listing{Text: clipLines(lines, lineRunes), Diff: true}}
}
