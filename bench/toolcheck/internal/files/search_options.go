package files

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

func takesAny(parts ...roles.Part) func(*roles.Tool) bool {
	return func(t *roles.Tool) bool { return t.Has(parts...) }
}

func ignoringCase(ignore bool) roles.Values {
	return roles.Values{roles.IgnoreCase: ignore, roles.CaseSensitive: !ignore}
}

func literally(literal bool) roles.Values {
	return roles.Values{roles.Literal: literal, roles.Regex: !literal}
}

// searchOptionCases check that each option of a search does what its name says.
func searchOptionCases() []testCase {
	caseOption, literalOption := takesAny(roles.IgnoreCase, roles.CaseSensitive), takesAny(roles.Literal, roles.Regex)
	options := []struct {
		id, about       string
		suits           func(*roles.Tool) bool
		values          roles.Values
		pattern         string
		matching, other string
		isChoice        bool
	}{
		{id: "ignore-case", about: "ignoring case", suits: caseOption, values: ignoringCase(true),
			pattern: "NumBat", matching: "nUMbAT", other: "otter"},
		{id: "ignore-case-accents", about: "for accented letters, ignoring case", suits: caseOption,
			values:  ignoringCase(true),
			pattern: "crème", matching: "CRÈME", other: "otter"},
		{id: "match-case", about: "with case respected", suits: caseOption, values: ignoringCase(false),
			pattern: needle, matching: needle, other: "NUMBAT"},
		{id: "literal", about: "for literal text", suits: literalOption, values: literally(true),
			pattern: "num.at(", matching: "num.at(", other: "numbat("},
		{id: "regex", about: "for a regular expression", suits: literalOption, values: literally(false),
			pattern: "num.at", matching: needle, other: "otter"},
		{id: "literal-ignore-case", about: "for literal text, ignoring case",
			suits: func(t *roles.Tool) bool { return caseOption(t) && literalOption(t) },
			values: roles.Values{roles.Literal: true, roles.Regex: false, roles.IgnoreCase: true,
				roles.CaseSensitive: false},
			pattern: "Num.At", matching: "nUM.aT", other: needle},
		{id: "whole-word", about: "for a whole word", suits: takesAny(roles.WholeWord),
			values:  roles.Values{roles.WholeWord: true},
			pattern: needle, matching: "a numbat.", other: "numbats"},
		{id: "whole-word-alternatives", about: "for either of two whole words", suits: takesAny(roles.WholeWord),
			values:  roles.Values{roles.WholeWord: true, roles.Regex: true, roles.Literal: false},
			pattern: "numbat|okapi", matching: "a numbat.", other: "numbats kokapi", isChoice: true},
		{id: "regex-ignore-case", about: `for \S and \D, ignoring case`, suits: caseOption,
			values: roles.Values{roles.Regex: true, roles.Literal: false, roles.IgnoreCase: true,
				roles.CaseSensitive: false},
			pattern: `numbat\S\D`, matching: "NUMBATs!", other: "numbat 1", isChoice: true},
		{id: "literal-dash", about: "for literal text that starts with a dash", suits: literalOption,
			values:  literally(true),
			pattern: "--numbat", matching: "a --numbat", other: needle},
		{id: "multiline", about: "across lines", suits: takesAny(roles.Multiline),
			values:  roles.Values{roles.Multiline: true, roles.Regex: true},
			pattern: `numbat\notter`, matching: "numbat\notter", other: "numbat otter"},
	}
	var cases []testCase
	for _, o := range options {
		cases = append(cases, newCase(roles.Search, o.id, "Searching "+o.about, func(s *scene) {
			s.put(notes, o.matching+" stoat\n")
			s.put("emu.txt", o.other+"\n")
			got := s.search(".", o.pattern, o.values)
			s.expect(choiceIf(o.isChoice, obeys), firstOf(omits(got, notes), includes(got, "emu.txt")))
			// A single file often takes another way through a tool's code.
			s.expect(choice(found), omits(s.search(notes, o.pattern, o.values), "stoat"))
		}).needing(o.suits))
	}
	for _, g := range globs {
		cases = append(cases, newCase(roles.Search, "include-"+g.id,
			"Searching only the files that match "+g.pattern+g.where, func(s *scene) {
				s.putGlobFiles(g)
				s.expectGlob(s.search(".", fixtures.TargetWord, roles.Values{roles.Include: g.pattern}), g)
			}, roles.Include))
	}
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.Search, id, sentence, run, parts...))
	}
	for _, g := range globsFromWorkspace() {
		add("include-"+g.id+"-from-workspace",
			"Searching the files that match "+g.pattern+" in a folder, from the workspace", func(s *scene) {
				s.putGlobFiles(g)
				s.expectGlob(s.search(s.dirs.Workspace, fixtures.TargetWord,
					roles.Values{roles.Include: s.folder + "/" + g.pattern}), g)
			}, roles.Include)
	}
	add("context", "Searching with 2 lines of context",
		func(s *scene) { s.searchContext(".", roles.Context, 2, 2, 20) }, roles.Context)
	add("context-before", "Searching with 2 lines before each hit",
		func(s *scene) { s.searchContext(".", roles.Before, 2, 0, 20) }, roles.Before)
	add("context-after", "Searching with 2 lines after each hit",
		func(s *scene) { s.searchContext(".", roles.After, 0, 2, 20) }, roles.After)
	add("context-at-edges", "Searching with context, for hits at a file's ends",
		func(s *scene) { s.searchContext(".", roles.Context, 2, 2, 2, 39) }, roles.Context)
	add("context-overlap", "Searching with context, for hits that are close together",
		func(s *scene) { s.searchContext(".", roles.Context, 2, 2, 20, 22, 23) }, roles.Context)
	add("context-one-file", "Searching one file, with context",
		func(s *scene) { s.searchContext(notes, roles.Context, 2, 2, 10, 20) }, roles.Context, roles.Path)
	add("context-wide", "Searching with 12 lines of context",
		func(s *scene) { s.searchContext(".", roles.Context, 12, 12, 20) }, roles.Context)
	add("context-zero", "Searching with no lines of context",
		func(s *scene) { s.searchContext(".", roles.Context, 0, 0, 20) }, roles.Context)
	add("context-many-files", "Searching with context, in 45 files", func(s *scene) {
		const files = 45
		s.putMany(files, "otter\n"+needle+" finch\nstoat\n")
		got := s.search(".", needle, roles.Values{roles.Context: 1})
		shown := countWords(got, 0, files)
		s.expect(found, unless(shown > 0, "no file comes back: "+got.summary()))
		s.expect(choice(obeys),
			unless(shown == files && got.Count("stoat") == files, "not every file comes back with its context"))
		s.expect(counts, miscounts(got.Text(), hitCount, files, shown))
	}, roles.Context)
	add("context-like-hits", "Searching with context, whose lines look like hits themselves", func(s *scene) {
		lines := []string{"otter-2026-finch", needle + " a:12:b", "stoat.txt:7:tapir", "--"}
		s.putLines("ibex-4-emu.txt", lines)
		got := s.search(".", needle, roles.Values{roles.Context: 2})
		s.expect(showsLine, omits(got, append(lines[:3:3], "ibex-4-emu.txt")...))
	}, roles.Context)
	add("whole-word-among-many", "Searching for a whole word, after 600 lines that hold it in a longer one",
		func(s *scene) {
			s.put(notes, strings.Repeat(needle+"s\n", 600)+needle+" otter\n")
			s.expect(obeys, omits(s.search(".", needle, roles.Values{roles.WholeWord: true}), notes))
		}, roles.WholeWord)
	add("counts-with-limit", "Searching for the number of hits, with a limit", func(s *scene) {
		s.putNamed(12)
		got := s.search(".", fixtures.TargetWord, roles.Values{roles.CountsOnly: true, roles.Limit: 3})
		s.expect(counts, unless(got.hasNumber(12),
			"the total, 12, is not in the result"))
	}, roles.CountsOnly, roles.Limit)
	add("context-two-files", "Searching with context, for hits at the end of one file and the start of the next",
		func(s *scene) {
			s.putLines("emu.txt", []string{"otter", needle + " finch"})
			s.putLines(notes, []string{needle + " stoat", "tapir", "okapi", "dingo"})
			got := s.search(".", needle, roles.Values{roles.Context: 1})
			s.expect(obeys, omits(got, "emu.txt", "otter", notes, "tapir"))
			s.expect(showsLine, omits(got, "finch", "stoat"))
			s.expect(nothingMore, includes(got, "okapi"))
		}, roles.Context)
	add("context-long-line", "Searching with context, beside a line of 270 KB", func(s *scene) {
		s.putLines(notes, []string{fixtures.Filler(0, 30_000), needle + " otter"})
		got := s.search(".", needle, roles.Values{roles.Context: 1})
		s.expect(bounded, firstOf(omits(got, notes), floods(got, 30_000)))
	}, roles.Context)
	add("include-one-file", "Searching one file, with a glob that it matches", func(s *scene) {
		s.putPlain(notes)
		s.expect(choice(found), omits(s.search(notes, fixtures.TargetWord, roles.Values{roles.Include: "*.txt"}), "finch"))
	}, roles.Include, roles.Path)
	add("include-negated", "Searching the files that do not match a glob", func(s *scene) {
		s.putPlain(notes, "emu.md")
		got := s.search(".", fixtures.TargetWord, roles.Values{roles.Include: "!*.md"})
		s.expect(choice(obeys), firstOf(omits(got, notes), includes(got, "emu.md")))
	}, roles.Include)
	add("include-empty", "Searching with an empty string for the glob", func(s *scene) {
		s.putPlain(notes)
		s.expect(choice(found),
			omits(s.search(".", fixtures.TargetWord, roles.Values{roles.Include: "", roles.Exclude: ""}), notes))
	}, roles.Include)
	add("include-and-exclude", "Searching the files that match one glob and not another", func(s *scene) {
		s.putPlain(notes, "emu.md", "kudu.test.txt")
		got := s.search(".", fixtures.TargetWord, roles.Values{roles.Include: "*.txt", roles.Exclude: "*.test.txt"})
		s.expect(choice(obeys), firstOf(omits(got, notes), includes(got, "emu.md", "kudu")))
	}, roles.Include, roles.Exclude)
	add("include-among-many", "Searching one kind of file, when 600 others match", func(s *scene) {
		s.putMany(600, needle+"\n")
		s.put("zz/ibex.md", needle+"\n")
		s.expect(choice(found), omits(s.search(".", needle, roles.Values{roles.Include: "**/*.md"}), "ibex.md"))
	}, roles.Include)
	add("counts", "Searching for the number of hits", func(s *scene) {
		s.put(notes, strings.Repeat(needle+" otter\nokapi\n", 347))
		got := s.search(".", needle, roles.Values{roles.CountsOnly: true})
		s.expect(obeys, unless(slices.Contains(output.NumbersIn(got.Text()), 347),
			"347 is not in the result: "+got.summary()))
	}, roles.CountsOnly)
	add("counts-one-file", "Searching one file for the number of hits", func(s *scene) {
		s.put(notes, strings.Repeat(needle+" otter\n", 47))
		got := s.search(notes, needle, roles.Values{roles.CountsOnly: true})
		s.expect(counts, miscounts(got.Text(), hitCount, 47, 1))
		s.expect(choice(obeys), unless(slices.Contains(output.NumbersIn(got.Text()), 47),
			"47 is not in the result: "+got.summary()))
	}, roles.CountsOnly)
	add("names-only", "Searching for only the names of the files", func(s *scene) {
		s.put("emu.txt", strings.Repeat(needle+" otter\n", 600))
		s.put(notes, needle+" otter\n")
		got := s.search(".", needle, roles.Values{roles.NamesOnly: true})
		s.expect(obeys, firstOf(omits(got, notes, "emu.txt"), includes(got, "otter"),
			unless(got.Count("emu.txt") == 1, "a file is given twice")))
	}, roles.NamesOnly)
	add("limit-in-file", "Searching with a limit of 3 hits, in one file", func(s *scene) {
		var hits []hit
		for i := range 12 {
			hits = append(hits, hit{notes, 10 * (i + 1), fixtures.Word(1000 + i)})
		}
		s.putHits(hits...)
		got := s.search(".", needle, roles.Values{roles.Limit: 3})
		shown := countWords(got, 1000, 12)
		s.expect(choice(obeys), unless(shown == 3, fmt.Sprintf("%d hits come back", shown)))
	}, roles.Limit)
	add("limit-with-context", "Searching with a limit of 4 hits, and context", func(s *scene) {
		s.putHits(hit{notes, 10, "otter"}, hit{notes, 20, "finch"}, hit{notes, 30, "stoat"})
		s.expect(choice(obeys), omits(s.search(".", needle, roles.Values{roles.Limit: 4, roles.Context: 2}), "otter", "finch",
			"stoat"))
	}, roles.Limit, roles.Context)
	return cases
}

// searchContext puts a hit on each of those lines of 40, and asks for the lines around them.
func (s *scene) searchContext(where string, option roles.Part, before, after int, hitLines ...int) {
	lines := fixtures.FillerLines(40, 1)
	for _, line := range hitLines {
		lines[line-1] += " " + needle
	}
	s.putLines(notes, lines)
	got := s.search(where, needle, roles.Values{option: max(before, after)})
	s.expect(counts, miscounts(got.Text(), hitCount, len(hitLines), 1, countWords(got, 0, len(lines))))
	var wanted []output.NumberedLine
	for i, line := range lines {
		number := i + 1
		isNear := slices.ContainsFunc(hitLines, func(hit int) bool { return number >= hit-before && number <= hit+after })
		// A tool that takes only one side's count may show some lines of the other by default.
		isFree := option == roles.Before && number > hitLines[0] || option == roles.After && number < hitLines[0]
		if isNear {
			s.expect(nothingMore, unless(got.Count(fixtures.Word(i)) <= 1, fmt.Sprintf("line %d comes back twice", number)))
			wanted = append(wanted, output.NumberedLine{Number: number, Text: line})
			missing := unless(got.Has(fixtures.Word(i)), fmt.Sprintf("line %d is missing", number))
			if slices.Contains(hitLines, number) {
				s.expect(showsLine, missing) // a tool may show only the match, or only the file's name
			} else {
				s.expect(choiceIf(before > 5, obeys), missing) // a tool may cap the context
			}
		} else if !isFree {
			s.expect(nothingMore, unless(!got.Has(fixtures.Word(i)), fmt.Sprintf("line %d comes back too", number)))
		}
	}
	// Context that has no numbers of its own stands near the hit's, so only rows that start with one are judged.
	startsNumbered := !slices.ContainsFunc(wanted,
		func(line output.NumberedLine) bool { return !got.HasNumberBeside(line.Text) })
	s.expect(numbered, unless(!startsNumbered, misnumbers(got, wanted)))
}
