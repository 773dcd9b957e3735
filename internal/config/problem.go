package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/phrase"
)

const (
	maxProblems    = 10
	maxQuotedRunes = 60
)

// position counts lines and columns from 1.
type position struct{ line, column int }

var fileStart = position{1, 1}

// positionAfter returns the place of whatever follows prefix.
func positionAfter(prefix string) position {
	lastLine := prefix[strings.LastIndexByte(prefix, '\n')+1:]
	return position{strings.Count(prefix, "\n") + 1, len([]rune(lastLine)) + 1}
}

type problem struct {
	at      position
	message string
}

// problems collects what is wrong with a file, so that one run shows it all.
type problems []problem

func (p *problems) add(at position, format string, args ...any) {
	*p = append(*p, problem{at, fmt.Sprintf(format, args...)})
}

// err words the problems in file order, a line each.
func (p problems) err(name string) error {
	if len(p) == 0 {
		return nil
	}
	slices.SortFunc(p, func(a, b problem) int {
		return cmp.Or(a.at.line-b.at.line, a.at.column-b.at.column, cmp.Compare(a.message, b.message))
	})
	p = slices.Compact(p)
	var lines []string
	for _, each := range p[:min(len(p), maxProblems)] {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", name, each.at.line, each.at.column, printable(each.message)))
	}
	if len(p) > maxProblems {
		lines = append(lines, fmt.Sprintf("%s: and %d more", name, len(p)-maxProblems))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// printable keeps a config's text from starting a log line of its own, which a runner could take for a command.
func printable(message string) string {
	return strings.Map(func(r rune) rune {
		if strconv.IsGraphic(r) {
			return r
		}
		return ' '
	}, message)
}

// Quote gives a value as a message shows it.
func Quote(text string) string { return strconv.Quote(phrase.Clip(text, maxQuotedRunes)) }

// Advise names the choice nearest to a bad value, if one is near, and then all of them.
func Advise(bad string, choices []string) string {
	list := "valid choices: " + strings.Join(choices, ", ")
	if near := Nearest(bad, choices); near != "" {
		return fmt.Sprintf("did you mean %q? (%s)", near, list)
	}
	return list
}

// Nearest gives the choice of which a bad value may be a misspelling, or "".
func Nearest(bad string, choices []string) string {
	return phrase.Nearest(bad, choices, min(2, len(bad)/2))
}
