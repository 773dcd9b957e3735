package secrets

import (
	"os"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// pieceIndex finds what a cut has left of a secret, as in "bad token ghp_Zq81xK…".
//
// It looks for chosen runs of 8 bytes, and widens each match from there. Words such as the "localhost"
// of a database's address are never chosen, so they stay readable.
type pieceIndex struct {
	seeds map[string]seed
	// starts has the first two bytes of each seed, which rules most places out without a look in the map.
	starts [256][256]bool
}

// seed is 8 bytes at an offset in a part of a secret.
type seed struct {
	secret *secret
	part   string
	offset int
	least  int // the length that a match must reach
}

func (s seed) text() string { return s.part[s.offset : s.offset+pieceLength] }

var (
	tokenPart    = lazy.Pattern(`[\w+/.=-]{8,}`)
	alphanumeric = lazy.Pattern(`^[A-Za-z0-9]+$`)
	wordOrNumber = lazy.Pattern(`^([A-Z]?[a-z]+|[A-Z]+|[0-9]+)$`)
)

// randomSeeds gives the places in a value that no other text has by chance.
func randomSeeds(value string) []seed {
	var seeds []seed
	for _, part := range tokenPart().FindAllString(value, -1) {
		for offset := range len(part) - pieceLength + 1 {
			s := seed{part: part, offset: offset}
			isRandom := alphanumeric().MatchString(s.text()) && !wordOrNumber().MatchString(s.text())
			if isRandom && !strings.Contains(os.TempDir(), s.text()) { // a user's name may be in every path
				seeds = append(seeds, s)
			}
		}
	}
	return seeds
}

var (
	// A URL, a path, JSON and a PEM file each start and end as others of their kind do.
	structured = lazy.Pattern(`^([a-z0-9+]+://|/|\{\s*"|-----)`)
	firstWord  = lazy.Pattern(`^[a-z]+[_. -]`)
	lastWord   = lazy.Pattern(`[_. -][a-z]+$`)
)

// endSeeds gives a value's start and its end, one of which any cut leaves. One word of several
// is not enough for a match, or the key "no-key-required" would take "required" out of every schema.
func endSeeds(value string) []seed {
	if len(value) <= pieceLength || structured().MatchString(value) {
		return nil
	}
	return []seed{
		{part: value, least: len(firstWord().FindString(value))},
		{part: value, offset: len(value) - pieceLength, least: len(lastWord().FindString(value))},
	}
}

// indexPieces returns nil if there are no seeds.
func indexPieces(all []secret) *pieceIndex {
	seeds := map[string]seed{}
	for i := range all {
		for _, s := range all[i].seeds {
			s.secret = &all[i]
			seeds[s.text()] = s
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
		start := at - sharedEnd(text[taken:at], s.part[:s.offset])
		end := at + sharedStart(text[at:], s.part[s.offset:])
		if end-start < s.least {
			continue
		}
		// The letter of an escape such as \n belongs to the syntax, even where the secret has that letter too.
		if strings.HasSuffix(text[:start], `\`) {
			start++
		}
		found = append(found, match{start: start, end: end, secret: s.secret})
		at, taken = end-1, end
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
