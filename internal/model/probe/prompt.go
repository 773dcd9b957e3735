package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// request is what the probe understands of a prompt.
type request struct {
	paths   []string // a folder's ends in a slash
	keyword string
	lines   span
}

// span is a run of lines, counted from 1. The zero span leaves the choice to the tool.
type span struct{ first, count int }

var (
	codeSpan  = lazy.Pattern("`([^`\n]+)`")
	pathEnd   = lazy.Pattern(`(/|\.[A-Za-z]\w{0,7})$`)
	barePath  = lazy.Pattern(`^(\.?\w[\w.-]*/)+([\w.-]+\.\w+)?$|^\w[\w.-]+\.[a-z]\w{0,7}$`)
	lineRange = lazy.Pattern(`(?i)\blines (\d{1,9}) ?(?:-|–|to|through) ?(\d{1,9})\b`)
)

// parsePrompt takes the paths from the prompt, and the first other word in backticks as the thing to look for.
func parsePrompt(prompt string) request {
	var ask request
	for _, match := range codeSpan().FindAllStringSubmatch(prompt, -1) {
		if pathEnd().MatchString(match[1]) {
			ask.paths = append(ask.paths, match[1])
		} else if ask.keyword == "" {
			ask.keyword = match[1]
		}
	}
	for word := range strings.FieldsSeq(codeSpan().ReplaceAllString(prompt, " ")) {
		word = strings.TrimRight(strings.TrimLeft(word, `("'`), `.,;:?!)"'`)
		if word != "" && barePath().MatchString(word) && !slices.Contains(ask.paths, word) {
			ask.paths = append(ask.paths, word)
		}
	}
	if len(ask.paths) == 0 && ask.keyword != "" {
		ask.paths = []string{"./"}
	}
	if match := lineRange().FindStringSubmatch(prompt); match != nil {
		first := max(1, number(match[1]))
		ask.lines = span{first: first, count: max(1, number(match[2])-first+1)}
	}
	return ask
}

// number reads digits that a pattern has matched, with or without thousands separators.
func number(digits string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(digits, ",", ""))
	return n
}
