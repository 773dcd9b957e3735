package config

import (
	"strconv"
	"unicode/utf16"

	"github.com/benchbot/benchbot/internal/lazy"
)

// JSON writers spell an emoji as two escapes, such as \ud83d\ude00, and the YAML parser refuses those.
// Each pair is therefore masked before parsing, and read afterwards. The mask is an escape too, so the parser
// decodes it only where it would have decoded the pair. It is as long as the pair, so no column moves.
const (
	surrogateMask = `\x9F`
	highSurrogate = `([dD][89abAB][[:xdigit:]]{2})`
	lowSurrogate  = `([dD][c-fC-F][[:xdigit:]]{2})`
)

var (
	surrogatePair = lazy.Pattern(`\\u` + highSurrogate + `\\u` + lowSurrogate)
	maskedPair    = lazy.Pattern(`(\\x9F|\x9F)` + highSurrogate + lowSurrogate)
)

func maskSurrogates(text string) string {
	return surrogatePair().ReplaceAllString(text, surrogateMask+"$1$2")
}

// unmaskSurrogates gives a parsed value the pair's character, or the pair itself where a backslash is plain text.
func unmaskSurrogates(value string) string {
	return maskedPair().ReplaceAllStringFunc(value, func(masked string) string {
		parts := maskedPair().FindStringSubmatch(masked)
		if parts[1] == surrogateMask {
			return `\u` + parts[2] + `\u` + parts[3]
		}
		high, _ := strconv.ParseInt(parts[2], 16, 32) // the pattern allows only hex digits
		low, _ := strconv.ParseInt(parts[3], 16, 32)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}
