package plan

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/internal/suite"
)

// Flags spells the selection as options of `bot compare`.
func Flags(s suite.Selection) []string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && value != "0" {
				words = append(words, flag, ShellWord(value))
			}
		}
	}
	add("--suite", s.Suites...)
	add("--tasks", strings.Join(s.Tasks, ","))
	add("--model", s.Models...)
	add("--provider", s.Provider)
	add("--reps", strconv.Itoa(s.Reps))
	add("--scales", strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Scales), "[]"), " ", ","))
	add("--grid", s.Grid...)
	if s.NoShare {
		words = append(words, "--no-share")
	}
	return words
}

// ShellWord quotes a word for a shell, if it needs that.
func ShellWord(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return strconv.Quote(word)
}
