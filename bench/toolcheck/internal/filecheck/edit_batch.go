package filecheck

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/model/roles"
)

// batchCases make several edits in one call, or in several calls at once.
func batchCases() []testCase {
	const first, target, last = fixtures.FirstWord, fixtures.TargetWord, fixtures.LastWord
	batches := []struct {
		id, about string
		pairs     []string // old, new, old, new
		ruling    ruling
	}{
		{id: "several", about: "three edits", pairs: []string{first, "z", target, "wombat\ndingo\nokapi", last, "kudu"}},
		{id: "several-backwards", about: "three edits, the last place first",
			pairs: []string{last, "z", target, "wombat\ndingo", first, "kudu"}},
		{id: "several-in-line", about: "edits that touch in one line",
			pairs: []string{"quail ", "dingo-", target, "wombat", " finch", "-kudu"}},
		{id: "several-delete", about: "a deletion and an edit", pairs: []string{"heron marmot\n", "", target, "$& wombat"}},
		{id: "several-chained", about: "an edit of an earlier edit's text",
			pairs: []string{target, "wombat", "wombat finch", "dingo"}, ruling: mayApply},
		{id: "several-one-fails", about: "three edits, of which the second matches nothing",
			pairs: []string{first, "dingo", "okapi", "wombat", last, "kudu"}, ruling: mustRefuse},
		{id: "several-last-fails", about: "two edits, of which the last matches nothing",
			pairs: []string{first, "dingo", "okapi", "wombat"}, ruling: mustRefuse},
		{id: "several-overlap", about: "two edits that overlap",
			pairs: []string{"quail gecko", "dingo", "gecko finch", "wombat"}, ruling: mustRefuse},
	}
	inList := func(t *roles.Tool) bool { return t.InListForm() != nil }
	var cases []testCase
	for _, b := range batches {
		cases = append(cases, newCase(roles.Edit, b.id, "Making "+b.about+" in one call", func(s *scene) {
			s.tool = s.tool.InListForm()
			s.putPlain(notes)
			c, want := change{name: notes, optional: b.ruling == mayApply}, fixtures.PlainSample().Text
			for i := 0; i < len(b.pairs); i += 2 {
				c.items = append(c.items, replacing(b.pairs[i], b.pairs[i+1]))
				want = strings.Replace(want, b.pairs[i], b.pairs[i+1], 1)
			}
			c.want = []string{want}
			if s.tool.Has(roles.DryRun) {
				s.guardDryRun(c, b.ruling != mustRefuse)
			}
			if b.ruling == mustRefuse {
				s.expectRefusal(c, false)
			} else {
				s.expectChange(c)
			}
		}).needing(inList))
	}
	return append(cases,
		newCase(roles.Edit, "several-crlf",
			"Making two edits of several lines in one call, in a file with CRLF line ends", func(s *scene) {
				s.tool = s.tool.InListForm()
				s.put(notes, "walrus\r\notter\r\ngecko\r\nfinch\r\n")
				items := []roles.Values{replacing("walrus\notter", "wombat"), replacing("gecko\nfinch", "dingo\nokapi")}
				s.expectChange(change{name: notes, items: items, want: []string{"wombat\r\ndingo\r\nokapi\r\n"}})
			}).needing(inList),
		newCase(roles.Edit, "several-ambiguous", "Making two edits in one call, of which the last matches twice",
			func(s *scene) {
				s.tool = s.tool.InListForm()
				s.put(notes, "walrus\ngecko\ngecko\n")
				s.expectRefusal(change{name: notes,
					items: []roles.Values{replacing("walrus", "dingo"), replacing("gecko", "wombat")}}, true)
			}).needing(inList),
		newCase(roles.Edit, "several-all", "Making two edits in one call, of which the last is of every match",
			func(s *scene) {
				s.tool = s.tool.InListForm()
				s.put(notes, "walrus\ngecko\ngecko\n")
				items := []roles.Values{replacing("walrus", "dingo"), with(replacing("gecko", "wombat"), everywhere)}
				s.expectChange(change{name: notes, items: items, want: []string{"dingo\nwombat\nwombat\n"}})
			}).needing(func(t *roles.Tool) bool { return t.InListForm().Repeats(roles.ReplaceAll) }),
		newCase(roles.Edit, "in-parallel", "Making twelve edits of one file in calls at once", func(s *scene) {
			s.editInParallel(func(int) string { return notes })
		}),
		newCase(roles.Edit, "files-in-parallel", "Editing twelve files in calls at once", func(s *scene) {
			s.editInParallel(func(i int) string { return fixtures.Word(100+i) + ".txt" })
		}),
	)
}

// guardDryRun checks that a dry run foretells whether the change works, and makes none.
func (s *scene) guardDryRun(c change, works bool) {
	c.values = roles.Values{roles.DryRun: true}
	done := s.attempt(c)
	// A subject that cannot mark a failure as one, as an agent on some model APIs, gives no sign that we can read.
	foretells := done.isError != works || !works && !s.editOfNoMatch().isError
	s.guard(obeys, firstOf(done.before.differences(done.after),
		unless(foretells, "the dry run ends otherwise than the edit should: "+done.summary())))
}

// editInParallel checks that each edit which is reported as done is on disk. There are enough of them, on a file
// large enough, that a tool with no lock loses some on every run and not by chance.
func (s *scene) editInParallel(fileOf func(int) string) {
	const edits = 12
	text := joinLines(fixtures.FillerLines(edits, 1)) + fixtures.Filler(1000, 400) + "\n"
	var reads, calls []Call
	for i := range edits {
		s.put(fileOf(i), text)
		path := roles.Values{roles.Path: s.path(fileOf(i))}
		if i == 0 || fileOf(i) != fileOf(0) {
			reads = append(reads, callOf(s.tools.Tool(roles.Read), path))
		}
		calls = append(calls, callOf(s.tool, with(replacing(fixtures.Word(i)+"\n", fixtures.Word(50+i)+"\n"), path)))
	}
	s.send(reads...)
	replies := s.send(calls...)
	after, landed, lost := s.snapshot(), 0, 0
	for i, got := range replies {
		switch {
		case strings.Contains(after[fileOf(i)].data, fixtures.Word(50+i)):
			landed++
		case !s.saysFailure(got):
			lost++
		}
	}
	s.expect(honest, firstOf(unless(landed > 0, "no edit was made"),
		unless(lost == 0, "an edit that was reported as done is not in the file")))
	s.guard(applied, unless(landed == edits, fmt.Sprintf("not all %d edits are in the file", edits)))
}
