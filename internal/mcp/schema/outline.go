package schema

import (
	"cmp"
	"reflect"
	"slices"
)

// Outline is as much of a schema as tells what an argument is for. Its references are spelt out, and its
// alternatives are joined into one: the first that is not null gives the type, and all give properties and choices.
type Outline struct {
	// Types are as the schema names them. None means any.
	Types []string
	// Nullable says that an alternative takes null.
	Nullable    bool
	Description string
	Format      string
	Default     any
	Minimum     *float64
	Enum        []any
	Items       *Outline
	Properties  map[string]Outline
	Required    []string
}

// Limits on an outline, since types that refer to each other multiply at every level.
const (
	maxOutlineDepth = 8
	maxOutlineParts = 10_000
	stepsPerPart    = 200 // for a part's own references and alternatives, beyond its share of the parts
)

// OutlineOf reads a schema. A part past the limits is taken for an object with no properties.
func OutlineOf(schema any) Outline {
	return (&document{root: schema}).outline(schema, 0, maxOutlineParts)
}

// outline gives the parts of a schema equal shares of those that are left, so that a vast argument takes
// nothing from the one beside it.
func (d *document) outline(schema any, depth, parts int) Outline {
	d.steps = maxSteps - stepsPerPart - parts
	choices := d.flatten(schema, nil)
	var o Outline
	// What stands beside a reference is about this use of it, so it comes before the target's own words.
	o.takeWords(asObject(schema))
	o.Nullable = slices.ContainsFunc(choices, func(choice object) bool { return slices.Contains(namedTypes(choice), "null") })
	choices = slices.DeleteFunc(choices, func(choice object) bool { return choice["type"] == "null" })
	if len(choices) == 0 {
		return o
	}

	var items any
	properties := map[string][]any{}
	count := 0
	for _, choice := range choices {
		o.join(choice)
		if items == nil && asObject(choice["items"]) != nil {
			items = choice["items"]
			count++
		}
		for name, property := range propertiesOf(choice) {
			if !holds(properties[name], property) {
				properties[name] = append(properties[name], property)
				count++
			}
		}
	}
	if count > parts || depth > maxOutlineDepth {
		return Outline{Types: []string{"object"}}
	}
	// The alternatives of a schema that has its own type are ways to fill it in, and the first is no likelier.
	o.Required = texts(choices[0]["required"])
	if asObject(schema)["type"] != nil {
		o.Required = requiredInAll(choices)
	}

	share := parts / max(count, 1)
	if items != nil {
		o.Items = new(d.outline(items, depth+1, share))
	}
	o.Properties = make(map[string]Outline, len(properties))
	for name := range properties {
		o.Properties[name] = d.outlineOfLast(properties[name], depth+1, share)
	}
	return o
}

// outlineOfLast outlines a property that several alternatives declare, with the choices of them all.
func (d *document) outlineOfLast(declarations []any, depth, parts int) (last Outline) {
	var choices []any
	for _, declaration := range declarations {
		last = d.outline(declaration, depth, parts)
		choices = addNew(choices, last.Enum)
	}
	last.Enum = choices
	return last
}

func (o *Outline) join(choice object) {
	o.takeWords(choice)
	if o.Types == nil {
		o.Types = namedTypes(choice)
	}
	if least, bounded := choice["minimum"].(float64); bounded && o.Minimum == nil {
		o.Minimum = &least
	}
	values, _ := choicesOf(choice)
	o.Enum = addNew(o.Enum, values)
}

func (o *Outline) takeWords(node object) {
	description, _ := node["description"].(string)
	format, _ := node["format"].(string)
	o.Description, o.Format = cmp.Or(o.Description, description), cmp.Or(o.Format, format)
	if o.Default == nil {
		o.Default = node["default"]
	}
}

// addNew adds the values that are not there yet.
func addNew(values, more []any) []any {
	if len(values) == 0 {
		return slices.Clone(more)
	}
	seen := map[string]bool{}
	for _, value := range values {
		seen[encode(value)] = true
	}
	for _, value := range more {
		if !seen[encode(value)] {
			values = append(values, value)
		}
	}
	return values
}

func holds(values []any, value any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return reflect.DeepEqual(other, value) })
}

// Is reports whether the outline names one of the types.
func (o Outline) Is(types ...string) bool {
	return slices.ContainsFunc(o.Types, func(name string) bool { return slices.Contains(types, name) })
}

// Choices returns the texts that its enum allows.
func (o Outline) Choices() []string { return texts(o.Enum) }
