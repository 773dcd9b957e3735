package probe

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

const (
	windowLines = 200
	maxPages    = 6
)

// browse looks for the keyword in a long file with the read tool alone. It goes by what the first page holds,
// and never by the file's name.
func (s *session) browse(file string, firstPage outcome, keyword string) {
	if first, _ := firstPage.sortedRange(); first != "" {
		s.bisect(file, firstPage.totalLines(), func(window outcome) direction {
			first, last := window.sortedRange()
			switch {
			case first == "" || keyword < first:
				return earlier
			case keyword >= last: // the last entry may be cut short
				return later
			}
			return here
		})
	}
	if !s.hasRead(keyword) {
		s.tail(file, firstPage, keyword)
	}
	if !s.hasRead(keyword) {
		s.pageOn(file, firstPage, keyword)
	}
}

// hasRead reports whether the read tool has returned the keyword.
func (s *session) hasRead(keyword string) bool {
	return slices.ContainsFunc(s.recorded[:s.used], func(step result.Step) bool {
		return step.Tool == s.box.reader.Name && !step.IsError && strings.Contains(step.Text, keyword)
	})
}

// pageOn follows the tool's own pointer to the next page, until the keyword shows.
func (s *session) pageOn(file string, page outcome, keyword string) {
	for range maxPages {
		offset := page.nextOffset()
		if !s.box.reader.Has(roles.Start) || offset == 0 || keyword != "" && strings.Contains(page.text, keyword) {
			return
		}
		page = s.callOn(s.box.reader.Tool, file, roles.Values{roles.Start: offset})
	}
}

// tail reads the end of a file, in the most direct way that the tool has.
func (s *session) tail(file string, firstPage outcome, keyword string) {
	r := s.box.reader
	total := firstPage.totalLines()
	switch {
	case r.Has(roles.Tail):
		s.callOn(r.Tool, file, roles.Values{roles.Tail: windowLines})
	case r.Lines.FromEnd && !r.Lines.Bytes:
		s.callOn(r.Tool, file, roles.Values{roles.Start: -windowLines})
	case total > 0 && r.seeksLines():
		s.read(file, span{first: max(1, total-windowLines+1), count: windowLines})
	default:
		// A window that is nearly as full as the tool ever fills one is not yet the end.
		full := min(firstPage.lineCount(), windowLines) * 3 / 4
		s.bisect(file, 0, func(window outcome) direction {
			switch {
			case !window.failed() && strings.Contains(window.text, keyword):
				return here
			case window.lineCount() < full:
				return earlier
			}
			return later
		})
	}
}

type direction int

const (
	earlier direction = iota
	here
	later
)

// bisect reads windows until judge is content. When the number of lines is not known, it gallops to find a bound.
func (s *session) bisect(file string, lines int, judge func(window outcome) direction) {
	if !s.box.reader.seeks() {
		return
	}
	low, high := 1, lines
	for !s.over() && (high == 0 || high-low > windowLines/8) {
		at := (low + high) / 2
		if high == 0 {
			at = max(8*low, 10*windowLines)
		}
		switch judge(s.read(file, span{first: at, count: windowLines})) {
		case here:
			return
		case earlier:
			high = at
		case later:
			low = at
		}
		if high == 0 && low > 1<<24 {
			return // the tool ignores its offset
		}
	}
}
