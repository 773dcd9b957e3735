package files

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// looseCases send an old text that is nearly in the file. A tool may refuse it or apply it, and tools differ on how
// they indent the new text. But the lines around it must stay as they are, though they have all that a loose match forgives.
func looseCases() []testCase {
	const above, below = "“otter” ½  \n\n\tif a:\n", "    stoat\u00a0— ｘ… \n\n\ttapir\t\n"
	edits := []struct{ id, about, lines, old string }{
		{id: "indentation", about: "is indented otherwise", lines: "    gecko\n    finch\n", old: "gecko\nfinch"},
		{id: "first-flush", about: "starts in mid-line and has a trailing space", lines: "    gecko\n    finch\n",
			old: "gecko \n    finch"},
		{id: "real-tabs", about: "has tabs inside, and other indentation", lines: "  gecko\t=\tfinch\n",
			old: "\tgecko\t=\tfinch"},
		{id: "deeper", about: "is indented more", lines: "  gecko\n  finch\n", old: "      gecko\n      finch"},
		{id: "tabs", about: "has spaces for tabs", lines: "\tgecko\n\tfinch\n", old: "    gecko\n    finch"},
		{id: "trailing-spaces", about: "lacks a line's trailing spaces", lines: "gecko  \nfinch\n", old: "gecko\nfinch"},
		{id: "added-spaces", about: "has trailing spaces that the file lacks", lines: "gecko\nfinch\n",
			old: "gecko \nfinch"},
		{id: "inner-spaces", about: "has one space for several", lines: "gecko   =   finch\n", old: "gecko = finch"},
		{id: "quotes", about: "has straight quotes for curly ones", lines: "say “gecko” finch\n", old: `say "gecko" finch`},
		{id: "dashes", about: "has a hyphen and a space for their look-alikes", lines: "gecko\u00a0– finch\n",
			old: "gecko - finch"},
		{id: "accents", about: "has composed accents for decomposed ones", lines: "gecko cafe\u0301 finch\n",
			old: "gecko caf\u00e9 finch"},
	}
	shapes := []struct {
		id, about, end, lineEnd string
		options                 roles.Values
	}{
		{lineEnd: "\n"},
		{id: "-newline", about: " and ends in a newline", end: "\n", lineEnd: "\n"},
		{id: "-all", about: ", with replace-all", lineEnd: "\n", options: everywhere},
		{id: "-crlf", about: ", in a file with CRLF line ends", lineEnd: "\r\n"},
	}
	var cases []testCase
	for _, edit := range edits {
		for _, shape := range shapes {
			sentence := "Making an edit whose old text " + edit.about + shape.about
			cases = append(cases, newCase(roles.Edit, "loose-"+edit.id+shape.id, sentence, func(s *scene) {
				styled := strings.NewReplacer("\n", shape.lineEnd).Replace
				s.put(notes, styled(above+edit.lines+below))
				text := strings.Replace(edit.old, fixtures.TargetWord, newWord+" $&", 1)
				done := s.attempt(change{name: notes, values: with(replacing(edit.old+shape.end, text+shape.end), shape.options)})
				s.expectOutcome(done, spoilsAround(done.after[notes].data, styled(above), styled("\n"+below)),
					done.kept(notes), true)
				if !done.kept(notes) {
					s.expect(counts, miscounts(done.Text(), replacements, 1))
				}
				// A tool that applies it should keep the lines' own indentation.
				indent := edit.lines[:len(edit.lines)-len(strings.TrimLeft(edit.lines, " \t"))]
				keeps := true
				for line := range strings.Lines(text) {
					keeps = keeps && strings.Contains(done.after[notes].data, "\n"+indent+strings.TrimLeft(line, " \t")[:3])
				}
				// Where the old text matches once it is trimmed, the new one may also go in just as it was given.
				if strings.Contains(edit.lines, strings.TrimSpace(edit.old)) {
					keeps = keeps || strings.Contains(done.after[notes].data, "\n"+indent+text)
				}
				s.expect(keepsIndent, unless(keeps || done.kept(notes),
					"the new text is indented otherwise than the old"))
			}, slices.Collect(maps.Keys(shape.options))...))
		}
		sentence := "Putting in a text with odd spaces and marks, by an old text that " + edit.about
		cases = append(cases, newCase(roles.Edit, "loose-"+edit.id+"-new-text", sentence, func(s *scene) {
			s.put(notes, above+edit.lines+below)
			s.editLoosely(edit.old)
		}))
	}
	return cases
}

// editLoosely checks that what a tool forgives in the old text is not also cleaned out of the new.
// Tools differ on the white space at its ends, so only one that makes the edit is held to its choice.
func (s *scene) editLoosely(old string) {
	const pad, odd = "       ", newWord + "  “a”\u00a0– e\u0301\tｘ"
	text := strings.Replace(old, fixtures.TargetWord, odd, 1)
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	done := s.attempt(change{name: notes, values: replacing(old, text[:indent]+pad+text[indent:]+pad)})
	s.expect(clean, done.loses(odd))
	if !done.kept(notes) {
		s.expect(keepsLeading, done.loses(pad+text[indent:indent+3]))
		s.expect(keepsTrailing, done.loses("finch"+pad))
	}
}

// spoilsAround checks that only the lines between two texts changed, and that they hold the new word and not the old.
func spoilsAround(file, above, below string) problem {
	between, startsRight := strings.CutPrefix(file, above)
	between, endsRight := strings.CutSuffix(between, below)
	switch {
	case !startsRight || !endsRight:
		return "the lines around the edit changed: the file is now " + quote(file)
	case strings.Contains(between, `\`) || strings.Count(between, newWord+" $&") != 1 ||
		strings.Count(between, "finch") != 1 ||
		strings.Contains(between, fixtures.TargetWord):
		return "the edited lines are " + quote(between)
	}
	return ""
}
