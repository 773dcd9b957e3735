package files

import (
	"strings"
	"unicode"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// characterClasses are the Unicode categories from which a tool might clean, fold or borrow characters.
var characterClasses = []struct {
	id, about string
	tables    []*unicode.RangeTable
}{
	{"controls", "control", []*unicode.RangeTable{unicode.Cc}},
	{"formats", "invisible formatting", []*unicode.RangeTable{unicode.Cf}},
	{"private", "private-use", []*unicode.RangeTable{unicode.Co}},
	{"spaces", "spacing", []*unicode.RangeTable{unicode.Z}},
	{"marks", "combining", []*unicode.RangeTable{unicode.M}},
	{"punctuation", "punctuation", []*unicode.RangeTable{unicode.P}},
	{"symbols", "symbol", []*unicode.RangeTable{unicode.S}},
	{"numbers", "number", []*unicode.RangeTable{unicode.N}},
	{"letters", "alphabetic", []*unicode.RangeTable{unicode.Lu, unicode.Ll, unicode.Lt, unicode.Lm}},
}

// everyCharacter returns lines with each character of the tables, other than NUL and line ends.
// Of the two private-use planes it takes only the edges, since they would come to half a megabyte.
func everyCharacter(tables []*unicode.RangeTable) string {
	const perLine, privatePlanes, edge = 64, 0xF0000, 0x100
	var text strings.Builder
	count := 0
	add := func(low, high, stride uint32) {
		for r := rune(low); r <= rune(high); r += rune(stride) { //nolint:gosec // these are code points
			inPlane := r & 0xFFFF
			if r == 0 || r == '\n' || r == '\r' || r >= privatePlanes && inPlane >= edge && inPlane <= 0xFFFF-edge {
				continue
			}
			text.WriteRune(r)
			count++
			if count%perLine == 0 {
				text.WriteString("z\n")
			}
		}
	}
	for _, table := range tables {
		for _, span := range table.R16 {
			add(uint32(span.Lo), uint32(span.Hi), uint32(span.Stride))
		}
		for _, span := range table.R32 {
			add(span.Lo, span.Hi, span.Stride)
		}
	}
	return text.String() + "z" // so that no line ends in a space, which is another matter
}

// characterCases store every character of a class, since a tool may single out any one, as for a placeholder.
// A tool may refuse such a text as binary.
func characterCases() []testCase {
	var cases []testCase
	for _, class := range characterClasses {
		add := func(role roles.Role, id, doing string, prepare func(s *scene, text string) change) {
			sentence := doing + " every " + class.about + " character"
			cases = append(cases, newCase(role, id+"every-"+class.id, sentence, func(s *scene) {
				c := prepare(s, everyCharacter(class.tables))
				c.mayRefuse = true
				s.expectChange(c)
			}))
		}
		add(roles.Edit, "", "Editing a word in a file that has", func(s *scene, text string) change {
			sample := fixtures.Sample{Text: fixtures.PlainSample().Text + text + "\n"}
			s.putSample(notes, sample)
			return editOf(notes, sample, fixtures.TargetWord, newWord)
		})
		add(roles.Edit, "new-", "Editing a file to put in", func(s *scene, text string) change {
			s.putPlain(notes)
			return editOf(notes, fixtures.PlainSample(), fixtures.TargetWord, text)
		})
		add(roles.Write, "", "Writing a file that has", func(s *scene, text string) change {
			s.makeParent(notes)
			return writeOf(notes, text+"\n")
		})
	}
	return cases
}
