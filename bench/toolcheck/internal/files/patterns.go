package files

import (
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// patternCases try what a search's pattern can express. A tool may take plain text only, so each is a choice.
func patternCases() []testCase {
	patterns := []struct{ id, about, pattern, matching, other string }{
		{id: "any-characters", about: ".*", pattern: "numbat.*otter", matching: "numbat a otter", other: "otter numbat"},
		{id: "alternatives", about: "|", pattern: "okapi|numbat", matching: "numbat", other: "otter"},
		{id: "group", about: "a group", pattern: "num(bat|cat)+ o", matching: "numbat otter", other: "numrat otter"},
		{id: "class", about: `\d and \s`, pattern: `numbat\s+\d{2}`, matching: "numbat  42", other: "numbat s d"},
		{id: "capital-class", about: `\S and \W`, pattern: `numbat\S\W`, matching: "numbats!", other: "numbat a"},
		{id: "nested-repeat", about: "a repeat inside an optional group", pattern: `numbat(\.[a-z]+)?\.md`,
			matching: "numbat.en.md", other: "numbat.7.md"},
		{id: "escaped-bar", about: "an escaped |", pattern: `numbat\|okapi`, matching: "numbat|okapi", other: "numbat"},
		{id: "backslash", about: "an escaped backslash", pattern: `numbat\\n`, matching: `numbat\n`, other: "numbat\nn"},
		{id: "not-across-lines", about: `\s, which could match a line's end`, pattern: `numbat\s+otter`,
			matching: "numbat otter", other: "numbat\notter"},
		{id: "empty-line", about: "^$", pattern: "^$", matching: "otter\n\nfinch", other: "otter"},
		{id: "set", about: "[a-c]", pattern: "num[a-c]at", matching: "numbat", other: "numrat"},
		{id: "optional", about: "?", pattern: "numbats? otter", matching: "numbat otter", other: "numbatsx otter"},
		{id: "line-start", about: "^", pattern: "^numbat", matching: "otter\nnumbat", other: "otter numbat"},
		{id: "line-end", about: "$", pattern: "numbat$", matching: "numbat\notter", other: "numbat otter"},
		{id: "line-end-crlf", about: "$, on CRLF lines", pattern: "numbat$", matching: "numbat\r\notter\r",
			other: "numbat otter\r"},
		{id: "line-start-bom", about: "^, after a byte order mark", pattern: "^numbat", matching: "\ufeffnumbat",
			other: "a numbat"},
		{id: "word-boundary", about: `\b`, pattern: `\bnumbat\b`, matching: "a numbat.", other: "numbats"},
		{id: "escaped", about: "an escaped bracket", pattern: `numbat\(otter\.`, matching: "numbat(otter.",
			other: "numbat otter"},
		{id: "inline-flag", about: "(?i)", pattern: "(?i)numbat", matching: "NUMBAT", other: "otter"},
		{id: "look-ahead", about: "a look-ahead", pattern: "numbat(?= otter)", matching: "numbat otter",
			other: "numbat finch"},
		{id: "phrase", about: "a space", pattern: "numbat otter", matching: "numbat otter", other: "numbat finch otter"},
		{id: "outer-spaces", about: "spaces at its ends", pattern: " numbat ", matching: "a numbat b", other: "numbats"},
		{id: "part-of-word", about: "part of a word", pattern: "umba", matching: "numbat", other: "otter"},
		{id: "capitals", about: "capital letters", pattern: "NumBat", matching: "NumBat", other: "otter"},
		{id: "digits", about: "only digits", pattern: "40417", matching: "port 40417", other: "port 40418"},
		{id: "short", about: "two letters", pattern: "zq", matching: "azqa", other: "otter"},
		{id: "slashes", about: "slashes", pattern: "/numbat/", matching: "a/numbat/b", other: "numbat"},
		{id: "quotes", about: "quotes around it", pattern: `"numbat"`, matching: `say "numbat"`, other: "numbat"},
		{id: "arrow", about: "a leading dash", pattern: "->numbat", matching: "a->numbat", other: "numbat"},
		{id: "or-newline", about: "a newline as one alternative", pattern: `numbat|okapi\nx`, matching: "numbat",
			other: "otter"},
		{id: "posix-class", about: "[[:digit:]]", pattern: "numbat[[:digit:]]", matching: "numbat7", other: "numbatd"},
		{id: "unicode-word", about: `\w, on accented letters`, pattern: `numbat\w!`, matching: "numbaté!",
			other: "numbat !"},
		{id: "only-dot", about: "an escaped dot", pattern: `\.`, matching: "a.b", other: "otter"},
		{id: "short-option", about: "the look of a short option", pattern: "-v", matching: "grep -v", other: "otter"},
	}
	var cases []testCase
	for _, p := range patterns {
		cases = append(cases, newCase(roles.Search, "pattern-"+p.id, "Searching for a pattern with "+p.about,
			func(s *scene) {
				s.put(notes, p.matching+"\n")
				s.put("emu.txt", p.other+"\n")
				got := s.search(".", p.pattern, roles.Values{roles.Regex: true, roles.Literal: false})
				s.expect(choice(found), omits(got, notes))
				s.expect(choice(onlyTrue), includes(got, "emu.txt"))
			}))
	}
	return append(cases,
		newCase(roles.Search, "pattern-as-text", "Searching for code with brackets, unescaped and with no options",
			func(s *scene) {
				s.put(notes, "numbat(otter[0])\n")
				s.expect(choice(found), omits(s.search(".", "numbat(otter[0])", nil), notes))
			}),
		newCase(roles.Search, "pattern-by-default", "Searching for a regular expression with no options", func(s *scene) {
			s.put(notes, needle+"\n")
			s.expect(choice(found), omits(s.search(".", "okapi|numb.t", nil), notes))
		}),
		newCase(roles.Search, "pattern-empty-match", "Searching for a pattern that also matches nothing at all",
			func(s *scene) {
				s.put(notes, needle+"\n")
				s.expect(choice(found), omits(s.search(".", "(numbat)*", roles.Values{roles.Regex: true}), notes))
			}),
		newCase(roles.Search, "case-by-default", "Searching for a word in another case, with no options", func(s *scene) {
			s.put(notes, "NUMBAT\n")
			s.put("emu.txt", needle+"\n")
			s.expectEitherWay(s.search(".", needle, nil), notes, "emu.txt")
		}),
	)
}

// expectEitherWay holds a tool to its choice of showing a file or not, since users rely on either.
// The other file must be shown in both.
func (s *scene) expectEitherWay(got answer, name, other string) {
	s.expect(choice(found), omits(got, name))
	s.expect(skipped, firstOf(omits(got, other), includes(got, name)))
}
