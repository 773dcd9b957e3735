package schema

import (
	"fmt"
	"hash/fnv"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMadeLength limits the length to which a text is padded.
const maxMadeLength = 1 << 16

// textRules are what a branch asks of a text.
type textRules struct {
	least, most int
	format      string
	patterns    []string
}

// wantedText returns a text as it is, the first item of a list, and any other value as JSON.
func wantedText(wanted any) string {
	switch wanted := wanted.(type) {
	case nil:
		return plainWord
	case string:
		return wanted
	case []any:
		if len(wanted) == 0 {
			return plainWord
		}
		return wantedText(wanted[0])
	}
	return encode(wanted)
}

// texts yields guesses without end, in rounds. Each round after the first adds other letters to the word.
func (s *search) texts(b branch, word string) iter.Seq[any] {
	rules := textRules{format: b.firstText("format"), patterns: distinct(texts(b.all("pattern")), itself)}
	rules.least, rules.most = b.counts("minLength", "maxLength")
	rules.least = min(rules.least, rules.most, maxMadeLength)
	return func(yield func(any) bool) {
		offer := func(text string) bool { return yield(text) }
		for round := 0; ; round++ {
			ending := letters(round)
			for _, text := range rules.plainTexts(word, ending) {
				if !offer(text) {
					return
				}
			}
			if len(rules.patterns) > 0 && !s.matchingTexts(rules, word+ending, round, offer) {
				return
			}
		}
	}
}

// plainTexts returns the word in its format, or else at a valid length. A pattern that looks like that of an
// address gets one first, so that its host is under .example.
func (r textRules) plainTexts(word, ending string) (all []string) {
	sized := cut(word, max(r.most-len(ending), 0)) + ending
	sized += strings.Repeat("x", max(r.least-utf8.RuneCountInString(sized), 0))
	if _, known := formats[r.format]; !known {
		return append([]string{sized}, r.inFormats(word+ending, r.hintedFormats()...)...)
	}
	if hasFormat(sized, r.format) && sized == word {
		all = append(all, word)
	}
	all = append(all, r.inFormats(word+ending, r.format)...)
	// Break the format only where the length leaves no room for it.
	if len(all) == 0 {
		return []string{sized}
	}
	return all
}

func (r textRules) hintedFormats() (names []string) {
	all := strings.ReplaceAll(strings.Join(r.patterns, " "), `\/`, "/")
	if strings.Contains(all, "://") || strings.Contains(all, "http") {
		names = append(names, "uri")
	}
	if strings.Contains(all, "@") {
		names = append(names, "email")
	}
	if strings.Contains(all, `\.`) {
		names = append(names, "hostname")
	}
	return names
}

// inFormats returns the word's texts in the formats, where they can be given a valid length.
func (r textRules) inFormats(word string, names ...string) (all []string) {
	for _, name := range names {
		for i, text := range formats[name].make(word) {
			label := labelOf(word)
			if len(text) < r.least {
				text = lengthened(text, label, r.least)
			} else if over := len(text) - r.most; over > 0 && over < len(label) {
				text = formats[name].make(label[:len(label)-over])[i]
			}
			if r.least <= len(text) && len(text) <= r.most {
				all = append(all, text)
			}
		}
	}
	return all
}

// lengthened pads an address in its path if it has one, and otherwise after its word.
func lengthened(text, label string, length int) string {
	padding := strings.Repeat("x", length-len(text))
	if strings.HasSuffix(text, "/") {
		return text + padding
	}
	return strings.Replace(text, label, label+padding, 1)
}

// matchingTexts offers texts that are made from the patterns, those with the most of the word first. It reports
// whether more are wanted.
func (s *search) matchingTexts(r textRules, word string, round int, offer func(string) bool) bool {
	plan := textPlan{least: r.least, most: r.most, seed: seedOf(word)}
	offerWith := func(pieces ...string) bool {
		for _, piece := range distinct(pieces, itself) {
			for _, plan.anyCase = range []bool{false, true} {
				plan.word = []rune(piece)
				if text, found := s.matchAll(r.patterns, plan, round); found && !offer(text) {
					return false
				}
			}
		}
		return true
	}
	bare := strings.Map(keepAlphanumeric, word)
	pieces := []string{word, bare}
	if slices.Contains(r.hintedFormats(), "uri") {
		pieces = slices.Insert(pieces, 0, "//"+hostOf(word))
	}
	if slices.Contains(r.hintedFormats(), "email") {
		pieces = slices.Insert(pieces, 0, labelOf(word)+"@"+hostOf("mail"), "@"+hostOf(word))
	}
	if slices.ContainsFunc(r.patterns, func(expression string) bool { return strings.Contains(expression, "(?=") }) {
		// Lookaheads mostly ask for a capital, a digit, a sign or a length, as in a password.
		pieces = append(pieces, word+"A1", word+"A1!", word+"A1@", word+"A1!"+strings.Repeat("x", 16))
	}
	if !offerWith(pieces...) {
		return false
	}
	// The word has no place. A pattern for a date or an id is then better met by a real one.
	for _, text := range r.inFormats(word, "date", "date-time", "time", "uuid", "ipv4", "ipv6") {
		if s.matches(r.patterns[0], text) && !offer(text) {
			return false
		}
	}
	if !offerWith(fmt.Sprint(100_000+plan.seed%900_000), "") {
		return false
	}
	plan.least = min(r.least+round+1, r.most)
	if !offerWith("") {
		return false
	}
	return offer(cut(word, r.most))
}

// matchAll makes a text for each pattern in turn, around that of the one before. Rounds begin with different patterns.
func (s *search) matchAll(patterns []string, plan textPlan, round int) (text string, found bool) {
	for i := range patterns {
		next, matched := s.match(patterns[(i+round)%len(patterns)], plan)
		if !matched {
			break
		}
		text, found = next, true
		plan.word = []rune(text)
	}
	return text, found
}

func keepAlphanumeric(char rune) rune {
	if char <= unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char)) {
		return char
	}
	return -1
}

func cut(text string, length int) string {
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return string([]rune(text)[:length])
}

// letters counts in letters: "", "a", ... "z", "aa".
func letters(number int) (text string) {
	for ; number > 0; number = (number - 1) / 26 {
		text = string(rune('a'+(number-1)%26)) + text
	}
	return text
}

func seedOf(word string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(word))
	return hash.Sum64()
}
