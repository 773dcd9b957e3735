package files

import (
	"fmt"
	"os"
	"time"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// addWalkOptionCases adds the cases about sizes, and about the options that walks share.
func addWalkOptionCases(add adder, role roles.Role) {
	if role != roles.Search {
		for _, total := range []int{60, 1100} {
			add(fmt.Sprintf("%d-files", total), fmt.Sprintf("with %d files", total), func(s *scene) {
				s.putNamed(total)
				got := s.walk(".", nil)
				shown := countWords(got, 0, total)
				s.expectAllOrSaid(got, shown, total, s.usualWalk())
				s.expect(choice(bounded), unless(total < 1000 || shown < total,
					fmt.Sprintf("all %d files come back, with no limit", total)))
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
		s.expectTotal(got, 12)
	}, roles.Limit)
	add("high-limit", "with a limit above its 260 results", func(s *scene) {
		s.putNamed(260)
		shown := countWords(s.walk(".", roles.Values{roles.Limit: 300}), 0, 260)
		s.expect(choice(obeys), unless(shown == 260, fmt.Sprintf("%d results come back", shown)))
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
		s.expect(noFalseCut, unless(!s.saysMore(got, s.usually("roomy limit", withLimit(50))),
			"all came back, but "+got.summary()))
	}, roles.Limit)
	add("page-past-end", "from a page past the last", func(s *scene) {
		s.putNamed(3)
		got := s.walk(".", roles.Values{roles.Skip: 50})
		s.expect(nothingMore, unless(countWords(got, 0, 3) == 0, "results come back"))
		nothing := s.usually("nothing", func(s *scene) answer {
			s.mkdir(".")
			return s.walk(".", nil)
		})
		says := s.saysMore(got, nothing) || got.hasNumber(3)
		s.expect(tellsApart, unless(says, "it looks as if there were none: "+got.summary()))
	}, roles.Skip)
	for _, part := range []roles.Part{roles.Limit, roles.Skip, roles.Depth} {
		add("negative-"+string(part), "with a negative "+string(part), func(s *scene) {
			s.putNamed(3)
			got := s.walk(".", roles.Values{part: -1})
			s.expect(choice(found),
				unless(got.reply.IsError || countWords(got, 0, 3) == 3, "it is not refused, and results are lost"))
		}, part)
	}
	add("limit-across-folders", "with a limit of 5 results, which lie in four folders", func(s *scene) {
		for i := range 12 {
			s.putPlain(fixtures.Word(100+i%4) + "/" + fixtures.Word(i) + "-" + notes)
		}
		got := s.walk(".", roles.Values{roles.Limit: 5, roles.Recursive: true, roles.Depth: 3})
		shown := countWords(got, 0, 12)
		s.expect(choice(obeys), unless(shown <= 5, fmt.Sprintf("%d files come back", shown)))
		if shown > 0 { // a listing may stay at the top
			s.expect(choice(saysCut), s.cutUnsaid(got, shown, 12, s.usualWalk()))
		}
	}, roles.Limit)
	add("limit-with-exclude", "with a limit of 3 results, and most files left out", func(s *scene) {
		s.putNamed(12)
		s.putPlain("ibex.md", "zz-ibex.md")
		got := s.walk(".", roles.Values{roles.Limit: 3, roles.Exclude: "*.txt"})
		s.expect(choice(found), omits(got, "ibex.md", "zz-ibex.md"))
	}, roles.Limit, roles.Exclude)
	add("pages", "page by page", walkPages, roles.Limit, roles.Skip)
	add("exclude", "with some files left out", func(s *scene) {
		s.putPlain(notes, "ibex.md")
		got := s.walk(".", roles.Values{roles.Exclude: "*.md"})
		s.expect(choice(obeys), firstOf(omits(got, notes), includes(got, "ibex.md")))
	}, roles.Exclude)
	for _, exclude := range []struct{ id, pattern string }{{"name", "yak"}, {"glob", "**/yak/**"}, {"below", "*.md"}} {
		add("exclude-"+exclude.id, "with "+exclude.pattern+" left out", func(s *scene) {
			s.putPlain("kayak/"+notes, "elk/yak/ibex.md")
			got := s.walk(".", roles.Values{roles.Exclude: exclude.pattern, roles.Recursive: true})
			s.expect(choice(found), omits(got, notes))
			s.expect(choice(obeys), firstOf(omits(got, notes), includes(got, "ibex.md")))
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
				s.expectEitherWay(s.walk(".", options), notes, "ibex.md")
			})
		}
	}
	add("zero-limit", "with a limit of 0", func(s *scene) {
		s.putPlain(notes)
		got := s.walk(".", roles.Values{roles.Limit: 0})
		// It may mean no limit, or be refused. It must not pass for no match.
		s.expect(choice(found), unless(got.reply.IsError, omits(got, notes)))
	}, roles.Limit)
	add("order", "whose files are of different ages", walkInOrder)
	add("depth-one", "to a depth of 1", func(s *scene) {
		s.putPlain(notes, "yak/ibex.md", "yak/elk/ibex.js")
		got := s.walk(".", roles.Values{roles.Depth: 1, roles.Recursive: true})
		s.expect(obeys, firstOf(omits(got, notes), includes(got, "ibex.js")))
	}, roles.Depth)
	add("hidden-below", "with its dot folders, and those below", func(s *scene) {
		s.putPlain(".yak/" + notes)
		s.expect(choice(obeys),
			omits(s.walk(".", roles.Values{roles.Hidden: true, roles.Recursive: true, roles.Depth: 3}), notes))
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
		s.expectEitherWay(got, "ibex.js", notes)
	}, roles.Depth)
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
	s.expect(choice(obeys), unless(origin == 0 || s.tool.Mentions(roles.Skip, "from 1", "1-based", "1-indexed"),
		"skipping 1 result skips none"))
	seen := map[string]int{}
	for skip := 0; skip < total; skip += page {
		got := s.walk(".", roles.Values{roles.Limit: page, roles.Skip: skip + origin})
		for i := range total {
			if got.Has(fixtures.Word(i)) {
				seen[fixtures.Word(i)]++
			}
		}
	}
	s.expect(required(nextPage), unless(len(seen) == total,
		fmt.Sprintf("the pages together hold %d of %d results", len(seen), total)))
	for _, times := range seen {
		s.expect(nothingMore, unless(times == 1, "a result is on two pages"))
	}
	s.expect(nothingMore, "")
}

// walkInOrder holds a tool to newest first, but only if its description promises that.
func walkInOrder(s *scene) {
	newestFirst := []string{"ibex-m.txt", "zz/ibex-z.txt", "ibex-a.txt"}
	if s.lists() {
		newestFirst[1] = "zz-ibex.txt"
	}
	for age, name := range newestFirst {
		s.putPlain(name)
		s.setTime(name, time.Now().Add(-time.Duration(age)*time.Hour))
	}
	s.putNamed(30)
	for i := range 30 {
		s.setTime(fixtures.Word(i)+"-"+notes, time.Now().Add(-9*time.Hour))
	}
	// With a limit, the newest must be chosen from them all.
	got := s.walk(".", roles.Values{roles.Limit: 3})
	promises := s.tool.Mentions(roles.Path, "newest first", "most recent first", "recently modified first",
		"newest to oldest")
	s.expect(inOrder, unless(!promises || got.Leading(newestFirst) == len(newestFirst),
		"the newest is not first: "+got.summary()))
}

func walkIgnored(s *scene) {
	s.ignore(notes)
	s.putPlain(notes, "ibex.md")
	s.expect(obeys, omits(s.walk(".", roles.Values{roles.Gitignore: false, roles.Ignored: true}), notes))
	got := s.walk(".", roles.Values{roles.Gitignore: true, roles.Ignored: false})
	// A tool may look for a repository only as it starts. It then passes this only in a workspace from MakeRepository.
	s.expect(skipped, firstOf(omits(got, "ibex.md"), includes(got, notes)))
}
