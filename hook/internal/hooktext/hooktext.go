// Package hooktext reads text that a hook stored or printed, and compares it with what the hook was sent, whatever its format.
package hooktext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// escape matches a surrogate pair, any other \u escape, or a backslash and one character.
var escape = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\.`)

var controls = map[byte]string{'n': "\n", 'r': "\r", 't': "\t"}

// unescape undoes JSON's escapes, also in JSON that was cut short. Half of a surrogate pair becomes U+FFFD.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(match string) string {
		if control, ok := controls[match[1]]; ok {
			return control
		}
		if len(match) < len(`\u0000`) {
			return match[1:]
		}
		var units []uint16
		for digits := range strings.SplitSeq(match[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// HasHalfCharacter reports whether JSON holds an escape for half of a surrogate pair.
func HasHalfCharacter(json string) bool {
	for _, match := range escape.FindAllString(json, -1) {
		if len(match) == len(`\u0000`) && !strings.EqualFold(match, `\ufffd`) && unescape(match) == "\ufffd" {
			return true
		}
	}
	return false
}

// Damaged reports whether text holds invalid UTF-8, or the U+FFFD that a decoder leaves in its place.
func Damaged(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// lettersOf keeps only letters, digits and emoji, in lower case. Spacing, quoting and markup then do not matter.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Haystack is text in which to look for what was sent.
type Haystack struct{ forms, letters []string }

// NewHaystack prepares text that may be plain, JSON, or JSON within JSON.
func NewHaystack(text string) Haystack {
	once := unescape(text)
	h := Haystack{forms: slices.Compact([]string{text, once, unescape(once)})}
	for _, form := range h.forms {
		h.letters = append(h.letters, lettersOf(form))
	}
	return h
}

// Holds reports whether the letters of sent appear, in a row.
func (h Haystack) Holds(sent string) bool { return anyHolds(h.letters, lettersOf(sent)) }

// HoldsExactly reports whether sent appears unchanged.
func (h Haystack) HoldsExactly(sent string) bool { return anyHolds(h.forms, sent) }

func anyHolds(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

// Pieces returns a few letters from the middle of a text and from its end.
func Pieces(text string) (middle, end string) {
	const length = 10
	letters := []rune(lettersOf(text))
	from := max(0, (len(letters)-length)/2)
	return string(letters[from:min(from+length, len(letters))]), string(letters[max(0, len(letters)-length):])
}
