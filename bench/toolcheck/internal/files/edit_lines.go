package files

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// lineEditCases are for a tool that replaces lines by their numbers.
func lineEditCases() []testCase {
	var cases []testCase
	add := func(id, about string, run func(*scene)) {
		cases = append(cases, newCase(roles.EditLines, "lines-"+id, "Replacing "+about+" by number", run))
	}
	span := func(first, last int) func(*scene) {
		return func(s *scene) { s.replaceLines(fixtures.PlainSample(), first, last) }
	}
	add("plain", "two lines", span(2, 3))
	add("first", "the first line", span(1, 1))
	add("last", "the last line", span(5, 5))
	add("all", "every line", span(1, 5))
	for _, sample := range fixtures.Samples() {
		if sample.Group == fixtures.LineEnds || sample.Group == fixtures.Encodings ||
			slices.Contains([]string{"separators", "emoji"}, sample.ID) {
			add(sample.ID, "a line of a file "+sample.About, func(s *scene) {
				s.replaceLines(sample, traitLine(sample)+1, traitLine(sample)+1)
			})
		}
	}
	refused := func(first, last int) func(*scene) {
		return func(s *scene) {
			s.putPlain(notes)
			s.expectRefusal(change{name: notes, values: s.lineEdit(first, last)}, true)
		}
	}
	exactly := func(text string, first, last int, content string, want ...string) func(*scene) {
		return func(s *scene) {
			s.put(notes, text)
			values := with(s.lineEdit(first, last), roles.Values{roles.Content: content})
			s.expectChange(change{name: notes, values: values, want: want, optional: true})
		}
	}
	const three = "walrus\ngecko\nfinch\n"
	add("with-nothing", "a line with nothing", exactly(three, 2, 2, "", "walrus\nfinch\n"))
	add("unended", "a line with a text that has no final newline", exactly(three, 2, 2, "dingo", "walrus\ndingo\nfinch\n"))
	add("over-end", "lines up to one past the end", exactly(three, 2, 99, "dingo\n", "walrus\ndingo\n"))
	add("last-unended", "the last line of a file with no final newline", exactly("walrus\ngecko", 2, 2, "dingo", "walrus\ndingo"))
	add("executable", "lines of an executable script", func(s *scene) {
		s.putPlain(notes)
		s.chmod(notes, 0o755)
		done := s.attempt(change{name: notes, values: s.lineEdit(2, 3)})
		s.expect(choice(keepsMode), changesMode(done.before[notes], done.after[notes]))
	})
	add("past-end", "lines past the end", refused(30, 31))
	add("backwards", "lines whose end is before their start", refused(4, 2))
	return cases
}

const newLines = "  wombat $& \\1\ndingo"

func (s *scene) lineEdit(first, last int) roles.Values {
	shift := s.tool.Lines.Origin - 1
	if s.tool.Mentions(roles.End, "exclusive") && !s.tool.Mentions(roles.End, "inclusive") {
		last++
	}
	return roles.Values{roles.Start: first + shift, roles.End: last + shift, roles.Content: newLines + "\n"}
}

// replaceLines takes the new text's final newline as the last line's end, or as a blank line after it: tools differ.
func (s *scene) replaceLines(sample fixtures.Sample, first, last int) {
	s.putSample(notes, sample)
	lines := slices.Collect(strings.Lines(sample.Text))
	c := change{name: notes, values: s.lineEdit(first, last), optional: !sample.IsUTF8()}
	for _, text := range []string{newLines + "\n", newLines + "\n\n"} {
		for _, end := range []string{"\r\n", "\n"} {
			if strings.Contains(sample.Text, end) && (end == "\r\n" || sample.ID != "crlf") {
				edited := strings.Join(lines[:first-1], "") + strings.ReplaceAll(text, "\n", end) +
					strings.Join(lines[last:], "")
				c.want = append(c.want, string(sample.Encode(edited)))
			}
		}
	}
	s.expectChange(c)
}

// insertCases are for a tool that inserts lines at a number.
func insertCases() []testCase {
	var cases []testCase
	add := func(id, about string, sample fixtures.Sample, after int) {
		cases = append(cases, newCase(roles.Insert, "insert-"+id, "Inserting lines "+about,
			func(s *scene) { s.insertAfter(sample, after) }))
	}
	add("plain", "in the middle of a file", fixtures.PlainSample(), 2)
	add("top", "at the top of a file", fixtures.PlainSample(), 0)
	add("end", "at the end of a file", fixtures.PlainSample(), 5)
	add("end-no-newline", "after a last line that has no newline", sampleNamed("no-final-newline"), 5)
	add("top-bom", "at the top of a file with a byte order mark", sampleNamed("bom"), 0)
	for _, id := range []string{"crlf", "no-final-newline", "blank-lines", "tab-indent", "separators", "latin1"} {
		add(id, "in a file "+sampleNamed(id).About, sampleNamed(id), 3)
	}
	cases = append(cases, newCase(roles.Insert, "insert-empty", "Inserting lines into an empty file", func(s *scene) {
		s.insertAfter(fixtures.Sample{}, 0)
	}))
	return append(cases, newCase(roles.Insert, "insert-past-end", "Inserting lines past the end of a file", func(s *scene) {
		s.putPlain(notes)
		s.expectRefusal(change{name: notes, values: roles.Values{roles.Start: 30, roles.Content: newLines}}, true)
	}))
}

// insertAfter takes the number for the line before the new ones, unless the schema says that it is the line after.
func (s *scene) insertAfter(sample fixtures.Sample, after int) {
	s.putSample(notes, sample)
	at := after
	if s.tool.Mentions(roles.Start, "before") && !s.tool.Mentions(roles.Start, "after") {
		at += s.tool.Lines.Origin
	}
	lines := slices.Collect(strings.Lines(sample.Text))
	above, below := strings.Join(lines[:after], ""), strings.Join(lines[after:], "")
	texts := []string{newLines + "\n"}
	if sample.ID == "crlf" {
		texts = []string{strings.ReplaceAll(texts[0], "\n", "\r\n")}
	}
	if above != "" && !strings.HasSuffix(above, "\n") {
		texts = []string{"\n" + newLines, "\n" + newLines + "\n"}
	}
	c := change{name: notes, values: roles.Values{roles.Start: at, roles.Content: newLines}, optional: !sample.IsUTF8()}
	for _, text := range texts {
		c.want = append(c.want, string(sample.Encode(above+text+below)))
	}
	s.expectChange(c)
}
