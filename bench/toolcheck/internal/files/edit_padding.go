package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// paddingCases send an old text that matches only once it is trimmed. A tool may refuse it. One that applies it may
// take as much white space off the new text as it took off the old, but the rest was asked for.
func paddingCases() []testCase {
	const oldPad, newPad = 2, 5
	units := []struct{ id, text string }{{"spaces", " "}, {"tabs", "\t"}, {"newlines", "\n"}}
	sides := []struct {
		id, about  string
		start, end int
	}{
		{id: "around", about: "around it", start: oldPad, end: oldPad},
		{id: "before", about: "before it", start: oldPad},
		{id: "after", about: "after it", end: oldPad},
	}
	places := []struct {
		id, about, file, old string
		options              roles.Values
	}{
		{id: "in-line", about: "part of a line", file: "otter(gecko finch)stoat\n", old: "gecko finch"},
		{id: "line", about: "a line", file: "otter\ngecko finch\nstoat\n", old: "gecko finch"},
		{id: "lines", about: "two lines", file: "otter\ngecko\nfinch\nstoat\n", old: "gecko\nfinch"},
		{id: "all", about: "every match", file: "otter(gecko finch)stoat\n", old: "gecko finch", options: everywhere},
	}
	var cases []testCase
	for _, unit := range units {
		pad := func(count int) string { return strings.Repeat(unit.text, count) }
		for _, side := range sides {
			for _, place := range places {
				id := fmt.Sprintf("trimmed-%s-%s-%s", unit.id, side.id, place.id)
				sentence := fmt.Sprintf("Replacing %s, by an old text with stray %s %s", place.about, unit.id, side.about)
				cases = append(cases, newCase(roles.Edit, id, sentence, func(s *scene) {
					s.put(notes, place.file)
					old := pad(side.start) + place.old + pad(side.end)
					text := pad(newPad) + strings.Replace(place.old, fixtures.TargetWord, newWord, 1) + pad(newPad)
					done := s.attempt(change{name: notes, values: with(replacing(old, text), place.options)})
					s.expect(keepsLeading, done.loses(pad(newPad-oldPad)+newWord))
					s.expect(keepsTrailing, done.loses("finch"+pad(newPad-oldPad)))
				}, slices.Collect(maps.Keys(place.options))...))
			}
		}
	}
	return cases
}

// loses finds an edit of notes that was made, and left out a piece of the new text.
func (c changed) loses(piece string) problem {
	file := c.after[notes].data
	return unless(c.kept(notes) || strings.Contains(file, piece),
		fmt.Sprintf("%s of the new text is lost: the file is now %s", quote(piece), quote(file)))
}
