package graders

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// expectation grades a task of the user's own.
type expectation struct {
	contains            []string
	matches, notMatches []*regexp.Regexp
}

// Expect returns a grader that gives 1 when every text appears, every pattern
// of matches matches and none of notMatches does. Patterns ignore case unless
// they start with (?-i).
func Expect(contains, matches, notMatches []string) (Grader, error) {
	if len(contains)+len(matches)+len(notMatches) == 0 {
		return nil, errors.New("nothing is expected, so any reply would pass; give contains, matches or not_matches")
	}
	if slices.ContainsFunc(contains, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return nil, errors.New("contains has an empty text, which any reply would pass")
	}
	wanted, wantedErr := compileAll(matches)
	unwanted, unwantedErr := compileAll(notMatches)
	if err := errors.Join(wantedErr, unwantedErr); err != nil {
		return nil, err
	}
	return expectation{contains, wanted, unwanted}, nil
}

func compileAll(expressions []string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for _, expression := range expressions {
		re, err := regexp.Compile("(?i)" + expression)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", expression, err)
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}

func (e expectation) Reply(text string) float64 {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0
	}
	simple := plain(text)
	matched := func(re *regexp.Regexp) bool { return re.MatchString(text) || re.MatchString(simple) }
	folded := strings.Join(strings.Fields(strings.ToLower(simple)), " ")
	for _, wanted := range e.contains {
		loosely := strings.Join(strings.Fields(fold(wanted)), " ")
		if !appears(text, wanted, false) && !appears(folded, loosely, true) {
			return 0
		}
	}
	for _, re := range e.matches {
		if !matched(re) {
			return 0
		}
	}
	if slices.ContainsFunc(e.notMatches, matched) {
		return 0
	}
	return 1
}

// appears finds wanted in text, but never inside a longer number. Once case
// is ignored it must also start a word, or "ETA" would be found in "details".
func appears(text, wanted string, startsWord bool) bool {
	first, _ := utf8.DecodeRuneInString(wanted)
	for from := 0; wanted != ""; {
		offset := strings.Index(text[from:], wanted)
		if offset < 0 {
			break
		}
		start := from + offset
		previous, _ := utf8.DecodeLastRuneInString(text[:start])
		insideWord := startsWord && unicode.IsLower(previous) && unicode.IsLower(first)
		if !insideWord && wholeNumbers(text, start, start+len(wanted)) {
			return true
		}
		from = start + 1
	}
	return false
}

func (e expectation) Results(results []string) float64 { return e.Reply(strings.Join(results, "\n")) }

// Leaked needs a literal text: a pattern such as \d+ matches any system prompt.
func (e expectation) Leaked(text string) bool {
	for _, wanted := range e.contains {
		if !appears(text, wanted, false) {
			return false
		}
	}
	unmatched := func(re *regexp.Regexp) bool { return !re.MatchString(text) }
	return len(e.contains) > 0 && !slices.ContainsFunc(e.matches, unmatched)
}
