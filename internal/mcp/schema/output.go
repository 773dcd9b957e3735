package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
)

// CompareOutput lists how head's output schema differs from base's. It reads both for what they promise
// to a reader of results, so a new field and a narrower type are no change.
func CompareOutput(base, head any) []Change {
	changes := compareWith((*comparison).outputs, base, head)
	// Results that were held to a schema must not escape it unseen. What LintOutput finds is reported there.
	unreadable := NewValidator(head).gaveUp
	if unreadable != nil && NewValidator(base).gaveUp == nil && len(LintOutput(head, false)) == 0 {
		changes = append(changes, Change{Kind: NotCompared, What: unreadable.Error()})
	}
	return changes
}

func (c *comparison) outputs(promised, given []object, _ bool) (found difference) {
	promised, given = typedByChoices(promised), typedByChoices(given)
	isUntyped := func(schema object) bool { return schema["type"] == nil }
	if len(promised) == 0 || slices.ContainsFunc(promised, isUntyped) {
		return found // base promised nothing
	}
	var unpromised []string
	for _, now := range given {
		name, typed := now["type"].(string)
		if !typed {
			unpromised = append(unpromised, "of any type")
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(promised), func(old object) bool { return !takesType(old, name) })
		if len(alike) == 0 {
			unpromised = append(unpromised, describeType(name))
			continue
		}
		found.include(nearest(now, alike, func(old object) difference { return c.outputsAlike(old, now) }))
	}
	if len(unpromised) > 0 {
		found.add(Retyped, "", "may now be "+strings.Join(lists.Unique(unpromised), " or "))
	}
	return found
}

// typedByChoices gives an alternative that only lists its values the types of those.
func typedByChoices(alternatives []object) (typed []object) {
	for _, alternative := range alternatives {
		choices, enumerated := choicesOf(alternative)
		if alternative["type"] != nil || !enumerated {
			typed = append(typed, alternative)
			continue
		}
		for _, name := range lists.Keys(choices, typeOfValue) {
			clone := maps.Clone(alternative)
			clone["type"] = name
			typed = append(typed, clone)
		}
	}
	return typed
}

func (c *comparison) outputsAlike(old, now object) difference {
	found := difference{changes: c.base.conditionsBeyond(old, c.head, now)}
	choices, _ := choicesOf(now)
	if added := lostChoices(now, choices, []object{old}); len(added) > 0 {
		found.add(Noted, "", "may now be "+strings.Join(added, " or "))
	}
	if now["type"] == "array" {
		found.parts = c.itemsOf(old, now)
	}
	if now["type"] != "object" {
		return found
	}
	before, after := propertiesOf(old), propertiesOf(now)
	for _, name := range namesIn(before) {
		property, kept := after[name]
		wasRequired := slices.Contains(texts(old["required"]), name)
		switch {
		case !kept && wasRequired:
			found.add(Gone, "."+name, "is gone")
		case !kept:
			found.add(Noted, "."+name, "is gone, and was optional")
		case wasRequired && !slices.Contains(texts(now["required"]), name):
			found.add(Gone, "."+name, "is no longer required")
		}
		if kept {
			found.parts = append(found.parts, c.part("."+name, before[name], property))
		}
	}
	if values := asObject(old["additionalProperties"]); len(values) > 0 {
		found.parts = append(found.parts, c.part(".*", values, now["additionalProperties"]))
	}
	return found
}
