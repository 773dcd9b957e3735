package secrets

import (
	"regexp"
	"strings"
)

// pieceIndex finds what is left of a secret that the subject has cut or wrapped, as in "bad token ghp_Zq81xK…".
//
// It looks for 8 bytes of a random part, and widens each match from there. Words such as the "localhost"
// of a database's address are therefore safe, and so is the syntax around a piece.
type pieceIndex struct {
	seeds map[string]seed
	// starts has the first two bytes of each seed, which rules most places out without a look in the map.
	starts [256][256]bool
}

// seed is a place in one word of a secret.
type seed struct {
	secret *secret
	word   string
	offset int
}

var (
	tokenWord    = regexp.MustCompile(`[\w+/.=-]{8,}`)
	alphanumeric = regexp.MustCompile(`^[A-Za-z0-9]+$`)
	wordOrNumber = regexp.MustCompile(`^([A-Z]?[a-z]+|[A-Z]+|[0-9]+)$`)
)

// indexPieces returns nil if no secret has a random part.
func indexPieces(all []secret) *pieceIndex {
	seeds := map[string]seed{}
	for i := range all {
		if all[i].ordinary {
			continue
		}
		for _, word := range tokenWord.FindAllString(all[i].value, -1) {
			for offset := range len(word) - pieceLength + 1 {
				piece := word[offset : offset+pieceLength]
				if alphanumeric.MatchString(piece) && !wordOrNumber.MatchString(piece) {
					seeds[piece] = seed{secret: &all[i], word: word, offset: offset}
				}
			}
		}
	}
	if len(seeds) == 0 {
		return nil
	}
	index := &pieceIndex{seeds: seeds}
	for piece := range seeds {
		index.starts[piece[0]][piece[1]] = true
	}
	return index
}

func (x *pieceIndex) matches(text string) []match {
	if x == nil {
		return nil
	}
	var found []match
	for at, taken := 0, 0; at+pieceLength <= len(text); at++ {
		if !x.starts[text[at]][text[at+1]] {
			continue
		}
		s, ok := x.seeds[text[at:at+pieceLength]]
		if !ok {
			continue
		}
		start := at - sharedEnd(text[taken:at], s.word[:s.offset])
		// The letter of an escape such as \n belongs to the syntax, even where the secret has that letter too.
		if strings.HasSuffix(text[:start], `\`) {
			start++
		}
		taken = at + sharedStart(text[at:], s.word[s.offset:])
		found = append(found, match{start: start, end: taken, secret: s.secret})
		at = taken - 1
	}
	return found
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func sharedEnd(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}
