package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Kind is a kind of change to a tool's arguments, or to the fields of its results.
type Kind int

// The first four kinds break calls that worked, or those who read their results.
const (
	Gone Kind = iota
	NewlyRequired
	Narrower
	Retyped // a field of a result
	Added   // an optional argument
	Noted
	NotCompared // What says why
)

// Change is one change to one argument or field.
type Change struct {
	Kind Kind
	// Argument is a path, such as edits[].oldText.
	Argument string
	// What continues a sentence that the argument begins.
	What string
	// Declaration is the JSON of an argument that was Added.
	Declaration string
}

// Breaks reports whether a call that worked may now fail.
func (c Change) Breaks() bool { return c.Kind <= Retyped }

// Compare lists how head's input schema differs from base's. It reads both for what they accept,
// so order, wording, references and wider types are no change.
func Compare(base, head any) []Change { return compareWith((*comparison).inputs, base, head) }

func (c *comparison) inputs(taken, offered []object, isRoot bool) (found difference) {
	var lost []string
	for _, old := range taken {
		name, typed := old["type"].(string)
		choices, enumerated := choicesOf(old)
		if !enumerated && name == "boolean" {
			choices, enumerated = []any{true, false}, true
		}
		if enumerated {
			lost = append(lost, lostChoices(old, choices, offered)...)
			continue
		}
		if !typed {
			continue // base never said what it takes, so saying it now breaks nothing
		}
		alike, only := offersOfType(offered, name)
		switch {
		case len(alike) > 0:
			found.include(nearest(old, alike, func(offer object) difference { return c.inputsAlike(old, offer, isRoot) }))
		case len(only) > 0:
			found.add(Narrower, "", "now takes only "+strings.Join(only, ", "))
		default:
			lost = append(lost, describeType(name))
		}
	}
	if len(lost) > 0 {
		found.add(Narrower, "", "no longer takes "+strings.Join(lists.Unique(lost), " or "))
	}
	return found
}

func describeType(name string) string {
	switch name {
	case "null":
		return name
	case "number":
		return "any number"
	case "array", "integer", "object":
		return "an " + name
	default:
		return "a " + name
	}
}

func lostChoices(old object, choices []any, offered []object) (lost []string) {
	for _, choice := range choices {
		takes := func(offer object) bool {
			values, enumerated := choicesOf(offer)
			listed := slices.ContainsFunc(values, func(value any) bool { return reflect.DeepEqual(value, choice) })
			return takesType(offer, typeOfValue(choice)) && (!enumerated || listed)
		}
		if takesType(old, typeOfValue(choice)) && !slices.ContainsFunc(offered, takes) {
			lost = append(lost, plainjson.Text(choice))
		}
	}
	return lost
}

// offersOfType returns the offers that take any value of the type, and the values that the others are limited to.
func offersOfType(offered []object, name string) (alike []object, only []string) {
	for _, offer := range offered {
		if !takesType(offer, name) {
			continue
		}
		choices, enumerated := choicesOf(offer)
		if !enumerated || name == "null" {
			alike = append(alike, offer)
			continue
		}
		for _, choice := range choices {
			only = append(only, plainjson.Text(choice))
		}
	}
	return alike, only
}

func (c *comparison) inputsAlike(old, offer object, isRoot bool) difference {
	found := difference{changes: slices.Concat(changedLimits(old, offer), c.head.conditionsBeyond(offer, c.base, old))}
	switch old["type"] {
	case "object":
		found.include(c.compareProperties(old, offer, isRoot))
	case "array":
		found.parts = c.itemsOf(old, offer)
	}
	return found
}

// itemsOf compares the items of two arrays: a tuple's by position, and then the rest.
func (c *comparison) itemsOf(base, head object) (parts []part) {
	tupleOf := func(array object) []any { return slices.Concat(asList(array["prefixItems"]), asList(array["items"])) }
	itemAt := func(array object, i int) any {
		if tuple := tupleOf(array); i < len(tuple) {
			return tuple[i]
		}
		return array["items"]
	}
	for i := range max(len(tupleOf(base)), len(tupleOf(head))) {
		parts = append(parts, c.part(fmt.Sprintf("[%d]", i), itemAt(base, i), itemAt(head, i)))
	}
	if len(tupleOf(head)) > 0 && asObject(head["items"]) == nil {
		return parts // it says nothing of further items, and its bounds say whether there are any
	}
	return append(parts, c.part("[]", base["items"], head["items"]))
}

func (c *comparison) compareProperties(old, offer object, isRoot bool) (found difference) {
	before, after := propertiesOf(old), propertiesOf(offer)
	takesAnything := !isRoot && len(after) == 0 && offer["additionalProperties"] != false
	for _, name := range namesIn(before) {
		property, kept := after[name]
		if kept {
			found.parts = append(found.parts, c.part("."+name, before[name], property))
		} else if !takesAnything {
			found.add(Gone, "."+name, "is gone")
		}
	}
	required := texts(offer["required"])
	for _, name := range required {
		if !slices.Contains(texts(old["required"]), name) {
			found.add(NewlyRequired, "."+name, "is newly required")
		}
	}
	for _, name := range namesIn(after) {
		if _, known := before[name]; !known && !slices.Contains(required, name) {
			found.changes = append(found.changes, Change{
				Kind: Added, Argument: "." + name, What: "is new and optional", Declaration: encode(object{name: after[name]}),
			})
		}
	}
	if values := asObject(old["additionalProperties"]); len(values) > 0 {
		found.parts = append(found.parts, c.part(".*", values, offer["additionalProperties"]))
	}
	return found
}

// changedNotes compares what two schemas tell a reader, which binds no value.
func changedNotes(base, head any) (changes []Change) {
	if encode(asObject(base)["description"]) != encode(asObject(head)["description"]) {
		changes = append(changes, Change{Kind: Noted, What: "has another description"})
	}
	before, after := asObject(base)["default"], asObject(head)["default"]
	if before != nil && after != nil && encode(before) != encode(after) {
		what := fmt.Sprintf("now defaults to %s, not %s", plainjson.Text(after), plainjson.Text(before))
		changes = append(changes, Change{Kind: Noted, What: what})
	}
	return changes
}
