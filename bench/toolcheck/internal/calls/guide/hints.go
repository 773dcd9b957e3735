package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

var (
	quoted = lazy.Pattern("(?:^|[\\s(\\[|,:=])['\"`]([^'\"`\\n]{1,60})['\"`]")
	listed = lazy.Pattern(`(?i)(?:\be\.g\.|\bfor example|\bsuch as|\bone of|\beither|\bexpected|\bmust be|\bchoose from|\buse\b|` +
		`\b(?:available|supported|valid|allowed|known|options)[\w ]{0,20}:)[,:]?\s*[\[(]?([^\n;()\[\]]+)`)
	inBrackets = lazy.Pattern(`[(:]\s*([\w/.-]+(?:(?:,| or|, or| \|) [\w/.-]+)+)`)
	separator  = lazy.Pattern(`\s*(?:,\s*or\b|,|\bor\b|\|)\s*`)
)

// maxHints bounds the values that one text may suggest.
const maxHints = 4

// hintsIn finds the values that a description or an error offers: those in quotes, and the words of a list of choices.
// It leaves out any that the call held.
func hintsIn(text, sent string) []string {
	const searched = 2000 // bytes
	text = text[:min(len(text), searched)]
	var hints []string
	for _, match := range slices.Concat(listed().FindAllStringSubmatch(text, -1), inBrackets().FindAllStringSubmatch(text, -1)) {
		for _, choice := range separator().Split(match[1], -1) {
			choice, _, _ = strings.Cut(choice, ". ")
			if choice = strings.Trim(choice, " .'\"`\\"); !strings.Contains(choice, " ") {
				hints = append(hints, choice)
			}
		}
	}
	for _, match := range quoted().FindAllStringSubmatch(text, -1) {
		hints = append(hints, match[1])
	}
	isNew := func(hint string) bool {
		return hint != "" && !strings.Contains(sent, `"`+hint+`"`) && len(planted.WordsIn(hint)) == 0
	}
	return where(lists.Unique(hints), maxHints, isNew)
}
