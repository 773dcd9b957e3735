package plan

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"

	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/internal/lists"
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

// setting is one point of a sweep's grid.
type setting struct {
	name string // "A=1 B=2", or empty without a grid
	env  map[string]string
}

const maxSettings = 64

var variableName = lazy.Pattern(`^[A-Za-z_]\w*$`)

// settingsOf returns every combination of the grid's values.
func settingsOf(grid []string) ([]setting, error) {
	settings := []setting{{env: map[string]string{}}}
	for _, axis := range grid {
		name, list, ok := strings.Cut(axis, "=")
		name = strings.TrimSpace(name)
		if !ok || !variableName().MatchString(name) {
			return nil, fmt.Errorf("grid %q is not NAME=value,value, such as TOKENIZER=dict,chars", axis)
		}
		if _, twice := settings[0].env[name]; twice {
			return nil, fmt.Errorf("the grid sets %s twice; list its values once, with commas", name)
		}
		values := strings.Split(list, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		values = lists.Unique(values)
		if len(settings)*len(values) > maxSettings {
			return nil, fmt.Errorf("the grid has over %d combinations", maxSettings)
		}
		var wider []setting
		for _, narrow := range settings {
			for _, value := range values {
				env := maps.Clone(narrow.env)
				env[name] = value
				wider = append(wider, setting{strings.TrimSpace(narrow.name + " " + name + "=" + value), env})
			}
		}
		settings = wider
	}
	return settings, nil
}
