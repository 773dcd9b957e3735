package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// link takes a slot's value from a record that an earlier call made: from one of that call's slots, or from its result.
type link struct {
	from *operation
	slot *slot
	id   idField
	// isQuery says that any word of any record will do.
	isQuery bool
}

// idField is a field of a result that names a record.
type idField struct {
	label, example string
	// lister shows it, if the call that makes the record does not.
	lister *operation
}

// rankSources lists where each slot's values may come from, given the operations that are known to work.
func (g *Guide) rankSources(op *operation) {
	for i, s := range op.slots {
		s.sources, s.chosen, s.twins, s.hinted = g.sourcesOf(op, s), 0, 0, false
		s.required = s.required || s.source().kind == waitKind // its default may be long
		for _, earlier := range op.slots[:i] {
			if kind := s.source().kind; kind != timeKind && kind != "" && earlier.source().kind == kind {
				s.twins++
			}
		}
	}
}

func (g *Guide) sourcesOf(op *operation, s *slot) (sources []source) {
	if values := g.configured(op, s); len(values) > 0 {
		sources = append(append(sources, oneOf("configured", values...)), eachOf(values...)...)
	}
	likely, possible := g.linksOf(op, s)
	offered := slices.Clone(s.form.Examples)
	if s.form.Default != nil && !s.isItem {
		offered = append(offered, s.form.Default)
	}
	switch {
	case len(s.form.Enum) > 0:
		return slices.Concat(sources, likely, []source{oneOf(plainjson.Text(s.form.Enum), s.form.Enum...)}, eachOf(s.form.Enum...))
	case s.isFlag():
		return slices.Concat(sources, likely, []source{oneOf("", true, false)}, eachOf(false))
	case s.isNumber():
		return slices.Concat(sources, likely, numberKinds(op, s), eachOf(offered...), possible)
	case s.form.Type == "object":
		pair := source{value: func(at seat) any { return map[string]any{cmp.Or(at.column, "topic"): at.word} }}
		if s.required {
			offered = append(offered, map[string]any{})
		}
		return slices.Concat(sources, []source{pair}, eachOf(offered...))
	}
	own := append(g.kindsOf(op, s), plantedWord)
	hints := slices.Concat(eachOf(offered...), eachOf(hintsIn(s.form.Description, "")...))
	if len(own) == 1 && offersChoices(op, s) {
		own, hints = hints, own
	}
	return slices.Concat(sources, likely, own, hints, possible, lastResorts)
}

// offersChoices reports whether a text that may be anything by its schema is, by its words, one of a few.
func offersChoices(op *operation, s *slot) bool {
	hints := hintsIn(s.form.Description, "")
	isClosed := strings.Contains(strings.ToLower(s.form.Description), "one of") || toolname.Has(s.name, "format", "mode", "unit", "status")
	return len(hints) > 1 && (isClosed || op.effect == reads && !s.isQuery())
}

// configured returns the config's values for the slot. Those for a list's item may be given as whole lists.
func (g *Guide) configured(op *operation, s *slot) (values []any) {
	given, found := g.Values[op.tool.Name+"."+s.name]
	if !found {
		given = g.Values[s.name]
	}
	for _, value := range given {
		if list, isList := value.([]any); isList && s.isItem {
			values = append(values, list...)
		} else {
			values = append(values, value)
		}
	}
	return values
}
