package graders

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/benchbot/benchbot/internal/lazy"
)

var (
	power      = lazy.Pattern(`(\d) \*\* |((?:^|[^*]|\w\*)2)\*\*([a-zA-Z(])`)
	product    = lazy.Pattern(`(\w) ?\* ?(\d)|(\d)(?: \* |\*)(\w)`)
	underscore = lazy.Pattern(`(^|[^\pL\pN_])_+|_+($|[^\pL\pN_])`)
	escaped    = lazy.Pattern(`\\([[:punct:]])`)
	blanks     = lazy.Pattern(`  +`)
)

// plain removes Markdown emphasis and leaves one kind of space, quote and dash. Lines stay lines.
func plain(text string) string {
	text = norm.NFKC.String(strings.ReplaceAll(text, "ⁿ", "^n"))
	if strings.Contains(text, `\`) {
		text = escaped().ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "*") {
		// Stars that are arithmetic must outlive the stars that are emphasis.
		text = power().ReplaceAllString(text, "$1$2^$3")
		text = product().ReplaceAllString(text, "$1$3×$2$4")
	}
	text = strings.Map(plainRune, text)
	if strings.Contains(text, "_") {
		text = underscore().ReplaceAllString(text, "$1$2")
	}
	return strings.TrimSpace(blanks().ReplaceAllString(text, " "))
}

func plainRune(r rune) rune {
	switch {
	case r == '*' || r == '`' || r == '\r' || unicode.Is(unicode.Cf, r):
		return -1
	case r != '\n' && unicode.IsSpace(r):
		return ' '
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case strings.ContainsRune("‘’‚‛ʼ′", r):
		return '\''
	case strings.ContainsRune("“”„‟«»", r):
		return '"'
	}
	return r
}

// fold is plain in lower case.
func fold(text string) string { return strings.ToLower(plain(text)) }

var (
	numberBefore = lazy.Pattern(`\d[._]?$`)
	numberAfter  = lazy.Pattern(`^[._]?\d`)
	// The comma in 1,412 joins one number. The comma in min(45000,400) does not.
	thousandsBefore = lazy.Pattern(`\b\d{1,3}$`)
	thousandsAfter  = lazy.Pattern(`^,\d{3}\b`)
)

// wholeNumbers reports whether text[start:end] neither starts nor ends inside a longer number or version.
func wholeNumbers(text string, start, end int) bool {
	before := func(at int) string { return text[max(0, at-4):at] }
	after := func(at int) string { return text[at:min(len(text), at+5)] }
	joins := func(comma int) bool {
		return comma > 0 && thousandsAfter().MatchString(after(comma)) && thousandsBefore().MatchString(before(comma))
	}
	if isDigit(text[start]) && (numberBefore().MatchString(before(start)) || joins(start-1)) {
		return false
	}
	return !isDigit(text[end-1]) || !numberAfter().MatchString(after(end)) && !joins(end)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
