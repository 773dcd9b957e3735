// Package output reads a tool's result so that its format does not matter: as text, with any gutter, or as JSON.
//
// It finds texts, numbers and remarks in a result, and leaves it to its callers to say which should be there.
package output

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Output is a tool's result.
type Output struct {
	raw string
	// flat is raw with its JSON spelled out: a line for each record, and the strings unescaped.
	flat string
}

// Read reads a tool's result.
func Read(text string) Output { return Output{raw: text, flat: flatten(text)} }

// Text returns the result with any JSON spelled out.
func (o Output) Text() string { return o.flat }

// Has reports whether the result holds the text, in a JSON string or outside one.
func (o Output) Has(text string) bool {
	return strings.Contains(o.flat, text) || strings.Contains(o.raw, text)
}

// Count says how often the result holds the text.
func (o Output) Count(text string) int { return strings.Count(o.flat, text) }

// Leading says how many of the lines, from the first on, the result holds whole and in order.
func (o Output) Leading(lines []string) int {
	most := 0
	for _, rest := range []string{o.flat, o.raw} {
		count := 0
		for _, line := range lines {
			_, after, found := strings.Cut(rest, line)
			if !found {
				break
			}
			rest = after
			count++
		}
		most = max(most, count)
	}
	return most
}

// LineOf returns the index of the result's first line that holds the word, or -1.
func (o Output) LineOf(word string) int {
	before, _, found := strings.Cut(o.flat, word)
	if !found {
		return -1
	}
	return strings.Count(before, "\n")
}

// NumberedLine is a line of a file under its true number.
type NumberedLine struct {
	Number int
	Text   string
}

// Misnumbered returns the first of the lines that the result shows under a wrong number, and one of the numbers
// beside it. A result that does not number its lines has none wrong.
func (o Output) Misnumbered(lines []NumberedLine) (line NumberedLine, shown int, found bool) {
	beside := o.numbersBeside(lines)
	for i, numbers := range beside {
		if !slices.Contains(numbers, lines[i].Number) {
			return lines[i], closest(numbers, lines[i].Number), true
		}
	}
	return NumberedLine{}, 0, false
}

// HasNumberBeside reports whether a number stands before the text, on its own row of the result.
func (o Output) HasNumberBeside(text string) bool {
	before, _, found := strings.Cut(o.flat, text)
	return found && digits().MatchString(lastRows(before, 1))
}

// numbersBeside gives the numbers on each line's own row of the result, or else on the row above.
// It gives none unless every line has some and they vary, as line numbers do.
func (o Output) numbersBeside(lines []NumberedLine) [][]int {
	for _, rows := range []int{1, 2} {
		var all [][]int
		for _, line := range lines {
			before, after, found := strings.Cut(o.flat, line.Text)
			after, _, _ = strings.Cut(after, "\n")
			numbers := NumbersIn(lastRows(before, rows) + " " + after)
			if !found || len(numbers) == 0 {
				break
			}
			all = append(all, numbers)
		}
		varies := slices.ContainsFunc(all, func(numbers []int) bool { return !slices.Equal(numbers, all[0]) })
		if len(all) == len(lines) && varies {
			return all
		}
	}
	return nil
}

func lastRows(text string, rows int) string {
	start := len(text)
	for range rows {
		start = max(0, strings.LastIndexByte(text[:start], '\n'))
	}
	return text[start:]
}

func closest(numbers []int, to int) int {
	distance := func(n int) int { return max(n-to, to-n) }
	return slices.MinFunc(numbers, func(a, b int) int { return distance(a) - distance(b) })
}

var (
	digits  = lazy.Pattern(`\d+`)
	grouped = lazy.Pattern(`\b\d{1,3}(,\d{3})+\b`)
)

// NumbersIn returns the whole numbers in a text. "1,200" counts as 1200, and as 1 and 200.
// One that is too large for an int counts as the largest, so a text with a digit always has a number.
func NumbersIn(text string) []int {
	var numbers []int
	for _, match := range slices.Concat(digits().FindAllString(text, -1), grouped().FindAllString(text, -1)) {
		number, _ := strconv.Atoi(strings.ReplaceAll(match, ",", "")) // digits can only be out of range
		numbers = append(numbers, number)
	}
	return numbers
}

// Remarks returns the tool's own words in the result, sorted and each once: those that are not planted, and are
// no number, time or id. Comparing them with a control call's tells whether the tool said anything more.
func (o Output) Remarks(planted func(word string) bool) []string {
	remarks := map[string]bool{}
	if strings.Contains(o.flat, "…") || strings.Contains(o.flat, "...") {
		remarks["…"] = true
	}
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '=' }
	for word := range strings.FieldsFuncSeq(o.flat, isBreak) {
		for _, part := range splitSetting(strings.ToLower(word)) {
			if !planted(part) && !looksGenerated(part) {
				remarks[strings.TrimSuffix(strings.TrimSuffix(part, "s"), "e")] = true // one match, two matches
			}
		}
	}
	return slices.Sorted(maps.Keys(remarks))
}

// splitSetting keeps "truncated=true" as one word, so that two flags which swap their values still differ.
func splitSetting(word string) []string {
	_, value, _ := strings.Cut(word, "=")
	if slices.Contains([]string{"true", "false", "null", noValue}, value) {
		return []string{word}
	}
	return strings.FieldsFunc(word, func(r rune) bool { return r == '=' })
}

func looksGenerated(word string) bool {
	const longestWord = 20
	isHex := len(word) > 1 && strings.Trim(word, "abcdef") == ""
	isLong := len(word) > longestWord && len(word) == utf8.RuneCountInString(word) && !strings.Contains(word, "=")
	return isHex || isLong || strings.ContainsAny(word, "0123456789")
}
