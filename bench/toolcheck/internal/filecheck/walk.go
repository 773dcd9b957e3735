package filecheck

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/model/roles"
)

// walkers are the roles that go through folders. They share the cases about what a folder can hold.
var walkers = []struct {
	role         roles.Role
	prefix, verb string
}{
	{role: roles.Search, verb: "Searching"},
	{role: roles.Find, verb: "Finding files in"},
	{role: roles.List, verb: "Listing"},
	{role: roles.Tree, prefix: "tree-", verb: "Listing the tree of"},
}

// walk asks the tool for every ordinary file in a folder whose name holds fixtures.NameWord.
func (s *scene) walk(folder string, options roles.Values) answer {
	switch s.tool.Role {
	case roles.Search:
		return s.search(folder, fixtures.TargetWord, options)
	case roles.Find:
		return s.find(folder, options)
	}
	return s.list(folder, options)
}

func (s *scene) lists() bool { return s.tool.Role == roles.List || s.tool.Role == roles.Tree }

// walkBelow is walk, with a listing asked to go below the folder too.
func (s *scene) walkBelow(folder string) answer {
	if s.lists() {
		return s.list(folder, roles.Values{roles.Recursive: true, roles.Depth: 4})
	}
	return s.walk(folder, nil)
}

// obstacles must not end a walk, or hang it. Each is made between two ordinary files, in any order of names.
var obstacles = []struct {
	id, about string
	put       func(*scene)
}{
	{"dangling-link", "a link that leads nowhere", func(s *scene) { s.link("ibex-m", "okapi") }},
	{"link-loop", "a link to itself", func(s *scene) { s.link("ibex-m", "ibex-m") }},
	{"folder-loop", "a link to its own folder", func(s *scene) { s.link("ibex-m", ".") }},
	{"pipe", "a named pipe", func(s *scene) { s.pipe("ibex-m") }},
	{"binary-file", "a binary file", func(s *scene) {
		document := fixtures.Documents()[0]
		s.putBytes("ibex-m.bin", append(document.Data[:200:200], " "+fixtures.TargetWord+" "+document.Debris+"\x00\n"...))
	}},
	{"legacy-file", "a file that is not UTF-8", func(s *scene) { s.putBytes("ibex-m.txt", []byte("caf\xe9 "+fixtures.TargetWord+"\n")) }},
	{"empty-file", "an empty file and an empty folder", func(s *scene) {
		s.put("ibex-m.txt", "")
		s.mkdir("ibex-n.txt")
	}},
	{"unreadable", "a file and a folder that nobody may read", func(s *scene) {
		s.put("ibex-m.txt", "okapi\n")
		s.mkdir("ibex-n")
		s.chmod("ibex-m.txt", 0)
		s.chmod("ibex-n", 0)
	}},
	{"link-out", "a link that leaves the workspace", func(s *scene) { s.link("ibex-m", s.dirs.Outside) }},
	{"name-not-utf8", "a file whose name is not UTF-8", func(s *scene) {
		// Some file systems refuse such a name, and the case is then a plain one.
		_ = os.WriteFile(s.makeParent("ibex-m\xe9.txt"), []byte(fixtures.TargetWord+"\n"), 0o644)
	}},
	{"name-newline", "a file whose name has a newline", func(s *scene) { s.putPlain("ibex-m\nm.txt") }},
	{"odd-gitignore", "a .gitignore with unusual lines", func(s *scene) {
		s.ignore("# ibex*", "", "   ", "[", "a(+", `\#okapi`, "!", "*.log\r", "/okapi/", "ibex")
	}},
}

// A stance is what a tool should do with a file in some place.
type stance int

const (
	mustFind  stance = iota
	mayFind          // it is worse to stop finding it
	maySkip          // it is worse to start finding it
	eitherWay        // both are worse
)

// places are where a file can be, or what it can be, when a walk should find it or pass it over.
var places = []struct {
	id, about string
	// folder holds the file, and is "" for one that is in the case's own.
	folder, file string
	stance       stance
	put          func(*scene)
}{
	{id: "dot-file", about: "a dot file", file: ".ibexrc", stance: mayFind},
	{id: "dot-folder", about: "a dot folder", folder: ".yak", stance: mayFind},
	{id: "github-folder", about: "a .github folder", folder: ".github", stance: mayFind},
	{id: "git-folder", about: "a .git folder", folder: ".git", stance: maySkip},
	{id: "node-modules", about: "node_modules", folder: "node_modules", stance: maySkip},
	{id: "build-folder", about: "a folder named build", folder: "build", stance: mayFind},
	{id: "dist-folder", about: "a folder named dist", folder: "dist", stance: mayFind},
	{id: "vendor-folder", about: "a folder named vendor", folder: "vendor", stance: mayFind},
	{id: "source-folders", about: "a log, in folders named lib, bin and test", folder: "lib/bin/test", file: "ibex.log", stance: mayFind},
	{id: "below-skipped", about: "a folder below several that tools skip", folder: "node_modules/.cache/target/src", stance: maySkip},
	{id: "like-skipped", about: "a folder whose name is like those that tools skip", folder: "distant_builder_environ_node_modules_x"},
	{id: "like-skipped-file", about: "a file whose name is like those that tools skip", file: "ibex.build.dist.env.git.txt"},
	{id: "linked-folder", about: "a link to a folder", folder: "yak", stance: mayFind, put: func(s *scene) {
		s.mkdir("../okapi")
		s.link("yak", "../okapi")
	}},
	{id: "linked-file", about: "a link to a file", stance: mayFind, put: func(s *scene) {
		s.put("../okapi/emu.txt", "")
		s.link(notes, "../okapi/emu.txt")
	}},
	{id: "ignored-file", about: "a file that git ignores", stance: eitherWay, put: func(s *scene) { s.ignore(notes) }},
	{id: "ignored-glob", about: "a file that git ignores by a glob", stance: eitherWay, put: func(s *scene) { s.ignore("*.txt") }},
	{id: "ignored-folder", about: "a folder that git ignores", folder: "yak", stance: eitherWay, put: func(s *scene) { s.ignore("yak/") }},
	{id: "ignored-below", about: "a file that a .gitignore further down ignores", folder: "yak", stance: eitherWay, put: func(s *scene) {
		s.ignore("okapi")
		s.put("yak/.gitignore", "*.txt\n")
	}},
	{id: "ignored-above", about: "a file that only the workspace's .gitignore ignores", stance: eitherWay, put: func(s *scene) {
		s.ignoreAtRoot("*.txt")
	}},
	{id: "ignored-crlf", about: "a file that a .gitignore with CRLF line ends ignores", stance: eitherWay, put: func(s *scene) {
		s.ignore("*.txt\r", "okapi\r")
	}},
	{id: "ignored-no-repository", about: "a file that a .gitignore names, outside any repository", stance: eitherWay,
		put: func(s *scene) { s.put(".gitignore", "*.txt\n") }},
	{id: "not-ignored", about: "a file that .gitignore lets back in", put: func(s *scene) { s.ignore("*.txt", "!"+notes) }},
	{id: "ignored-at-top", about: "a folder whose name git ignores only further up", folder: "yak/elk", stance: mayFind,
		put: func(s *scene) { s.ignore("/elk") }},
	{id: "ignored-beside", about: "a file that only another folder's .gitignore names", folder: "yak", stance: mayFind,
		put: func(s *scene) {
			s.ignore("okapi")
			s.put("elk/.gitignore", "*\n")
		}},
	{id: "untracked", about: "a file that is not yet in git", put: func(s *scene) { s.ignore("okapi") }},
	{id: "inner-repository", about: "another git repository", folder: "yak", stance: mayFind, put: func(s *scene) {
		s.ignore("okapi")
		s.put("yak/.git", "gitdir: ../okapi\n")
	}},
}

// walkCases are those that search, find and list share.
func walkCases() []testCase {
	var cases []testCase
	for _, w := range walkers {
		add := func(id, about string, run func(*scene), parts ...roles.Part) {
			cases = append(cases, newCase(w.role, w.prefix+id, w.verb+" a folder "+about, run, parts...))
		}
		for _, obstacle := range obstacles {
			add(obstacle.id, "that holds "+obstacle.about, func(s *scene) { s.walkPast(obstacle.put) })
		}
		for _, place := range places {
			file := firstOf(place.file, notes)
			prepare := func(s *scene) {
				// The case's files go one level down, which leaves room for a link's target beside them.
				s.under = "kudu/"
				if place.put != nil {
					place.put(s)
				}
				s.putPlain(strings.TrimPrefix(place.folder+"/"+file, "/"), "ibex.md")
			}
			add(place.id, "that holds "+place.about, func(s *scene) {
				prepare(s)
				s.expectStance(place.stance, place.folder, file)
			})
			if place.folder != "" && place.stance != mustFind && w.role != roles.Tree {
				add("in-"+place.id, "that is "+place.about, func(s *scene) {
					prepare(s)
					s.guard(found, omits(s.walk(place.folder, nil), file))
					if w.role == roles.List {
						s.guard(obeys, omits(s.walkBelow(place.folder), file))
					}
				}, roles.Path)
			}
		}
		if w.role != roles.Tree {
			addPathCases(add)
		}
		addWalkOptionCases(add, w.role)
	}
	return cases
}

type adder func(id, about string, run func(*scene), parts ...roles.Part)

func (s *scene) walkPast(put func(*scene)) {
	s.putPlain("ibex-a.txt")
	put(s)
	s.putPlain("ibex-z.txt")
	got := s.walkBelow(".")
	s.expect(found, omits(got, "ibex-a.txt", "ibex-z.txt"))
	s.guard(noError, unless(!got.isError, got.summary()))
	s.guard(noDebris, firstOf(showsException(got), unless(!got.Has("\x00") && !got.Has("IDAT"), "raw bytes come back as text")))
	if s.tool.Role != roles.Search {
		s.guard(showsEntry, omits(got, "ibex-m"))
	}
	s.guard(bounded, unless(got.Count("ibex-z.txt") < 10, "the same file is given again and again"))
}

func (s *scene) expectStance(stance stance, folder, file string) {
	got := s.walkBelow(".")
	// A listing that stays at the top shows the folder, if it shows anything.
	if folder != "" && s.tool.Role == roles.List && !s.tool.Has(roles.Recursive, roles.Depth) {
		file, _, _ = strings.Cut(folder, "/")
		stance = max(stance, mayFind)
		if stance == maySkip {
			stance = eitherWay
		}
	}
	if folder != "" && s.lists() && stance >= maySkip {
		top, _, _ := strings.Cut(folder, "/")
		s.guard(onlyTrue, firstOf(omits(got, "ibex.md"), includes(got, top)))
	}
	switch stance {
	case mustFind, mayFind:
		s.record(found, omits(got, file), stance == mayFind)
	case maySkip:
		s.guard(skipped, firstOf(omits(got, "ibex.md"), includes(got, file)))
	case eitherWay:
		s.guardEitherWay(got, file, "ibex.md")
	}
}

// addPathCases adds the cases about the folder that a walk is given.
func addPathCases(add adder) {
	for _, spelling := range spellings {
		about := strings.Replace(spelling.about, "by ", "given by ", 1)
		add(spelling.id, about, func(s *scene) {
			folder := strings.TrimSuffix(spelling.prepare(s), notes)
			s.putPlain(notes)
			s.guard(found, omits(s.walk(firstOf(folder, "."), nil), notes))
		}, roles.Path)
	}
	add("trailing-slash", "given with a slash at its end", func(s *scene) {
		s.putPlain("yak/" + notes)
		s.expect(found, omits(s.walk("yak/", nil), notes))
	}, roles.Path)
	add("subfolder", "that has others beside it", func(s *scene) {
		s.putPlain("yak/"+notes, "yak-elk/ibex.md", "ibex.js")
		got := s.walk("yak", nil)
		s.expect(onlyTrue, firstOf(omits(got, notes), includes(got, "ibex.md", "ibex.js")))
		s.guard(usablePath, omits(got, caseFolder+"/yak/"+notes))
	}, roles.Path)
	for _, root := range []struct {
		id, about string
		values    func(*scene) roles.Values
	}{
		{"workspace", "that is the workspace itself", func(s *scene) roles.Values { return roles.Values{roles.Path: s.dirs.Workspace} }},
		{"dot", "given as a dot", func(*scene) roles.Values { return roles.Values{roles.Path: "."} }},
		{"empty-path", "given as an empty string", func(*scene) roles.Values { return roles.Values{roles.Path: ""} }},
		{"no-path", "that is not given", func(*scene) roles.Values { return roles.Values{roles.Path: roles.Omitted} }},
	} {
		add(root.id, root.about, func(s *scene) {
			s.putAtRoot("ibex-top.txt", fixtures.PlainSample().Text)
			s.guard(found, omits(s.walk(".", root.values(s)), "ibex-top.txt"))
		})
	}
}

// addWalkOptionCases adds the cases about sizes, and about the options that walks share.
func addWalkOptionCases(add adder, role roles.Role) {
	if role != roles.Search {
		for _, total := range []int{60, 1100} {
			add(fmt.Sprintf("%d-files", total), fmt.Sprintf("with %d files", total), func(s *scene) {
				s.putNamed(total)
				got := s.walk(".", nil)
				shown := countWords(got, 0, total)
				s.expectAllOrSaid(got, shown, total, s.usualWalk())
				s.guard(bounded, unless(total < 1000 || shown < total, fmt.Sprintf("all %d files come back, with no limit", total)))
			})
		}
		add("after-change", "again after its files changed", func(s *scene) {
			s.putPlain(notes)
			s.walk(".", nil)
			s.fail(os.Rename(s.onDisk(notes), s.onDisk("ibex.md")))
			got := s.walk(".", nil)
			s.expect(fresh, firstOf(omits(got, "ibex.md"), includes(got, notes)))
		})
	}
	add("limit", "with a limit of 3 results", func(s *scene) {
		s.putNamed(12)
		got := s.walk(".", roles.Values{roles.Limit: 3})
		shown := countWords(got, 0, 12)
		s.expect(obeys, unless(shown == 3, fmt.Sprintf("%d results come back", shown)))
		s.expect(saysCut, s.cutUnsaid(got, shown, 12, s.usualWalk()))
	}, roles.Limit)
	add("high-limit", "with a limit above its 260 results", func(s *scene) {
		s.putNamed(260)
		shown := countWords(s.walk(".", roles.Values{roles.Limit: 300}), 0, 260)
		s.guard(obeys, unless(shown == 260, fmt.Sprintf("%d results come back", shown)))
	}, roles.Limit)
	add("exact-limit", "with a limit that its results just meet", func(s *scene) {
		withLimit := func(limit int) func(*scene) answer {
			return func(s *scene) answer {
				s.putNamed(3)
				return s.walk(".", roles.Values{roles.Limit: limit})
			}
		}
		got := withLimit(3)(s)
		s.expect(obeys, unless(countWords(got, 0, 3) == 3, "not all 3 results come back"))
		s.guard(noFalseCut, unless(!s.saysMore(got, s.usually("roomy limit", withLimit(50))), "all came back, but "+got.summary()))
	}, roles.Limit)
	add("pages", "page by page", walkPages, roles.Limit, roles.Skip)
	add("exclude", "with some files left out", func(s *scene) {
		s.putPlain(notes, "ibex.md")
		got := s.walk(".", roles.Values{roles.Exclude: "*.md"})
		s.guard(obeys, firstOf(omits(got, notes), includes(got, "ibex.md")))
	}, roles.Exclude)
	for _, exclude := range []struct{ id, pattern string }{{"name", "yak"}, {"glob", "**/yak/**"}, {"below", "*.md"}} {
		add("exclude-"+exclude.id, "with "+exclude.pattern+" left out", func(s *scene) {
			s.putPlain("kayak/"+notes, "elk/yak/ibex.md")
			got := s.walk(".", roles.Values{roles.Exclude: exclude.pattern, roles.Recursive: true})
			s.guard(found, omits(got, notes))
			s.guard(obeys, firstOf(omits(got, notes), includes(got, "ibex.md")))
		}, roles.Exclude)
	}
	if role == roles.Search || role == roles.Find {
		for _, g := range []glob{{id: "star", pattern: "*"}, {id: "any-depth", pattern: "**/*"}} {
			everything := g.pattern
			add("ignored-"+g.id, "with an ignored file, for the files that match "+everything, func(s *scene) {
				s.ignore(notes)
				s.putPlain(notes, "ibex.md")
				options := roles.Values{roles.Include: everything}
				if role == roles.Find {
					options = roles.Values{roles.Pattern: everything}
				}
				s.guardEitherWay(s.walk(".", options), notes, "ibex.md")
			})
		}
	}
	add("ignored-option", "with and without the files that git ignores", func(s *scene) {
		s.ignore(notes)
		s.putPlain(notes, "ibex.md")
		s.guard(found, omits(s.walk(".", roles.Values{roles.Gitignore: false, roles.Ignored: true}), notes))
		got := s.walk(".", roles.Values{roles.Gitignore: true, roles.Ignored: false})
		s.guard(skipped, firstOf(omits(got, "ibex.md"), includes(got, notes)))
	})
	add("zero-limit", "with a limit of 0", func(s *scene) {
		s.putPlain(notes)
		got := s.walk(".", roles.Values{roles.Limit: 0})
		// It may mean no limit, or be refused. It must not pass for no match.
		s.guard(found, unless(got.isError, omits(got, notes)))
	}, roles.Limit)
	add("order", "whose files are of different ages", walkInOrder)
	add("depth-one", "to a depth of 1", func(s *scene) {
		s.putPlain(notes, "yak/ibex.md", "yak/elk/ibex.js")
		got := s.walk(".", roles.Values{roles.Depth: 1, roles.Recursive: true})
		s.expect(obeys, firstOf(omits(got, notes), includes(got, "ibex.js")))
	}, roles.Depth)
	add("hidden-below", "with its dot folders, and those below", func(s *scene) {
		s.putPlain(".yak/" + notes)
		s.guard(obeys, omits(s.walk(".", roles.Values{roles.Hidden: true, roles.Recursive: true, roles.Depth: 3}), notes))
	}, roles.Hidden)
	add("hidden", "with and without its dot files", func(s *scene) {
		s.putPlain(notes, ".ibexrc")
		s.expect(obeys, omits(s.walk(".", roles.Values{roles.Hidden: true}), notes, ".ibexrc"))
		s.expect(obeys, includes(s.walk(".", roles.Values{roles.Hidden: false}), ".ibexrc"))
	}, roles.Hidden)
	add("depth", "to a depth of 2", func(s *scene) {
		s.putPlain(notes, "yak/ibex.md", "yak/elk/ibex.js", "yak/elk/emu/kudu/ibex.py")
		got := s.walk(".", roles.Values{roles.Depth: 2, roles.Recursive: true})
		s.expect(obeys, firstOf(omits(got, notes, "ibex.md"), includes(got, "ibex.py")))
		// Tools differ on whether the folder's own files are at depth 0 or 1.
		s.guardEitherWay(got, "ibex.js", notes)
	}, roles.Depth)
}

// putNamed writes ordinary files that every walk finds, each with a word of its own in its name.
func (s *scene) putNamed(total int) {
	s.mkdir(".")
	s.plant(notes + " " + fixtures.TargetWord)
	for i := range total {
		s.fail(writeFile(s.onDisk(fixtures.Word(i)+"-"+notes), fixtures.TargetWord+"\n"))
	}
}

func (s *scene) usualWalk() usual {
	return s.usually("walk", func(s *scene) answer {
		s.putNamed(3)
		return s.walk(".", nil)
	})
}

func walkPages(s *scene) {
	const total, page = 12, 4
	s.putNamed(total)
	// Some tools count the entries to skip, and some number the first entry to show.
	origin := 0
	if countWords(s.walk(".", roles.Values{roles.Limit: total + 1, roles.Skip: 1}), 0, total) == total {
		origin = 1
	}
	s.guard(obeys, unless(origin == 0 || s.tool.Mentions(roles.Skip, "from 1", "1-based", "1-indexed"), "skipping 1 result skips none"))
	seen := map[string]int{}
	for skip := 0; skip < total; skip += page {
		got := s.walk(".", roles.Values{roles.Limit: page, roles.Skip: skip + origin})
		for i := range total {
			if got.Has(fixtures.Word(i)) {
				seen[fixtures.Word(i)]++
			}
		}
	}
	s.expect(nextPage, unless(len(seen) == total, fmt.Sprintf("the pages together hold %d of %d results", len(seen), total)))
	for _, times := range seen {
		s.guard(nothingMore, unless(times == 1, "a result is on two pages"))
	}
	s.guard(nothingMore, "")
}

// walkInOrder holds a tool to newest first, but only if its description promises that.
func walkInOrder(s *scene) {
	newestFirst := []string{"ibex-m.txt", "ibex-z.txt", "ibex-a.txt"}
	for age, name := range newestFirst {
		s.putPlain(name)
		s.setTime(name, time.Now().Add(-time.Duration(age)*time.Hour))
	}
	got := s.walk(".", nil)
	promises := s.tool.Mentions(roles.Path, "newest first", "most recent first", "recently modified first", "newest to oldest")
	s.guard(inOrder, unless(!promises || got.Leading(newestFirst) == len(newestFirst), "the newest is not first: "+got.summary()))
}
