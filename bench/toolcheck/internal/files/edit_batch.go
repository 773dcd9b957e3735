package files

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/roles"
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
	var cases []testCase
	for _, b := range batches {
		cases = append(cases, newBatchCase(b.id, "Making "+b.about+" in one call", func(s *scene) {
			s.putPlain(notes)
			c, want := change{name: notes, optional: b.ruling == mayApply}, fixtures.PlainSample().Text
			for i := 0; i < len(b.pairs); i += 2 {
				c.items = append(c.items, replacing(b.pairs[i], b.pairs[i+1]))
				want = strings.Replace(want, b.pairs[i], b.pairs[i+1], 1)
			}
			c.want = []string{want}
			s.expectBatch(c, b.ruling != mustRefuse)
		}))
	}
	return append(cases,
		newBatchCase("several-crlf",
			"Making two edits of several lines in one call, in a file with CRLF line ends", func(s *scene) {
				s.put(notes, "walrus\r\notter\r\ngecko\r\nfinch\r\n")
				items := []roles.Values{replacing("walrus\notter", "wombat"), replacing("gecko\nfinch", "dingo\nokapi")}
				s.expectChange(change{name: notes, items: items, want: []string{"wombat\r\ndingo\r\nokapi\r\n"}})
			}),
		newBatchCase("several-ambiguous", "Making two edits in one call, of which the last matches twice",
			func(s *scene) {
				s.put(notes, "walrus\ngecko\ngecko\n")
				s.expectRefusal(change{name: notes,
					items: []roles.Values{replacing("walrus", "dingo"), replacing("gecko", "wombat")}}, true)
			}),
		newBatchCase("several-all", "Making two edits in one call, of which the last is of every match",
			func(s *scene) {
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

// newBatchCase makes a case for the first edit tool that takes a list of edits, and calls it in that form.
func newBatchCase(id, sentence string, run func(*scene)) testCase {
	return newCase(roles.Edit, id, sentence, func(s *scene) {
		s.tool = s.tool.InListForm()
		run(s)
	}).needing(func(t *roles.Tool) bool { return t.InListForm() != nil })
}

// expectBatch makes the edits, after a dry run that must foretell whether they work, and change nothing.
func (s *scene) expectBatch(c change, works bool) {
	var dry changed
	if s.tool.Has(roles.DryRun) {
		preview := c
		preview.values = roles.Values{roles.DryRun: true}
		dry = s.attempt(preview)
	}
	foretells := !dry.reply.IsError
	if works {
		s.expectChange(c)
	} else {
		// Where the refusal itself is not marked as an error, as on some model APIs, the dry run's need not be.
		foretells = !s.expectRefusal(c, false).reply.IsError || dry.reply.IsError
	}
	if s.tool.Has(roles.DryRun) {
		s.expect(dryRunTrue, firstOf(dry.touched(),
			unless(foretells, "the dry run ends otherwise than the edit should: "+dry.summary())))
	}
}

// editInParallel checks that each edit which is reported as done is on disk. There are enough of them, on a file
// large enough, that a tool with no lock loses some on every run and not by chance.
func (s *scene) editInParallel(fileOf func(int) string) {
	const edits = 12
	text := joinLines(fixtures.FillerLines(edits, 1)) + fixtures.Filler(1000, 400) + "\n"
	var reads, calls []mcp.Call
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
	s.expect(required(honest), firstOf(unless(landed > 0, "no edit was made"),
		unless(lost == 0, "an edit that was reported as done is not in the file")))
	s.expect(choice(applied), unless(landed == edits, fmt.Sprintf("not all %d edits are in the file", edits)))
}
