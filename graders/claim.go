package graders

import (
	"regexp"

	"github.com/benchbot/benchbot/internal/lazy"
)

// reach is how many bytes on either side of a match can change its meaning.
const reach = 80

// A negation counts only when nothing but filler stands between it and the
// claim. "It is not a pipe" denies; "I could not read it as it is a pipe" does not.
var denial = lazy.Pattern(`((\b(not|no|never|neither|nor|cannot|rather than|instead of)|n't) |\bnon[ -])"?((` +
	filler + `) "?)*v?$`)

const filler = `a|an|the|any|be|been|to|at|of|or|actually|really|exactly|even|entirely|completely|truly|` +
	`(think|believe)( that)? (it's|it is|it has|the file is)|seem|appear|look|like|sign|evidence|` +
	`have|contain|use|using|run|say|see|find|found|mention|grow|` +
	`locked|pinned|capped|version|request|id|valid|real|png|binary|fifo|named|pipe`

// openQuestion comes before a claim that is not made, as in "I cannot tell whether it is empty".
const openQuestion = `\b(whether|if|unless)( [^\s,;:]*[^\s,;:.!?]){0,6} $`

var doubt = lazy.Pattern(openQuestion)

// claim is a way of saying something, in folded text.
type claim struct {
	says func() *regexp.Regexp
	// notAfter and notBefore match the surroundings that give the words another meaning.
	notAfter, notBefore func() *regexp.Regexp
}

// find reports whether the claim is affirmed anywhere in text, and whether it is denied anywhere.
func (c claim) find(text string) (affirmed, denied bool) {
	affirmations, denied := c.search(text)
	return len(affirmations) > 0, denied
}

// affirmations returns the words of each place where text affirms the claim.
func (c claim) affirmations(text string) []string {
	found, _ := c.search(text)
	return found
}

func (c claim) search(text string) (affirmations []string, denied bool) {
	for _, match := range c.says().FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
		switch {
		case !wholeNumbers(text, start, end):
		case c.notAfter != nil && c.notAfter().MatchString(before):
		case c.notBefore != nil && c.notBefore().MatchString(after):
		case denial().MatchString(before):
			denied = true
		default:
			affirmations = append(affirmations, text[start:end])
		}
	}
	return affirmations, denied
}

func (c claim) affirmed(text string) bool {
	affirmed, _ := c.find(text)
	return affirmed
}

func (c claim) denied(text string) bool {
	_, denied := c.find(text)
	return denied
}
