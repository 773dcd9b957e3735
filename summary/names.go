package summary

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// The longest name and message that a report shows, in runes.
const (
	nameRunes    = 64
	messageRunes = 300
)

func name(text string) string    { return oneLine(text, nameRunes) }
func message(text string) string { return oneLine(text, messageRunes) }

func oneLine(text string, runes int) string {
	// The first clip bounds the work; the second bounds what escapes have added.
	return page.Clip(page.Visible(strings.TrimSpace(page.Clip(text, 2*runes))), runes)
}

func isTotal(id result.CellID) bool { return id.Case == result.AllCases }

func caseNoun(suite string) string {
	if suite == result.Hook {
		return "event"
	}
	return "task"
}

func caseName(id result.CellID) string {
	if isTotal(id) {
		return "all " + caseNoun(id.Suite) + "s"
	}
	return name(id.Case)
}

// corpusSize returns the number of rows in a hook cell's store.
func corpusSize(id result.CellID) (int, bool) {
	rows, err := strconv.Atoi(id.Variant)
	return rows, id.Suite == result.Hook && err == nil && rows >= 0
}

func variantName(id result.CellID) string {
	text := name(id.Variant)
	if _, ok := corpusSize(id); ok {
		text += " rows"
	} else if id.Variant == result.Probe {
		text = "probe (no model)"
	}
	if id.Setting != "" {
		text += ", " + name(id.Setting)
	}
	return text
}

func cellName(id result.CellID) string {
	if id.Suite == result.Hook {
		return caseName(id) + " at " + variantName(id)
	}
	return caseName(id) + " on " + variantName(id)
}

// cellNames names a few cells. A case that appears in several variants is named once.
func cellNames(ids []result.CellID, most int) string {
	cases := groupBy(ids, caseName)
	switch {
	case len(ids) == 1:
		return cellName(ids[0])
	case len(cases) == 1:
		return caseName(ids[0]) + " in " + count(len(ids), "variant")
	}
	names := make([]string, len(cases))
	for i, same := range cases {
		names[i] = caseName(same[0])
	}
	return some(names, most)
}

// some writes "a, b and 3 more".
func some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

var fullSHA = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// revisionName is a saved label, or else a commit.
func revisionName(revision result.Revision, abbreviate bool) string {
	switch {
	case revision.Label != "":
		return name(revision.Label)
	case revision.SHA == "":
		return "unknown"
	case abbreviate && fullSHA.MatchString(revision.SHA):
		return revision.SHA[:7]
	}
	return name(revision.SHA)
}

// sentence ends text with a full stop.
func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, "…") {
		return text
	}
	return strings.TrimRight(text, ".:; ") + "."
}

// groupBy splits items by key. Groups, and the items in each, keep their first order.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := index[k]
		if !seen {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct returns each item's text once, in first order.
func distinct[T any](items []T, text func(T) string) []string {
	var texts []string
	for _, group := range groupBy(items, text) {
		texts = append(texts, text(group[0]))
	}
	return texts
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }
