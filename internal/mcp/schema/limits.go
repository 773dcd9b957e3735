package schema

import (
	"fmt"
	"math"
	"slices"
)

// limit is a bound on values of some types.
type limit struct {
	title              string
	types              []string
	keyword, exclusive string
	sign               float64 // 1 for a lower bound, -1 for an upper one
}

var limits = []limit{
	{title: "minimum", types: []string{"number", "integer"}, keyword: "minimum", exclusive: "exclusiveMinimum", sign: 1},
	{title: "maximum", types: []string{"number", "integer"}, keyword: "maximum", exclusive: "exclusiveMaximum", sign: -1},
	{title: "minimum length", types: []string{"string"}, keyword: "minLength", sign: 1},
	{title: "maximum length", types: []string{"string"}, keyword: "maxLength", sign: -1},
	{title: "minimum length", types: []string{"array"}, keyword: "minItems", sign: 1},
	{title: "maximum length", types: []string{"array"}, keyword: "maxItems", sign: -1},
}

// in returns the schema's bound. One as large as a machine's integers, which generators write for any, is none.
func (l limit) in(schema object, isInteger bool) (float64, bool) {
	bound, found := schema[l.keyword].(float64)
	if beyond, exclusive := schema[l.exclusive].(float64); exclusive && l.exclusive != "" {
		bound, found = beyond, true
		if isInteger {
			bound += l.sign
		}
	}
	return bound, found && math.Abs(bound) < math.MaxInt32
}

func changedLimits(old, offer object) (changes []Change) {
	name, _ := old["type"].(string)
	for _, l := range limits {
		before, had := l.in(old, name == "integer")
		after, has := l.in(offer, name == "integer")
		change := Change{Kind: Narrower, What: fmt.Sprintf("now has a %s of %v", l.title, after)}
		switch {
		case !slices.Contains(l.types, name) || !has || had && l.sign*after <= l.sign*before:
			continue
		case had:
			change.What += fmt.Sprintf(", not %v", before)
		case l.sign > 0 && after <= 1: // "not empty" or "not negative" mostly spells out what always held
			change.Kind = Noted
		}
		changes = append(changes, change)
	}
	// Whether one pattern or format takes all that another does cannot be told.
	for _, keyword := range []string{"pattern", "format"} {
		after, has := offer[keyword].(string)
		if has && name == "string" && old[keyword] != after {
			changes = append(changes, Change{Kind: Noted, What: fmt.Sprintf("now has the %s %s", keyword, after)})
		}
	}
	// These mostly spell out what always held, as a generator's new release does.
	for _, keyword := range []string{"multipleOf", "uniqueItems", "minProperties", "maxProperties", "propertyNames"} {
		if after, has := offer[keyword]; has && encode(old[keyword]) != encode(after) {
			changes = append(changes, Change{Kind: Noted, What: fmt.Sprintf("now has %s for %s", encode(after), keyword)})
		}
	}
	return changes
}
