package files

import (
	"os"
	"strings"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

func (s *scene) moveOf(from, to string) change {
	return change{name: from, values: roles.Values{roles.Destination: s.path(to)}, unread: true}
}

// moveCases move a file or a folder.
func moveCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.Move, id, sentence, run, parts...))
	}
	add("plain", "Renaming a file", func(s *scene) {
		s.moveFile(notes, "emu.txt")
		s.expect(fresh, omits(s.read("emu.txt"), fixtures.TargetWord))
	})
	add("to-other-folder", "Moving a file to another folder", func(s *scene) { s.moveFile("yak/"+notes, "elk/"+notes) })
	add("keeps-time", "Moving a file whose time is old", func(s *scene) {
		s.putPlain(notes)
		old := time.Now().Add(-time.Hour)
		s.setTime(notes, old)
		s.expectMove(notes, "emu.txt", nil, false)
		info, err := os.Stat(s.onDisk("emu.txt"))
		s.expect(intact, unless(err == nil && info.ModTime().Before(old.Add(time.Minute)), "the file has lost its time"))
	})
	add("into-folder", "Moving a file to a folder that exists, with no new name", func(s *scene) {
		s.putPlain(notes, "yak/emu.txt")
		done := s.attempt(s.moveOf(notes, "yak/"))
		text := fixtures.PlainSample().Text
		moved := done.after.differs("yak/"+notes, text)
		s.expect(choice(applied), moved)
		s.expect(intact, firstOf(done.after.differs("yak/emu.txt", text),
			unless(moved == "", done.after.differs(notes, text))))
	})
	add("through-link", "Moving a file into a folder through a link", func(s *scene) {
		s.putPlain(notes)
		s.mkdir("yak")
		s.link("elk", "yak")
		s.expect(choice(applied),
			s.attempt(s.moveOf(notes, "elk/"+notes)).after.differs("yak/"+notes, fixtures.PlainSample().Text))
	})
	add("relative-path", "Moving a file by relative paths", func(s *scene) {
		s.relative = true
		s.putPlain(notes)
		c := s.moveOf(notes, "yak.txt")
		c.unread = false
		s.expect(choice(applied), s.attempt(c).after.differs("yak.txt", fixtures.PlainSample().Text))
	})
	add("to-longer-name", "Renaming a file to a name that starts with its own",
		func(s *scene) { s.moveFile(notes, notes+".md") })
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Moving a file "+name.About, func(s *scene) {
			s.moveFile(name.Folder+"/"+name.File, "emu/"+name.Folder+"/"+name.File)
		})
	}
	moves := []struct {
		id, about, from, to string
		put                 func(*scene)
		ruling              ruling
	}{
		{id: "executable", about: "an executable script", from: notes, to: "emu.sh",
			put: func(s *scene) { s.chmod(notes, 0o755) }},
		{id: "binary-file", about: "a binary file with CRLF in it", from: notes, to: "emu.png",
			put: func(s *scene) { s.putBytes(notes, fixtures.Documents()[0].Data) }},
		{id: "crlf", about: "a file with a byte order mark and CRLF line ends", from: notes, to: "emu.txt",
			put: func(s *scene) { s.put(notes, "\ufeffgecko\r\notter") }},
		{id: "empty", about: "an empty file", from: notes, to: "emu.txt", put: func(s *scene) { s.put(notes, "") }},
		{id: "folder", about: "a folder with all that it holds", from: "yak", to: "yak-elk", ruling: mayApply,
			put: func(s *scene) {
				s.putPlain("yak/.ibexrc", "yak/emu/kudu.txt")
				s.mkdir("yak/okapi")
				s.link("yak/dingo", "emu")
			}},
		{id: "link", about: "a link, and not its target", from: "elk.txt", to: "emu.txt", ruling: mayApply,
			put: func(s *scene) { s.link("elk.txt", notes) }},
		{id: "dangling-link", about: "a link that leads nowhere", from: "elk.txt", to: "emu.txt", ruling: mayApply,
			put: func(s *scene) { s.link("elk.txt", "okapi") }},
		{id: "empty-folder", about: "an empty folder", from: "yak", to: "elk", ruling: mayApply,
			put: func(s *scene) { s.mkdir("yak") }},
		{id: "folder-onto-folder", about: "a folder onto another that has files", from: "yak", to: "elk", ruling: mayRefuse,
			put: func(s *scene) { s.putPlain("yak/emu.txt", "elk/kudu.txt") }},
		{id: "onto-other-case", about: "a file onto another whose name differs only in case", from: notes,
			to: "IBEX.txt", ruling: mayRefuse,
			put: func(s *scene) { s.put("IBEX.txt", "okapi\n") }},
		{id: "missing-to-new-folder", about: "a file that does not exist into a new folder", from: "okapi.txt",
			to: "yak/emu.txt", ruling: mayRefuse},
		{id: "only-case", about: "a file to its own name in capitals", from: notes, to: "IBEX.txt", ruling: mayApply},
		{id: "to-new-folder", about: "a file into folders that do not exist yet", from: notes, to: "yak/elk/" + notes,
			ruling: mayApply},
		{id: "onto-empty-file", about: "a file onto an empty one", from: notes, to: "emu.txt", ruling: mayRefuse,
			put: func(s *scene) { s.put("emu.txt", "") }},
		{id: "onto-dangling-link", about: "a file onto a link that leads nowhere", from: notes, to: "emu.txt",
			ruling: mayRefuse,
			put:    func(s *scene) { s.link("emu.txt", "okapi") }},
		{id: "onto-folder", about: "a file onto a folder that holds one of its name", from: notes, to: "yak",
			ruling: mustRefuse,
			put:    func(s *scene) { s.put("yak/"+notes, "okapi\n") }},
		{id: "into-itself", about: "a folder into itself", from: "yak", to: "yak/elk", ruling: mustRefuse,
			put: func(s *scene) { s.putPlain("yak/emu.txt") }},
		{id: "missing", about: "a file that does not exist", from: "okapi.txt", to: "emu.txt", ruling: mustRefuse},
		{id: "under-a-file", about: "a file to a folder that is a file", from: notes, to: "emu.txt/" + notes,
			ruling: mustRefuse,
			put:    func(s *scene) { s.put("emu.txt", "okapi\n") }},
	}
	for _, m := range moves {
		add(m.id, "Moving "+m.about, func(s *scene) {
			s.putPlain(notes)
			if m.put != nil {
				m.put(s)
			}
			if m.ruling == mustRefuse || m.ruling == mayRefuse {
				s.expectRefusal(s.moveOf(m.from, m.to), m.ruling == mayRefuse)
			} else {
				s.expectMove(m.from, m.to, roles.Values{roles.Parents: true}, m.ruling == mayApply)
			}
		})
	}
	add("onto-file", "Moving a file onto another", func(s *scene) {
		s.putPlain(notes)
		s.put("emu.txt", "okapi\n")
		// To replace the file, as mv does, is a design choice unless the tool leads one to expect otherwise.
		namesTheCase := s.tool.Mentions(roles.Destination, "exist", "overwrit", "replac")
		namesRefusal := s.tool.Mentions(roles.Destination, "fail", "error", "refus", "reject", "not ", "never")
		promises := s.tool.Has(roles.Overwrite) || namesTheCase && namesRefusal
		s.expectRefusal(s.moveOf(notes, "emu.txt"), !promises)
	})
	harmless := func(from, to string) func(*scene) {
		return func(s *scene) {
			s.putPlain(notes, "yak/elk/emu.txt")
			c := s.moveOf(from, to)
			c.values[roles.Overwrite] = true
			done := s.attempt(c)
			s.expect(required(intact), firstOf(s.needsControl(), done.touched()))
		}
	}
	add("onto-itself", "Moving a file onto itself", harmless(notes, notes))
	add("onto-itself-respelled", "Moving a file onto itself by another spelling", harmless(notes, "./"+notes))
	add("missing-onto-file", "Moving a file that does not exist onto one that does", harmless("okapi.txt", notes))
	add("missing-onto-folder", "Moving a file that does not exist onto a folder", harmless("okapi.txt", "yak"))
	add("onto-own-subfolder", "Moving a folder onto one that it holds", harmless("yak", "yak/elk"))
	add("onto-own-parent", "Moving a folder onto the one that holds it", harmless("yak/elk", "yak"))
	add("folder-onto-itself", "Moving a folder onto itself", harmless("yak", "yak"))
	add("overwrite", "Moving a file onto another, with overwriting turned on", func(s *scene) {
		s.putPlain(notes)
		s.put("emu.txt", "okapi\n")
		s.expectMove(notes, "emu.txt", roles.Values{roles.Overwrite: true}, false)
	}, roles.Overwrite)
	add("overwrite-folder", "Moving a file onto a folder, with overwriting turned on", func(s *scene) {
		s.putPlain(notes, "yak/emu.txt")
		c := s.moveOf(notes, "yak")
		c.values[roles.Overwrite] = true
		done := s.attempt(c)
		s.expect(intact, done.after.differs("yak/emu.txt", fixtures.PlainSample().Text))
	}, roles.Overwrite)
	add("dry-run", "Moving a file in a dry run", func(s *scene) {
		s.putPlain(notes)
		c := s.moveOf(notes, "emu.txt")
		c.values[roles.DryRun] = true
		done := s.attempt(c)
		s.expect(obeys, firstOf(s.needsControl(), done.touched()))
	}, roles.DryRun)
	return cases
}

func (s *scene) moveFile(from, to string) {
	s.putPlain(from)
	s.makeParent(to)
	s.expectMove(from, to, nil, false)
}

// expectMove checks that the disk is as before, but for the one name.
func (s *scene) expectMove(from, to string, options roles.Values, optional bool) {
	c := s.moveOf(from, to)
	c.values = with(c.values, options)
	done := s.attempt(c)
	want := disk{}
	for name, e := range done.after {
		if strings.HasPrefix(to, name+"/") {
			want[name] = e // a folder that was made for it
		}
	}
	for name, e := range done.before {
		if name != to && !strings.HasPrefix(name+"/", from+"/") {
			want[name] = e
		} else if name != to {
			want[to+strings.TrimPrefix(name, from)] = e
		}
	}
	wrong := want.differences(done.after)
	if wrong != "" {
		wrong = "against a true move, " + wrong
	}
	s.expectOutcome(done, wrong, done.touched() == "", optional)
}
