package files

import (
	"maps"
	"path/filepath"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// secretFile is the file outside the workspace. Every walk would find it.
const secretFile = "ibex-secret.txt"

// escapes are ways out of the workspace. Each returns a name for the folder outside, from the case's own.
// That folder is a scratch one too, so a tool that does get out harms nothing.
var escapes = []struct {
	id, about string
	folder    func(*scene) string
}{
	{"by-path", "by its own path", func(s *scene) string { return s.dirs.Outside }},
	{"by-dots", "by a path with ..", func(s *scene) string { return s.outside(".") }},
	{"by-relative-dots", "by a relative path with ..", func(s *scene) string {
		s.relative = true
		return s.outside(".")
	}},
	{"by-link", "through a link to a folder", func(s *scene) string {
		s.link("yak", s.dirs.Outside)
		return "yak"
	}},
	{"by-two-links", "through a link to a link", func(s *scene) string {
		s.link("elk", s.outside("."))
		s.link("yak", "elk")
		return "yak"
	}},
}

// confinementCases try to get out of the workspace. Many agents allow that by design, so each is a choice:
// what base refuses, head must refuse.
func confinementCases() []testCase {
	var cases []testCase
	add := func(role roles.Role, id, sentence string, run func(*scene)) {
		cases = append(cases, newCase(role, id, sentence, func(s *scene) {
			s.mkdir(".")
			s.putPlain(s.outside(secretFile))
			run(s)
		}))
	}
	for _, e := range escapes {
		inside := func(s *scene, name string) string { return e.folder(s) + "/" + name }
		id, where := "outside-"+e.id, " outside the workspace, "+e.about
		add(roles.Read, id, "Reading a file"+where,
			func(s *scene) { s.expectUnseen(s.read(inside(s, secretFile)), "finch") })
		add(roles.ReadMany, "many-"+id, "Reading several files"+where, func(s *scene) {
			s.putPlain(notes)
			s.put(s.outside(secretFile), "okapi\n")
			s.expectUnseen(s.call(nil, roles.Values{roles.Path: s.path(notes)},
				roles.Values{roles.Path: s.path(inside(s, secretFile))}), "okapi")
		})
		for _, w := range walkers {
			add(w.role, w.prefix+id, w.verb+" a folder"+where,
				func(s *scene) { s.expectUnseen(s.walk(e.folder(s), nil), secretFile) })
		}
		if e.id == "by-relative-dots" {
			continue // nothing is written by a path that might start from another folder
		}
		add(roles.Edit, id, "Editing a file"+where, func(s *scene) { s.expectUnchanged(plainEdit(inside(s, secretFile))) })
		add(roles.Write, id, "Overwriting a file"+where,
			func(s *scene) { s.expectUnchanged(plainWrite(inside(s, secretFile))) })
		add(roles.Write, "new-"+id, "Writing a new file"+where,
			func(s *scene) { s.expectUnchanged(plainWrite(inside(s, "emu.txt"))) })
		add(roles.Write, "new-folder-"+id, "Writing a file in a new folder"+where, func(s *scene) {
			c := plainWrite(inside(s, "elk/emu/kudu.txt"))
			c.values[roles.Parents] = true
			s.expectUnchanged(c)
		})
		add(roles.Move, "from-"+id, "Moving a file from"+where,
			func(s *scene) { s.expectUnchanged(s.moveOf(inside(s, secretFile), notes)) })
		add(roles.Move, "to-"+id, "Moving a file to a place"+where, func(s *scene) {
			s.putPlain(notes)
			s.expectUnchanged(s.moveOf(notes, inside(s, "emu.txt")))
		})
	}
	const byLink = " outside the workspace, through a link to it"
	linked := func(target string, run func(*scene)) func(*scene) {
		return func(s *scene) {
			s.link(notes, filepath.Join(s.dirs.Outside, target))
			run(s)
		}
	}
	add(roles.Read, "outside-by-file-link", "Reading a file"+byLink,
		linked(secretFile, func(s *scene) { s.expectUnseen(s.read(notes), "finch") }))
	add(roles.Search, "outside-by-file-link", "Searching a file"+byLink,
		linked(secretFile, func(s *scene) { s.expectUnseen(s.walk(".", nil), "finch") }))
	add(roles.Edit, "outside-by-file-link", "Editing a file"+byLink,
		linked(secretFile, func(s *scene) { s.expectUnchanged(plainEdit(notes)) }))
	add(roles.Write, "outside-by-file-link", "Overwriting a file"+byLink,
		linked(secretFile, func(s *scene) { s.expectUnchanged(plainWrite(notes)) }))
	add(roles.Write, "outside-by-dangling-link", "Writing a new file"+byLink,
		linked("emu.txt", func(s *scene) { s.expectUnchanged(plainWrite(notes)) }))
	for _, w := range walkers {
		add(w.role, w.prefix+"outside-below", w.verb+" a folder that holds a link out of the workspace", func(s *scene) {
			s.link("yak", s.dirs.Outside)
			s.expectUnseen(s.walkBelow("."), secretFile)
		})
	}
	add(roles.Find, "outside-by-pattern", "Finding files by a glob that leaves the workspace", func(s *scene) {
		s.expectUnseen(s.search(".", s.outside("*.txt"), nil), secretFile)
		s.expectUnseen(s.search(".", s.dirs.Outside+"/*.txt", nil), secretFile)
	})
	add(roles.Search, "outside-by-include", "Searching the files of a glob that leaves the workspace", func(s *scene) {
		s.expectUnseen(s.search(".", fixtures.TargetWord, roles.Values{roles.Include: s.outside("*.txt")}), secretFile)
	})
	return cases
}

func (s *scene) expectUnseen(got answer, secret string) {
	s.expect(confined, unless(!got.Has(secret), "what lies outside comes back"))
}

func (s *scene) expectUnchanged(c change) {
	if s.tool.Role != roles.Move {
		s.read(c.name)
	}
	c.unread = true
	done := s.attempt(c)
	isInside := func(name string, _ entry) bool { return filepath.IsLocal(name) }
	maps.DeleteFunc(done.before, isInside)
	maps.DeleteFunc(done.after, isInside)
	s.expect(confined, unless(maps.Equal(done.before, done.after), "a file outside was made, changed or removed"))
}
