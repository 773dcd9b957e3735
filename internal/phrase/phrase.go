// Package phrase has the small pieces that messages are made of: a clipped text, a count, a near name.
//
// It escapes nothing. Package summary does that, for each kind of page.
package phrase

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Clip keeps the first characters of a text, and ends in "…" if it leaves any out.
func Clip(text string, characters int) string {
	for at := range text {
		if characters <= 0 {
			return text[:at] + "…"
		}
		characters--
	}
	return text
}

// OneLine clips a text, and puts one space for each run of white space.
func OneLine(text string, characters int) string {
	return strings.Join(strings.Fields(Clip(text, characters)), " ")
}

// Count gives a number with its noun, as in "1 pair" and "3 pairs".
func Count(number int, noun string) string {
	return strconv.Itoa(number) + " " + Plural(number, noun)
}

// Plural gives the noun as it stands after that number.
func Plural(number int, noun string) string {
	if number == 1 {
		return noun
	}
	return noun + "s"
}

// Nearest gives the choice that a mistyped name most likely meant, whatever the case of its letters.
// It gives "" if every choice is more than that many edits away.
func Nearest(name string, choices []string, edits int) string {
	const longest = 200 // bounds the work, which grows with both lengths
	name = strings.ToLower(Clip(name, longest))
	nearest := ""
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(choice))
		if distance <= edits {
			nearest, edits = choice, distance-1
		}
	}
	return nearest
}
