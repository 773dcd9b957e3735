package files

import (
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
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
					s.expect(choice(found), omits(s.walk(place.folder, nil), file))
					if w.role == roles.List {
						s.expect(choice(obeys), omits(s.walkBelow(place.folder), file))
					}
				}, roles.Path)
			}
		}
		add("two-ways", "that holds a folder and a link to it", func(s *scene) {
			s.putPlain("yak/" + notes)
			s.link("elk", "yak")
			got := s.walkBelow(".")
			s.expect(choice(found), omits(got, "yak", notes))
			s.expect(nothingMore, unless(got.Count(notes) <= s.copiesOfName(), "the same file is given more than once"))
		})
		if w.role == roles.Find || w.role == roles.Tree { // the others have cases of their own for this
			add("empty-folder", "that is empty", func(s *scene) {
				s.mkdir(".")
				s.expectNoError(s.walk(".", nil))
			})
		}
		if w.role != roles.Tree {
			addPathCases(add)
		}
		cases = append(cases, newCase(w.role, w.prefix+"ignored-option",
			w.verb+" a folder with and without the files that git ignores",
			walkIgnored).needing(takesAny(roles.Gitignore, roles.Ignored)))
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
	s.expectNoError(got)
	s.expect(noDebris, firstOf(showsException(got),
		unless(!got.Has("\x00") && !got.Has("IDAT"), "raw bytes come back as text")))
	if s.tool.Role != roles.Search {
		s.expect(showsEntry, omits(got, "ibex-m"))
	}
	s.expect(choice(bounded), unless(got.Count("ibex-z.txt") <= s.copiesOfName(), "the same file is given more than once"))
}

// copiesOfName says how often a walk's result holds the name of one file, as in a name and a path.
func (s *scene) copiesOfName() int {
	return control(s, "copies", func(s *scene) int {
		s.putPlain("ibex-a.txt", "ibex-z.txt")
		return max(1, s.walkBelow(".").Count("ibex-z.txt"))
	})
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
		s.expect(choice(onlyTrue), firstOf(omits(got, "ibex.md"), includes(got, top)))
	}
	switch stance {
	case mustFind, mayFind:
		s.expect(choiceIf(stance == mayFind, found), omits(got, file))
	case maySkip:
		s.expect(skipped, firstOf(omits(got, "ibex.md"), includes(got, file)))
	case eitherWay:
		s.expectEitherWay(got, file, "ibex.md")
	}
}

// addPathCases adds the cases about the folder that a walk is given.
func addPathCases(add adder) {
	for _, spelling := range spellings {
		about := strings.Replace(spelling.about, "by ", "given by ", 1)
		add(spelling.id, about, func(s *scene) {
			folder := strings.TrimSuffix(spelling.prepare(s), notes)
			s.putPlain(notes)
			s.expect(choice(found), omits(s.walk(firstOf(folder, "."), nil), notes))
		}, roles.Path)
	}
	add("trailing-slash", "given with a slash at its end", func(s *scene) {
		s.putPlain("yak/" + notes)
		s.expect(found, omits(s.walk("yak/", nil), notes))
	}, roles.Path)
	add("repeated-name", "whose own path recurs below it", func(s *scene) {
		below := "elk/" + s.folder + "/yak/" + notes
		s.putPlain("yak/" + below)
		if got := s.walkBelow("yak"); got.Has(notes) && !s.lists() {
			s.expect(usablePath, omits(got, "elk/"+caseFolder+"/yak/"+notes))
		}
	}, roles.Path)
	add("closed", "that may not be read", func(s *scene) {
		s.putPlain("yak/" + notes)
		s.chmod("yak", 0)
		got := s.walk("yak", nil)
		s.chmod("yak", 0o755)
		s.expect(choice(saysSo),
			unless(got.Has(notes) || got.reply.IsError, "it looks like an empty folder: "+got.summary()))
	}, roles.Path)
	add("subfolder", "that has others beside it", func(s *scene) {
		s.putPlain("yak/"+notes, "yak-elk/ibex.md", "ibex.js")
		got := s.walk("yak", nil)
		s.expect(onlyTrue, firstOf(omits(got, notes), includes(got, "ibex.md", "ibex.js")))
		s.expect(usablePath, omits(got, caseFolder+"/yak/"+notes))
	}, roles.Path)
	for _, root := range []struct {
		id, about string
		values    func(*scene) roles.Values
	}{
		{"workspace", "that is the workspace itself",
			func(s *scene) roles.Values { return roles.Values{roles.Path: s.dirs.Workspace} }},
		{"dot", "given as a dot", func(*scene) roles.Values { return roles.Values{roles.Path: "."} }},
		{"empty-path", "given as an empty string", func(*scene) roles.Values { return roles.Values{roles.Path: ""} }},
		{"no-path", "that is not given", func(*scene) roles.Values { return roles.Values{roles.Path: roles.Omitted} }},
	} {
		add(root.id, root.about, func(s *scene) {
			s.putAtRoot("ibex-top.txt", fixtures.PlainSample().Text)
			s.expect(choice(found), omits(s.walk(".", root.values(s)), "ibex-top.txt"))
		})
	}
}
