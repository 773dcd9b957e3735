package page

import (
	"fmt"
	"strings"
)

// Numbered is a numbered list.
type Numbered []Item

// Item is a line with lists and listings below it.
type Item struct {
	Line   Line
	Blocks []Block
}

// written puts the number before the item's line, and indents its blocks to match.
func (i Item) written(number int, line string, write func(Block) string) string {
	marker := fmt.Sprintf("%d. ", number)
	text := marker + line
	for _, block := range i.Blocks {
		for below := range strings.SplitSeq(write(block), "\n") {
			text += "\n" + strings.Repeat(" ", len(marker)) + below
		}
	}
	return text
}

func (n Numbered) markdown(room int) string {
	const blockRoom = 20_000
	items := make([]string, len(n))
	for i, item := range n {
		items[i] = item.written(i+1, item.Line.inline(), func(b Block) string { return b.markdown(blockRoom) })
	}
	return firstThatFit(len(n), room, func(count int) string { return strings.Join(items[:count], "\n") })
}

func (n Numbered) terminal(color bool) string {
	items := make([]string, len(n))
	for i, item := range n {
		items[i] = item.written(i+1, item.Line.terminal(color), func(b Block) string { return b.terminal(color) })
	}
	return strings.Join(items, "\n")
}

func (n Numbered) html() string {
	var out strings.Builder
	for _, item := range n {
		out.WriteString("<li>" + item.Line.elements() + "\n" + string(HTML(item.Blocks...)) + "</li>\n")
	}
	return "<ol>\n" + out.String() + "</ol>"
}
