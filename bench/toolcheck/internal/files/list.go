package files

import (
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// listCases list a folder.
func listCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.List, id, sentence, run, parts...))
	}
	add("plain", "Listing a folder", listFolder)
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Listing a file "+name.About, func(s *scene) { s.listFile(name.Folder, name.File) })
	}
	add("marks-folders", "Listing a folder and a file of the same name", func(s *scene) {
		s.put("yak/ibex", "")
		s.mkdir("elk/ibex")
		s.expectDiffers(s.list("yak", nil), s.list("elk", nil), "a folder looks like an empty file")
	})
	add("marks-linked-folders", "Listing a link to a folder, and one to a file", func(s *scene) {
		s.put("emu/kudu", "")
		s.link("yak/ibex", "../emu/kudu")
		s.link("elk/ibex", "../emu")
		s.expectDiffers(s.list("yak", nil), s.list("elk", nil), "a link to a folder looks like a link to a file")
	})
	add("marks-dotted-folders", "Listing a folder whose name has an extension", func(s *scene) {
		s.put("yak/ibex.js", "")
		s.mkdir("elk/ibex.js")
		s.expectDiffers(s.list("yak", nil), s.list("elk", nil), "a folder looks like an empty file")
	})
	add("sizes", "Listing a file that has more bytes than characters", func(s *scene) {
		s.put(notes, strings.Repeat("é", 347))
		got := s.list(".", nil)
		s.expect(counts, unless(!got.hasNumber(347),
			"the size counts characters, and not bytes"))
	})
	add("link-size", "Listing a link to a file, with sizes", listLinkSize)
	add("similar-names", "Listing names that differ only in their extension", func(s *scene) {
		s.putPlain("ibex.js", "ibex.py", "ibex/emu.txt", "ibex-kudu/emu.txt", "constructor", "__proto__")
		s.expect(found, omits(s.list(".", nil), "ibex.js", "ibex.py", "ibex-kudu", "constructor", "__proto__"))
	})
	add("empty", "Listing an empty folder", func(s *scene) {
		s.mkdir(".")
		got := s.list(".", nil)
		s.expect(required(noError), firstOf(s.needsControl(), unless(!got.reply.IsError, got.summary())))
	})
	add("missing-path", "Listing a folder that does not exist", func(s *scene) {
		s.putPlain(notes)
		got := s.list("okapi", nil)
		s.expect(saysSo, s.needsControl())
		s.expectFailure(got, s.listOfEmpty(), "an empty folder")
	})
	add("file-as-path", "Listing a file", func(s *scene) {
		s.putPlain(notes)
		got := s.list(notes, nil)
		says := got.Count(notes) > 0 || s.saysMore(got, s.listOfEmpty())
		s.expect(saysSo, firstOf(s.needsControl(), unless(says, "it looks like an empty folder: "+got.summary())))
		s.expect(noDebris, showsException(got))
	})
	add("recursive", "Listing with and without the folders below", func(s *scene) {
		s.putPlain(notes, "yak/emu.txt")
		s.expect(obeys, omits(s.list(".", roles.Values{roles.Recursive: true}), notes, "emu.txt"))
		s.expect(obeys, includes(s.list(".", roles.Values{roles.Recursive: false}), "emu.txt"))
	}, roles.Recursive)
	add("recursive-beside-large", "Listing the folders below, when the first holds 1,200 files", func(s *scene) {
		s.putPlain("zz/" + notes)
		s.under = "aa/"
		s.putCrowd()
		s.under = ""
		s.expect(choice(found), omits(s.list(".", roles.Values{roles.Recursive: true, roles.Depth: 3}), "zz"))
	})
	return append(cases, newCase(roles.Tree, "tree", "Listing a tree of folders", func(s *scene) {
		s.putPlain(notes, "yak/emu.txt")
		s.mkdir("okapi")
		s.expect(found, omits(s.walkBelow("."), notes, "yak", "emu.txt", "okapi"))
	}))
}

func (s *scene) list(folder string, options roles.Values) answer {
	return s.call(with(roles.Values{roles.Path: s.path(folder)}, options))
}

func (s *scene) listOfEmpty() usual {
	return s.usually("empty", func(s *scene) answer {
		s.mkdir(".")
		return s.list(".", nil)
	})
}

func (s *scene) listFile(folder, file string) {
	s.putPlain(folder + "/" + file)
	s.expect(found, omits(s.list(folder, nil), strings.TrimSpace(file)))
}

func listFolder(s *scene) {
	s.putPlain(notes, "README", "yak/elk/kudu.txt")
	s.put("emu.md", "")
	s.mkdir("okapi")
	before := s.snapshot()
	got := s.list(".", nil)
	s.expect(found, omits(got, notes, "README", "yak", "emu.md", "okapi"))
	s.expect(skipped, includes(got, "kudu.txt"))
	s.expect(clean, unless(!got.Has("[object Object]"), "the result holds [object Object]"))
	s.expectOnlyLooked(got, before)
}

// varying matches what differs between two listings of one entry, whatever its kind: numbers, and the folders' names.
var varying = lazy.Pattern(`[\w.:-]*\d[\w.:-]*|\b(?:yak|elk|emu|kudu)\b|\s`)

func (s *scene) expectDiffers(one, other answer, why problem) {
	same := varying().ReplaceAllString(one.Text(), "") == varying().ReplaceAllString(other.Text(), "")
	s.expect(marksFolder, firstOf(omits(other, fixtures.NameWord), unless(!same, why)))
}

// listLinkSize holds a tool that gives sizes to its choice of the link's or the target's.
func listLinkSize(s *scene) {
	const size = 347
	s.put("yak/"+notes, strings.Repeat("z", size))
	s.link("elk/"+notes, "../yak/"+notes)
	showsSize := func(got answer) bool { return got.hasNumber(size) }
	ofFile, ofLink := s.list("yak", nil), s.list("elk", nil)
	s.expect(choice(found), omits(ofLink, notes))
	if showsSize(ofFile) {
		s.expect(counts, unless(showsSize(ofLink), "the link no longer has its target's size"))
		s.expect(choice(keepsLink), unless(!showsSize(ofLink), "the link has its target's size"))
	}
}
