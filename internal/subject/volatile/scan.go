package volatile

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Scan masks a series of texts, and numbers their volatile ids in order of appearance.
type Scan struct {
	mask    Mask
	now     time.Time
	ids     []string
	numbers map[string]int
}

// Scan starts a series.
func (m Mask) Scan() *Scan { return &Scan{mask: m, now: time.Now(), numbers: map[string]int{}} }

// Hide replaces the mask's values, volatile ids and the timings that tools print. Valid JSON stays valid.
func (s *Scan) Hide(text string) string { return s.hideIDs(hideStamps(s.mask.Hide(text))) }

// SwapTo returns a function that turns this scan's values and ids into the other's.
func (s *Scan) SwapTo(other *Scan) func(string) string {
	var pairs []string
	for _, name := range s.mask.names {
		if value, ok := other.mask.values[name]; ok {
			pairs = append(pairs, s.mask.values[name], value)
		}
	}
	for i := range min(len(s.ids), len(other.ids)) {
		pairs = append(pairs, s.ids[i], other.ids[i])
	}
	return strings.NewReplacer(pairs...).Replace
}

// stamps are labels after which agents and servers print a value that never repeats.
// Each pattern starts with a literal, which makes the search fast.
var stamps = map[string]*regexp.Regexp{
	"Chunk ID: $CHUNK": regexp.MustCompile(`Chunk ID: [0-9a-f]+`),
	"Wall time: $TIME": regexp.MustCompile(`Wall time:? [0-9.]+ seconds`),
	"Runtime: $TIME":   regexp.MustCompile(`Runtime: [0-9.]+m?s\b`),
}

func hideStamps(text string) string {
	for placeholder, pattern := range stamps {
		if prefix, _ := pattern.LiteralPrefix(); strings.Contains(text, prefix) {
			text = pattern.ReplaceAllLiteralString(text, placeholder)
		}
	}
	return text
}

// idPattern matches a UUID, the 16 hex digits of a temporary file's name, or a Unix time in milliseconds.
var idPattern = regexp.MustCompile(anyOf(uuid, `\b[0-9a-f]{16}\b`, unixMilliseconds))

const shortestID = 13

// hideIDs tries the pattern only on long runs of an id's characters. On whole texts it would cost more than the trial.
func (s *Scan) hideIDs(text string) string {
	var hidden strings.Builder
	copied := 0
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && inID(text[end]) {
			end++
		}
		if end-start >= shortestID {
			for _, match := range idPattern.FindAllStringIndex(text[start:end], -1) {
				from, to := start+match[0], start+match[1]
				hidden.WriteString(text[copied:from])
				hidden.WriteString(s.placeholder(text[:from], text[from:to]))
				copied = to
			}
		}
		start = end
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

func inID(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || c == '-' }

// placeholder returns what stands for a match of idPattern, which is the match itself unless it is volatile.
func (s *Scan) placeholder(before, id string) string {
	number, err := strconv.ParseInt(id, 10, 64)
	isTime := err == nil && len(id) == shortestID
	isNumber := numeral.MatchString(id) && !endsInName(before)
	switch {
	case strings.Contains(s.mask.stable, id):
		return id
	case strings.HasSuffix(before, `\`), strings.HasSuffix(before, `\u`): // it starts inside an escape
		return id
	case isTime && s.now.Sub(time.UnixMilli(number)).Abs() > recent:
		return id
	case isNumber && (!isTime || strings.HasSuffix(before, ".")):
		return id
	}
	if s.numbers[id] == 0 {
		s.ids = append(s.ids, id)
		s.numbers[id] = len(s.ids)
	}
	if isNumber { // it may be a value in JSON, so a number has to stand for it
		return strconv.Itoa(firstTime + s.numbers[id])
	}
	return "$ID" + strconv.Itoa(s.numbers[id])
}

const (
	// recent is how near the present a number must be to count as a time. Any other is data.
	recent    = 24 * time.Hour
	firstTime = 1_000_000_000_000
)

var (
	numeral  = regexp.MustCompile(`^[0-9]+(e[0-9]+)?$`)
	exponent = regexp.MustCompile(`[0-9][eE]-?$`)
)

// endsInName reports whether digits that follow the text would be part of a name, as in "log-" or "/tmp/".
func endsInName(text string) bool {
	if exponent.MatchString(text[max(0, len(text)-3):]) {
		return false
	}
	text = strings.TrimSuffix(text, "-")
	last, size := utf8.DecodeLastRuneInString(text)
	escaped := strings.HasSuffix(text[:len(text)-size], `\`) // such as a line break in JSON within JSON
	return !escaped && (last == '_' || last == '/' || unicode.IsLetter(last) || unicode.IsDigit(last))
}
