package facts

import (
	"slices"

	"github.com/benchbot/benchbot/internal/lists"
)

// Blamed returns the breaks that are the tool's doing. A tool's scenes call others too, which have cases of their own.
// The sheets are those of the side that has the breaks.
func Blamed(tool string, breaks []Break, sheets []Sheet) (blamed []Break) {
	for _, ofScene := range lists.GroupBy(breaks, func(b Break) string { return b.Scene }) {
		sheet := sheets[slices.IndexFunc(sheets, func(sheet Sheet) bool { return sheet.Scene == ofScene[0].Scene })]
		blamed = append(blamed, blamedInScene(tool, ofScene, sheet)...)
	}
	return blamed
}

func blamedInScene(tool string, breaks []Break, sheet Sheet) (blamed []Break) {
	var ofOthers []Break
	for _, b := range breaks {
		culprits := culpritsOf(b, breaks, sheet)
		isKnown := slices.ContainsFunc(ofOthers, func(other Break) bool { return other.explains(b) })
		switch {
		case isKnown:
		case slices.Contains(culprits, tool), !b.Row.baseline:
			blamed = append(blamed, b)
		case !slices.Contains(culprits, b.Row.tool):
			return blamed // another tool made the records wrongly, so the rest of the scene shows nothing
		default:
			ofOthers = append(ofOthers, b)
		}
	}
	return blamed
}

// explains reports whether a tool that has this break by itself would have the later one too.
func (b Break) explains(later Break) bool {
	name := b.Row.bases[b.Key].name
	isAlike := name == "" || name == later.Row.bases[later.Key].name || later.Row.bases[later.Key].name == ""
	return b.Row.tool == later.Row.tool && isAlike
}

// culpritsOf names the tools that may have caused a break. A value that another reader still shows was lost by this
// reader. One that several readers have lost was never written. With a single reader, nobody can tell.
func culpritsOf(b Break, breaks []Break, sheet Sheet) []string {
	on := b.Row.bases[b.Key]
	if on.source == "" || b.Key.rule() == stray {
		return []string{b.Row.tool}
	}
	if on.name == "" {
		return []string{on.source}
	}
	stillShown := slices.ContainsFunc(sheet.Rows, func(row Row) bool { return row.baseline && row.tool != on.source && row.Facts[b.Key] })
	lostElsewhere := slices.ContainsFunc(breaks, func(other Break) bool { return other.Key == b.Key && other.Row.tool != b.Row.tool })
	switch {
	case stillShown:
		return []string{b.Row.tool}
	case lostElsewhere:
		return []string{on.source}
	}
	return []string{b.Row.tool, on.source}
}
