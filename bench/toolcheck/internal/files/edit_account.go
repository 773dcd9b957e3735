package files

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// accountCases check what an edit says of itself: its diff, its counts and its place.
func accountCases() []testCase {
	account := func(removed int, added ...string) func(*scene) {
		return func(s *scene) {
			const at = 60
			lines := s.putNumbered()
			text := strings.Join(append(added, ""), "\n")
			old := joinLines(lines[at-1 : at-1+removed])
			done := s.expectChange(editOf(notes, fixtures.Sample{Text: joinLines(lines)}, old, text))
			s.expect(choice(bounded),
				unless(!done.Has(lines[4]) && !done.Has(lines[rangeLines-5]), "it shows lines far from the edit"))
			// The texts end in a newline, which a tool may count as the start of one more line.
			s.expect(counts, firstOf(miscounts(done.Text(), addedClaim, len(added), len(added)+1),
				miscounts(done.Text(), removedClaim, removed, removed+1)))
			s.expect(numbered, misplacesEdit(done.answer, at))
			if len(added) > 0 {
				s.expect(showsLine, omits(done.answer, added...))
			}
		}
	}
	return []testCase{
		newCase(roles.Edit, "account-longer", "Reading what an edit says of replacing one line by five",
			account(1, "wombat", "dingo", "++okapi", "", "--kudu")),
		newCase(roles.Edit, "account-shorter", "Reading what an edit says of replacing seven lines by one", account(7, "wombat")),
		newCase(roles.Edit, "account-deletion", "Reading what an edit says of deleting three lines", account(3)),
		newBatchCase("thirty", "Making thirty edits in one call", func(s *scene) {
			lines := s.putNumbered()
			c := change{name: notes}
			for i := range 30 {
				c.items = append(c.items, replacing(lines[4*i], fixtures.Word(5000+i)))
				lines[4*i] = fixtures.Word(5000 + i)
			}
			c.want = []string{joinLines(lines)}
			shown := countWords(s.expectChange(c).answer, 5000, 3)
			s.expect(showsLine, unless(shown == 0 || shown == 3, "it shows the first edit and not the next"))
		}),
		newCase(roles.Edit, "loose-nested", "Making an edit of nested code whose old text has lost its indentation", editNested),
	}
}

var placeClaim = lazy.Pattern(`(?i)@@ -\d+|\b(?:at|on) line \d+|\b(?:first_?changed_?|start_?)?line["']?[:=] ?\d+`)

// misplacesEdit checks the first line that the result names, which may be that of the context above the edit.
func misplacesEdit(got answer, line int) problem {
	claim := placeClaim().FindString(got.Text())
	if claim == "" {
		return ""
	}
	said := output.NumbersIn(claim)[0]
	isRight := said == line || strings.HasPrefix(claim, "@@") && said >= line-12 && said <= line
	return unless(isRight, fmt.Sprintf("it says %q, and the edit is at line %d", claim, line))
}

func editNested(s *scene) {
	const flush = "if gecko:\n    for finch in otter:\n        stoat()"
	indented := func(text string) string {
		return "walrus:\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\ntapir\n"
	}
	edited := flush + "\n        if wombat:\n            dingo()\nokapi()"
	s.put(notes, indented(flush))
	s.expectChange(change{name: notes, values: replacing(flush, edited), want: []string{indented(edited)}, optional: true})
}

// seenCases vary what a tool has shown of a file before it changes it. A tool that wants a read first must count
// the right things as one, and users rely on that either way.
func seenCases() []testCase {
	ways := []struct {
		id, about string
		look      func(*scene)
	}{
		{id: "part-read", about: "was read only in part", look: func(s *scene) {
			s.send(callOf(s.tools.Tool(roles.Read), roles.Values{
				roles.Path: s.path(notes), roles.Start: 2, roles.Count: 3, roles.End: 4, roles.Head: 4,
			}))
		}},
		{id: "other-read", about: "was not read, though one of the same name was", look: func(s *scene) {
			s.putPlain("yak/" + notes)
			s.read("yak/" + notes)
		}},
		{id: "read-by-link", about: "was read through a link", look: func(s *scene) {
			s.link("elk.txt", notes)
			s.read("elk.txt")
		}},
		{id: "read-by-winding-path", about: "was read by another spelling of its path", look: func(s *scene) {
			s.mkdir("yak")
			s.read("./yak/../" + notes)
		}},
		{id: "read-while-missing", about: "was read only before it existed", look: func(s *scene) {
			s.remove(notes)
			s.read(notes)
			s.putPlain(notes)
		}},
	}
	var cases []testCase
	for _, way := range ways {
		for role, changeOf := range map[roles.Role]func(string) change{roles.Edit: plainEdit, roles.Write: plainWrite} {
			verb := map[roles.Role]string{roles.Edit: "Editing", roles.Write: "Overwriting"}[role]
			cases = append(cases, newCase(role, way.id, verb+" a file that "+way.about, func(s *scene) {
				s.putPlain(notes)
				way.look(s)
				c := changeOf(notes)
				c.unread = true
				s.expectEitherChoice(c)
			}))
		}
	}
	return cases
}
