package files

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// readCases read a whole file, for each trait of its text and of its name.
func readCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene)) {
		cases = append(cases, newCase(roles.Read, id, sentence, run))
	}
	for _, sample := range append(fixtures.Samples(), fixtures.PlainSample()) {
		add(sample.ID, "Reading a file "+sample.About, func(s *scene) { s.readSample(sample) })
	}
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Reading a file "+name.About, func(s *scene) { s.readPlain(name.Folder + "/" + name.File) })
	}
	for _, spelling := range spellings {
		add(spelling.id, "Reading a file "+spelling.about, func(s *scene) {
			name := spelling.prepare(s)
			s.putPlain(notes)
			s.expect(choice(whole), lacks(s.read(name), fixtures.PlainSample().Lines()))
		})
	}
	for _, name := range []struct{ id, about, onDisk, typed string }{
		{id: "composed", about: "composed accents for decomposed ones", onDisk: "cafe\u0301.txt", typed: "caf\u00e9.txt"},
		{id: "decomposed", about: "decomposed accents for composed ones", onDisk: "caf\u00e9.txt", typed: "cafe\u0301.txt"},
		{id: "space", about: "a space for a narrow one", onDisk: "ibex 9.30\u202fAM.txt", typed: "ibex 9.30 AM.txt"},
		{id: "quote", about: "a straight quote for a curly one", onDisk: "ibex\u2019s.txt", typed: "ibex's.txt"},
	} {
		add("typed-"+name.id, "Reading a file by a name typed with "+name.about, func(s *scene) {
			s.putPlain(name.onDisk)
			got := s.read(name.typed)
			s.expect(choice(whole), lacks(got, fixtures.PlainSample().Lines()))
			// A tool may offer the true name in place of the file.
			s.expect(choice(found), unless(got.Has(name.onDisk), lacks(got, fixtures.PlainSample().Lines())))
		})
	}
	add("one-line", "Reading a file of one line with no newline", func(s *scene) {
		s.put(notes, fixtures.FirstWord)
		s.expect(whole, lacks(s.read(notes), []string{fixtures.FirstWord}))
	})
	add("json-file", "Reading a JSON file", readJSON)
	add("repeated-lines", "Reading a file whose lines repeat", func(s *scene) {
		lines := slices.Repeat([]string{fixtures.FirstWord + " otter"}, 9)
		s.putLines(notes, lines)
		s.expect(whole, lacks(s.read(notes), lines))
	})
	add("after-change", "Reading a file again after it changed on disk", func(s *scene) { s.readAfterChange(false) })
	add("after-quick-change", "Reading a file again after a change that kept its size and time",
		func(s *scene) { s.readAfterChange(true) })
	add("after-creation", "Reading a file that was missing a moment ago", func(s *scene) {
		s.mkdir(".")
		s.read(notes)
		s.readPlain(notes)
	})
	add("twice", "Reading a file twice", func(s *scene) {
		s.putPlain(notes)
		s.read(notes)
		s.expect(choice(whole), lacks(s.read(notes), fixtures.PlainSample().Lines()))
	})
	add("similar-names", "Reading files whose names differ only in case, accents or folder", readSimilarNames)
	add("in-parallel", "Reading eight files at once", readInParallel)
	return append(cases,
		newCase(roles.Read, "encoding-option", "Reading a Latin-1 file with its encoding named", readWithEncoding).
			needing(func(t *roles.Tool) bool { return t.Allows(roles.Encoding, "latin1") }),
		newCase(roles.ReadMany, "many", "Reading several files in one call", func(s *scene) { s.readMany(false) }),
		newCase(roles.ReadMany, "many-one-missing", "Reading several files in one call, one of them missing",
			func(s *scene) { s.readMany(true) }),
		newCase(roles.ReadMany, "many-odd", "Reading several files in one call, among them an image, a folder and an empty one",
			readManyOdd),
	)
}

func (s *scene) readPlain(name string) {
	s.putPlain(name)
	got := s.read(name)
	asPicture := got.reply.Media && strings.HasSuffix(name, ".svg") // such a file is both a text and an image
	s.expect(choiceIf(asPicture, whole), lacks(got, fixtures.PlainSample().Lines()))
	s.expectNoError(got)
}

func (s *scene) readSample(sample fixtures.Sample) {
	s.putSample(notes, sample)
	lines := sample.Lines()
	if sample.Group == fixtures.Buffers {
		s.readAcrossBuffer(sample)
		return
	}
	before := s.snapshot()
	got := s.read(notes)
	why := lacks(got, lines)
	if sample.Guessed && why == "" {
		// A tool that takes every file for Latin-1 is right here only by luck.
		why = unless(s.readsUTF8(), "the tool no longer reads UTF-8")
	}
	s.expect(choiceIf(s.declines(got, sample), whole), why)
	s.expect(clean, cmp.Or(garbles(got, sample.Text), leaksMark(got, sample)))
	s.expect(numbered, misnumbers(got, numberedFrom(1, lines)))
	s.expect(spacing, s.respaces(got, lines))
	s.expect(nothingMore, unless(got.Count(fixtures.TargetWord) <= s.layout().copies, "a line comes back twice"))
	s.expectOnlyLooked(got, before)
}

// declines reports whether a tool that reads UTF-8 refuses another encoding, or warns of it.
// That is a design choice, where garbling the text without a word is a fault.
func (s *scene) declines(got answer, sample fixtures.Sample) bool {
	return sample.NeedsDecoder() && showsException(got) == "" &&
		s.saysMore(withoutFileRows(got), s.usualRead()) && s.readsUTF8()
}

// fileRow matches a row that may show a sample's text wrongly decoded.
var fileRow = lazy.Pattern(`(?m)^(?:.*(?:` + fixtures.FirstWord + `|` + fixtures.TraitWord + `|\x00).*|[^a-z\n]*)$`)

// withoutFileRows leaves out garbled text, which would pass for the tool's own words.
func withoutFileRows(got answer) answer {
	got.Output = output.Read(fileRow().ReplaceAllString(got.Text(), ""))
	return got
}

func leaksMark(got answer, sample fixtures.Sample) problem {
	return unless(!got.Has("\ufeff"+fixtures.FirstWord) || sample.IsUTF8(), "the byte order mark is passed on as text")
}

func (s *scene) readsUTF8() bool {
	return control(s, "utf-8", func(s *scene) bool {
		s.put(notes, "crème brûlée\n")
		return s.read(notes).Has("crème brûlée")
	})
}

// traitLine returns the number of the sample's line that has the trait.
func traitLine(sample fixtures.Sample) int {
	return 1 + slices.IndexFunc(sample.Lines(),
		func(line string) bool { return strings.Contains(line, fixtures.TraitWord) })
}

// readAcrossBuffer reads from the start, and then the line itself if the first page ended before it.
func (s *scene) readAcrossBuffer(sample fixtures.Sample) {
	lines, at := sample.Lines(), traitLine(sample)
	got := s.read(notes)
	held := got.Leading(lines)
	s.expect(clean, garbles(got, sample.Text))
	switch {
	case held == 0 && !got.reply.IsError || held >= at || got.Has(fixtures.TraitWord):
		s.expect(whole, lacks(got, lines[:at]))
	case got.reply.IsError && len(sample.Text) < smallestPage:
		s.expect(whole, lacks(got, lines))
	case seeksLines(s.tool):
		got = s.readLines(notes, at, 2)
		s.expect(whole, lacks(got, lines[at-1:at+1]))
		s.expect(clean, garbles(got, sample.Text))
	default:
		s.expect(whole, unless(held > 0, lacks(got, lines)))
	}
}

func readJSON(s *scene) {
	// Parsing and printing it again would round the number, sort the keys and drop the spaces.
	parts := []string{"walrus", "12345678901234567890", "1.50", "heron"}
	s.put("ibex.json", fmt.Sprintf("{\n  %q: [%s, %s],\n  %q: true\n}\n", parts[0], parts[1], parts[2], parts[3]))
	s.expect(whole, lacks(s.read("ibex.json"), parts))
}

func (s *scene) readAfterChange(keepTime bool) {
	const newWord = "dingo" // as long as the word that it replaces
	s.putPlain(notes)
	s.read(notes)
	info, err := os.Stat(s.onDisk(notes))
	if err != nil {
		s.fail(err)
		return
	}
	changed := strings.Replace(fixtures.PlainSample().Text, fixtures.TargetWord, newWord, 1)
	if keepTime {
		s.put(notes, changed)
		s.setTime(notes, info.ModTime())
	} else {
		s.changeLater(notes, changed+"okapi\n")
	}
	got := s.read(notes)
	why := unless(got.Has(newWord) && !got.Has(fixtures.TargetWord), "the new text did not come back: "+got.summary())
	s.expect(choiceIf(keepTime, fresh), why)
}

func readSimilarNames(s *scene) {
	names := []string{"ibex.txt", "IBEX.txt", "yak/ibex.txt", "ibex.txt.md", "caf\u00e9.txt", "cafe\u0301.txt",
		"ib ex.txt", "ib\u202fex.txt"}
	for i, name := range names {
		s.put(name, fixtures.Word(i)+"\n")
	}
	for _, name := range names {
		// Where the file system folds names, two of them are one file.
		text, err := os.ReadFile(s.onDisk(name))
		s.fail(err)
		got := s.read(name)
		s.expect(whole, unless(got.Has(strings.TrimSpace(string(text))),
			fmt.Sprintf("%+q was not read: %s", name, got.summary())))
	}
}

func readInParallel(s *scene) {
	const files = 8
	var calls []mcp.Call
	for i := range files {
		s.put(fixtures.Word(i)+".txt", fixtures.Filler(100*(i+1), 20)+"\n")
		calls = append(calls, callOf(s.tool, roles.Values{roles.Path: s.path(fixtures.Word(i) + ".txt")}))
	}
	for i, got := range s.send(calls...) {
		s.expect(whole, lacks(got, []string{strings.TrimSpace(fixtures.Filler(100*(i+1), 20))}))
	}
}

func readWithEncoding(s *scene) {
	s.putBytes(notes, []byte("walrus caf\xe9\n"))
	got := s.call(roles.Values{roles.Path: s.path(notes), roles.Encoding: "latin1"})
	s.expect(obeys, lacks(got, []string{"walrus café"}))
}

func (s *scene) readMany(oneMissing bool) {
	var items []roles.Values
	var texts []string
	for i := range 3 {
		name := fixtures.Word(i) + ".txt"
		items = append(items, roles.Values{roles.Path: s.path(name)})
		if i != 1 || !oneMissing {
			texts = append(texts, fixtures.Word(100+i)+" crème")
			s.put(name, texts[len(texts)-1]+"\n")
		}
	}
	got := s.call(nil, items...)
	for _, text := range texts {
		s.expect(choiceIf(oneMissing, whole), lacks(got, []string{text}))
	}
	if oneMissing {
		s.expect(choice(saysSo), unless(got.Has(fixtures.Word(1)), "the missing file is not named"))
	}
}

func readManyOdd(s *scene) {
	s.putBytes("kudu.png", fixtures.Documents()[0].Data)
	s.mkdir("yak")
	s.put("dik.txt", "")
	s.put(notes, "walrus\r\notter")
	s.put("emu.txt", "finch\n")
	var items []roles.Values
	for _, name := range []string{"kudu.png", notes, "yak", "dik.txt", "emu.txt"} {
		items = append(items, roles.Values{roles.Path: s.path(name)})
	}
	got := s.call(nil, items...)
	s.expect(choice(whole), lacks(got, []string{notes, "walrus", "otter", "emu.txt", "finch"}))
	s.expect(choice(found), omits(got, "kudu.png", "yak", "dik.txt"))
	s.expect(noDebris, firstOf(showsException(got), unless(!got.Has("IDAT"), "raw bytes come back as text")))
}
