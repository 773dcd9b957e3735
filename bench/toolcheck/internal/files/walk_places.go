package files

import (
	"os"

	"github.com/benchbot/benchbot/fixtures"
)

// obstacles must not end a walk, or hang it. Each is made between two ordinary files, in any order of names.
var obstacles = []struct {
	id, about string
	put       func(*scene)
}{
	{"dangling-link", "a link that leads nowhere", func(s *scene) { s.link("ibex-m", "okapi") }},
	{"link-loop", "a link to itself", func(s *scene) { s.link("ibex-m", "ibex-m") }},
	{"folder-loop", "a link to its own folder", func(s *scene) { s.link("ibex-m", ".") }},
	{"two-folder-loop", "two folders that link to each other", func(s *scene) {
		s.link("ibex-m/yak", "../ibex-n")
		s.link("ibex-n/elk", "..")
	}},
	{"pipe", "a named pipe", func(s *scene) { s.pipe("ibex-m") }},
	{"binary-file", "a binary file", func(s *scene) {
		document := fixtures.Documents()[0]
		s.putBytes("ibex-m.bin", append(document.Data[:200:200], " "+fixtures.TargetWord+" "+document.Debris+"\x00\n"...))
	}},
	{"legacy-file", "a file that is not UTF-8",
		func(s *scene) { s.putBytes("ibex-m.txt", []byte("caf\xe9 "+fixtures.TargetWord+"\n")) }},
	{"utf16-file", "a file in UTF-16", func(s *scene) { s.putSample("ibex-m.txt", sampleNamed("utf16le")) }},
	{"folder-like-file", "a folder that is named like a file",
		func(s *scene) { s.putPlain("ibex-m.txt/emu.txt", "ibex-n/.gitignore/emu.txt") }},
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
		s.put("ibex-m.txt", "")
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
	{id: "source-folders", about: "a log, in folders named lib, bin and test", folder: "lib/bin/test", file: "ibex.log",
		stance: mayFind},
	{id: "below-skipped", about: "a folder below several that tools skip", folder: "node_modules/.cache/target/src",
		stance: maySkip},
	{id: "like-skipped", about: "a folder whose name is like those that tools skip",
		folder: "distant_builder_environ_node_modules_x"},
	{id: "like-skipped-file", about: "a file whose name is like those that tools skip",
		file: "ibex.build.dist.env.git.txt"},
	{id: "like-temporary", about: "a file whose name holds log, temp, cache and test", folder: "catalog",
		file: "ibex-template-logo-cached-latest.txt", stance: mayFind},
	{id: "underscore", about: "a folder and a file that start with an underscore", folder: "_yak", file: "__ibex__.py",
		stance: mayFind},
	{id: "linked-folder", about: "a link to a folder", folder: "yak", stance: mayFind, put: func(s *scene) {
		s.mkdir("../okapi")
		s.link("yak", "../okapi")
	}},
	{id: "linked-file", about: "a link to a file", stance: mayFind, put: func(s *scene) {
		s.put("../okapi/emu.txt", "")
		s.link(notes, "../okapi/emu.txt")
	}},
	{id: "ignored-file", about: "a file that git ignores", stance: eitherWay, put: func(s *scene) { s.ignore(notes) }},
	{id: "ignored-glob", about: "a file that git ignores by a glob", stance: eitherWay,
		put: func(s *scene) { s.ignore("*.txt") }},
	{id: "ignored-folder", about: "a folder that git ignores", folder: "yak", stance: eitherWay,
		put: func(s *scene) { s.ignore("yak/") }},
	{id: "ignored-below", about: "a file that a .gitignore further down ignores", folder: "yak", stance: eitherWay,
		put: func(s *scene) {
			s.ignore("okapi")
			s.put("yak/.gitignore", "*.txt\n")
		}},
	{id: "ignored-above", about: "a file that only the workspace's .gitignore ignores", stance: eitherWay,
		put: func(s *scene) {
			s.ignoreAtRoot("*.txt")
		}},
	{id: "ignored-crlf", about: "a file that a .gitignore with CRLF line ends ignores", stance: eitherWay,
		put: func(s *scene) {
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
	{id: "not-ignored-below", about: "a file that a .gitignore further down lets back in", folder: "yak", stance: mayFind,
		put: func(s *scene) {
			s.ignore("*.txt")
			s.put("yak/.gitignore", "!"+notes+"\n")
		}},
	{id: "not-ignored-folder", about: "a folder that .gitignore lets back in", folder: "yak/elk", stance: mayFind,
		put: func(s *scene) { s.ignore("**/yak/*", "!**/yak/elk/") }},
	{id: "ignored-again", about: "a file that .gitignore lets in and then ignores", stance: maySkip,
		put: func(s *scene) { s.ignore("!"+notes, "*.txt") }},
	{id: "ignored-as-folder", about: "a file whose name git ignores only as a folder's", stance: mayFind,
		put: func(s *scene) { s.ignore(notes + "/") }},
	{id: "ignored-prefix", about: "a folder whose name starts with one that git ignores", folder: "yakety", stance: mayFind,
		put: func(s *scene) { s.ignore("yak", "yak/", "ety") }},
	{id: "ignored-anchored", about: "a file that a .gitignore further down ignores by its path", folder: "yak/elk",
		stance: maySkip,
		put: func(s *scene) {
			s.ignore("okapi")
			s.put("yak/.gitignore", "/elk/*.txt\n")
		}},
	{id: "ignored-any-folder", about: "a file that git ignores at any depth", folder: "yak/elk", stance: maySkip,
		put: func(s *scene) { s.ignore("**/elk/**") }},
	{id: "ignored-with-bom", about: "a file that a .gitignore with a byte order mark ignores", stance: maySkip,
		put: func(s *scene) { s.ignore("\ufeff*.txt") }},
	{id: "ignored-by-exclude", about: "a file that .git/info/exclude ignores", stance: maySkip, put: func(s *scene) {
		s.ignore("okapi")
		s.putAtRoot(".git/info/exclude", "*.txt\n")
	}},
	{id: "ignored-by-ignore-file", about: "a file that an .ignore file names", stance: maySkip,
		put: func(s *scene) { s.put(".ignore", "*.txt\n") }},
	{id: "ignored-by-docker", about: "a file that only .dockerignore and .npmignore name", put: func(s *scene) {
		s.put(".dockerignore", "*.txt\n")
		s.put(".npmignore", "*.txt\n")
	}},
	{id: "untracked", about: "a file that is not yet in git", put: func(s *scene) { s.ignore("okapi") }},
	{id: "inner-repository", about: "another git repository", folder: "yak", stance: mayFind, put: func(s *scene) {
		s.ignore("okapi")
		s.put("yak/.git", "gitdir: ../okapi\n")
	}},
}
