package facts

import (
	"slices"

	"github.com/benchbot/benchbot/internal/lists"
)

// Blamed returns the breaks that are the tool's doing. A tool's scenes call others too, which have cases of their own.
// The sheets are those of the side that has the breaks.
func Blamed(tool string, breaks []Break, sheets []Sheet) []Break {
	var suspect, ofReaders, ofMakers []Break
	for _, ofScene := range lists.GroupBy(breaks, func(b Break) string { return b.Scene }) {
		for _, b := range ofScene {
			switch culprits := culpritsOf(b, ofScene, sheets[placeOf(b, sheets)]); {
			case slices.Contains(culprits, tool), !b.Row.isBaselineFor(b.Key) && b.Key.rule() != givesID:
				suspect = append(suspect, b)
			case slices.Contains(culprits, b.Row.tool):
				ofReaders = append(ofReaders, b)
			default:
				ofMakers = append(ofMakers, b)
			}
		}
	}
	return slices.DeleteFunc(suspect, func(b Break) bool {
		// A record that was made wrongly explains whatever is about that value, or about no value of its own.
		isOfRecord := func(other Break) bool { return other.Scene == b.Scene || b.name() == "" || b.name() == other.name() }
		// What a tool does wrong in a later scene may come of the state that this one left.
		own := placeOf(b, sheets)
		wasSound := slices.ContainsFunc(sheets[own].Rows, func(row Row) bool { return row.baseline && !row.onBase && row.tool == b.Row.tool })
		isOfReader := func(other Break) bool { return other.explains(b) && (placeOf(other, sheets) <= own || !wasSound) }
		isOwnFailure := b.Row.tool == tool && (b.Key.Check() == callWorks || b.Row.Step == 1) // which no record came before
		return !isOwnFailure && slices.ContainsFunc(ofMakers, isOfRecord) || slices.ContainsFunc(ofReaders, isOfReader)
	})
}

// isBaselineFor reports whether the fact shows how the row's tool behaves by itself.
func (r Row) isBaselineFor(key Key) bool { return r.baseline || r.bases[key].isUntouched }

// name is that of the planted value that the break is about, or "".
func (b Break) name() string { return b.Row.bases[b.Key].name }

// placeOf returns the index of the break's sheet.
func placeOf(b Break, sheets []Sheet) int {
	return slices.IndexFunc(sheets, func(sheet Sheet) bool { return sheet.Scene == b.Scene })
}

// explains reports whether a tool that has this break by itself would have the other one too.
func (b Break) explains(later Break) bool {
	if b.Row.tool != later.Row.tool {
		return false
	}
	name, laterName := b.name(), later.name()
	if name == "" || laterName == "" {
		return true
	}
	return name == laterName && (b.Scene == later.Scene || b.Key.rule() == later.Key.rule())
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
	stillShown := slices.ContainsFunc(sheet.Rows, func(row Row) bool { return row.isBaselineFor(b.Key) && row.tool != on.source && row.Facts[b.Key] })
	lostElsewhere := slices.ContainsFunc(breaks, func(other Break) bool { return other.Key == b.Key && other.Row.tool != b.Row.tool })
	switch {
	case stillShown:
		return []string{b.Row.tool}
	case lostElsewhere:
		return []string{on.source}
	}
	return []string{b.Row.tool, on.source}
}
