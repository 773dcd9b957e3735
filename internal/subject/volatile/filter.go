package volatile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Filter holds what is known to be volatile. Use one for texts of one kind, such as one tool's
// results, so that what one call teaches serves the others. It is not safe for concurrent use.
type Filter struct {
	patterns []*regexp.Regexp
	// places says, for each place where a word has varied, whether only numbers were seen there.
	places    map[place]bool
	unordered bool
}

// New returns a filter that already hides the matches of these regular expressions.
func New(patterns []string) (*Filter, error) {
	f := new(Filter)
	for _, text := range patterns {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("volatile: %w", err)
		}
		f.patterns = append(f.patterns, pattern)
	}
	return f, nil
}

// Fresh returns a filter with the same patterns that has learnt nothing.
func (f *Filter) Fresh() *Filter { return &Filter{patterns: f.patterns} }

// Learn takes two texts that one side gave for the same input. Whatever differs between them is volatile.
func (f *Filter) Learn(first, second string) {
	if f.Same(first, second) {
		return
	}
	first, second = f.hidePatterns(first), f.hidePatterns(second)
	f.learnPlaces(first, second)
	first, second = f.hideWords(first), f.hideWords(second)
	if first != second && samePieces(first, second) {
		f.unordered = true
	}
}

// learnPlaces needs no alignment, and so is blind to order: it compares the words that each text has in each place.
func (f *Filter) learnPlaces(first, second string) {
	inFirst, inSecond := wordsByPlace(first), wordsByPlace(second)
	surplus := map[string]int{} // in the first text; 0 for a word that has only moved
	for w := range words(first) {
		surplus[first[w.start:w.end]]++
	}
	for w := range words(second) {
		surplus[second[w.start:w.end]]--
	}
	for at, words := range inFirst {
		others := inSecond[at]
		replaced := slices.ContainsFunc(words, func(word string) bool { return surplus[word] > 0 })
		if len(words) != len(others) || slices.Equal(words, others) || !replaced {
			continue
		}
		hasOther := slices.ContainsFunc(slices.Concat(words, others), func(word string) bool { return !isNumber(word) })
		f.notePlace(at, !hasOther)
	}
}

func (f *Filter) notePlace(at place, sawOnlyNumbers bool) {
	if f.places == nil {
		f.places = map[place]bool{}
	}
	onlyNumbers, known := f.places[at]
	f.places[at] = (onlyNumbers || !known) && sawOnlyNumbers
}

// Same reports whether the texts are equal but for what is volatile.
func (f *Filter) Same(a, b string) bool {
	if a == b {
		return true
	}
	a, b = f.hideWords(f.hidePatterns(a)), f.hideWords(f.hidePatterns(b))
	return a == b || f.unordered && samePieces(a, b)
}

// Hide puts Placeholder in the place of what is volatile. If order is, it also sorts the lines.
func (f *Filter) Hide(text string) string {
	text = f.hideWords(f.hidePatterns(text))
	if !f.unordered {
		return text
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (f *Filter) hidePatterns(text string) string {
	for _, pattern := range f.patterns {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			if match == "" {
				return ""
			}
			return Placeholder
		})
	}
	return text
}

func (f *Filter) hideWords(text string) string {
	if len(f.places) == 0 {
		return text
	}
	var hidden strings.Builder
	copied := 0
	for w := range words(text) {
		onlyNumbers, varies := f.places[w.place]
		if varies && (!onlyNumbers || isNumber(text[w.start:w.end])) {
			hidden.WriteString(text[copied:w.start])
			hidden.WriteString(Placeholder)
			copied = w.end
		}
	}
	return hidden.String() + text[copied:]
}

// samePieces reports whether the texts hold the same lines and items of lists, in any order.
func samePieces(a, b string) bool { return len(a) == len(b) && slices.Equal(pieces(a), pieces(b)) }

func pieces(text string) []string {
	text = strings.ReplaceAll(text, `\n`, "\n") // lines inside a JSON string
	all := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n,[]{}\"", r) })
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	slices.Sort(all)
	return all
}
