package files

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// rangeLines is the length of the file that ranges are read from. No range or count in a case is near it.
const rangeLines = 137

func seeksLines(t *roles.Tool) bool { return t.Has(roles.Range) || startsAtLine(t) }

func boundsLines(t *roles.Tool) bool {
	return seeksLines(t) && t.Has(roles.Range, roles.Count, roles.End)
}

func startsAtLine(t *roles.Tool) bool { return t.Has(roles.Start) && !t.Lines.Bytes }

// rangeCases read part of a file, with each option that the tool has for it.
func rangeCases() []testCase {
	var cases []testCase
	add := func(id, sentence string, suits func(*roles.Tool) bool, run func(*scene)) {
		cases = append(cases, newCase(roles.Read, id, sentence, run).needing(suits))
	}
	span := func(first, count int) func(*scene) {
		return func(s *scene) {
			lines := s.putNumbered()
			s.expectLines(s.readLines(notes, first, count), lines, first, count)
		}
	}
	option := func(part roles.Part, value, first, count int) func(*scene) {
		return func(s *scene) {
			lines := s.putNumbered()
			s.expectLines(s.call(roles.Values{roles.Path: s.path(notes), part: value}), lines, first, count)
		}
	}
	add("range", "Reading lines 41 to 47", boundsLines, span(41, 7))
	add("range-first-line", "Reading only the first line", boundsLines, span(1, 1))
	add("range-one-line", "Reading one line from the middle", boundsLines, span(60, 1))
	add("range-last-line", "Reading only the last line", boundsLines, span(rangeLines, 1))
	add("range-over-end", "Reading a range that runs over the end", boundsLines, span(120, 70))
	add("start-only", "Reading from line 100, with no end given", startsAtLine, func(s *scene) {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: s.startOf(100)})
		s.expectLines(got, lines, 100, rangeLines)
	})
	add("count-only", "Reading with a limit of 5 lines and no start", func(t *roles.Tool) bool {
		return t.Has(roles.Count) && !t.Lines.Bytes
	}, option(roles.Count, 5, 1, 5))
	add("head", "Reading the first 5 lines", takesAny(roles.Head), option(roles.Head, 5, 1, 5))
	add("head-all", "Reading more first lines than there are", takesAny(roles.Head), option(roles.Head, 190, 1, rangeLines))
	add("tail", "Reading the last 5 lines", takesAny(roles.Tail), option(roles.Tail, 5, rangeLines-4, 5))
	add("tail-all", "Reading more last lines than there are", takesAny(roles.Tail), option(roles.Tail, 190, 1, rangeLines))
	add("negative-start", "Reading the last 5 lines by a negative start", func(t *roles.Tool) bool {
		return startsAtLine(t) && t.Lines.FromEnd
	}, option(roles.Start, -5, rangeLines-4, 5))
	add("origin", "Reading from a line whose number counts as the schema says", startsAtLine, readFromOrigin)
	add("past-end", "Reading lines past the end", seeksLines, readPastEnd)
	add("range-after-whole", "Reading a range of a file that was just read whole", boundsLines, func(s *scene) {
		lines := s.putNumbered()
		s.read(notes)
		s.expect(choice(whole), lacks(s.readLines(notes, 41, 7), lines[40:47]))
	})
	add("all-but-last", "Reading all but the last line of a file with no final newline", boundsLines, func(s *scene) {
		lines := fixtures.FillerLines(rangeLines, 2)
		s.put(notes, strings.Join(lines, "\n"))
		got := s.readLines(notes, 1, rangeLines-1)
		s.expectLines(got, lines, 1, rangeLines-1)
		roomy := s.usually("roomy range", func(s *scene) answer {
			s.putNumbered()
			return s.readLines(notes, 1, 190)
		})
		says := s.saysMore(got, roomy) || got.hasNumber(rangeLines)
		s.expect(choice(saysCut), unless(says, "nothing shows that a line is left"))
	})
	add("fraction", "Reading with a count that is no whole number", takesAny(roles.Count, roles.Head), func(s *scene) {
		s.putPlain(notes)
		part := roles.Count
		if !s.tool.Has(part) {
			part = roles.Head
		}
		got := s.call(roles.Values{roles.Path: s.path(notes), part: 1.5})
		s.expectMarked(got)
		s.expect(noDebris, showsException(got))
	})
	add("two-ranges", "Reading two ranges of one file in turn", boundsLines, func(s *scene) {
		lines := s.putNumbered()
		s.readLines(notes, 11, 7)
		s.expectLines(s.readLines(notes, 41, 7), lines, 41, 7)
		s.expectLines(s.readLines(notes, 41, 12), lines, 41, 12)
	})
	add("number-as-text", "Reading from a start that is sent as a string", startsAtLine, func(s *scene) {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: fmt.Sprint(s.startOf(100))})
		s.expect(choice(obeys), lacks(got, lines[99:101]))
		s.expect(nothingMore, unless(!got.Has(lines[98]), "the start is ignored"))
	})
	add("number-as-float", "Reading from a start that is sent as 100.0", startsAtLine, func(s *scene) {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes),
			roles.Start: json.Number(fmt.Sprintf("%d.0", s.startOf(100)))})
		s.expect(choice(obeys), firstOf(lacks(got, lines[99:101]), includes(got, lines[98])))
	})
	for _, part := range []roles.Part{roles.Head, roles.Tail} {
		add(string(part)+"-one-line", fmt.Sprintf("Reading a %s of 1 from a file of one line", part), takesAny(part),
			func(s *scene) {
				s.put(notes, fixtures.FirstWord)
				s.expect(whole, lacks(s.call(roles.Values{roles.Path: s.path(notes), part: 1}),
					[]string{fixtures.FirstWord}))
			})
		add(string(part)+"-of-empty", fmt.Sprintf("Reading the %s of an empty file", part), takesAny(part), func(s *scene) {
			s.put(notes, "")
			s.expectNoError(s.call(roles.Values{roles.Path: s.path(notes), part: 3}))
		})
	}
	add("null-options", "Reading with null for the options", seeksLines, func(s *scene) {
		s.putPlain(notes)
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: nil, roles.Count: nil, roles.End: nil,
			roles.Range: nil})
		s.expect(choice(whole), lacks(got, fixtures.PlainSample().Lines()))
	})
	add("zero-start", "Reading from a start of 0", startsAtLine, func(s *scene) {
		s.putPlain(notes)
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: 0})
		s.expect(choice(whole), unless(got.reply.IsError, lacks(got, fixtures.PlainSample().Lines())))
		s.expect(numbered, misnumbers(got, numberedFrom(1, fixtures.PlainSample().Lines())))
	})
	for _, part := range []roles.Part{roles.Count, roles.Head, roles.Tail} {
		for below, value := range []string{"zero", "negative"} {
			add(fmt.Sprintf("%s-%s", value, part), fmt.Sprintf("Reading with a %s %s", value, part), takesAny(part),
				func(s *scene) {
					s.putPlain(notes)
					got := s.call(roles.Values{roles.Path: s.path(notes), part: -below})
					// It may mean no lines or no limit. Some lines and not others is wrong either way.
					s.expect(choice(whole), lacks(got, fixtures.PlainSample().Lines()))
					s.expect(nothingMore, firstOf(s.needsControl(), includes(got, fixtures.FirstWord, fixtures.LastWord)))
					s.expect(counts, claimsBackwardRange(got))
					s.expect(noDebris, showsException(got))
				})
		}
	}
	add("range-backwards", "Reading a range whose end is before its start", takesAny(roles.End, roles.Range),
		func(s *scene) {
			s.putNumbered()
			got := s.readLines(notes, 47, -5)
			s.expect(markedError, unless(got.reply.IsError, "the result is not marked as an error: "+got.summary()))
		})
	add("range-to-minus-one", "Reading a range that ends at -1", takesAny(roles.Range), func(s *scene) {
		lines := s.putNumbered()
		s.expect(choice(whole),
			lacks(s.call(roles.Values{roles.Path: s.path(notes), roles.Range: []int{130, -1}}), lines[129:]))
	})
	add("end-only", "Reading up to line 5, with no start given", takesAny(roles.End), func(s *scene) {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.End: 5})
		s.expect(choice(obeys), firstOf(lacks(got, lines[:4]), includes(got, lines[9])))
	})
	add("just-past-end", "Reading from the line after the last", seeksLines, func(s *scene) {
		lines := s.putNumbered()
		got := s.readLines(notes, rangeLines+1, 7)
		s.expect(nothingMore, includes(got, lines[0], lines[rangeLines-1]))
		s.expect(choice(saysSo), unless(got.Text() != "", got.summary()))
		s.expect(counts, claimsBackwardRange(got))
		s.expectMarked(got)
	})
	add("range-of-empty", "Reading the first lines of an empty file", seeksLines, func(s *scene) {
		s.put(notes, "")
		s.expectNoError(s.readLines(notes, 1, 7))
	})
	add("byte-range", "Reading from a byte offset", func(t *roles.Tool) bool { return t.Lines.Bytes }, func(s *scene) {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: 40 * (len(lines[0]) + 1)})
		s.expect(whole, lacks(got, lines[40:42]))
		s.expect(nothingMore, unless(!got.Has(lines[39]), "the offset is ignored"))
	})
	for _, ending := range []struct{ id, about, text string }{
		{"line-total", "", "\n"}, {"line-total-no-newline", " with no final newline", ""},
	} {
		cases = append(cases, newCase(roles.Read, ending.id, "Reading the number of lines of a file"+ending.about,
			func(s *scene) { s.readLineTotal(ending.text) }))
	}
	for _, sample := range fixtures.Samples() {
		if sample.Group == fixtures.Contents && sample.ID != "separators" && sample.ID != "cjk" {
			continue
		}
		add("range-"+sample.ID, "Reading two lines of a file "+sample.About, boundsLines, func(s *scene) {
			s.putSample(notes, sample)
			at := traitLine(sample)
			s.expectSampleLines(s.readLines(notes, at, 2), sample, at, 2)
		})
		add("head-"+sample.ID, "Reading the first lines of a file "+sample.About, takesAny(roles.Head), func(s *scene) {
			s.putSample(notes, sample)
			at := traitLine(sample)
			s.expectSampleLines(s.call(roles.Values{roles.Path: s.path(notes), roles.Head: at}), sample, 1, at)
		})
		add("tail-"+sample.ID, "Reading the last lines of a file "+sample.About, takesAny(roles.Tail), func(s *scene) {
			s.readTailOf(sample)
		})
	}
	return cases
}

func (s *scene) putNumbered() []string {
	lines := fixtures.FillerLines(rangeLines, 2)
	s.putLines(notes, lines)
	return lines
}

// startOf returns the start that gives a line. It goes by what the tool does, so that one that counts from the
// wrong origin fails the case about origins and no other.
func (s *scene) startOf(line int) int {
	origin := control(s, "origin", func(s *scene) int {
		lines := s.putNumbered()
		got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: 50})
		switch {
		case got.Has(lines[49]) && !got.Has(lines[48]):
			return 1
		case got.Has(lines[50]) && !got.Has(lines[49]):
			return 0
		}
		return s.tool.Lines.Origin
	})
	return line - 1 + origin
}

// readLines asks for count lines from the first, as nearly as the tool allows.
func (s *scene) readLines(name string, first, count int) answer {
	values := roles.Values{roles.Path: s.path(name)}
	switch {
	case !startsAtLine(s.tool):
		values[roles.Range] = []int{first, first + count - 1}
	case s.tool.Has(roles.End):
		values[roles.Start], values[roles.End] = s.startOf(first), s.startOf(first+count-1)
		// An end that counts from 0 usually excludes its line, as a slice's does.
		if s.tool.Mentions(roles.End, "exclusive", "not included") && !s.tool.Mentions(roles.End, "inclusive") {
			values[roles.End] = s.startOf(first + count)
		}
	default:
		values[roles.Start], values[roles.Count] = s.startOf(first), count
	}
	return s.call(values)
}

// expectLines checks that the answer is count lines from the first, and no others.
func (s *scene) expectLines(got answer, lines []string, first, count int) {
	last := min(len(lines), first+count-1)
	asked := lines[first-1 : last]
	extra := ""
	for _, number := range []int{first - 1, last + 1} {
		if number >= 1 && number <= len(lines) && lines[number-1] != "" && got.Has(firstWordOf(lines[number-1])) {
			extra = fmt.Sprintf("line %d comes back too, though lines %d to %d were asked for", number, first, last)
		}
	}
	missing := lacks(got, asked)
	if held := got.Leading(asked); missing != "" && held >= smallestPageLines && s.saysCut(got, len(lines)) {
		missing, asked = "", asked[:held]
	}
	// A tool may refuse a range that is over its limit for a result.
	mayRefuse := got.reply.IsError && len(joinLines(asked)) > 5*smallestPage
	s.expect(choiceIf(mayRefuse, whole), firstOf(missing, extra))
	s.expect(choice(found), missing)
	if end := first + len(asked) - 1; end < len(lines) && seeksLines(s.tool) {
		s.expect(nextPage, unless(missing != "", s.misleads(got, first, end)))
	}
	if asksFor := first + count - 1; asksFor > len(lines) {
		claim := regexp.MustCompile(fmt.Sprintf(`(?i)\b%d ?(?:-|–|\.\.|to) ?%d\b`, first, asksFor)).FindString(got.Text())
		s.expect(choice(lineTotal),
			unless(claim == "", fmt.Sprintf("it says %q, and the file has %d lines", claim, len(lines))))
	}
	if first > 1 && first+count > len(lines)+1 && len(asked) == len(lines)-first+1 {
		s.expect(noFalseCut, s.claimsMore(got, s.usualRead()))
	}
	if missing == "" && extra == "" {
		s.expect(counts, misstatesPage(got, first+len(asked)-1, len(lines)))
	}
	s.expect(nothingMore, extra)
	s.expect(numbered, misnumbers(got, numberedFrom(first, asked)))
}

func (s *scene) expectSampleLines(got answer, sample fixtures.Sample, first, count int) {
	if sample.Guessed || s.declines(got, sample) {
		// Whether the tool can read the encoding has a case of its own.
		s.expect(choice(whole), lacks(got, sample.Lines()[first-1:first+count-1]))
		return
	}
	s.expectLines(got, sample.Lines(), first, count)
	s.expect(clean, garbles(got, sample.Text))
}

// readTailOf asks for two lines more than it needs, so that a tool which miscounts fails the plain case and not this.
func (s *scene) readTailOf(sample fixtures.Sample) {
	s.putSample(notes, sample)
	lines, at := sample.Lines(), traitLine(sample)
	got := s.call(roles.Values{roles.Path: s.path(notes), roles.Tail: len(lines) - at + 2})
	why := lacks(got, lines[at-1:])
	if why != "" && len(sample.Text) > 2*smallestPage && !got.reply.IsError && s.saysCut(got, len(lines)) {
		why = ""
	}
	s.expect(choiceIf(sample.Guessed || s.declines(got, sample), whole), firstOf(why, garbles(got, sample.Text)))
	s.expect(numbered, misnumbers(got, numberedFrom(at, lines[at-1:])))
}

func readFromOrigin(s *scene) {
	lines := s.putNumbered()
	got := s.call(roles.Values{roles.Path: s.path(notes), roles.Start: 50})
	want := 51 - s.tool.Lines.Origin
	first := 1 + slices.IndexFunc(lines, got.Has)
	why := fmt.Sprintf("%s 50 starts at line %d, and not at line %d", s.tool.NameOf(roles.Start), first, want)
	if first == 0 {
		why = "no line came back: " + got.summary()
	}
	s.expect(choiceIf(!s.tool.Lines.Declared, obeys), unless(first == want, why))
}

func readPastEnd(s *scene) {
	lines := s.putNumbered()
	got := s.readLines(notes, 300, 7)
	usual := s.usually("range", func(s *scene) answer {
		s.putNumbered()
		return s.readLines(notes, 41, 7)
	})
	// A total that is one too high has a case of its own.
	givesTotal := got.hasNumber(rangeLines) || got.hasNumber(rangeLines+1)
	says := s.saysMore(got, usual) || givesTotal
	shown := slices.ContainsFunc(lines, got.Has)
	s.expect(saysSo, unless(says && !shown, "it does not say that the file ends sooner: "+got.summary()))
	s.expect(nothingMore, unless(!shown, "other lines come back in their place"))
	if givesTotal {
		s.expect(tellsApart, "")
	} else {
		s.expectApart(got, s.readOfEmpty(), "an empty file")
	}
	s.expect(noDebris, showsException(got))
	s.expectMarked(got)
	gutter := s.layout().gutter
	madeUp := strings.Contains(gutter, "1") &&
		strings.Contains("\n"+got.Text(), "\n"+strings.Replace(gutter, "1", "300", 1))
	s.expect(nothingMore, unless(!madeUp, "a line 300 is shown"))
	s.expect(choice(fresh),
		unless(s.readLines(notes, 300, 7).reply.IsError == got.reply.IsError, "the same call then ends otherwise"))
}

// readLineTotal looks for a total that is one off. A tool need not give any.
func (s *scene) readLineTotal(ending string) {
	lines := fixtures.FillerLines(rangeLines, 2)
	s.put(notes, joinLines(lines[:rangeLines-1])+lines[rangeLines-1]+ending)
	got := s.read(notes)
	why := firstOf(lacks(got, lines[:1]), offByOne(got, rangeLines+1))
	if why == "" && boundsLines(s.tool) {
		got = s.readLines(notes, 11, 7)
		why = firstOf(offByOne(got, rangeLines+1), offByOne(got, rangeLines-1))
	}
	s.expect(lineTotal, why)
}

func offByOne(got answer, wrong int) problem {
	return unless(!got.hasNumber(wrong),
		fmt.Sprintf("the file has %d lines, but the result shows the number %d, as a line's number or as a count", rangeLines, wrong))
}

var idOrTime = lazy.Pattern(`\b[0-9a-f-]*(?:[a-f]\d|\d[a-f])[0-9a-f-]*\b|\d+[.:]\d[\d.:]*|\d+ ?[mµun]?s\b`)

// withoutIDs drops the digits that belong to ids and times.
func withoutIDs(text string) string { return idOrTime().ReplaceAllString(text, " ") }
