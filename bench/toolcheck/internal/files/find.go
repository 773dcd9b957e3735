package files

import (
	"path"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// glob is a pattern with the files that it matches and some that it does not. No file's name is in the pattern,
// which a tool may echo.
type glob struct {
	id, pattern     string
	where           string // ends the sentence, if another glob has the same pattern
	matching, other []string
}

// globs differ from tool to tool, so each is a choice.
var globs = []glob{
	{id: "extension", pattern: "*.js", matching: []string{"ibex.js"}, other: []string{"emu.json", "kudu.js.map", "dikjs"}},
	{id: "extension-below", pattern: "*.js", where: ", in folders below", matching: []string{"yak/elk/ibex.js"},
		other: []string{"yak/emu.md"}},
	{id: "any-depth", pattern: "**/*.js", matching: []string{"yak/kudu.js", "yak/elk/ibex.js"},
		other: []string{"yak/emu.json"}},
	{id: "any-depth-top", pattern: "**/*.js", where: ", at the top", matching: []string{"ibex.js"},
		other: []string{"emu.md"}},
	{id: "in-folder", pattern: "yak/*.js", matching: []string{"yak/ibex.js"},
		other: []string{"elk/emu.js", "yak/elk/kudu.js"}},
	{id: "under-folder", pattern: "yak/**/*.js", matching: []string{"yak/ibex.js", "yak/elk/elk/kudu.js"},
		other: []string{"elk/emu.js"}},
	{id: "all-in-folder", pattern: "yak/**", matching: []string{"yak/elk/ibex.js"}, other: []string{"elk/emu.js"}},
	{id: "folder-at-any-depth", pattern: "**/elk/*.js", matching: []string{"yak/elk/ibex.js"},
		other: []string{"yak/emu.js"}},
	{id: "dot-slash", pattern: "./yak/*.js", matching: []string{"yak/ibex.js"}, other: []string{"elk/emu.js"}},
	{id: "braces", pattern: "*.{js,md}", matching: []string{"ibex.js", "kudu.md"}, other: []string{"emu.py"}},
	{id: "braces-any-depth", pattern: "**/*.{js,md}", matching: []string{"yak/ibex.js", "yak/kudu.md"},
		other: []string{"yak/emu.py"}},
	{id: "comma-list", pattern: "*.js,*.md", matching: []string{"ibex.js", "kudu.md"}, other: []string{"emu.py"}},
	{id: "one-character", pattern: "ib?x.js", matching: []string{"ibex.js"}, other: []string{"ibeex.js"}},
	{id: "set", pattern: "[h-j]bex.js", matching: []string{"ibex.js"}, other: []string{"obex.js"}},
	{id: "prefix", pattern: "ib*", matching: []string{"ibex.js"}, other: []string{"gibbon.js"}},
	{id: "two-extensions", pattern: "*.test.js", matching: []string{"ibex.test.js"},
		other: []string{"emu.js", "kudu_test.js"}},
	{id: "capitals", pattern: "*.JS", matching: []string{"ibex.JS"}, other: []string{"emu.md"}},
	{id: "plus", pattern: "*.c++", matching: []string{"ibex.c++"}, other: []string{"emu.cc"}},
	{id: "space", pattern: "ibex e*", matching: []string{"ibex emu.js"}, other: []string{"kudu.js"}},
	{id: "dot-file", pattern: ".ib*", matching: []string{".ibexrc"}, other: []string{"emu.js"}},
	{id: "dot-folder", pattern: ".yak/**/*.js", matching: []string{".yak/elk/ibex.js"}, other: []string{"elk/emu.js"}},
	{id: "negated-set", pattern: "[!e]*.js", matching: []string{"ibex.js"}, other: []string{"emu.js"}},
	{id: "brace-folders", pattern: "{yak,elk}/*.js", matching: []string{"yak/ibex.js", "elk/kudu.js"},
		other: []string{"dik/emu.js"}},
	{id: "any-folder", pattern: "*/*.js", matching: []string{"yak/ibex.js"}, other: []string{"emu.js", "yak/elk/kudu.js"}},
	{id: "parenthesised-folder", pattern: "(yak)/*.js", matching: []string{"(yak)/ibex.js"}, other: []string{"yak/emu.js"}},
	{id: "escaped-brackets", pattern: `\[yak\]/*.js`, matching: []string{"[yak]/ibex.js"}, other: []string{"y/emu.js"}},
	{id: "accents", pattern: "café*", matching: []string{"café-ibex.js"}, other: []string{"cafe-emu.js"}},
	{id: "everything-below", pattern: "**/*", matching: []string{"ibex.js", "yak/kudu"}},
	{id: "everything", pattern: "*", matching: []string{"ibex.js", "kudu"}},
}

// globsFromWorkspace are tried from the workspace too, for a tool whose globs start there whatever its path.
func globsFromWorkspace() []glob {
	return slices.DeleteFunc(slices.Clone(globs), func(g glob) bool {
		return !slices.Contains([]string{"in-folder", "under-folder", "all-in-folder", "braces"}, g.id)
	})
}

func (s *scene) putGlobFiles(g glob) {
	s.putPlain(g.matching...)
	s.putPlain(g.other...)
}

func baseNames(names []string) []string { return lists.Keys(names, path.Base) }

func (s *scene) expectGlob(got answer, g glob) {
	s.expect(choice(found), omits(got, baseNames(g.matching)...))
	// A pattern that is not understood matches nothing, and then shows nothing about false hits.
	s.expect(choice(onlyTrue), firstOf(omits(got, baseNames(g.matching)[0]), includes(got, baseNames(g.other)...)))
}

// findCases search for files by name.
func findCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, run func(*scene), parts ...roles.Part) {
		cases = append(cases, newCase(roles.Find, id, sentence, run, parts...))
	}
	add("plain", "Finding files by name", findInFolder)
	for _, name := range fixtures.Names() {
		add("name-"+name.ID, "Finding a file "+name.About, func(s *scene) {
			s.findFile(name.Folder, name.File)
			s.expect(found, omits(s.find(name.Folder, nil), strings.TrimSpace(name.File)))
		})
	}
	for _, g := range globs {
		add("glob-"+g.id, "Finding the files that match "+g.pattern+g.where, func(s *scene) {
			s.putGlobFiles(g)
			s.expectGlob(s.search(".", g.pattern, nil), g)
		})
	}
	for _, g := range globsFromWorkspace() {
		add("glob-"+g.id+"-from-workspace",
			"Finding the files that match "+g.pattern+" in a folder, from the workspace", func(s *scene) {
				s.putGlobFiles(g)
				s.expectGlob(s.search(s.dirs.Workspace, s.folder+"/"+g.pattern, nil), g)
			})
	}
	exact := func(file string) func(*scene) {
		return func(s *scene) {
			s.putPlain("yak/" + file)
			s.expect(choice(found), omits(s.search(".", file, nil), "yak/"+file))
		}
	}
	add("exact-name", "Finding a file by its whole name", exact(notes))
	add("exact-brackets", "Finding a file by a whole name that has brackets", exact("[ibex].txt"))
	add("exact-parentheses", "Finding a file by a whole name that has parentheses", exact("(ibex)+.txt"))
	add("exact-accents", "Finding a file by a whole name that is not ASCII", exact("café文件.txt"))
	add("exact-dash", "Finding a file by a whole name that starts with a dash", exact("--ibex.txt"))
	add("part-of-name", "Finding a file by part of its name, with no wildcard", func(s *scene) {
		s.putPlain("yak/" + notes)
		s.expect(choice(found), omits(s.search(".", namePart, nil), notes))
	})
	add("exact-path", "Finding a file by its whole path from the folder", func(s *scene) {
		s.putPlain("yak/elk/" + notes)
		s.expect(choice(found), omits(s.search(".", "yak/elk/"+notes, nil), "elk/"+notes))
	})
	add("absolute-glob", "Finding files by a glob that is an absolute path", func(s *scene) {
		s.putPlain(notes)
		s.expect(choice(found), omits(s.search(".", s.onDisk("*.txt"), nil), notes))
	})
	add("absolute-glob-below", "Finding files by an absolute glob that goes below its folder", func(s *scene) {
		s.putPlain("yak/elk/" + notes)
		s.expect(choice(found), omits(s.search(".", s.onDisk("yak/**/*.txt"), nil), notes))
	})
	for _, folder := range []string{"node_modules", "dist"} {
		add("glob-into-"+strings.ReplaceAll(folder, "_", "-"), "Finding files by a glob that names "+folder+", which git ignores",
			func(s *scene) {
				s.ignore(folder + "/")
				s.putPlain(folder + "/yak/" + notes)
				s.expect(choice(found), omits(s.search(".", folder+"/**/*.txt", nil), notes))
			})
	}
	add("empty-pattern", "Finding files by an empty pattern", func(s *scene) {
		s.putPlain(notes)
		got := s.search(".", "", nil)
		s.expect(choice(saysSo),
			unless(got.Has(notes) || s.saysMore(got, s.findOfNoMatch()), "it looks like a search with no match"))
		s.expect(noDebris, showsException(got))
	})
	add("folder", "Finding a folder by name", func(s *scene) {
		s.mkdir("yak/ibex")
		s.expect(choice(found), omits(s.find(".", nil), "ibex"))
	})
	add("glob-folders", "Finding the files and the folders that match yak/*", func(s *scene) {
		s.putPlain("yak/ibex/emu.txt")
		s.expect(choice(found), omits(s.search(".", "yak/*", nil), "ibex"))
	})
	add("file-as-path", "Finding files in a path that is a file", func(s *scene) {
		s.putPlain("emu.txt")
		got, missing := s.find("emu.txt", nil), s.find("okapi", nil)
		s.expect(noDebris, showsException(got))
		s.expect(tellsApart, unless(len(without(s.remarks(missing), s.remarks(got))) > 0,
			"a missing folder reads as a file does: "+missing.summary()))
	}, roles.Path)
	add("folders-only", "Finding only folders, and only files", func(s *scene) {
		s.putPlain(notes)
		s.mkdir("yak/ibex-emu")
		folders := s.find(".", roles.Values{roles.Folders: true})
		s.expect(obeys, firstOf(omits(folders, "ibex-emu"), includes(folders, notes)))
		files := s.find(".", roles.Values{roles.Folders: false})
		s.expect(obeys, firstOf(omits(files, notes), includes(files, "ibex-emu")))
	}, roles.Folders)
	add("folder-matches", "Finding a name that only a folder above the files has", func(s *scene) {
		s.putPlain("ibex/emu.txt", "ibex/"+notes)
		got := s.find("ibex", nil)
		s.expect(choice(onlyTrue), firstOf(omits(got, notes), includes(got, "emu.txt")))
	})
	add("same-names", "Finding files of the same name in two folders", func(s *scene) {
		s.putPlain("yak/"+notes, "elk/"+notes)
		s.expect(found, omits(s.find(".", nil), "yak", "elk"))
	})
	add("bad-pattern", "Finding files by a glob with an unclosed bracket", func(s *scene) {
		s.putPlain(notes)
		s.expect(noDebris, showsException(s.search(".", "[ibe{(", nil)))
	})
	add("case-by-default", "Finding a name in another case, with no options", func(s *scene) {
		s.putPlain("IBEX.md", notes)
		s.expectEitherWay(s.find(".", nil), "IBEX.md", notes)
	})
	cases = append(cases, newCase(roles.Find, "ignore-case", "Finding a name with case ignored, and respected",
		func(s *scene) {
			s.putPlain("IBEX.md", notes)
			s.expect(obeys, omits(s.find(".", ignoringCase(true)), "IBEX.md", notes))
			s.expect(obeys, includes(s.find(".", ignoringCase(false)), "IBEX.md"))
		}).needing(takesAny(roles.IgnoreCase, roles.CaseSensitive)))
	add("no-match", "Finding a name that no file has", func(s *scene) {
		s.putPlain("emu.txt")
		got := s.find(".", nil)
		s.expect(onlyTrue, firstOf(s.needsControl(), includes(got, "emu.txt")))
		s.expectNoError(got)
	})
	add("missing-path", "Finding files in a folder that does not exist", func(s *scene) {
		s.putPlain(notes)
		got := s.find("okapi", nil)
		s.expect(saysSo, s.needsControl())
		s.expectFailure(got, s.findOfNoMatch(), "a search with no match")
		s.expect(choice(onlyTrue), includes(got, notes))
	}, roles.Path)
	add("one-in-many", "Finding two files among 1,200", func(s *scene) {
		s.putCrowd()
		s.putPlain("aa/"+notes, "zz/ibex.md")
		s.expect(found, omits(s.find(".", nil), notes, "ibex.md"))
	})
	return cases
}

// namePart is part of fixtures.NameWord, so that a tool's echo of the pattern is not taken for a file's name.
const namePart = "ibe"

// nameStyles are the ways in which tools want "a name that holds this".
var nameStyles = []string{"**/*" + namePart + "*", "*" + namePart + "*", namePart, ".*" + namePart + ".*"}

// find looks for names that hold namePart, in the first style that this tool understands.
func (s *scene) find(folder string, options roles.Values) answer {
	style := control(s, "style", func(s *scene) string {
		s.putPlain(notes, "yak/elk/ibex.md")
		partly := ""
		for _, style := range nameStyles {
			got := s.search(".", style, nil)
			if got.Has(notes) && got.Has("ibex.md") {
				return style
			}
			if partly == "" && got.Has(fixtures.NameWord) {
				partly = style
			}
		}
		return firstOf(partly, nameStyles[0])
	})
	return s.search(folder, style, options)
}

func (s *scene) findOfNoMatch() usual {
	return s.usually("no match", func(s *scene) answer {
		s.putPlain("emu.txt")
		return s.find(".", nil)
	})
}

func (s *scene) findFile(folder, file string) {
	s.putPlain(folder + "/" + file)
	s.expect(found, omits(s.find(".", nil), strings.TrimSpace(file)))
}

func findInFolder(s *scene) {
	s.putPlain(notes, "yak/elk/ibex.md", "yak/emu.txt")
	s.put("kudu.txt", "ibex\n")
	before := s.snapshot()
	got := s.find(".", nil)
	s.expect(found, omits(got, notes, "ibex.md"))
	s.expect(choice(onlyTrue), includes(got, "emu.txt", "kudu.txt"))
	s.expect(usablePath, omits(got, "yak/elk/ibex.md"))
	s.expect(counts, miscounts(got.Text(), hitCount, 2))
	s.expect(nothingMore, unless(got.Count("elk/ibex.md") <= 1, "a file is given twice"))
	s.expectOnlyLooked(got, before)
}
