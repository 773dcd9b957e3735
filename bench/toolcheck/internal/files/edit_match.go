package files

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// A ruling is what an edit should do with an old text.
type ruling int

const (
	mustApply ruling = iota
	mustRefuse
	mayApply  // a tolerant tool applies it, and a strict one refuses
	mayRefuse // a careful tool refuses, and another does something of its own
)

// match is an edit that tests how the old text is found, and what is put in its place.
type match struct {
	id, about       string
	text, old, with string
	options         roles.Values
	ruling          ruling
	// want is the file afterwards. By default the first exact match is replaced.
	want string
}

const block = "def walrus():\n    otter = heron()\n    if otter:\n        return gecko\n    return lemur\n"

var everywhere = roles.Values{roles.ReplaceAll: true}

var matches = []match{
	{id: "first-byte", about: "at the very start of a file", text: "gecko otter\nfinch\n", old: "gecko", with: "wombat"},
	{id: "last-byte", about: "at the very end of a file", text: "otter\nfinch gecko", old: "gecko", with: "wombat"},
	{id: "last-line", about: "of the last line, with its newline", text: "otter\ngecko\n", old: "gecko\n",
		with: "wombat\n"},
	{id: "adds-final-newline", about: "that adds the final newline", text: "otter\ngecko", old: "gecko", with: "gecko\n"},
	{id: "drops-final-newline", about: "that removes the final newline", text: "otter\ngecko\n", old: "gecko\n",
		with: "gecko"},
	{id: "whole-file", about: "that replaces a whole file", text: "gecko\notter\n", old: "gecko\notter\n",
		with: "wombat\n"},
	{id: "empties-file", about: "that leaves a file empty", text: "gecko\n", old: "gecko\n"},
	{id: "shortens", about: "that makes a file much shorter", text: block, old: block[14:70], with: "z"},
	{id: "delete-word", about: "that deletes a word", text: "otter gecko finch\nstoat\n", old: "gecko "},
	{id: "delete-line", about: "that deletes a line", text: "otter\ngecko\n\nfinch\n", old: "gecko\n"},
	{id: "delete-line-end", about: "that deletes the end of a line", text: "otter gecko\nfinch\n", old: " gecko"},
	{id: "joins-lines", about: "whose old text starts with a newline", text: "otter\ngecko\nfinch\n", old: "\ngecko",
		with: " gecko"},
	{id: "inside-word", about: "inside a word", text: "ottergeckofinch\n", old: "gecko", with: "wombat"},
	{id: "mid-line-to-mid-line", about: "from the middle of one line to the middle of another", text: block,
		old: "heron()\n    if ot", with: "wombat()\n    if not ot"},
	{id: "new-holds-old", about: "whose new text holds the old", text: "otter gecko\n", old: "gecko",
		with: "gecko gecko wombat"},
	{id: "new-exists", about: "whose new text the file has already", text: "wombat\ngecko\n", old: "gecko", with: "wombat"},
	{id: "only-case", about: "that changes only a letter's case", text: "otter gecko\n", old: "gecko", with: "Gecko"},
	{id: "only-spaces", about: "that changes only the indentation", text: block, old: "    return lemur",
		with: "\treturn lemur"},
	{id: "only-quotes", about: "that changes only curly quotes to straight", text: "“gecko”\n", old: "“gecko”",
		with: `"gecko"`},
	{id: "unindents", about: "whose new text is indented less", text: block,
		old: "    if otter:\n        return gecko", with: "wombat\n  dingo"},
	{id: "indented-lines", about: "that puts several indented lines in", text: block,
		old: "return gecko", with: "wombat()\n        return gecko"},
	{id: "spaces-at-ends", about: "whose new text starts and ends with spaces", text: "otter gecko\n", old: "gecko",
		with: "  wombat  "},
	{id: "blank-lines-added", about: "whose new text has blank lines at its ends", text: block,
		old: "    return lemur\n", with: "\n\nwombat\n\n\n"},
	{id: "old-spaces-count", about: "whose old text is unique only by its spaces", text: "geckos\ngecko \n",
		old: "gecko ", with: "wombat "},
	{id: "only-whitespace", about: "whose old text is only white space", text: "gecko\n\n\n\notter\n", old: "\n\n\n\n",
		with: "\n", ruling: mayApply},
	{id: "looks-numbered", about: "whose texts look like numbered lines", text: "1\tgecko\n2\totter\n",
		old: "1\tgecko\n2\totter", with: "3\twombat\n4\tdingo"},
	{id: "looks-like-diff", about: "whose new text looks like a diff", text: block, old: "gecko",
		with: "wombat\n=======\n+dingo\n-okapi\n>>>>>>> REPLACE\n@@ -1 +1 @@"},
	{id: "only-escapes", about: `whose one line has \n and \t in it`, text: "say(\"gecko\\n\")\n", old: `"gecko\n"`,
		with: `"wombat\t\n"`},
	{id: "only-entities", about: "whose texts are entities", text: "a &amp; gecko\na & gecko\n", old: "&amp; gecko",
		with: "&lt;wombat&gt;"},
	{id: "straight-into-curly", about: "that puts straight quotes into a file with curly ones", text: "“otter” gecko\n",
		old: "gecko", with: `"wombat's"`},
	{id: "spaces-into-tabs", about: "that puts spaces into a file indented with tabs", text: "\totter\n\tgecko\n",
		old: "\tgecko", with: "\twombat\n    dingo"},
	{id: "repeats-next-line", about: "whose new text ends with the line that follows", text: "{\ngecko\n}\n",
		old: "gecko", with: "wombat\n}"},
	{id: "looks-like-value", about: "whose texts look like a number and null", text: "gecko 007\n", old: "007",
		with: "null"},
	{id: "zero", about: "whose new text is 0", text: "gecko = 1\n", old: "1", with: "0"},
	{id: "ellipsis", about: "whose new text looks like a placeholder", text: block, old: "return gecko",
		with: "...\n        # ... rest of the code unchanged"},
	{id: "exact-after-indented", about: "that has a look-alike with other indentation before it",
		text: "if a:\n\tgecko\n\tfinch\nif b:\n    gecko\n    finch\n", old: "    gecko\n    finch", with: "    wombat"},
	{id: "exact-after-capitals", about: "that has a look-alike in capitals before it", text: "GECKO\ngecko\n",
		old: "gecko", with: "wombat"},
	{id: "exact-after-curly", about: "that has a look-alike with curly quotes before it", text: "“gecko”\n\"gecko\"\n",
		old: `"gecko"`, with: "wombat"},
	{id: "exact-after-regex", about: "that would match earlier as a regular expression", text: "geckoxa\ngecko.a\n",
		old: "gecko.a", with: "wombat"},
	{id: "same-first-line", about: "whose first line also stands earlier", text: "gecko\notter\ngecko\ngecko\nfinch\n",
		old: "gecko\nfinch", with: "wombat"},

	{id: "no-match", about: "that matches nothing", text: block, old: "okapi", with: "wombat", ruling: mustRefuse},
	{id: "no-match-new-exists", about: "that matches nothing, though the new text is there", text: block, old: "okapi",
		with: "lemur", ruling: mayRefuse},
	{id: "ambiguous", about: "that matches twice", text: "gecko\notter\ngecko\n", old: "gecko", with: "wombat",
		ruling: mustRefuse},
	{id: "ambiguous-in-line", about: "that matches twice in one line", text: "gecko gecko\n", old: "gecko",
		with: "wombat", ruling: mustRefuse},
	{id: "ambiguous-lines", about: "of several lines that matches twice", text: block + block, old: block[14:48],
		with: "wombat", ruling: mustRefuse},
	{id: "ambiguous-crlf", about: "that matches twice in a CRLF file", text: "gecko\r\notter\r\ngecko\r\notter\r\n",
		old: "gecko\notter", with: "wombat", ruling: mayRefuse},
	{id: "ambiguous-overlap", about: "whose two matches overlap", text: "gecko\ngecko\ngecko\n", old: "gecko\ngecko",
		with: "wombat", ruling: mayRefuse},
	{id: "ambiguous-loosely", about: "that matches twice if indentation is ignored",
		text: "  gecko\n  otter\nfinch\n    gecko\n    otter\n",
		old:  "\tgecko\n\totter", with: "wombat", ruling: mustRefuse},
	{id: "other-middle", about: "whose first and last lines match and whose middle does not", text: block,
		old: "def walrus():\n    okapi\n    kudu\n    dingo\n    return lemur", with: "wombat", ruling: mustRefuse},
	{id: "nearly", about: "that is one character off", text: "otter\ngecko_timeout_seconds = 30\nfinch\n",
		old: "otter\ngecko_timeout_seconds = 60\nfinch", with: "wombat", ruling: mayRefuse},
	{id: "other-case", about: "that matches only in another case", text: block, old: "GECKO", with: "wombat",
		ruling: mayRefuse},
	{id: "escaped-old", about: `whose old text has \n for a line end`, text: "gecko\notter\n", old: `gecko\notter`,
		with: `wombat\n`, ruling: mayRefuse},
	{id: "other-blank-lines", about: "whose old text lacks a blank line", text: "gecko\n\notter\n", old: "gecko\notter",
		with: "wombat", ruling: mayRefuse},
	{id: "only-blank-old", about: "whose old text is a space that the file lacks", text: "gecko\n\notter\n", old: " ",
		with: "wombat", ruling: mayRefuse},
	{id: "as-regex", about: "that matches only as a regular expression", text: block, old: "ge.ko", with: "wombat",
		ruling: mustRefuse},
	{id: "longer-than-file", about: "whose old text goes on past the file's end", text: block,
		old: "    return lemur\nokapi\n", with: "wombat", ruling: mustRefuse},
	{id: "empty-old", about: "with an empty old text, on a file that has text", text: block, with: "wombat",
		ruling: mayRefuse},
	{id: "empty-file", about: "of an empty file", old: "gecko", with: "wombat", ruling: mustRefuse},
	{id: "no-difference", about: "whose old and new text are the same", text: block, old: "gecko", with: "gecko",
		ruling: mayRefuse},

	{id: "all", about: "of every match", text: "gecko geckogecko\notter\ngecko", old: "gecko", with: "wombat",
		options: everywhere},
	{id: "all-one", about: "of every match, where there is one", text: block, old: "gecko", with: "wombat",
		options: everywhere},
	{id: "all-holds-old", about: "of every match, by a text that holds the old", text: "gecko\ngecko\n", old: "gecko",
		with: "geckos gecko", options: everywhere},
	{id: "all-special", about: "of every match, with $& and regex characters", text: "gecko.(a)\ngeckoxa\ngecko.(a)\n",
		old: "gecko.(a)", with: `$& $$ \1 \n`, options: everywhere},
	{id: "all-many", about: "of 300 matches", text: strings.Repeat("gecko é\n", 300), old: "gecko", with: "z",
		options: everywhere},
	{id: "all-crlf", about: "of every match in a CRLF file", text: "gecko\r\notter\r\ngecko\r\n", old: "gecko",
		with: "wombat", options: everywhere},
	{id: "all-none", about: "of every match, where there is none", text: block, old: "okapi", with: "wombat",
		options: everywhere, ruling: mustRefuse},
	{id: "all-empty-old", about: "of every match of an empty text", text: block, with: "wombat", options: everywhere,
		ruling: mayRefuse},
	{id: "all-spaces", about: "of every run of two spaces", text: "a  b  c\n", old: "  ", with: " ",
		options: everywhere, ruling: mayApply},
	{id: "all-loosely", about: "of every match, where one differs in its spaces",
		text: "gecko\n  finch\notter\ngecko \nfinch\n",
		old:  "gecko\n  finch", with: "wombat", options: everywhere, ruling: mayApply},
	{id: "expected-count-negative", about: "that expects -1 matches", text: "gecko\ngecko\n", old: "gecko", with: "wombat",
		options: roles.Values{roles.Occurrences: -1}, ruling: mayRefuse},
	{id: "all-delete", about: "that deletes every match", text: "gecko otter\nfinch gecko\n", old: "gecko",
		options: everywhere},
	{id: "all-overlap", about: "of every match, where matches overlap", text: "zazazaza zazaza\n", old: "zaza",
		with: "wombat", options: everywhere},
	{id: "all-lines-crlf", about: "of every match of two lines in a CRLF file",
		text: "gecko\r\notter\r\ngecko\r\notter\r\n",
		old:  "gecko\notter", with: "wombat", options: everywhere, ruling: mayApply, want: "wombat\r\nwombat\r\n"},
	{id: "all-look-alikes", about: "of every match, beside look-alikes", text: "gecko a\nGECKO a\ngecko  a\ngecko a\n",
		old: "gecko a", with: "wombat", options: everywhere},
	{id: "regex-off", about: "with regular expressions turned off", text: "geckoxa\ngecko.a\n", old: "gecko.a",
		with: `$1 \1`, options: roles.Values{roles.Regex: false}},
	{id: "regex-on", about: "by a regular expression", text: "otter gecko\n", old: "ge.ko", with: "wombat",
		options: roles.Values{roles.Regex: true}, want: "otter wombat\n"},
	{id: "all-off", about: "that matches twice, with replace-all turned off", text: "gecko\ngecko\n", old: "gecko",
		with:    "wombat",
		options: roles.Values{roles.ReplaceAll: false}, ruling: mustRefuse},
	{id: "all-off-as-text", about: "that matches twice, with replace-all given as the string false",
		text: "gecko\ngecko\n", old: "gecko", with: "wombat",
		options: roles.Values{roles.ReplaceAll: "false"}, ruling: mayRefuse},
	{id: "expected-count", about: "that expects its 3 matches", text: "gecko\ngecko gecko\n", old: "gecko", with: "wombat",
		options: roles.Values{roles.Occurrences: 3}},
	{id: "expected-count-wrong", about: "that expects 2 matches and has 3", text: "gecko\ngecko gecko\n", old: "gecko",
		with:    "wombat",
		options: roles.Values{roles.Occurrences: 2}, ruling: mustRefuse},
}

// matchCases test how an edit finds its place.
func matchCases() []testCase {
	var cases []testCase
	for _, m := range matches {
		parts := slices.Collect(maps.Keys(m.options))
		cases = append(cases, newCase(roles.Edit, m.id, "Making an edit "+m.about, func(s *scene) { s.editMatch(m) },
			parts...))
	}
	return cases
}

var replacements = lazy.Pattern(`(?i)\b\d+ (?:replacement|occurrence|substitution)|(?:replacements|occurrences|replaced|substitutions)\W{1,3}\d+\b`)

func (s *scene) editOfNoMatch() usual {
	return s.usually("no match", func(s *scene) answer {
		s.putPlain(notes)
		return s.attempt(change{name: notes, values: replacing("okapi", newWord)}).answer
	})
}

func (s *scene) editMatch(m match) {
	s.put(notes, m.text)
	times := 1
	if m.options != nil {
		times = -1
	}
	c := change{name: notes, values: with(replacing(m.old, m.with), m.options)}
	c.want = []string{firstOf(m.want, strings.Replace(m.text, m.old, m.with, times))}
	switch m.ruling {
	case mustRefuse, mayRefuse:
		got := s.expectRefusal(c, m.ruling == mayRefuse)
		if m.old == m.with {
			s.expectApart(got, s.editOfNoMatch(), "no match")
		}
		if strings.Count(m.text, m.old) > 1 && m.old != "" {
			// Some tools give one message for both, with the count in it.
			counted := got.hasNumber(strings.Count(m.text, m.old))
			s.expect(tellsApart, unless(counted || s.saysOther(got, s.editOfNoMatch()),
				"it reads as it does for no match: "+got.summary()))
		}
	case mayApply:
		c.optional = true
		s.expectChange(c)
	default:
		done := s.expectChange(c)
		if m.options != nil && m.want == "" {
			s.expect(counts, miscounts(done.Text(), replacements, strings.Count(m.text, m.old)))
		}
	}
}
