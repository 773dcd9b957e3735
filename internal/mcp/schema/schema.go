// Package schema is the one reader of the JSON Schemas of tools: what their arguments are, which values they take,
// how to make a value valid, what clients reject in one, and what a later one no longer accepts.
//
// Schemas come from the software under test, so any JSON value is taken, and nothing is fetched.
package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

var typeNames = []string{"string", "number", "integer", "boolean", "array", "object", "null"}

// Limits on following a schema, whose references may loop or multiply.
const (
	maxDepth        = 16
	maxAlternatives = 1024
	maxSteps        = 200_000
)

// document is a whole schema, against which references are resolved.
type document struct {
	root  any
	steps int
	gap   string // why the latest alternatives are not whole
	// listsParts makes each alternative a list of the schemas that it came from, under partsKey. Merging them
	// instead keeps only the last of two bounds or patterns, and a value must meet both.
	listsParts bool
}

// partsKey is where an alternative lists its schemas. No real keyword has a space.
const partsKey = "all parts"

// resolve follows a reference within the document.
func (d *document) resolve(ref string) (any, bool) {
	pointer, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return nil, false
	}
	at := d.root
	for _, token := range strings.Split(pointer, "/")[1:] {
		token = strings.NewReplacer("~1", "/", "~0", "~").Replace(token)
		var found bool
		if list, isList := at.([]any); isList {
			index, err := strconv.Atoi(token)
			found = err == nil && index >= 0 && index < len(list)
			if found {
				at = list[index]
			}
		} else {
			at, found = asObject(at)[token]
		}
		if !found {
			return nil, false
		}
	}
	return at, isPointer(ref)
}

func isPointer(ref string) bool { return ref == "#" || strings.HasPrefix(ref, "#/") }

// alternatives rewrites a schema as a choice of plain ones: each has at most one type, and no reference or combinator.
func (d *document) alternatives(schema any) []object {
	var plain []object
	for _, alternative := range d.flatten(schema, nil) {
		types := typesOf(alternative)
		if len(types) == 0 {
			delete(alternative, "type")
			plain = append(plain, alternative)
		}
		for _, name := range types {
			typed := maps.Clone(alternative)
			typed["type"] = name
			plain = append(plain, typed)
		}
	}
	return plain
}

// wholeAlternatives also says why a part of the schema is missing from them, if one is.
func (d *document) wholeAlternatives(schema any) (plain []object, gap string) {
	d.gap = ""
	plain = d.alternatives(schema)
	return plain, d.gap
}

// flatten follows each reference but those that it is already inside.
func (d *document) flatten(schema any, inside []string) []object {
	d.steps++
	node := asObject(schema)
	if schema == false || reflect.DeepEqual(node["not"], object{}) { // zod 3 writes the second beside an optional value
		return nil
	}
	choices := []object{d.ownKeywords(node)}
	if d.steps > maxSteps {
		d.gap = fmt.Sprintf("lies past the limit of %d steps for one schema", maxSteps)
		return choices
	}
	ref, _ := node["$ref"].(string)
	if strings.HasPrefix(ref, "#") && !isPointer(ref) || node["$dynamicRef"] != nil {
		d.gap = "refers to an anchor, which is not followed"
	}
	if target, found := d.resolve(ref); found && !slices.Contains(inside, ref) {
		choices = d.combine(choices, d.flatten(target, append(slices.Clip(inside), ref)))
	}
	for _, part := range asList(node["allOf"]) {
		choices = d.combine(choices, d.flatten(part, inside))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var branches []object
		for _, branch := range asList(node[keyword]) {
			branches = append(branches, d.flatten(branch, inside)...)
		}
		if len(branches) > 0 {
			choices = d.combine(choices, branches)
		}
	}
	return choices
}

// ownKeywords returns what a schema says apart from its references and combinators.
func (d *document) ownKeywords(node object) object {
	if d.listsParts {
		return object{partsKey: []any{node}}
	}
	own := merge(node, object{conditionsKey: conditionsIn(node)})
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
		delete(own, keyword)
	}
	return own
}

func (d *document) combine(firsts, seconds []object) []object {
	var combined []object
	for _, first := range firsts {
		for _, second := range seconds {
			if len(combined) == maxAlternatives {
				d.gap = fmt.Sprintf("passes the limit of %d alternatives", maxAlternatives)
				return combined
			}
			d.steps++
			if d.listsParts {
				combined = append(combined, object{partsKey: slices.Concat(asList(first[partsKey]), asList(second[partsKey]))})
			} else {
				combined = append(combined, merge(first, second))
			}
		}
	}
	return combined
}

// merge returns a schema with the keywords of both. Properties, required names and conditions add up.
func merge(first, second object) object {
	merged := object{}
	maps.Copy(merged, first)
	maps.Copy(merged, second)
	if first["properties"] != nil && second["properties"] != nil {
		properties := object{}
		maps.Copy(properties, propertiesOf(first))
		for name, property := range propertiesOf(second) {
			if earlier, both := properties[name]; both && !reflect.DeepEqual(earlier, property) {
				property = object{"allOf": []any{earlier, property}}
			}
			properties[name] = property
		}
		merged["properties"] = properties
	}
	for _, key := range []string{"required", conditionsKey} {
		merged[key] = slices.Concat(asList(first[key]), asList(second[key]))
	}
	return merged
}

// namedTypes returns the types that a schema names, whether or not JSON Schema has them.
func namedTypes(schema object) []string {
	if name, single := schema["type"].(string); single {
		return []string{name}
	}
	return texts(schema["type"])
}

// typesOf returns the valid types that a schema names or implies. None means any.
func typesOf(schema object) []string {
	types := slices.DeleteFunc(namedTypes(schema), func(name string) bool { return !slices.Contains(typeNames, name) })
	switch {
	case len(types) == 0 && len(propertiesOf(schema)) > 0:
		return []string{"object"}
	case len(types) > 0 && schema["nullable"] == true:
		return append(types, "null")
	}
	return types
}

// choicesOf returns the only values that a plain schema takes, and false if it names none.
func choicesOf(schema object) ([]any, bool) {
	choices := asList(schema["enum"])
	if value, fixed := schema["const"]; fixed {
		choices = []any{value}
	}
	return choices, len(choices) > 0
}

func typeOfValue(value any) string {
	switch value := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case object:
		return "object"
	case float64:
		if value == float64(int64(value)) {
			return "integer"
		}
		return "number"
	}
	return "null"
}

func takesType(schema object, name string) bool {
	own, typed := schema["type"]
	return !typed || own == name || own == "number" && name == "integer"
}

func asObject(value any) object {
	node, _ := value.(object)
	return node
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func texts(value any) []string {
	var all []string
	for _, item := range asList(value) {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

func propertiesOf(schema object) object { return asObject(schema["properties"]) }

func namesIn(properties object) []string { return slices.Sorted(maps.Keys(properties)) }

func below(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// encode gives a value's JSON for comparing it. Unlike plainjson it escapes <, > and &, which must not change:
// stored labels know a made-up call, and a fault of a schema, by that text.
func encode(value any) string {
	data, _ := json.Marshal(value) // it was decoded from JSON
	return string(data)
}
