package upstream

import (
	"fmt"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// guess is a change to the replies that may get a tool further, where neither the spy nor its errors say what it wants.
type guess struct {
	name  string
	apply func()
}

// guesses lists them for the latest route first, since a tool stops at the reply that it cannot use.
func (s *Study) guesses(best Outcome) (all []guess) {
	if s.isWatched {
		all = append(all, s.thaw())
	}
	for _, route := range slices.Backward(s.Routes) {
		if route.Shape == nil || route.Shape.isSpelledOut {
			continue
		}
		g := &guesser{route: route}
		if !s.isWatched { // a decoder's complaint is often hidden
			g.change("has numbers for ids", func(s *Shape) bool { return s.Name == "id" && !s.isSure }, func(s *Shape) { s.kind = Number })
		}
		g.aboutValues(best)
		g.aboutLookups(s.arguments)
		g.aboutKinds()
		if !s.isWatched {
			g.aboutFields(s.arguments, best)
		}
		all = append(all, g.all...)
	}
	return all
}

// thaw has the spy stand in again for what was only guessed, since the tool may now get as far as using it.
// It is worth another try whenever more has become sure.
func (s *Study) thaw() guess {
	sure := 0
	for part := range s.parts() {
		if part.isSure {
			sure++
		}
	}
	return guess{fmt.Sprint("thaw at ", sure), func() {
		for part := range s.parts() {
			if part.isRead && !part.isSure && !part.isScalar && part.value == nil && part.echo == "" && part.kind != Object {
				part.kind, part.parts, part.isFrozen = unknown, nil, false
			}
		}
	}}
}

type guesser struct {
	route *Route
	all   []guess
}

// change adds the guess that changes each part which matches, if there is any.
func (g *guesser) change(name string, matches func(*Shape) bool, change func(*Shape)) {
	var parts []*Shape
	for _, part := range g.route.Shape.all() {
		if matches(part) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return
	}
	g.all = append(g.all, guess{g.route.Match + " " + name, func() {
		for _, part := range parts {
			change(part)
		}
	}})
}

func isGuessedLeaf(s *Shape) bool {
	return s.isRead && !s.isSure && (len(s.parts) == 0 || s.kind == List) && s.silence == spoken
}

func (g *guesser) aboutValues(best Outcome) {
	for path, part := range g.route.Shape.all() {
		isIt := func(other *Shape) bool { return other == part }
		choices := part.Choices
		if len(choices) == 0 && isStatusName(part.Name) && part.isRead && !part.IsContainer() && !best.Worked {
			choices = successes
		}
		for _, choice := range choices {
			if choice != part.value {
				g.change(fmt.Sprint(path, " is ", choice), isIt, func(s *Shape) { s.value, s.isFrozen = choice, true })
			}
		}
		if part.value != nil && !part.isReal {
			g.change(fmt.Sprint(path, " is none of those"), isIt, func(s *Shape) { s.value = nil })
		}
		isQuoted := !best.Worked && slices.Contains(best.quoted, part.Name) // as a notice of a limit would be
		isTested := best.Worked && isGuessedLeaf(part) && !part.isScalar && !part.isItem
		if part.isRead && part.Name != "" && (isQuoted || isTested) {
			g.change(fmt.Sprint(path, " is left out"), isIt, func(s *Shape) { s.silence = leftOut })
		}
	}
}

// aboutLookups has a record hold what the call names, for a tool that searches a list for it.
func (g *guesser) aboutLookups(arguments map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		text, isText := arguments[name].(string)
		_, isNumber := arguments[name].(float64)
		if !isNumber && (!isText || len(planted.WordsIn(text)) == 0) {
			continue
		}
		isCandidate := func(s *Shape) bool { return s.isRead && !s.IsContainer() && s.echo == "" && s.value == nil }
		echo := func(s *Shape) { s.echo, s.isFrozen = name, true }
		g.change("repeats "+name+" under its name", func(s *Shape) bool {
			return isCandidate(s) && toolname.Same(lastWord(s.Name), lastWord(name))
		}, echo)
		if isText {
			g.change("repeats "+name, func(s *Shape) bool {
				return isCandidate(s) && endsWith(s.Name, "name title key slug login email label summary text subject content path")
			}, echo)
		}
	}
}

func (g *guesser) aboutKinds() {
	root := g.route.Shape
	isRoot := func(s *Shape) bool { return s == root && !s.isReal }
	if root.kind != List {
		g.change("is a list", isRoot, func(s *Shape) {
			if !s.isWatched() {
				*s = Shape{}
			}
			s.settle(List)
		})
	}
	if !root.isWatched() && root.kind != List {
		g.change("is an envelope", isRoot, func(s *Shape) {
			for _, name := range []string{"data", "items", "results"} {
				s.grow(name).grow("0").pad("name", "title")
			}
			s.pad("status")
			s.field("status").value = "success"
		})
	}
	mayHoldMore := func(s *Shape) bool {
		return isGuessedLeaf(s) && !s.isScalar && s.Name != "" && (s.Kind() == List || endsWith(s.Name, "data result list value content children"))
	}
	g.change("holds records", mayHoldMore, func(s *Shape) { s.grow("0").settle(Object) })
	g.change("holds objects", mayHoldMore, func(s *Shape) { s.settle(Object) })
	isText := func(s *Shape) bool { return isGuessedLeaf(s) && s.Kind() == Text }
	g.change("holds numbers", isText, func(s *Shape) { s.kind = Number })
	g.change("holds times", isText, func(s *Shape) { s.format = moment })
	g.change("holds texts", func(s *Shape) bool { return isGuessedLeaf(s) && s.Kind() != Text && s.Name != "" }, func(s *Shape) { s.kind, s.parts = Text, nil })
	g.change("has other flags", func(s *Shape) bool {
		return s.isRead && s.Kind() == Flag && s.silence == spoken && !saysSuccess(s.Name)
	},
		func(s *Shape) { s.value = !isTrueAtFirst(s.Name) })
}

// aboutFields adds what a subject that no spy can watch may look for: the call's own values, and whatever its error names.
func (g *guesser) aboutFields(arguments map[string]any, best Outcome) {
	const mostWords = 12
	isRecord := func(s *Shape) bool { return s.kind == Object && !s.isReal }
	g.change("has the call's values", isRecord, func(s *Shape) {
		for _, name := range slices.Sorted(maps.Keys(arguments)) {
			for _, label := range lists.Unique([]string{name, lastWord(name)}) {
				if text, _ := arguments[name].(string); len(planted.WordsIn(text)) > 0 && !isIndex(label) {
					s.pad(label)
					s.field(label).echo = name
				}
			}
		}
	})
	if best.Worked {
		return
	}
	words := slices.DeleteFunc(lists.Unique(toolname.Words(best.Text)), func(word string) bool {
		return isIndex(word) || len(planted.WordsIn(word)) > 0 || silenceOf(word) != spoken || g.route.Shape.field(word) != nil
	})
	words = words[:min(len(words), mostWords)]
	isRoot := func(s *Shape) bool { return s == g.route.Shape && isRecord(s) }
	for _, kind := range []Kind{Text, Object} {
		g.change(fmt.Sprint("has the error's words as ", kind), isRoot, func(s *Shape) {
			s.pad(words...)
			for _, word := range words {
				s.field(word).kind = kind
			}
		})
	}
}
