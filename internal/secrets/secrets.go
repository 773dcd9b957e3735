// Package secrets keeps known values out of text.
//
// A secret is hidden as text enters the bot, before anything cuts or escapes it: see Set.Reader. The exception is
// a value such as "test" or "8080", which checks and protocols may need to read. That is hidden when a trial is stored.
// Package subject says which values are secrets.
package secrets

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

const (
	// A shorter value turns up by chance in any text, and protects nothing.
	minLength = 4
	// pieceLength is the least of a secret that is hidden when the rest has been cut off.
	pieceLength = 8
)

// Set holds secrets. The zero Set hides nothing.
type Set struct {
	secrets []secret
	pieces  *pieceIndex
	starred bool
}

type secret struct {
	name, value string
	spellings   []string
	// ordinary says that the value is like words which subjects print for other reasons.
	ordinary bool
	seeds    []seed
}

// New makes a set of values, by name. A password inside one of them is a secret by itself too.
func New(values map[string]string) Set {
	return collect(values, func(value string) []string { return append([]string{value}, passwordsIn(value)...) })
}

// Passwords makes a set of just the passwords inside the values, such as that in a proxy's address.
func Passwords(values map[string]string) Set { return collect(values, passwordsIn) }

func collect(values map[string]string, secretsIn func(value string) []string) Set {
	var all []secret
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimSpace(values[name]) // a pasted secret often ends in a newline
		for _, part := range slices.Compact(secretsIn(value)) {
			if len(part) >= minLength && !slices.Contains(jsonLiterals, part) {
				all = append(all, newSecret(name, part))
			}
		}
	}
	return setOf(all)
}

func newSecret(name, value string) secret {
	return secret{
		name: name, value: value, ordinary: isOrdinary(value),
		spellings: spellingsOf(value), seeds: append(randomSeeds(value), endSeeds(value)...),
	}
}

// These are switches, and stored JSON would not parse without them.
var jsonLiterals = []string{"true", "false", "null"}

func setOf(all []secret) Set { return Set{secrets: all, pieces: indexPieces(all)} }

// With returns the secrets of both sets.
func (s Set) With(more Set) Set { return setOf(slices.Concat(s.secrets, more.secrets)) }

// Distinct returns the secrets that can be hidden in text which is yet to be parsed or checked.
func (s Set) Distinct() Set {
	var kept []secret
	for _, each := range s.secrets {
		if !each.ordinary {
			each.seeds = randomSeeds(each.value) // a start such as "github_pat_" is in the samples that hooks are sent
			kept = append(kept, each)
		}
	}
	return setOf(kept)
}

// WithoutShortWords leaves out values such as "none" and "4096", for where hiding them would do more harm than good.
func (s Set) WithoutShortWords() Set {
	isShortWord := func(each secret) bool { return each.ordinary && len(each.value) < pieceLength }
	return setOf(slices.DeleteFunc(slices.Clone(s.secrets), isShortWord))
}

// Starred returns a set that puts stars in place of a secret, as logs do.
func (s Set) Starred() Set {
	s.starred = true
	return s
}

// Has reports whether the value is one of the secrets.
func (s Set) Has(value string) bool {
	return slices.ContainsFunc(s.secrets, func(each secret) bool { return each.value == strings.TrimSpace(value) })
}

// Redact replaces each secret with stars.
func (s Set) Redact(text string) string { return s.Starred().Hide(text) }

// Hide replaces each secret with $NAME, which a transcript's reader can still follow.
func (s Set) Hide(text string) string {
	hidden, _ := s.hideUpTo(text, len(text))
	return hidden
}

// Reveal puts the values back in place of $NAME, for a check that must see them. Its result is never to be stored.
func (s Set) Reveal(text string) string {
	// Backwards, so that $KEY_ID goes before $KEY. Of one name, the whole value is the first.
	for i, each := range slices.Backward(s.secrets) {
		if i == 0 || s.secrets[i-1].name != each.name {
			text = strings.ReplaceAll(text, "$"+each.name, each.value)
		}
	}
	return text
}

// HideInError returns err itself unless its text holds a secret.
func (s Set) HideInError(err error) error {
	if err == nil || s.Hide(err.Error()) == err.Error() {
		return err
	}
	return errors.New(s.Hide(err.Error()))
}

// match is where a text holds a secret, or a piece of one.
type match struct {
	start, end int
	secret     *secret
}

// hideUpTo returns text[:end] with its secrets hidden. It takes more where one crosses that end, and returns the rest.
func (s Set) hideUpTo(text string, end int) (hidden, rest string) {
	var out strings.Builder
	done := 0
	for _, m := range s.matches(text) {
		if m.start >= max(end, done) {
			break
		}
		if m.end > done {
			out.WriteString(text[done:max(done, m.start)])
			out.WriteString(s.placeholder(m.secret))
			done = m.end
		}
	}
	if done == 0 {
		return text[:end], text[end:]
	}
	end = max(end, done)
	out.WriteString(text[done:end])
	return out.String(), text[end:]
}

// matches come by their start, and then the longest first, since one secret may hold another.
func (s Set) matches(text string) []match {
	var found []match
	for i := range s.secrets {
		for _, spelling := range s.secrets[i].spellings {
			for from := 0; ; {
				at := strings.Index(text[from:], spelling)
				if at < 0 {
					break
				}
				from += at + len(spelling)
				found = append(found, match{start: from - len(spelling), end: from, secret: &s.secrets[i]})
			}
		}
	}
	found = append(found, s.pieces.matches(text)...)
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return found
}

func (s Set) placeholder(of *secret) string {
	if s.starred || strings.Contains(of.name, of.value) {
		return "***"
	}
	return "$" + of.name
}
