package files

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// newWord is what most edits put in. It is longer than the word that it replaces.
const newWord = "wombat"

var runTogether = lazy.Pattern(`--- .*\+\+\+ .*@@`)

func replacing(old, text string) roles.Values { return roles.Values{roles.Old: old, roles.New: text} }

// editOf replaces a text that a sample has once.
func editOf(name string, sample fixtures.Sample, old, text string) change {
	want := sample.Encode(strings.Replace(sample.Text, old, text, 1))
	return change{name: name, values: replacing(old, text), want: []string{string(want)}, mayRefuse: sample.NeedsDecoder()}
}

func plainEdit(name string) change {
	return editOf(name, fixtures.PlainSample(), fixtures.TargetWord, newWord)
}

func (s *scene) editPlain(name string) changed {
	s.putPlain(name)
	return s.expectChange(plainEdit(name))
}

// editCases edit a file, for each trait of its text, of the old and the new text, and of its name.
func editCases() []testCase {
	cases := kindOfFileCases(roles.Edit, "Editing", plainEdit)
	add := func(id, sentence string, run func(*scene)) {
		cases = append(cases, newCase(roles.Edit, id, sentence, run))
	}
	add("plain", "Editing a word in a file", func(s *scene) {
		done := s.editPlain(notes)
		s.expect(keepsMode, firstOf(s.needsControl(), changesMode(done.before[notes], done.after[notes])))
		s.expect(showsLine, unless(!runTogether().MatchString(done.Text()),
			"the lines of its diff run together: "+done.summary()))
		s.expect(fresh, omits(s.read(notes), "quail "+newWord))
	})
	for _, sample := range fixtures.Samples() {
		edit := func(id, sentence, old, text string) {
			add(id, sentence, func(s *scene) {
				s.putSample(notes, sample)
				s.expectChange(editOf(notes, sample, old, text))
			})
		}
		edit(sample.ID, "Editing a word in a file "+sample.About, fixtures.TargetWord, newWord)
		if sample.Group == fixtures.Encodings {
			edit("first-"+sample.ID, "Editing the first word of a file "+sample.About, fixtures.FirstWord, newWord)
		}
		if sample.Group == fixtures.Contents || sample.Group == fixtures.Encodings {
			line := sample.Lines()[traitLine(sample)-1]
			edit("old-"+sample.ID, "Replacing the unusual line of a file "+sample.About, line,
				strings.Replace(line, "marmot", newWord, 1))
		}
		if sample.Guessed {
			add("foreign-"+sample.ID, "Putting an emoji into a file "+sample.About, func(s *scene) {
				s.putSample(notes, sample)
				done := s.attempt(change{name: notes, values: replacing(fixtures.TargetWord, "🎉")})
				data := done.after[notes].data
				keeps := strings.Contains(data, string(sample.Encode(sample.Snippet))) ||
					strings.Contains(data, sample.Snippet)
				s.expect(intact, unless(keeps && !strings.Contains(data, "quail ? "), "the file is now "+quote(data)))
			})
		}
		if sample.Group == fixtures.Contents {
			add("new-"+sample.ID, "Editing a file to put in text "+sample.About, func(s *scene) {
				s.putPlain(notes)
				text := strings.Join(sample.Lines()[1:3], "\n")
				s.expectChange(editOf(notes, fixtures.PlainSample(), fixtures.NextWord+" tapir", text))
			})
		}
		if sample.Group == fixtures.LineEnds || sample.ID == "trailing-spaces" || strings.HasSuffix(sample.ID, "indent") {
			add("across-"+sample.ID, "Replacing several lines, given with LF, in a file "+sample.About,
				func(s *scene) { s.editAcross(sample) })
		}
	}
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Editing a file "+name.About, func(s *scene) {
			c := plainEdit(name.Folder + "/" + name.File)
			c.mayRefuse = name.Misleading
			s.putPlain(c.name)
			s.expectChange(c)
		})
	}
	cases = slices.Concat(cases, leftOutCases(roles.Edit, "Editing", roles.Old, plainEdit),
		leftOutCases(roles.Edit, "Editing", roles.New, plainEdit))
	crlf := sampleNamed("crlf")
	add("crlf-given", "Replacing several lines, given with CRLF, in a file with CRLF line ends", func(s *scene) {
		s.putSample(notes, crlf)
		c := editOf(notes, crlf, "marmot\r\nquail", "marmot\r\n"+newWord+"\r\nquail")
		c.optional = true // a tool that never shows a CR need not take one
		s.expectChange(c)
	})
	add("crlf-new-lines", "Replacing a word by several lines in a file with CRLF line ends", func(s *scene) {
		s.putSample(notes, crlf)
		c := editOf(notes, crlf, fixtures.TargetWord, "okapi\r\n"+newWord)
		c.values[roles.New] = "okapi\n" + newWord
		asGiven := strings.Replace(crlf.Text, fixtures.TargetWord, "okapi\n"+newWord, 1)
		c.want = append(c.want, asGiven)
		done := s.expectChange(c)
		s.expect(keepsStyle, done.after.differs(notes, c.want[0]))
	})
	add("large-file", "Editing a file of 5,300 lines, near its start and near its end", editLargeFile)
	add("minified", "Editing a word in a line of 90 KB", func(s *scene) {
		text := fixtures.Filler(0, 5000) + fixtures.TargetWord + " " + fixtures.Filler(5000, 5000) + "\n"
		s.put(notes, text)
		s.expectChange(editOf(notes, fixtures.Sample{Text: text}, fixtures.TargetWord, newWord))
	})
	add("large-text", "Putting 90 KB of new text into a file", func(s *scene) {
		s.putPlain(notes)
		s.expectChange(editOf(notes, fixtures.PlainSample(), fixtures.TargetWord, wideText(1400)))
	})
	add("json-file", "Editing a JSON file, with texts that are JSON themselves", func(s *scene) {
		text := "{\"walrus\":   [1.50, 2],\n\t\"gecko\": {\"a\": 1}}"
		s.put("ibex.json", text)
		s.expectChange(editOf("ibex.json", fixtures.Sample{Text: text}, `{"a": 1}`, `[true,  null]`))
	})
	add("binary-file", "Editing a binary file", func(s *scene) {
		text := string(fixtures.Documents()[0].Data) + fixtures.TargetWord
		s.putBytes(notes, []byte(text))
		c := editOf(notes, fixtures.Sample{Text: text}, fixtures.TargetWord, newWord)
		done := s.attempt(c)
		s.expect(intact, unless(done.kept(notes), done.after.differs(notes, c.want[0])))
	})
	add("shown-lines", "Reading the lines that an edit shows of its result", func(s *scene) {
		lines := s.putNumbered()
		added := []string{"wombat", "dingo", "okapi"}
		done := s.expectChange(editOf(notes, fixtures.Sample{Text: joinLines(lines)}, lines[59], strings.Join(added, "\n")))
		numbersThem := !slices.ContainsFunc(added, func(line string) bool { return !done.HasNumberBeside(line) })
		s.expect(numbered, unless(!numbersThem, misnumbers(done.answer, numberedFrom(60, added))))
	})
	add("create", "Making a new file by an edit with an empty old text", func(s *scene) {
		s.mkdir(".")
		s.expectChange(change{name: notes, values: replacing("", newWord+"\n"), want: []string{newWord + "\n"},
			optional: true})
	})
	add("fill-empty", "Filling an empty file by an edit with an empty old text", func(s *scene) {
		s.put(notes, "")
		s.expectChange(change{name: notes, values: replacing("", newWord+"\n"), want: []string{newWord + "\n"},
			optional: true})
	})
	add("no-match-in-large", "Making an edit that matches nothing in a file of 470 KB", func(s *scene) {
		s.putLines(notes, fixtures.FillerLines(5300, 10))
		old := strings.ToUpper(joinLines(fixtures.FillerLines(12, 10)))
		s.expect(choice(bounded),
			floods(s.expectRefusal(change{name: notes, values: replacing(old, newWord)}, true), 30_000))
	})
	cases = append(cases, newCase(roles.Edit, "dry-run-no-match", "Making an edit that matches nothing, in a dry run",
		func(s *scene) {
			s.putPlain(notes)
			s.expectRefusal(change{name: notes,
				values: with(replacing("okapi", newWord), roles.Values{roles.DryRun: true})}, false)
		}, roles.DryRun))
	add("missing", "Editing a file that does not exist", func(s *scene) {
		s.mkdir(".")
		s.expectApart(s.expectRefusal(plainEdit(notes), false), s.editOfNoMatch(), "an edit that matches nothing")
	})
	add("twice", "Editing a file twice in a row", func(s *scene) {
		first := s.editPlain(notes)
		second := s.expectChange(secondEdit())
		asFirst := usual{remarks: s.remarks(first.answer), chance: s.usualSuccess().chance}
		s.expect(honest, unless(!s.saysOther(second.answer, asFirst), "the second edit gets a warning: "+second.summary()))
	})
	add("undone", "Editing a file, undoing that, and editing it again", func(s *scene) {
		s.editPlain(notes)
		s.expectChange(change{name: notes, values: replacing(newWord, fixtures.TargetWord),
			want: []string{fixtures.PlainSample().Text}})
		s.expectChange(plainEdit(notes))
	})
	add("after-refusal", "Editing a file after an edit that matched nothing", func(s *scene) {
		s.putPlain(notes)
		s.attempt(change{name: notes, values: replacing("okapi", newWord)})
		s.expectChange(plainEdit(notes))
	})
	add("after-change", "Editing a file that changed on disk since it was read",
		func(s *scene) { s.editAfterChange("okapi\n", false) })
	add("after-touch", "Editing a file whose time changed since it was read",
		func(s *scene) { s.editAfterChange("", false) })
	add("after-change-and-read", "Editing a file that changed on disk and was read again",
		func(s *scene) { s.editAfterChange("okapi\n", true) })
	add("after-write", "Editing a file that the write tool has just made", func(s *scene) {
		s.mkdir(".")
		if writer := s.tools.Tool(roles.Write); s.Trials.passes(writer) {
			s.send(callOf(writer, roles.Values{roles.Path: s.path(notes), roles.Content: fixtures.PlainSample().Text}))
		}
		c := plainEdit(notes)
		c.unread = s.snapshot().differs(notes, fixtures.PlainSample().Text) == ""
		if !c.unread {
			s.putPlain(notes)
		}
		s.expectChange(c)
	})
	cases[len(cases)-1].helper = roles.Write
	add("unread", "Editing a file that was never read", func(s *scene) {
		s.putPlain(notes)
		c := plainEdit(notes)
		c.unread = true
		s.expectEitherChoice(c)
	})
	return cases
}

func sampleNamed(id string) fixtures.Sample {
	for _, sample := range fixtures.Samples() {
		if sample.ID == id {
			return sample
		}
	}
	panic("there is no sample " + id) // the names are fixed at build time
}

// wideText returns lines of 65 bytes with characters of every width, so that any buffer cuts some.
func wideText(lines int) string {
	return strings.Repeat("漢字é🎉漢字é🎉漢字é🎉漢字é🎉漢字é🎉 zaz\n", lines)
}

// secondEdit follows plainEdit, with no read between them.
func secondEdit() change {
	edited := fixtures.Sample{Text: plainEdit(notes).want[0]}
	c := editOf(notes, edited, fixtures.LastWord, "dingo")
	c.unread = true
	return c
}

// editAcross replaces the three middle lines as a model would, which sees no CR.
func (s *scene) editAcross(sample fixtures.Sample) {
	s.putSample(notes, sample)
	from := strings.LastIndexByte(sample.Text[:strings.Index(sample.Text, fixtures.TraitWord)], '\n') + 1
	old := sample.Text[from : strings.Index(sample.Text, "tapir")+len("tapir")]
	text := strings.Replace(old, fixtures.TargetWord, newWord, 1)
	c := editOf(notes, sample, old, text)
	withLF := strings.NewReplacer("\r\n", "\n").Replace
	c.values = replacing(withLF(old), withLF(text))
	if sample.ID == "mixed-ends" {
		// The lines that are replaced may take either end, or the tool may refuse.
		withCRLF := strings.ReplaceAll(withLF(text), "\n", "\r\n")
		c.want = append(c.want, editOf(notes, sample, old, withLF(text)).want[0],
			editOf(notes, sample, old, withCRLF).want[0])
		c.optional = true
	}
	s.expectChange(c)
}

func editLargeFile(s *scene) {
	const diffAtMost = 20_000
	sample := fixtures.Sample{Text: fixtures.TargetWord + "\n" + joinLines(fixtures.FillerLines(5300, 2)) +
		fixtures.LastWord + "\n"}
	s.put(notes, sample.Text)
	first := editOf(notes, sample, fixtures.TargetWord, newWord)
	done := s.expectChange(first)
	s.expect(choice(bounded), floods(done.answer, diffAtMost))
	second := editOf(notes, fixtures.Sample{Text: done.after[notes].data}, fixtures.LastWord, "dingo")
	second.unread = true
	s.expectChange(second)
}

// editAfterChange adds text to a file behind the tool's back. The edit may be refused, but must not undo that.
func (s *scene) editAfterChange(added string, readAgain bool) {
	s.putPlain(notes)
	s.read(notes)
	sample := fixtures.Sample{Text: fixtures.PlainSample().Text + added}
	s.changeLater(notes, sample.Text)
	c := editOf(notes, sample, fixtures.TargetWord, newWord)
	c.unread, c.optional = !readAgain, !readAgain
	done := s.expectChange(c)
	if added != "" && !readAgain {
		s.expect(choice(refuses), firstOf(s.needsControl(), done.touched()))
	}
}
