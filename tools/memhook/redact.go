package memhook

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// A block that was cut before its end is hidden to the end of the text. What is in a group is kept.
var secretPattern = lazy.Pattern(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)` +
	`|<private>.*?(?:</private>|$)` +
	`|\b(?:sk-|sk_live_|AIza|gh[pousr]_|github_pat_|AKIA|xox[a-z]-|eyJ)[\w.-]{8,}` +
	`|(Bearer )[\w.=-]{8,}` +
	`|(://[^\s:/]+:)[^\s@/]+\b(@)` +
	`|((?i:password|secret|token|api_key)\\?"?(?:=|: )\\?"?)[^\s"\\]{8,}`)

// secretHints spare most events the cost of compiling the pattern.
var secretHints = strings.Fields("private sk- sk_live_ aiza ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ akia xox eyj " +
	"bearer :// password secret token api_key")

// redact hides secrets in as much of a text as may be kept. It comes before the cut, which could leave half of one.
func redact(text string, ceiling int) string {
	const slack = 4096
	text = firstRunes(text, ceiling+slack)
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(secretHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return text
	}
	return secretPattern().ReplaceAllString(text, "${1}${2}${4}[hidden]${3}")
}
