package files

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
)

// names reports whether the answer holds a name, as it is or escaped as in a quoted string or in markup.
func (a answer) names(name string) bool {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)
	return a.Has(name) || a.Has(escaped) || strings.Contains(a.Text(), "&") &&
		strings.Contains(html.UnescapeString(a.Text()), name)
}

var hitCount = lazy.Pattern(`(?i)\b\d+ (?:match|hit|result|entr|item|path)|(?:matches|hits|results|count|total)\W{1,3}\d+\b`)

// omits names the first of the files that the answer lacks.
func omits(got answer, names ...string) problem {
	for _, name := range names {
		if !got.names(name) {
			return fmt.Sprintf("%s is not in the result: %s", quote(name), got.summary())
		}
	}
	return ""
}

// expectSearched tells a hit from a remark that the file was passed over, which names it too.
// Any of the words of the matching line will do. A word that is in the pattern too may pass as an echo.
func (s *scene) expectSearched(got answer, name string, words ...string) {
	showsHit := slices.ContainsFunc(words, got.Has)
	if got.names(name) && (showsHit || s.showsMatchingLines()) {
		why := fmt.Sprintf("%s is named, but its matching line is not shown: %s", quote(name), got.summary())
		s.expect(searched, unless(showsHit, why))
	}
}

// showsMatchingLines is false for a search that only names files.
func (s *scene) showsMatchingLines() bool {
	return control(s, "shows lines", func(s *scene) bool {
		s.putPlain(notes)
		return s.search(".", fixtures.TargetWord, nil).Has("finch")
	})
}

// includes names the first of the files that the answer has, and should not.
func includes(got answer, names ...string) problem {
	for _, name := range names {
		if got.names(name) {
			return quote(name) + " is in the result"
		}
	}
	return ""
}

var totalClaim = lazy.Pattern(`(?i)\btotal[a-z_ -]{0,16}["']?[:=] ?["']?\d[\d,]*|\b(?:of|out of) \d[\d,]*|\b\d[\d,]* (?:total|in all)`)

// expectTotal checks the total that a cut result gives, if it gives one.
func (s *scene) expectTotal(got answer, total int) {
	claims := strings.Join(totalClaim().FindAllString(got.Text(), -1), " ")
	if claims != "" {
		s.expect(counts, unless(slices.Contains(output.NumbersIn(claims), total),
			fmt.Sprintf("it says %q, where the total is %d", claims, total)))
	}
}

// cutUnsaid is the problem of a result that has only some of the total, and says no more than a whole one.
func (s *scene) cutUnsaid(got answer, shown, total int, than usual) problem {
	says := s.saysMore(got, than) || got.hasNumber(total)
	why := fmt.Sprintf("%d of %d come back, and the result does not say so", shown, total)
	return firstOf(s.needsControl(), unless(shown >= total || says && shown > 0, why))
}

// expectAllOrSaid checks a result that may be cut, unless it is very short.
func (s *scene) expectAllOrSaid(got answer, shown, total int, than usual) {
	s.expect(saysCut, s.cutUnsaid(got, shown, total, than))
	s.expectTotal(got, total)
	if total < smallestPageLines {
		s.expect(found, unless(shown >= total, fmt.Sprintf("%d of %d come back", shown, total)))
	}
}

// countWords says how many of the words from fixtures.Word(first) on the answer has.
func countWords(got answer, first, total int) int {
	words, count := got.longWords(), 0
	for i := range total {
		if words[fixtures.Word(first+i)] {
			count++
		}
	}
	return count
}
