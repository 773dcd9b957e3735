// Package planted makes the words that the bot puts in arguments and replies, and finds them again in any format.
package planted

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// A planted word is four syllables and an x, as in "bakoremix". It passes for a name, no language has it, and its form
// lets one pass over a result find them all.
const (
	consonants = "bdfgklmnprstvz"
	vowels     = "aeiou"
	wordLength = 9
)

// Draw returns a number that depends on nothing but the parts.
func Draw(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return binary.BigEndian.Uint64(sum[:])
}

// Word returns the planted word for a draw.
func Word(draw uint64) string {
	var word strings.Builder
	for word.Len() < wordLength-1 {
		for _, letters := range []string{consonants, vowels} {
			word.WriteByte(letters[draw%uint64(len(letters))])
			draw /= uint64(len(letters))
		}
	}
	return word.String() + "x"
}

// WordsIn lists the planted words of a text, in order and in lower case.
func WordsIn(text string) (words []string) {
	text = strings.ToLower(text)
	for end := wordLength; end <= len(text); end++ {
		if text[end-1] == 'x' && isWord(text[end-wordLength:end]) {
			words = append(words, text[end-wordLength:end])
		}
	}
	return words
}

func isWord(text string) bool {
	for i := 0; i < wordLength-1; i += 2 {
		if strings.IndexByte(consonants, text[i]) < 0 || strings.IndexByte(vowels, text[i+1]) < 0 {
			return false
		}
	}
	return true
}
