// Package conditions holds a tool's result, or the files that a run left, to what the config expects of them.
//
// A program wrote that text, not a model, so the conditions are exact: case and spacing count. Each becomes a
// check that is named for it, such as `contains "crème"`. Package graders scores what a model says.
package conditions

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/secrets"
)

// Text says what a text must hold.
type Text struct {
	Equals              *string
	Contains            []string
	Matches, NotMatches []string // regular expressions
}

// CheckResult holds a tool's result to each condition. In a result that is JSON, each text also counts as it reads
// without its escapes. The result has its secrets hidden already, and the conditions see their values too.
// An error is a bad pattern.
func CheckResult(want Text, tool, text string, hidden secrets.Set) (check.List, error) {
	forms := []string{text}
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		forms = append(forms, textsIn(value)...)
	}
	for _, form := range forms {
		forms = append(forms, hidden.Reveal(form))
	}
	return want.check(forms, "", tool+" returned "+excerpt(text))
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for key, member := range value {
			texts = append(append(texts, key), textsIn(member)...)
		}
	}
	return texts
}

// check looks for each condition in any of a text's forms. Seen is the detail of those that fail.
func (t Text) check(forms []string, prefix, seen string) (check.List, error) {
	var checks check.List
	add := func(verb, operand string, met bool) {
		name := prefix + verb + " " + excerpt(operand)
		// Two conditions may start alike, and each needs a name of its own.
		if checks.Find(check.Check{Name: name}) != nil {
			name += fmt.Sprintf(" (%d)", len(checks)+1)
		}
		checks = append(checks, outcome(name, met, seen))
	}
	if t.Equals != nil {
		add("equals", *t.Equals, slices.Contains(forms, *t.Equals))
	}
	for _, wanted := range t.Contains {
		add("contains", wanted, slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(form, wanted) }))
	}
	for i, pattern := range slices.Concat(t.Matches, t.NotMatches) {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", pattern, err)
		}
		matched := slices.ContainsFunc(forms, compiled.MatchString)
		if i < len(t.Matches) {
			add("matches", pattern, matched)
		} else {
			add("does not match", pattern, !matched)
		}
	}
	return checks, nil
}

func outcome(name string, met bool, seen string) result.Check {
	if met {
		seen = ""
	}
	return result.Check{Name: name, Passed: met, Detail: seen}
}

const excerptBytes = 200

// excerpt quotes the start of a text. It is part of the names that labels store, so it must go on counting bytes.
func excerpt(text string) string {
	if len(text) > excerptBytes {
		text = strings.ToValidUTF8(text[:excerptBytes], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
