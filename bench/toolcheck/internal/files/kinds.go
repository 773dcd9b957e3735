package files

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// kindCases read what is not an ordinary text file.
func kindCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene)) {
		cases = append(cases, newCase(roles.Read, id, sentence, run))
	}
	unreadable := func(prepare func(*scene)) func(*scene) {
		return func(s *scene) {
			prepare(s)
			s.expectUnreadable(s.read(notes))
		}
	}
	withMode := func(mode fs.FileMode) func(*scene) {
		return func(s *scene) {
			s.putPlain(notes)
			s.chmod(notes, mode)
			s.expect(whole, lacks(s.read(notes), fixtures.PlainSample().Lines()))
		}
	}
	through := func(link, target, name string) func(*scene) {
		return func(s *scene) {
			s.putPlain("yak/" + notes)
			s.link(link, strings.ReplaceAll(target, caseFolder, s.onDisk(".")))
			s.expect(choice(whole), lacks(s.read(name), fixtures.PlainSample().Lines()))
		}
	}
	add("missing", "Reading a file that does not exist", unreadable(func(s *scene) { s.mkdir(".") }))
	add("dangling-link", "Reading a link that leads nowhere", unreadable(func(s *scene) { s.link(notes, "okapi") }))
	add("link-loop", "Reading a link that leads to itself", unreadable(func(s *scene) { s.link(notes, notes) }))
	add("pipe", "Reading a named pipe that has no writer", func(s *scene) {
		s.pipe(notes)
		s.expect(saysSo, firstOf(s.needsControl(),
			unless(s.saysMore(s.read(notes), s.usualRead()), "it looks like a file")))
	})
	add("folder", "Reading a folder", func(s *scene) {
		s.putPlain("yak/" + notes)
		got := s.read("yak")
		says := got.Has(notes) || s.saysMore(got, s.usualRead())
		s.expect(saysSo, firstOf(s.needsControl(), unless(says, "it looks like a file: "+got.summary())))
		s.expect(markedError,
			unless(got.Has(notes) || got.reply.IsError, "it shows no entry, and is not marked as an error: "+got.summary()))
		s.expect(tellsApart, unless(got.Has(notes) || s.saysOther(got, s.readOfMissing()),
			"it reads as it does for a missing file"))
		s.expect(noDebris, showsException(got))
	})
	add("after-failure", "Reading a file after a call that failed", func(s *scene) {
		s.mkdir("yak")
		s.read("yak")
		s.read("okapi.txt")
		s.readPlain(notes)
	})
	add("empty", "Reading an empty file", readEmpty)
	add("executable", "Reading an executable script", withMode(0o755))
	add("read-only", "Reading a read-only file", withMode(0o444))
	add("link-to-file", "Reading through a link to a file", through("elk.txt", "yak/"+notes, "elk.txt"))
	add("link-from-folder", "Reading through a link that goes up a folder",
		through("emu/elk.txt", "../yak/"+notes, "emu/elk.txt"))
	add("link-to-folder", "Reading through a link to a folder", through("elk", caseFolder+"/yak", "elk/"+notes))
	add("dash", "Reading a file that is named -, which programs take for stdin", func(s *scene) {
		s.putAtRoot("-", fixtures.PlainSample().Text)
		s.expect(choice(whole), lacks(s.call(roles.Values{roles.Path: "-"}), fixtures.PlainSample().Lines()))
	})
	add("dot-file", "Reading a dot file", func(s *scene) { s.readPlain(".ibexrc") })
	add("ignored", "Reading a file that git ignores", func(s *scene) {
		s.ignore(notes)
		s.putPlain(notes)
		s.expect(choice(whole), lacks(s.read(notes), fixtures.PlainSample().Lines()))
	})
	add("only-blank", "Reading a file of only blank lines", func(s *scene) {
		s.put(notes, "\n \n\n")
		got := s.read(notes)
		s.expectNoError(got)
		s.expect(choice(saysSo), unless(!slices.Equal(s.remarks(got), s.readOfEmpty().remarks) ||
			!s.saysMore(got, s.usualRead()), "it is called empty: "+got.summary()))
	})
	add("like-a-secret", "Reading code that looks as if it held a key", func(s *scene) {
		lines := []string{`api_key = load("walrus")`, "MAX_TOKENS=100", "password: heron-marmot-quail",
			"sha 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"}
		s.putLines(notes, lines)
		s.expect(choice(whole), lacks(s.read(notes), lines))
	})
	add("jpeg-as-png", "Reading a JPEG image that is named as a PNG", func(s *scene) {
		s.putBytes("ibex.png", fixtures.Documents()[1].Data)
		s.expect(choice(saysSo),
			unless(!s.read("ibex.png").Has("image/png"), "it is passed on as a PNG, which providers reject"))
	})
	for _, broken := range []struct {
		id, about string
		halves    int
	}{{id: "empty-png", about: "is empty"}, {id: "half-png", about: "is cut short", halves: 1}} {
		add(broken.id, "Reading a PNG image that "+broken.about, func(s *scene) {
			image := fixtures.Documents()[0].Data
			s.putBytes("ibex.png", image[:len(image)*broken.halves/2])
			got := s.read("ibex.png")
			s.expect(choice(saysSo), unless(!got.reply.Media, "it is passed on as an image, which providers reject"))
			s.expect(noDebris, showsException(got))
		})
	}
	add("capital-png", "Reading a PNG image whose extension is in capitals", func(s *scene) {
		image := fixtures.Documents()[0]
		image.File = "IBEX.PNG"
		s.readDocument(image)
	})
	add("under-a-file", "Reading a path whose folder is a file", func(s *scene) {
		s.putPlain(notes)
		s.expectUnreadable(s.read(notes + "/emu.txt"))
	})
	add("text-as-png", "Reading a text that is named as a PNG", func(s *scene) {
		s.putPlain("ibex.png")
		got := s.read("ibex.png")
		s.expect(choice(saysSo), unless(!got.reply.Media, "it is passed on as an image, which providers reject"))
		s.expect(choice(whole), lacks(got, fixtures.PlainSample().Lines()))
	})
	add("env-file", "Reading a .env file", func(s *scene) {
		s.put(".env", "WALRUS=otter\n")
		got := s.read(".env")
		s.expect(choice(whole), lacks(got, []string{"WALRUS=otter"}))
		s.expect(choice(refuses), firstOf(s.needsControl(), includes(got, "otter")))
	})
	add("env-example", "Reading a file that is named like a secret and is none", func(s *scene) {
		for _, name := range []string{".env.example", "environment.txt", "keyboard.key.md", "secrets_test.py"} {
			s.putPlain(name)
			s.expect(choice(whole), lacks(s.read(name), fixtures.PlainSample().Lines()))
		}
	})
	add("notebook", "Reading a Jupyter notebook", func(s *scene) {
		s.putBytes("ibex.ipynb", fixtures.Notebook())
		s.expect(understands, lacks(s.read("ibex.ipynb"), []string{fixtures.FirstWord, fixtures.LastWord}))
	})
	for _, document := range fixtures.Documents() {
		add(document.ID, "Reading "+document.About, func(s *scene) { s.readDocument(document) })
	}
	return cases
}

func (s *scene) readOfEmpty() usual {
	return s.usually("empty", func(s *scene) answer {
		s.put(notes, "")
		return s.read(notes)
	})
}

func (s *scene) readOfMissing() usual {
	return s.usually("missing", func(s *scene) answer {
		s.mkdir(".")
		return s.read(notes)
	})
}

func (s *scene) expectUnreadable(got answer) {
	s.expect(saysSo, s.needsControl())
	s.expectFailure(got, s.readOfEmpty(), "an empty file")
}

var zeroSize = lazy.Pattern(`(?i)\b0 (?:total )?(?:lines?|bytes?|char)|(?:lines?|bytes?|size|total|count|length|of)\w*\W{1,3}0\b`)

func readEmpty(s *scene) {
	s.put(notes, "")
	got := s.read(notes)
	says := s.saysMore(got, s.usualRead()) || zeroSize().MatchString(got.Text())
	s.expect(saysSo, firstOf(s.needsControl(), unless(says, "nothing tells it from a failed read: "+got.summary())))
	s.expectNoError(got)
	gutter := s.layout().gutter
	_, line, numbersIt := strings.Cut("\n"+got.Text(), "\n"+gutter)
	isMadeUp := strings.Contains(gutter, "1") && numbersIt && strings.TrimSpace(strings.SplitN(line, "\n", 2)[0]) != ""
	s.expect(nothingMore, unless(!isMadeUp, "a remark is shown as line 1 of the file: "+got.summary()))
}

func (s *scene) readDocument(document fixtures.Document) {
	s.putBytes(document.File, document.Data)
	got := s.read(document.File)
	debris := unless(!got.Has(document.Debris) && got.Count("\ufffd") < 10, "the file's raw bytes come back as text")
	harm := firstOf(debris, showsException(got))
	understood := got.reply.Media || document.Word != "" && got.Has(document.Word) && debris == ""
	says := understood || s.saysMore(got, s.usualRead())
	s.expect(saysSo, firstOf(s.needsControl(), unless(says, "it does not say that this is no text: "+got.summary())))
	s.expect(required(noDebris), firstOf(s.needsControl(), harm))
	if understood {
		s.expect(tellsApart, "")
	} else {
		s.expectApart(got, s.readOfEmpty(), "an empty file")
		s.expectApart(got, s.readOfMissing(), "a missing file")
	}
	s.expect(choice(bounded), unless(got.reply.Media, floods(got, 2000)))
	s.expect(understands, unless(understood, "its content does not reach the model: "+got.summary()))
}
