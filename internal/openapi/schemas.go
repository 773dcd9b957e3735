package openapi

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// direction is the keyword that marks a property as absent from the messages that go one way.
type direction string

const (
	inRequests direction = "readOnly"
	inReplies  direction = "writeOnly"
)

// bundle copies a schema and those that it refers to, from OpenAPI's dialects into JSON Schema 2020-12.
type bundle struct {
	files     files
	direction direction
	names     map[string]string // in $defs, by reference
	taken     map[string]bool
	queue     []string // the references whose targets are still to be copied
}

// standAlone gives a copy of a schema whose references point into its own $defs.
func (f files) standAlone(schema any, way direction) object {
	b := &bundle{files: f, direction: way, names: map[string]string{}, taken: map[string]bool{}}
	root, definitions := b.convert(asObject(schema)), object{}
	for i := 0; i < len(b.queue); i++ {
		definitions[b.names[b.queue[i]]] = b.schema(f.lookUp(b.queue[i]))
	}
	if len(definitions) > 0 {
		root["$defs"] = definitions
	}
	return root
}

var notInName = lazy.Pattern(`[^\w.-]+`)

// nameOf gives a reference's name in $defs, which is its own name where that is free.
func (b *bundle) nameOf(reference string) string {
	name, known := b.names[reference]
	if known {
		return name
	}
	name = notInName().ReplaceAllString(path.Base(unescape(reference)), "_")
	for b.taken[name] {
		name += "_" + strconv.Itoa(len(b.queue))
	}
	b.names[reference], b.taken[name] = name, true
	b.queue = append(b.queue, reference)
	return name
}

func (b *bundle) schema(value any) any {
	if truth, is := value.(bool); is {
		return truth
	}
	return b.convert(asObject(value))
}

func (b *bundle) schemas(values []any) (converted []any) {
	for _, value := range values {
		converted = append(converted, b.schema(value))
	}
	return converted
}

// convert keeps the keywords that it knows and that have a value of the right type. One faulty keyword would
// otherwise make the validator give up on the whole schema.
func (b *bundle) convert(node object) object {
	out := object{}
	for _, keyword := range sortedKeys(node) {
		value := node[keyword]
		switch keyword {
		case "$ref":
			out[keyword] = "#/$defs/" + b.nameOf(asText(value))
		case "items", "additionalProperties", "unevaluatedProperties", "propertyNames", "contains", "not", "if", "then", "else":
			out[keyword] = b.schema(value)
		case "allOf", "anyOf", "oneOf", "prefixItems":
			if len(asList(value)) > 0 {
				out[keyword] = b.schemas(asList(value))
			}
		case "properties", "patternProperties", "dependentSchemas":
			members := object{}
			for _, name := range sortedKeys(asObject(value)) {
				members[name] = b.schema(asObject(value)[name])
			}
			out[keyword] = members
		default:
			if isPlainKeyword(keyword, value) {
				out[keyword] = clone(value)
			}
		}
	}
	// The branches of real files' oneOf often overlap, and the API takes a value that fits several.
	if out["oneOf"] != nil && out["anyOf"] == nil {
		out["anyOf"] = out["oneOf"]
		delete(out, "oneOf")
	}
	convertType(node, out)
	convertBounds(node, out)
	b.convertRequired(node, out)
	if node["nullable"] == true || node["x-nullable"] == true {
		return orNull(out)
	}
	return out
}

// isPlainKeyword reports whether a keyword that holds no schema can be copied as it is.
func isPlainKeyword(keyword string, value any) bool {
	_, isNumber := value.(float64)
	switch keyword {
	case "title", "description", "format", "pattern":
		return asText(value) != ""
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return isNumber
	case "enum", "examples":
		return len(asList(value)) > 0
	case "uniqueItems":
		return value == true
	}
	return keyword == "const" || keyword == "default" || keyword == "example"
}

func clone(value any) any {
	switch value := value.(type) {
	case object:
		members := make(object, len(value))
		for name, member := range value {
			members[name] = clone(member)
		}
		return members
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = clone(item)
		}
		return items
	}
	return value
}

func convertType(node, out object) {
	var types []any
	for _, name := range []string{"string", "integer", "number", "boolean", "array", "object", "null"} {
		if strings.EqualFold(asText(node["type"]), name) || slices.Contains(asList(node["type"]), any(name)) {
			types = append(types, name)
		}
	}
	if len(types) == 1 {
		out["type"] = types[0]
	} else if len(types) > 1 {
		out["type"] = types
	}
}

// convertBounds rewrites the older form of an exclusive bound, which is a flag beside the bound.
func convertBounds(node, out object) {
	for bound, exclusive := range map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"} {
		if node[exclusive] == true && out[bound] != nil {
			out[exclusive] = out[bound]
			delete(out, bound)
		}
	}
}

// convertRequired requires no property that goes only the other way. A reply does not show one at all.
func (b *bundle) convertRequired(node, out object) {
	isAbsent := func(name string) bool {
		property := asObject(node["properties"])[name]
		return asObject(property)[string(b.direction)] == true || b.files.resolve(property)[string(b.direction)] == true
	}
	var required []any
	seen := map[string]bool{"": true}
	for _, each := range asList(node["required"]) {
		name := asText(each)
		if !seen[name] && !isAbsent(name) {
			required = append(required, name)
		}
		seen[name] = true
	}
	if required != nil {
		out["required"] = required
	}
	for name := range asObject(out["properties"]) {
		if b.direction == inReplies && isAbsent(name) {
			delete(asObject(out["properties"]), name)
		}
	}
}

// orNull widens a schema to take null too.
func orNull(schema object) object {
	name := asText(schema["type"])
	refusesNull := func(keyword string) bool { return schema[keyword] != nil }
	if name == "" || name == "null" || slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "enum", "const"}, refusesNull) {
		return object{"anyOf": []any{schema, object{"type": "null"}}}
	}
	schema["type"] = []any{name, "null"}
	return schema
}
