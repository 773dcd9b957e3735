package summary

import (
	"cmp"
	"strings"

	"github.com/benchbot/benchbot/internal/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

var differenceKinds = map[result.DifferenceKind]string{
	result.InPrompt:          "the prompt",
	result.InToolDescription: "a tool's description",
	result.InToolResult:      "a tool result",
	result.InStoredText:      "the stored text",
}

// firstDifferences says why cells moved, the worst first. Cells with the same cause share a diff.
func (v view) firstDifferences() []page.Block {
	var cells []*result.Cell
	for _, s := range v.shifts {
		for _, r := range s.confirmed {
			cells = append(cells, r.cell)
		}
	}
	var explained []*result.Cell
	for _, same := range groupBy(append(cells, v.cells...), func(c *result.Cell) *result.Cell { return c }) {
		if same[0].Difference != nil {
			explained = append(explained, same[0])
		}
	}
	causes := groupBy(explained, func(c *result.Cell) [2]string {
		return [2]string{string(c.Difference.Kind), c.Difference.Diff}
	})
	var blocks []page.Block
	for _, same := range first(causes, v.differences) {
		ids := make([]result.CellID, len(same))
		for i, cell := range same {
			ids[i] = cell.CellID
		}
		blocks = append(blocks, differenceBlocks(cellNames(ids, 4)+": first", same[0].Difference)...)
	}
	return append(blocks, leftOut(len(causes)-v.differences, "more first difference")...)
}

func differenceBlocks(opening string, difference *result.Difference) []page.Block {
	const mostLines, lineRunes = 12, 200
	line := page.Line{page.Textf("%s difference (- base, + head) in %s", opening, cmp.Or(differenceKinds[difference.Kind], "the transcript"))}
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
