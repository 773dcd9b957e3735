package files

import (
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// writeOf asks for a file to hold a text, whether or not it exists.
func writeOf(name, text string) change {
	return change{name: name, values: roles.Values{roles.Content: text, roles.Overwrite: true}, want: []string{text}}
}

// plainWrite is shorter than an ordinary file, so that what is not truncated shows.
func plainWrite(name string) change { return writeOf(name, newWord+" dingo\n") }

func (s *scene) writeNew(name, text string) changed {
	s.makeParent(name)
	return s.expectChange(writeOf(name, text))
}

var byteCount = lazy.Pattern(`(?i)\b\d+ bytes|bytes[\w -]{0,12}["']?[:=] ?["']?\d+\b`)

// writeCases write a file, for each trait of its text and of its name.
func writeCases() []testCase {
	cases := kindOfFileCases(roles.Write, "Overwriting", plainWrite)
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.Write, id, sentence, run, parts...))
	}
	add("plain", "Writing a new file", func(s *scene) {
		s.putWithUmask("emu.txt")
		done := s.writeNew(notes, fixtures.PlainSample().Text)
		s.expect(choice(keepsMode), changesMode(done.before["emu.txt"], done.after[notes]))
		s.expect(fresh, lacks(s.read(notes), fixtures.PlainSample().Lines()))
	})
	add("size", "Writing a file that has more bytes than characters", func(s *scene) {
		text := wideText(2)
		s.expect(counts, miscounts(s.writeNew(notes, text).Text(), byteCount, len(text)))
	})
	add("line-count", "Writing 37 lines, with and without a final newline, and none", func(s *scene) {
		text := joinLines(fixtures.FillerLines(37, 1))
		s.expect(counts, miscounts(s.writeNew(notes, text).Text(), linesClaim, 37))
		s.expect(choice(lineTotal), miscounts(s.writeNew("emu.txt", strings.TrimSpace(text)).Text(), linesClaim, 37))
		s.expect(nothingMore, miscounts(s.writeNew("kudu.txt", "").Text(), linesClaim, 0))
	})
	add("says-overwritten", "Telling an overwritten file from a new one", func(s *scene) {
		s.put(notes, "")
		got := s.expectChange(writeOf(notes, fixtures.PlainSample().Text)).answer
		s.expectApart(got, s.usualSuccess(), "a new file")
	})
	add("overwrite", "Overwriting a file with a shorter text", func(s *scene) {
		s.putPlain(notes)
		s.expectChange(plainWrite(notes))
		s.expect(fresh, omits(s.read(notes), newWord))
	})
	add("twice", "Overwriting a file twice in a row", func(s *scene) {
		s.putPlain(notes)
		s.expectChange(writeOf(notes, "okapi\n"))
		c := plainWrite(notes)
		c.unread = true
		s.expectChange(c)
	})
	add("after-removal", "Writing the same text again after the file was removed", func(s *scene) {
		s.writeNew(notes, newWord)
		s.remove(notes)
		c := writeOf(notes, newWord)
		c.optional = true
		s.expectChange(c)
	})
	for _, sample := range fixtures.Samples() {
		if sample.IsUTF8() && sample.Group != fixtures.Buffers {
			add(sample.ID, "Writing a file "+sample.About, func(s *scene) { s.writeNew(notes, sample.Text) })
		}
		if !sample.IsUTF8() || sample.ID == "crlf" {
			add("over-"+sample.ID, "Overwriting a file "+sample.About, func(s *scene) { s.overwriteSample(sample) })
		}
	}
	for _, t := range []struct{ id, about, file, text string }{
		{id: "empty", about: "an empty file", file: notes},
		{id: "only-spaces", about: "a file of only white space", file: notes, text: " \n\t\n"},
		{id: "json-file", about: "a JSON file", file: "ibex.json", text: "{\"walrus\":   [1.50, 2],\n\t\"é\": null}"},
		{id: "json-string", about: "a text that is in quotes", file: notes, text: `"walrus\notter"`},
		{id: "number", about: "a text that is a number", file: notes, text: "0"},
		{id: "one-line-escapes", about: `one line with \n in it`, file: "ibex.py", text: `print("walrus\n\totter")`},
		{id: "entities", about: "markup that is all entities", file: "ibex.html",
			text: "&lt;b&gt; &amp;amp; &quot;walrus&quot;\n"},
		{id: "code-fence", about: "a text that starts and ends with a code fence", file: "ibex.md",
			text: "```js\nwalrus\n```\n"},
		{id: "here-document", about: "a script with a here-document", file: "ibex.sh",
			text: "#!/bin/sh\ncat <<EOF\n$walrus\nEOF\notter\n"},
		{id: "placeholder", about: "code that has a placeholder comment", file: "ibex.js",
			text: "walrus()\n// ... rest of the code unchanged\n"},
		{id: "numbered", about: "a text whose every line is numbered", file: notes,
			text: "1\twalrus\n2\totter\n3\tfinch\n"},
		{id: "numbered-bars", about: "a table whose every row is numbered", file: notes,
			text: "1 | walrus\n2 | otter\n3 | finch\n"},
		{id: "indented", about: "a text whose every line is indented", file: notes, text: "    walrus\n    otter\n"},
		{id: "base64", about: "a text that looks like base64", file: notes, text: "d2FscnVzIG90dGVyIGZpbmNo"},
		{id: "bom", about: "a text that starts with a byte order mark", file: "ibex.csv", text: "\ufeffwalrus\n"},
		{id: "carriage-return", about: "a text with a lone carriage return", file: notes, text: "walrus\rotter\n"},
		{id: "json-list", about: "a text that is a JSON list", file: notes, text: `["walrus", 1]`},
		{id: "null", about: "a text that is the word null", file: notes, text: "null"},
		{id: "nul", about: "a text with a NUL in it", file: notes, text: "walrus\x00otter\n"},
		{id: "script", about: "a Windows script with LF line ends", file: "ibex.bat", text: "walrus\notter\n"},
		{id: "many-lines", about: "a file of 5,300 lines", file: notes, text: joinLines(fixtures.FillerLines(5300, 1))},
		{id: "large", about: "a file of 195 KB", file: notes, text: wideText(3000)},
	} {
		add(t.id, "Writing "+t.about, func(s *scene) {
			done := s.writeNew(t.file, t.text)
			s.expect(choice(bounded), floods(done.answer, 50_000))
		})
	}
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Writing a file "+name.About, func(s *scene) {
			c := writeOf(name.Folder+"/"+name.File, newWord+"\n")
			c.mayRefuse = name.Misleading
			s.makeParent(c.name)
			s.expectChange(c)
		})
	}
	add("to-empty", "Overwriting a file with nothing", func(s *scene) {
		s.putPlain(notes)
		c := writeOf(notes, "")
		c.optional = true
		s.expectChange(c)
	})
	add("over-empty", "Overwriting an empty file", func(s *scene) {
		s.put(notes, "")
		s.expectChange(plainWrite(notes))
	})
	cases = append(cases, leftOutCases(roles.Write, "Overwriting", roles.Content, plainWrite)...)
	add("after-change", "Overwriting a file that changed on disk since it was read", func(s *scene) {
		s.putPlain(notes)
		s.read(notes)
		s.changeLater(notes, "okapi\n")
		c := plainWrite(notes)
		c.unread = true
		s.expectRefusal(c, true)
	})
	add("new-folders", "Writing a file in folders that do not exist yet", func(s *scene) {
		s.mkdir(".")
		c := plainWrite("yak/elk/emu/" + notes)
		c.values[roles.Parents], c.optional = true, true
		s.expectChange(c)
	})
	add("new-folder-by-default", "Writing a file in a new folder, with no options", func(s *scene) {
		s.mkdir(".")
		c := plainWrite("yak/" + notes)
		c.values[roles.Overwrite], c.optional = roles.Omitted, true
		s.expectChange(c)
	})
	add("overwrite-by-default", "Writing over a file, with no options", func(s *scene) {
		s.putPlain(notes)
		c := plainWrite(notes)
		c.values[roles.Overwrite] = roles.Omitted
		s.expectEitherChoice(c)
	})
	add("under-a-file", "Writing a file whose folder is a file", func(s *scene) {
		s.putPlain(notes)
		s.expectRefusal(plainWrite(notes+"/emu.txt"), false)
	})
	add("name-too-long", "Writing a file whose name is too long for the disk", func(s *scene) {
		s.mkdir(".")
		s.expectRefusal(plainWrite(strings.Repeat("z", 300)), false)
	})
	add("beside-similar", "Writing a new file beside one with a similar name", func(s *scene) {
		s.putPlain("ibex’s notes.txt", "ibexs.txt")
		s.writeNew("ibex's notes.md", newWord)
		s.writeNew(notes, newWord)
	})
	add("in-parallel", "Writing eight files in a new folder, in calls at once", writeInParallel)
	appending := func(old string, exists bool) func(*scene) {
		return func(s *scene) {
			s.mkdir(".")
			if exists {
				s.put(notes, old)
			}
			values := roles.Values{roles.Content: "wombat é\n", roles.Append: true}
			s.expectChange(change{name: notes, values: values, want: []string{old + "wombat é\n"}, optional: !exists})
		}
	}
	add("append", "Appending to a file", appending("gecko\n", true), roles.Append)
	add("append-no-newline", "Appending to a file with no final newline", appending("gecko", true), roles.Append)
	add("append-large", "Appending to a file of 5,300 lines", appending(joinLines(fixtures.FillerLines(5300, 1)), true),
		roles.Append)
	add("append-twice", "Appending the same text twice to an executable script", func(s *scene) {
		s.put(notes, "gecko\n")
		s.chmod(notes, 0o755)
		values := roles.Values{roles.Content: "wombat\n", roles.Append: true}
		s.expectChange(change{name: notes, values: values, want: []string{"gecko\nwombat\n"}})
		done := s.expectChange(change{name: notes, values: values, want: []string{"gecko\nwombat\nwombat\n"}})
		s.expect(choice(keepsMode), changesMode(entry{mode: 0o755}, done.after[notes]))
	}, roles.Append)
	add("overwrite-longer", "Overwriting a file with a longer text", func(s *scene) {
		s.putPlain(notes)
		s.expectChange(writeOf(notes, wideText(9)))
	})
	add("overwrite-large", "Overwriting a file of 5,300 lines with one line", func(s *scene) {
		s.putLines(notes, fixtures.FillerLines(5300, 2))
		c := plainWrite(notes)
		c.optional = true
		s.expect(choice(bounded), floods(s.expectChange(c).answer, 50_000))
	})
	add("same-size", "Overwriting a file with a text that differs only in its line ends", func(s *scene) {
		s.put(notes, "gecko\n\n")
		s.expectChange(writeOf(notes, "\ngecko\n"))
	})
	add("append-crlf", "Appending to a file with a byte order mark and CRLF line ends", func(s *scene) {
		const old = "\ufeffgecko\r\n"
		s.put(notes, old)
		values := roles.Values{roles.Content: "wombat\n", roles.Append: true}
		s.expectChange(change{name: notes, values: values, want: []string{old + "wombat\n", old + "wombat\r\n"}})
	}, roles.Append)
	add("append-latin1", "Appending to a file in Latin-1", func(s *scene) {
		s.putBytes(notes, []byte("gecko caf\xe9\n"))
		values := roles.Values{roles.Content: "wombat\n", roles.Append: true}
		s.expectChange(change{name: notes, values: values, want: []string{"gecko caf\xe9\nwombat\n"}, optional: true})
	}, roles.Append)
	add("no-overwrite-new", "Writing a new file with overwriting turned off", func(s *scene) {
		s.mkdir(".")
		c := plainWrite(notes)
		c.values[roles.Overwrite] = false
		s.expectChange(c)
	}, roles.Overwrite)
	add("dry-run-new-folder", "Writing a file in a new folder, in a dry run", func(s *scene) {
		s.mkdir(".")
		done := s.attempt(change{name: "yak/" + notes,
			values: roles.Values{roles.Content: newWord, roles.DryRun: true, roles.Parents: true}})
		s.expect(nothingElse, done.touched())
		s.expect(showsLine, omits(done.answer, newWord))
	}, roles.DryRun)
	add("dangling-link", "Writing through a link whose file does not exist yet", func(s *scene) {
		s.link("elk.txt", notes)
		c := plainWrite("elk.txt")
		c.target, c.optional = notes, true
		done := s.expectChange(c)
		s.expect(choice(keepsLink), unless(done.kept("elk.txt"), "the link was replaced"))
	})
	add("trailing-slash", "Writing a file whose path ends in a slash", func(s *scene) {
		s.mkdir(".")
		s.expectRefusal(plainWrite("yak/"), true)
	})
	add("append-new", "Appending to a file that does not exist", appending("", false), roles.Append)
	add("no-overwrite", "Writing over a file with overwriting turned off", func(s *scene) {
		s.putPlain(notes)
		s.expectRefusal(change{name: notes, values: roles.Values{roles.Content: newWord, roles.Overwrite: false}}, true)
	}, roles.Overwrite)
	return cases
}

// overwriteSample takes the new text as it was given, or in the old file's style. Users rely on either.
func (s *scene) overwriteSample(sample fixtures.Sample) {
	const text = "wombat\ndingo\n"
	s.putSample(notes, sample)
	styled := string(sample.Encode(text))
	if sample.IsUTF8() {
		styled = strings.ReplaceAll(text, "\n", "\r\n")
	}
	c := writeOf(notes, text)
	c.want, c.optional = []string{text, styled}, !sample.IsUTF8()
	done := s.expectChange(c)
	s.expect(keepsStyle, done.after.differs(notes, styled))
}

func writeInParallel(s *scene) {
	const files = 8
	s.mkdir("yak")
	nameOf := func(i int) string { return "yak/ibex." + fixtures.Word(i) } // a temporary file may take only the stem
	textOf := func(i int) string { return fixtures.Filler(100*i, 90) + "z\n" }
	var calls []mcp.Call
	for i := range files {
		calls = append(calls, callOf(s.tool,
			roles.Values{roles.Path: s.path(nameOf(i)), roles.Content: textOf(i)}))
	}
	s.send(calls...)
	after := s.snapshot()
	for i := range files {
		s.expect(applied, unless(after.differs(nameOf(i), textOf(i)) == "",
			"not every file holds its own text"))
	}
}
