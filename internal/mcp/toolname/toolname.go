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
