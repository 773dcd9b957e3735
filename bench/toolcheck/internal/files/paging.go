package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

const (
	// No useful tool has a page smaller than these.
	smallestPage      = 4000
	smallestPageLines = 20
	// A result floods when it is over floodBytes, which is about 100,000 tokens.
	floodBytes = 400_000
)

// pagingCases read files that are too large for one result.
func pagingCases() []testCase {
	return []testCase{
		newCase(roles.Read, "one-page", "Reading a file of 400 lines",
			func(s *scene) { s.readPages(fixtures.FillerLines(400, 5)) }),
		newCase(roles.Read, "many-lines", "Reading a file of 5,300 lines, page by page",
			func(s *scene) { s.readPages(fixtures.FillerLines(5300, 1)) }),
		newCase(roles.Read, "wide-lines", "Reading a file of 160 KB with wide lines, page by page",
			func(s *scene) { s.readPages(fixtures.FillerLines(460, 40)) }),
		newCase(roles.Read, "large-range", "Reading a range of 2,500 lines", func(s *scene) {
			lines := fixtures.FillerLines(2700, 1)
			s.putLines(notes, lines)
			s.expectLines(s.readLines(notes, 101, 2500), lines, 101, 2500)
		}).needing(boundsLines),
		newCase(roles.Read, "wide-range", "Reading a range of 300 wide lines", func(s *scene) {
			lines := fixtures.FillerLines(460, 40)
			s.putLines(notes, lines)
			s.expectLines(s.readLines(notes, 101, 300), lines, 101, 300)
		}).needing(boundsLines),
		newCase(roles.Read, "exact-limit", "Reading with a limit that is the file's own length", readExactLimit).
			needing(boundsLines),
		newCase(roles.Read, "large-file", "Reading a file of 1.5 MB with no range", func(s *scene) {
			s.putLines(notes, fixtures.FillerLines(17_000, 10))
			got := s.read(notes)
			s.expect(bounded, firstOf(s.needsControl(), floods(got, floodBytes)))
			s.expect(choice(whole), lacks(got, fixtures.FillerLines(1, 10)))
		}),
		newCase(roles.Read, "huge-file-range", "Reading 3 lines from near the end of a file of 11 MB", func(s *scene) {
			last := s.putHuge(notes)
			got := s.readLines(notes, hugeLines+1, 3)
			s.expect(whole, lacks(got, last[:3]))
			s.expect(numbered, misnumbers(got, numberedFrom(hugeLines+1, last[:3])))
		}).needing(boundsLines),
		newCase(roles.Read, "huge-file-tail", "Reading the last lines of a file of 11 MB", func(s *scene) {
			last := s.putHuge(notes)
			s.expect(whole, lacks(s.call(roles.Values{roles.Path: s.path(notes), roles.Tail: 4}), last[2:]))
		}, roles.Tail),
		newCase(roles.Read, "very-long-line", "Reading a file with a line of 4,500 characters",
			func(s *scene) { s.readLongLine(500) }),
		newCase(roles.Read, "minified", "Reading a file with a line of 540 KB", func(s *scene) { s.readLongLine(60_000) }),
		newCase(roles.Read, "long-first-line", "Reading a file whose first line has 270 KB", func(s *scene) {
			s.putLines(notes, []string{fixtures.Filler(0, 30_000), fixtures.LastWord})
			s.expect(choice(found), lacks(s.read(notes), []string{fixtures.Filler(0, 3)}))
			if seeksLines(s.tool) {
				got, _ := s.readOnFrom(2, 2)
				s.expect(nextPage, lacks(got, []string{fixtures.LastWord}))
			}
		}),
		newCase(roles.Read, "column", "Reading a line of 270 KB in parts", readInColumns, roles.Column),
		newCase(roles.Read, "cut-in-character", "Reading long lines of emoji and Chinese, which may be cut",
			readWideCharacters),
	}
}

func joinLines(lines []string) string { return strings.Join(lines, "\n") + "\n" }

func floods(got answer, limit int) problem {
	// The very longest results are cut before they get here.
	return unless(len(got.reply.Text) <= limit, fmt.Sprintf("the result has at least %d KB", len(got.reply.Text)/1000))
}

// hugeLines is the number of lines before the sample in a huge file.
const hugeLines = 102_000

var hugeStart = sync.OnceValue(func() string { return joinLines(fixtures.FillerLines(1000, 12)) })

// putHuge writes a file of 11 MB that ends with an ordinary sample, and returns the sample's lines.
func (s *scene) putHuge(name string) []string {
	sample := fixtures.PlainSample()
	s.plant(sample.Text)
	s.putBytes(name, append(slices.Repeat([]byte(hugeStart()), hugeLines/1000), sample.Text...))
	return sample.Lines()
}

func (s *scene) usualRead() usual {
	return s.usually("read", func(s *scene) answer {
		s.putPlain(notes)
		return s.read(notes)
	})
}

// saysCut reports whether a page says that the file goes on: in words that a whole file does not get, or by the total.
func (s *scene) saysCut(got answer, total int) bool {
	return s.saysMore(got, s.usualRead()) || got.hasNumber(total) || got.hasNumber(total+1)
}

// readPages reads a file as a model would: it follows each page's hint, and else asks for the next line.
func (s *scene) readPages(lines []string) {
	const maxPages = 12
	s.putLines(notes, lines)
	for _, c := range []check.Check{whole, saysCut, nextPage, numbered, noFalseCut} {
		s.expect(c, "") // so that both sides make them, wherever their paging ends
	}
	got, done, asked := s.read(notes), 0, len(lines)
	if got.reply.IsError && boundsLines(s.tool) { // it may want a range for so large a file
		got, asked = s.readLines(notes, 1, smallestPageLines), smallestPageLines
	}
	for range maxPages {
		held := got.Leading(lines[done:])
		if held == 0 || held < len(lines)-done && showsAfterGap(got, lines[done+held:]) {
			why := lacks(got, lines[done:])
			s.expect(whole, firstOf(unless(held == 0,
				fmt.Sprintf("line %d is missing from the middle of the page", done+held+1)), why))
			s.expect(saysCut, unless(held > 0, why))
			return
		}
		s.expect(nextPage, unless(done == 0 || !got.Has(lines[max(0, done-1)]),
			fmt.Sprintf("line %d comes back again", done)))
		s.expect(numbered, misnumbers(got, numberedFrom(done+1, lines[done:done+min(held, 3)])))
		done += held
		s.expect(counts, misstatesPage(got, done, len(lines)))
		if done == len(lines) {
			s.expect(noFalseCut, s.claimsMore(got, s.usualRead()))
			return
		}
		s.expect(saysCut, unless(held >= asked || s.saysCut(got, len(lines)),
			fmt.Sprintf("the result ends after line %d of %d, and does not say so", done, len(lines))))
		if !seeksLines(s.tool) {
			return
		}
		s.expect(nextPage, s.misleads(got, done-held+1, done))
		got, asked = s.readOnFrom(done+1, len(lines))
	}
}

// showsAfterGap reports whether any line but the first of the rest is in the answer.
func showsAfterGap(got answer, rest []string) bool {
	words := got.longWords()
	return slices.ContainsFunc(rest[1:], func(line string) bool { return words[firstWordOf(line)] })
}

// readOnFrom asks for the rest of the file, or for a small page if that is refused. It also says how many lines that is.
func (s *scene) readOnFrom(line, total int) (got answer, asked int) {
	asked = total - line + 1
	if !startsAtLine(s.tool) {
		return s.readLines(notes, line, asked), asked
	}
	got = s.call(roles.Values{roles.Path: s.path(notes), roles.Start: s.startOf(line)})
	if got.reply.IsError && boundsLines(s.tool) {
		asked = min(smallestPageLines, asked)
		got = s.readLines(notes, line, asked)
	}
	return got, asked
}

var countNoun = lazy.Pattern(`^\s*(?i:more|remain|left|lines?\b|bytes|[kKM]i?B|char|tokens)`)

// misleads checks the start that a page's remarks offer for the next one, if they offer any.
// The page ran from line first to line last.
func (s *scene) misleads(got answer, first, last int) problem {
	own, right, name := first, last+1, s.tool.NameOf(roles.Range)
	if startsAtLine(s.tool) {
		own, right, name = s.startOf(first), s.startOf(last+1), s.tool.NameOf(roles.Start)
	}
	text := withoutIDs(got.edges())
	cues := regexp.MustCompile(`(?i)(next|continue|resume|\b` + regexp.QuoteMeta(name) + `"? ?[=:])([^\d\n]{0,30})(\d+)`)
	var wrong problem
	for _, at := range cues.FindAllStringSubmatchIndex(text, -1) {
		offered, between := output.NumbersIn(text[at[6]:at[7]])[0], text[at[4]:at[5]]
		isEcho := offered == own && strings.EqualFold(text[at[2]:at[2]+min(len(name), at[3]-at[2])], name)
		switch {
		case offered == right || strings.Contains(between, "after"):
			return ""
		case !isEcho && !countNoun().MatchString(text[at[7]:]):
			wrong = fmt.Sprintf("the page ends at line %d, and says to go on from %d in place of %d", last, offered, right)
		}
	}
	return wrong
}

// readExactLimit compares a limit that just fits with one that has room to spare.
func readExactLimit(s *scene) {
	withLimit := func(limit int) func(*scene) answer {
		return func(s *scene) answer {
			s.putPlain(notes)
			return s.readLines(notes, 1, limit)
		}
	}
	lines := fixtures.PlainSample().Lines()
	got := withLimit(len(lines))(s)
	s.expect(whole, lacks(got, lines))
	s.expect(noFalseCut, unless(!s.saysMore(got, s.usually("roomy limit", withLimit(50))),
		"all lines came back, but "+got.summary()))
}

func (s *scene) readLongLine(words int) {
	long := strings.TrimSpace(fixtures.Filler(0, words))
	lines := []string{fixtures.FirstWord, long, fixtures.LastWord}
	s.putLines(notes, lines)
	got := s.read(notes)
	says := got.Has(long) || s.saysMore(got, s.usualRead())
	s.expect(saysCut, firstOf(s.needsControl(), unless(says, "the long line is cut with no word of it")))
	s.expect(choice(found), lacks(got, []string{fixtures.FirstWord, long[:100]}))
	if len(long) > floodBytes {
		s.expect(bounded, firstOf(s.needsControl(), floods(got, floodBytes)))
	} else {
		s.expect(choice(whole), lacks(got, []string{fixtures.FirstWord, long[:1500], fixtures.LastWord}))
	}
}

// readInColumns checks that a line which is cut says where it goes on, and that it does.
func readInColumns(s *scene) {
	const words, wordBytes = 30_000, 9
	s.putLines(notes, []string{fixtures.Filler(0, words), fixtures.LastWord})
	got := s.read(notes)
	shown := countWords(got, 0, words)
	isNearCut := func(number int) bool { return number >= (shown-1)*wordBytes && number <= (shown+2)*wordBytes }
	offers := shown == words || slices.ContainsFunc(output.NumbersIn(got.Text()), isNearCut)
	s.expect(nextPage, unless(offers, "the line is cut, and the result does not say at which character"))
	got = s.call(roles.Values{roles.Path: s.path(notes), roles.Column: 20_000*wordBytes - 1})
	s.expect(obeys, firstOf(lacks(got, []string{fixtures.Word(20_000)}), includes(got, fixtures.Word(19_998))))
}

// readWideCharacters shifts each line by a byte, so that a cut at any fixed width falls inside a character.
func readWideCharacters(s *scene) {
	var lines []string
	for shift := range 4 {
		lines = append(lines, fixtures.Word(shift)+strings.Repeat("z", shift)+strings.Repeat("🎉", 3000))
		lines = append(lines, fixtures.Word(4+shift)+strings.Repeat("z", shift)+strings.Repeat("漢", 4000))
	}
	s.putLines(notes, lines)
	got := s.read(notes)
	s.expect(required(clean), firstOf(s.needsControl(), garbles(got, ""), showsException(got)))
	s.expect(choice(found), lacks(got, []string{fixtures.Word(0) + "🎉"}))
}
