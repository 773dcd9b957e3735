package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
)

// lacks names the first of the lines that the answer does not hold whole and in order.
func lacks(got answer, lines []string) problem {
	held := got.Leading(lines)
	switch {
	case held == len(lines):
		return ""
	case got.reply.IsError || held == 0 && !got.Has(firstWordOf(lines[0])):
		return "the text did not come back: " + got.summary()
	case got.Has(firstWordOf(lines[held])):
		return fmt.Sprintf("the line %s came back changed", quote(lines[held]))
	}
	return fmt.Sprintf("the line %s is missing", quote(lines[held]))
}

var longWord = lazy.Pattern(`[a-z]{5,}`)

func (a answer) longWords() map[string]bool {
	words := map[string]bool{}
	for _, word := range longWord().FindAllString(a.Text(), -1) {
		words[word] = true
	}
	return words
}

func firstWordOf(line string) string { return cmp.Or(longWord().FindString(line), line) }

func misnumbers(got answer, lines []output.NumberedLine) problem {
	line, shown, wrong := got.Misnumbered(lines)
	return unless(!wrong, fmt.Sprintf("line %d is shown as line %d", line.Number, shown))
}

// numberedFrom numbers the lines that are not blank.
func numberedFrom(first int, lines []string) []output.NumberedLine {
	var all []output.NumberedLine
	for i, line := range lines {
		if line != "" {
			all = append(all, output.NumberedLine{Number: first + i, Text: line})
		}
	}
	return all
}

// garbles finds the marks of a wrong decoding that the text itself does not have.
func garbles(got answer, text string) problem {
	for _, mark := range []string{"\ufffd", "\x00", "Ã©", "ï»¿"} {
		if strings.Contains(got.Text(), mark) && !strings.Contains(text, mark) {
			return fmt.Sprintf("the result holds %+q, which the file does not", mark)
		}
	}
	return ""
}

// layout is where a tool puts the lines of an ordinary file in its result.
type layout struct {
	rowEach      bool // each line of the file takes one row
	above, below int  // rows of its own
	copies       int
	gutter       string // what stands before the first line, on its row
}

func layoutOf(got answer) layout {
	first, last := got.LineOf(fixtures.FirstWord), got.LineOf(fixtures.LastWord)
	rows := strings.Count(got.Text(), "\n")
	before, _, _ := strings.Cut(got.Text(), fixtures.FirstWord)
	return layout{gutter: before[strings.LastIndexByte(before, '\n')+1:],
		above: first, below: rows - last, rowEach: last-first == 4, copies: max(1, got.Count(fixtures.TargetWord))}
}

func (s *scene) layout() layout {
	return control(s, "layout", func(s *scene) layout {
		s.putPlain(notes)
		return layoutOf(s.read(notes))
	})
}

// respaces compares the rows between the first and the last line with the file's. Rows at either end count only
// when too few, since a tool may add a remark there.
func (s *scene) respaces(got answer, lines []string) problem {
	usual, seen := s.layout(), layoutOf(got)
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, fixtures.FirstWord) })
	last := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, fixtures.LastWord) })
	if !usual.rowEach || !got.Has(fixtures.FirstWord) || !got.Has(fixtures.LastWord) {
		return ""
	}
	rows := got.LineOf(fixtures.LastWord) - got.LineOf(fixtures.FirstWord)
	trailing := len(lines) - 1 - last
	switch {
	case rows != last-first:
		return fmt.Sprintf("%d lines of the file came back as %d", last-first+1, rows+1)
	case first > 0 && seen.above < usual.above+first:
		return "the blank lines at the start are dropped"
	case trailing > 0 && seen.below < usual.below+trailing-1:
		return "the blank lines at the end are dropped"
	}
	return ""
}
