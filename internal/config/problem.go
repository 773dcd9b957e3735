package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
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

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxQuotedRunes {
		return string(runes[:maxQuotedRunes]) + "..."
	}
	return text
}

func quote(text string) string { return strconv.Quote(shorten(text)) }

// advise names the choice nearest to a bad value, if one is near, and then all of them.
func advise(bad string, choices []string) string {
	list := "valid choices: " + strings.Join(choices, ", ")
	if near := nearest(bad, choices); near != "" {
		return fmt.Sprintf("did you mean %q? (%s)", near, list)
	}
	return list
}

func nearest(bad string, choices []string) string {
	bad = strings.ToLower(shorten(bad))
	best, limit := "", min(2, len(bad)/2)
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(bad, strings.ToLower(choice)); distance <= limit {
			best, limit = choice, distance-1
		}
	}
	return best
}
