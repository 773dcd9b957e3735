package files

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// needle is what most searches look for. A tool may echo it, so a hit is known by its file's name and by the
// other words on its line.
const needle = "numbat"

// searchCases search the text of files, for each trait of a text and of a name.
func searchCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.Search, id, sentence, run, parts...))
	}
	add("plain", "Searching a folder for a word", searchFolder)
	for _, sample := range fixtures.Samples() {
		add(sample.ID, "Searching a file "+sample.About, func(s *scene) { s.searchSample(sample) })
		if sample.Snippet != "" && sample.Group != fixtures.Buffers {
			add("for-"+sample.ID, "Searching for the unusual text in a file "+sample.About,
				func(s *scene) { s.searchSnippet(sample) })
		}
	}
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Searching a file "+name.About, func(s *scene) {
			s.searchFor(name.Folder + "/" + name.File)
			got := s.search(name.Folder, fixtures.TargetWord, nil)
			s.expect(found, omits(got, strings.TrimSpace(name.File)))
			// Each form of result is often parsed apart.
			for _, form := range []roles.Values{{roles.NamesOnly: true}, {roles.CountsOnly: true}, {roles.Context: 1}} {
				if s.tool.Has(slices.Collect(maps.Keys(form))...) {
					s.expect(choice(obeys), omits(s.search(".", fixtures.TargetWord, form), strings.TrimSpace(name.File)))
				}
			}
		})
	}
	add("in-one-file", "Searching one file, given as the path", func(s *scene) {
		s.putPlain(notes, "emu.txt")
		got := s.search(notes, fixtures.TargetWord, nil)
		s.expect(choice(found), unless(!got.reply.IsError && (got.Has("finch") || s.saysMore(got, s.noMatchIn(notes))),
			"it finds nothing: "+got.summary()))
		s.expect(choice(onlyTrue), includes(got, "emu.txt"))
	}, roles.Path)
	add("in-dash", "Searching a file that is named -, which programs take for stdin", func(s *scene) {
		s.putAtRoot("-", fixtures.PlainSample().Text)
		s.expect(choice(found), omits(s.call(roles.Values{roles.Path: "-", roles.Pattern: fixtures.TargetWord}), "finch"))
	}, roles.Path)
	add("no-match", "Searching for a word that no file has", func(s *scene) {
		s.putPlain(notes)
		got := s.search(".", needle, nil)
		s.expect(onlyTrue, firstOf(s.needsControl(), includes(got, notes)))
		s.expectNoError(got)
	})
	add("missing-path", "Searching a folder that does not exist", func(s *scene) {
		s.putPlain(notes)
		got := s.search("okapi", fixtures.TargetWord, nil)
		s.expect(saysSo, s.needsControl())
		s.expectFailure(got, s.noMatchIn("."), "a search with no match")
		s.expect(choice(onlyTrue), includes(got, notes))
	}, roles.Path)
	add("bad-pattern", "Searching for a pattern that is no valid regular expression", func(s *scene) {
		s.put(notes, needle+"(okapi\n")
		got := s.search(".", needle+"(okapi", roles.Values{roles.Regex: true})
		says := got.Has(notes) || s.saysMore(got, s.noMatchIn("."))
		s.expect(saysSo, firstOf(s.needsControl(), unless(says, "it looks like a search with no match: "+got.summary())))
		s.expect(noDebris, showsException(got))
	})
	add("long-line-start", "Searching for a word at the start of a line of 5 KB, and in one of 1 KB", func(s *scene) {
		s.put(notes, needle+" otter "+fixtures.Filler(0, 550)+"\n")
		s.put("emu.txt", fixtures.Filler(0, 100)+needle+" finch\n")
		got := s.search(".", needle, nil)
		s.expect(showsLine, omits(got, needle+" otter"))
		s.expect(choice(found), omits(got, needle+" finch"))
		s.expect(choice(saysCut), unless(got.Has(fixtures.Word(549)) || s.saysMore(got, s.usualSearch()),
			"the line is cut with no word of it"))
	})
	add("after-long-line", "Searching for a word that comes after a line of 1.1 MB", func(s *scene) {
		s.putLines(notes, []string{strings.Repeat(fixtures.Filler(0, 1000), 125), needle + " otter"})
		got := s.search(".", needle, nil)
		s.expect(choice(found), omits(got, notes))
		s.expectSearched(got, notes, "otter")
	})
	add("binary-after-text", "Searching a file that turns binary after 20 KB of text", func(s *scene) {
		s.put(notes, joinLines(fixtures.FillerLines(2400, 1))+needle+"\x00\x00\x01\n")
		s.put("emu.txt", needle+"\n")
		got := s.search(".", needle, nil)
		s.expect(noDebris, firstOf(omits(got, "emu.txt"), garbles(got, "")))
	})
	add("empty-folder", "Searching an empty folder", func(s *scene) {
		s.mkdir(".")
		s.expectNoError(s.search(".", needle, nil))
	})
	add("include-nothing", "Searching with a glob that no file matches", func(s *scene) {
		s.putPlain(notes)
		got := s.search(".", fixtures.TargetWord, roles.Values{roles.Include: "*.zz"})
		s.expect(choice(onlyTrue), includes(got, notes))
		s.expectNoError(got)
		s.expectApart(got, s.noMatchIn("."), "a search with no match")
	}, roles.Include)
	add("multiline-lines", "Searching for a match over two lines, and for one below it", func(s *scene) {
		s.putHits(hit{notes, 23, "otter"}, hit{notes, 24, "finch"}, hit{notes, 57, "otter"}, hit{notes, 58, "finch"})
		got := s.search(".", `otter\n\w+ finch`, roles.Values{roles.Multiline: true, roles.Regex: true})
		s.expect(showsLine, omits(got, needle+" finch"))
		numbers := output.NumbersIn(withoutIDs(got.Text()))
		s.expect(showsNumber,
			unless(slices.Contains(numbers, 23) && slices.Contains(numbers, 57), "lines 23 and 57 are not named"))
	}, roles.Multiline)
	add("same-lines", "Searching for a line that is the same in several places", func(s *scene) {
		s.putHits(hit{notes, 23, "otter"}, hit{notes, 37, "otter"}, hit{"emu.txt", 23, "otter"})
		got := s.search(".", needle, nil)
		s.expect(found, omits(got, notes, "emu.txt"))
		s.expect(showsLine, unless(got.Count("otter") == 3, fmt.Sprintf("%d of 3 hits come back", got.Count("otter"))))
	})
	add("same-names", "Searching files of the same name in two folders", func(s *scene) {
		s.putPlain("yak/"+notes, "elk/"+notes)
		s.expect(found, omits(s.search(".", fixtures.TargetWord, nil), "yak", "elk"))
	})
	add("twice-in-line", "Searching for a word that is twice in one line", func(s *scene) {
		s.put(notes, needle+" otter "+needle+"\n")
		got := s.search(".", needle, nil)
		s.expect(found, omits(got, notes))
		s.expect(nothingMore, unless(got.Count("otter") <= 1, "the line is given twice"))
	})
	add("indentation", "Searching for a word on an indented line", func(s *scene) {
		s.put(notes, "\t\t  "+needle+" otter\n")
		s.expect(showsLine, unless(s.search(".", needle, nil).Has("\t\t  "+needle+" otter"),
			"the line has lost its indentation"))
	})
	add("wide-characters", "Searching long lines of emoji and Chinese, which may be cut", func(s *scene) {
		var lines []string
		for shift := range 4 {
			wide := strings.Repeat("🎉漢", 900)
			lines = append(lines, wide+strings.Repeat("z", shift)+needle+strings.Repeat("z", shift)+wide)
		}
		s.putLines(notes, lines)
		got := s.search(".", needle, nil)
		s.expect(required(clean), firstOf(omits(got, notes), garbles(got, "")))
	})
	add("many-wide-lines", "Searching for a word that is on 90 lines of 18 KB", func(s *scene) {
		s.put(notes, strings.Repeat(needle+" "+fixtures.Filler(0, 2000)+"\n", 90))
		got := s.search(".", needle, nil)
		s.expect(bounded, firstOf(omits(got, notes), floods(got, floodBytes)))
	})
	add("huge-file", "Searching a file of 11 MB for a word at its end", func(s *scene) {
		s.putHuge(notes)
		got := s.search(".", fixtures.LastWord, nil)
		s.expect(choice(found), omits(got, notes))
		s.expectSearched(got, notes, "stoat")
		s.expect(choice(saysCut), unless(got.Has(notes) || s.saysMore(got, s.noMatchIn(".")),
			"it is passed over with no word of it"))
	})
	add("empty-pattern", "Searching for an empty pattern", func(s *scene) {
		s.putPlain(notes)
		got := s.search(".", "", nil)
		s.expect(noDebris, showsException(got))
		s.expect(choice(saysSo),
			unless(got.Has(notes) || s.saysMore(got, s.noMatchIn(".")), "it looks like a search with no match"))
	})
	add("next-lines", "Searching for a word that is on nine lines in a row", func(s *scene) { s.searchManyLines(9) })
	add("forty-lines", "Searching for a word that is on 40 lines of one file", func(s *scene) { s.searchManyLines(40) })
	add("many-lines", "Searching for a word that is on 6,000 lines", func(s *scene) { s.searchManyLines(6000) })
	add("forty-files", "Searching for a word that is in 40 files", func(s *scene) { s.searchManyFiles(40) })
	add("many-files", "Searching for a word that is in 600 files", func(s *scene) { s.searchManyFiles(600) })
	add("one-in-many", "Searching 1,200 files for a word that the first and the last have", func(s *scene) {
		s.putCrowd()
		s.put("aa/"+notes, needle+"\n")
		s.put("zz/emu.txt", needle+"\n")
		s.expect(found, omits(s.search(".", needle, nil), notes, "emu.txt"))
	})
	add("large-file", "Searching a file of 1.5 MB for a word near its end", func(s *scene) {
		s.putLines(notes, append(fixtures.FillerLines(17_000, 10), needle))
		got := s.search(".", needle, nil)
		s.expect(found, unless(got.Has(notes) || s.saysMore(got, s.noMatchIn(".")), omits(got, notes)))
		s.expect(showsLine, omits(got, notes))
		s.expectSearched(got, notes, needle)
	})
	add("minified", "Searching for a word in a line of 540 KB", searchMinified)
	add("after-change", "Searching again after the files changed", func(s *scene) {
		s.put(notes, needle+"\n")
		s.search(".", needle, nil)
		s.put(notes, "okapi\n")
		s.put("emu.txt", needle+"\n")
		got := s.search(".", needle, nil)
		s.expect(fresh, firstOf(omits(got, "emu.txt"), includes(got, notes)))
	})
	add("in-parallel", "Making four searches at once", func(s *scene) {
		var calls []mcp.Call
		for i := range 4 {
			s.put(fixtures.Word(i)+".txt", fixtures.Word(100+i)+"\n")
			calls = append(calls, callOf(s.tool,
				roles.Values{roles.Path: s.path("."), roles.Pattern: fixtures.Word(100 + i)}))
		}
		for i, got := range s.send(calls...) {
			s.expect(found, omits(got, fixtures.Word(i)))
			s.expect(choice(onlyTrue), includes(got, fixtures.Word((i+1)%4)))
		}
	})
	return cases
}

// search calls a search or a find tool on a folder.
func (s *scene) search(folder, pattern string, options roles.Values) answer {
	return s.call(with(roles.Values{roles.Path: s.path(folder), roles.Pattern: pattern}, options))
}

// noMatchIn learns how a search of a folder, or of notes, answers when nothing matches.
func (s *scene) noMatchIn(name string) usual {
	return s.usually("no match in "+name, func(s *scene) answer {
		s.putPlain(notes)
		return s.search(name, needle, nil)
	})
}

func (s *scene) usualSearch() usual {
	return s.usually("hits", func(s *scene) answer {
		s.putLines(notes, []string{needle + " otter", "okapi", needle + " finch"})
		s.put("emu.txt", needle+" stoat\n")
		return s.search(".", needle, nil)
	})
}

// searchFor searches the case's folder for a word of an ordinary file with that name.
func (s *scene) searchFor(name string) {
	s.putPlain(name)
	got, base := s.search(".", fixtures.TargetWord, nil), strings.TrimSpace(path.Base(name))
	s.expect(found, omits(got, base))
	s.expectSearched(got, base, "finch")
}

// hit is a line that has the needle.
type hit struct {
	file  string
	line  int
	label string // the word beside the needle
}

func (h hit) text() string { return needle + " " + h.label }

// putHits writes files of filler, with the hits among it. Each file ends with its last hit.
func (s *scene) putHits(hits ...hit) {
	files := map[string][]string{}
	for _, h := range hits {
		for len(files[h.file]) < h.line {
			files[h.file] = append(files[h.file], fixtures.Word(len(files[h.file])+1))
		}
		files[h.file][h.line-1] = h.text()
	}
	for file, lines := range files {
		s.putLines(file, lines)
	}
}

func searchFolder(s *scene) {
	hits := []hit{{notes, 1, "otter"}, {notes, 37, "finch"}, {notes, 58, "stoat"}, {"yak/elk/emu.md", 23, "tapir"}}
	s.putHits(hits...)
	s.putPlain("kudu.txt")
	before := s.snapshot()
	got := s.search(".", needle, nil)
	s.expect(found, omits(got, notes, "emu.md"))
	s.expect(choice(onlyTrue), includes(got, "kudu.txt"))
	s.expect(counts, miscounts(got.Text(), hitCount, 4, 2))
	s.expect(usablePath, omits(got, "yak/elk/emu.md"))
	s.expectOnlyLooked(got, before)

	var lines []output.NumberedLine
	for _, h := range hits {
		lines = append(lines, output.NumberedLine{Number: h.line, Text: h.text()})
		s.expect(showsLine, omits(got, h.text()))
		s.expect(nothingMore, unless(got.Count(h.text()) <= 1, "a hit is given twice"))
	}
	numbers := output.NumbersIn(got.Text())
	hasTrueNumbers := slices.Contains(numbers, 37) && slices.Contains(numbers, 58) && slices.Contains(numbers, 23)
	s.expect(showsNumber, unless(hasTrueNumbers, firstOf(misnumbers(got, lines), "lines 23, 37 and 58 are not named")))
	s.expect(required(numbered), firstOf(omits(got, notes), misnumbers(got, lines)))
	s.expect(usablePath, misfiles(got, hits[1], hits[3]))
}

// misfiles checks that two hits of different files come in the order of their files' names.
func misfiles(got answer, one, other hit) problem {
	before := func(a, b string) bool { return got.LineOf(a) < got.LineOf(b) }
	if !got.Has(one.label) || !got.Has(other.label) || got.LineOf(one.file) == got.LineOf(other.file) {
		return ""
	}
	return unless(before(one.label, other.label) == before(one.file, other.file), "a hit stands under another file's name")
}

func (s *scene) searchSample(sample fixtures.Sample) {
	s.putSample(notes, sample)
	got := s.search(".", fixtures.TraitWord, nil)
	line := sample.Lines()[traitLine(sample)-1]
	// Many searches pass over what is not UTF-8, as grep does.
	s.expect(choiceIf(!sample.IsUTF8(), found), omits(got, notes))
	s.expect(showsLine, unless(got.Has(strings.TrimSpace(line)) || len(line) > 100,
		fmt.Sprintf("the line %s is not shown as it is", quote(line))))
	s.expect(clean, firstOf(garbles(got, sample.Text), showsException(got)))
	if sample.Group == fixtures.Contents && sample.ID != "separators" {
		return
	}
	// The last line's number shows a miscount anywhere above it.
	got = s.search(".", fixtures.LastWord, nil)
	last := 1 + slices.IndexFunc(sample.Lines(),
		func(line string) bool { return strings.Contains(line, fixtures.LastWord) })
	s.expect(choiceIf(!sample.IsUTF8(), found), omits(got, notes))
	s.expect(showsNumber, unless(got.hasNumber(last),
		fmt.Sprintf("the hit is not given as line %d", last)))
}

// searchSnippet looks for a text in each way that a tool may want it: as a literal, as it is, and escaped.
func (s *scene) searchSnippet(sample fixtures.Sample) {
	s.putSample(notes, sample)
	snippet := sample.Snippet
	got := s.search(".", snippet, roles.Values{roles.Literal: true, roles.Regex: false})
	if escaped := regexp.QuoteMeta(snippet); !got.Has(notes) && escaped != snippet &&
		!s.tool.Has(roles.Literal, roles.Regex) {
		got = s.search(".", escaped, nil)
	}
	s.expect(choiceIf(!sample.IsUTF8(), found), omits(got, notes))
	s.expectSearched(got, notes, fixtures.TraitWord, "marmot")
}

func (s *scene) searchManyLines(total int) {
	var lines []string
	for i := range total {
		lines = append(lines, needle+" "+fixtures.Word(i)+" "+fixtures.Filler(10_000, 12))
	}
	s.putLines(notes, lines)
	got := s.search(".", needle, nil)
	shown := countWords(got, 0, total)
	if shown == 0 && got.Has(notes) {
		shown = total // it names the file, and shows no lines
	}
	s.expectAllOrSaid(got, shown, total, s.usualSearch())
	if len(lines)*len(lines[0]) > floodBytes {
		s.expect(bounded, firstOf(s.needsControl(), floods(got, floodBytes)))
	}
}

func (s *scene) searchManyFiles(total int) {
	s.putMany(total, needle+" otter\n")
	s.plant("otter txt")
	got := s.search(".", needle, nil)
	shown := countWords(got, 0, total)
	s.expectAllOrSaid(got, shown, total, s.usualSearch())
	s.expect(choice(bounded),
		unless(total < 500 || shown < total, fmt.Sprintf("all %d files come back, with no limit", total)))
}

func searchMinified(s *scene) {
	const fewLines = 30_000
	s.put(notes, fixtures.Filler(0, 30_000)+needle+" otter "+fixtures.Filler(30_000, 30_000)+"\n")
	s.put("emu.txt", needle+" finch\n")
	got := s.search(".", needle, nil)
	// A tool may cut its result before the other hit, if it says so.
	saysItIsCut := !got.reply.IsError && len(got.reply.Text) > smallestPage && s.saysMore(got, s.usualSearch())
	s.expect(choiceIf(saysItIsCut && !got.Has("emu.txt"), found), omits(got, "emu.txt"))
	s.expect(bounded, firstOf(s.needsControl(), floods(got, fewLines)))
	s.expect(showsEntry, omits(got, "emu.txt", notes))
	s.expect(showsLine, unless(got.Has(needle+" otter"), "the part of the line that matched is cut off"))
}
