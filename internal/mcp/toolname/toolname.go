// Package toolname tells from a tool's name whether calling it could change anything.
//
// It errs on the side of "could": a name must hold a word for looking, and no word for acting.
package toolname

import (
	"slices"
	"strings"
	"unicode"
)

var (
	looking = strings.Fields(`read readfile view cat open get show fetch load search grep ripgrep rg find glob
		list listdir ls tree stat info head tail`)
	acting = strings.Fields(`write edit editor create delete remove rm move rename copy replace patch apply update
		insert append set put save upload send post push commit mark clear stop kill sync install make
		run exec execute eval shell bash terminal command process and or`)
)

// Words splits a name in snake, kebab, dotted or camel case into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Has reports whether any of words is a word of name.
func Has(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// HasPhrase reports whether the text has the phrase as whole words, in any case and with any signs between them.
func HasPhrase(text, phrase string) bool {
	spaced := func(text string) string { return " " + strings.Join(Words(text), " ") + " " }
	return len(Words(phrase)) > 0 && strings.Contains(spaced(text), spaced(phrase))
}

// Singular takes the plural ending off a word in lower case.
func Singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "xes"), strings.HasSuffix(word, "sses"):
		return strings.TrimSuffix(word, "es")
	case strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// Stems gives the words of a name, each in the singular.
func Stems(name string) []string {
	words := Words(name)
	for i, word := range words {
		words[i] = Singular(word)
	}
	return words
}

// Same reports whether two names differ only in case, signs and plural endings, as dueDates and due_date do.
func Same(a, b string) bool { return a == b || slices.Equal(Stems(a), Stems(b)) }

// OnlyLooks reports whether the name is that of a tool that reads, searches or lists.
func OnlyLooks(name string) bool {
	// These verbs look only when their object is a file: open_pull_request and load_data act.
	if Has(name, "open", "load", "fetch") && !Has(name, "file") {
		return false
	}
	return Has(name, looking...) && !Acts(name)
}

// Acts reports whether the name holds a word for changing or running something.
func Acts(name string) bool { return Has(name, acting...) }
