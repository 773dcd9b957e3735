package volatile

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// place is where a word stands, told by its neighbours on its line. In `"took_ms": 23,` the
// place of 23 is after the label took_ms and `": `, and before a comma.
type place struct {
	Label  string `json:"label,omitempty"`  // the word before, or "#" for one with a digit, which may itself vary
	Before string `json:"before,omitempty"` // what lies between the label and the word
	After  byte   `json:"after"`            // what follows the word
	// Next is the word after, where there is no label. It tells "3 ms" from "3 files".
	Next string `json:"next,omitempty"`
}

type word struct {
	place
	start, end int
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func inWord(b byte) bool {
	return isDigit(b) || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b == '_' || b >= utf8.RuneSelf
}

func isNumber(word string) bool { return isDigit(word[0]) }

// nextWord finds the first word from that offset. A date, a time, a decimal or a UUID is one
// word, so that a run in which only the seconds moved also teaches that the minutes may.
func nextWord(text string, from int) (start, end int) {
	start = from
	for start < len(text) && !inWord(text[start]) {
		start++
	}
	for end = start; end < len(text); end++ {
		if inWord(text[end]) {
			continue
		}
		if end+1 == len(text) || !inWord(text[end+1]) {
			break
		}
		betweenDigits := isDigit(text[end-1]) && isDigit(text[end+1]) && strings.IndexByte(".:+/", text[end]) >= 0
		if text[end] != '-' && !betweenDigits {
			break
		}
	}
	return start, end
}

func asLabel(word string) string {
	if strings.ContainsAny(word, "0123456789") {
		return "#"
	}
	return word
}

func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		label, last := "", 0
		for start, end := nextWord(text, 0); start < end; {
			nextStart, nextEnd := nextWord(text, end)
			at := place{Label: label, Before: text[last:start], After: '\n'}
			if i := strings.LastIndexByte(at.Before, '\n'); i >= 0 {
				at.Label, at.Before = "", at.Before[i+1:]
			}
			if end < len(text) {
				at.After = text[end]
			}
			if at.Label == "" && !strings.Contains(text[end:nextStart], "\n") {
				at.Next = asLabel(text[nextStart:nextEnd])
			}
			if !yield(word{at, start, end}) {
				return
			}
			label, last = asLabel(text[start:end]), end
			start, end = nextStart, nextEnd
		}
	}
}

// wordsByPlace gives the sorted words in each place.
func wordsByPlace(text string) map[place][]string {
	found := map[place][]string{}
	for w := range words(text) {
		found[w.place] = append(found[w.place], text[w.start:w.end])
	}
	for _, all := range found {
		slices.Sort(all)
	}
	return found
}
