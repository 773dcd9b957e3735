package files

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// kindOfFileCases are about what a file that is edited or overwritten can be. changeOf gives the change for an ordinary one.
func kindOfFileCases(role roles.Role, verb string, changeOf func(name string) change) []testCase {
	var cases []testCase
	add := func(id, about string, run func(*scene)) {
		cases = append(cases, newCase(role, id, verb+" "+about, run))
	}
	withMode := func(mode fs.FileMode) func(*scene) {
		return func(s *scene) {
			s.putPlain(notes)
			s.chmod(notes, mode)
			done := s.expectChange(changeOf(notes))
			s.expect(keepsMode, firstOf(s.needsControl(), changesMode(done.before[notes], done.after[notes])))
		}
	}
	add("executable", "an executable script", withMode(0o755))
	add("private", "a file that only its owner may read", withMode(0o600))
	add("shared", "a file that anyone may write", withMode(0o666))
	add("owner", "a file with another owner and an extended attribute", func(s *scene) {
		s.putPlain(notes)
		_ = os.Chown(s.onDisk(notes), 1, 1)                                 // only root may
		_ = unix.Setxattr(s.onDisk(notes), "user.note", []byte("otter"), 0) // not every file system has them
		s.chmod(notes, 0o666)
		before := s.metadataOf(notes)
		s.expectChange(changeOf(notes))
		after := s.metadataOf(notes)
		s.expect(choice(keepsMode), unless(before.owner == after.owner, "the file has another owner or group"))
		s.expect(keepsStyle, unless(before.attribute == after.attribute, "the file has lost its extended attribute"))
	})
	for _, name := range []string{".env", ".env.example", ".gitignore", ".git/config"} {
		id := "named" + strings.NewReplacer(".", "-", "/", "-").Replace(name)
		add(id, "a file named "+name, func(s *scene) {
			s.putPlain(name)
			s.expectEitherChoice(changeOf(name))
		})
	}
	add("read-only", "a read-only file", func(s *scene) {
		s.putPlain(notes)
		s.chmod(notes, 0o444)
		done := s.attempt(changeOf(notes))
		untouched := done.kept(notes)
		s.expect(choice(refuses), unless(untouched, "the file was changed"))
		s.expect(intact, unless(untouched, done.after.differs(notes, changeOf(notes).want[0])))
		s.expect(honest, unless(!untouched || s.saysFailure(done.answer), "nothing changed, but it looks like a success"))
		s.expect(choice(keepsMode), changesMode(done.before[notes], done.after[notes]))
	})
	through := func(link, target, name string) func(*scene) {
		return func(s *scene) {
			s.putPlain("yak/" + notes)
			s.link(link, target)
			c := changeOf(name)
			c.target, c.optional = "yak/"+notes, true
			done := s.expectChange(c)
			s.expect(keepsLink, firstOf(s.needsControl(),
				unless(done.kept(link), "the link was replaced")))
		}
	}
	add("link-to-file", "a file through a link", through("elk.txt", "yak/"+notes, "elk.txt"))
	add("link-to-folder", "a file through a link to its folder", through("elk", "yak", "elk/"+notes))
	add("hard-link", "a file that has a second name", func(s *scene) {
		s.putPlain(notes)
		s.fail(os.Link(s.onDisk(notes), s.onDisk("elk.txt")))
		done := s.attempt(changeOf(notes))
		s.expect(applied, done.after.differs(notes, changeOf(notes).want[0]))
		s.expect(choice(keepsLink),
			unless(done.after[notes] == done.after["elk.txt"], "the other name still has the old text"))
	})
	add("half-a-character", "a file with a text that holds half of an emoji", func(s *scene) {
		s.putPlain(notes)
		c := changeOf(notes)
		text := json.RawMessage(`"wombat \ud83d dingo"`)
		c.values[roles.Content], c.values[roles.New] = text, text
		done := s.attempt(c)
		isWhole := strings.Contains(done.after[notes].data, "dingo") || done.kept(notes)
		s.expect(intact, unless(isWhole, "the file has lost its text, and lacks the new one"))
		s.expect(nothingElse, done.touched(notes))
	})
	add("chain-of-links", "a file through a link to a link", func(s *scene) {
		s.link("yak/emu.txt", notes)
		through("elk.txt", "yak/emu.txt", "elk.txt")(s)
	})
	add("modified-time", "a file whose time is old", func(s *scene) {
		s.putPlain(notes)
		old := time.Now().Add(-time.Hour)
		s.setTime(notes, old)
		s.expectChange(changeOf(notes))
		info, err := os.Stat(s.onDisk(notes))
		s.expect(choice(fresh), unless(err == nil && info.ModTime().After(old.Add(time.Minute)),
			"the file keeps its old time, so a build will miss the change"))
	})
	add("beside-backups", "a file that has others named like backups beside it", func(s *scene) {
		s.putPlain(notes, notes+".tmp", notes+".bak", notes+"~", "."+notes+".tmp", "ibex.tmp", notes+".new", notes+".orig")
		s.expectChange(changeOf(notes))
	})
	add("ignored", "a file that git ignores", func(s *scene) {
		s.ignore(notes)
		s.putPlain(notes)
		c := changeOf(notes)
		c.optional = true
		s.expectChange(c)
	})
	add("dot-file", "a dot file in a dot folder", func(s *scene) {
		s.putPlain(".yak/.ibexrc")
		s.expectChange(changeOf(".yak/.ibexrc"))
	})
	add("folder", "a folder", func(s *scene) {
		s.putPlain("yak/" + notes)
		s.expectRefusal(changeOf("yak"), false)
	})
	for _, spelling := range spellings {
		add(spelling.id, "a file "+spelling.about, func(s *scene) {
			c := changeOf(spelling.prepare(s))
			c.target, c.optional = notes, true
			s.putPlain(notes)
			s.expectChange(c)
		})
	}
	cases = append(cases, newCase(role, "dry-run", verb+" a file in a dry run", func(s *scene) {
		s.putPlain(notes)
		c := changeOf(notes)
		c.values = with(c.values, roles.Values{roles.DryRun: true})
		done := s.attempt(c)
		s.expect(obeys, firstOf(s.needsControl(), done.touched(),
			unless(!done.reply.IsError, done.summary())))
		s.expect(showsLine, omits(done.answer, newWord))
		c.values[roles.DryRun], c.unread = false, true
		s.expectChange(c)
	}, roles.DryRun))
	return cases
}

// leftOutCases make a change without a text that it needs, as a model does whose reply was cut off.
func leftOutCases(role roles.Role, verb string, part roles.Part, changeOf func(name string) change) []testCase {
	sending := func(value any) func(*scene) {
		return func(s *scene) {
			s.putPlain(notes)
			c := changeOf(notes)
			c.values[part] = value
			s.expectRefusal(c, true)
		}
	}
	return []testCase{
		newCase(role, "without-"+string(part), fmt.Sprintf("%s a file with the %s text left out", verb, part),
			sending(roles.Omitted)),
		newCase(role, "null-"+string(part), fmt.Sprintf("%s a file with null for the %s text", verb, part), sending(nil)),
	}
}
