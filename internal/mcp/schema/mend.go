package schema

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// mend copies a schema into valid draft 2020-12, without the keywords that cannot be read. Servers do publish
// such schemas, and one slip in an argument should not leave all the others unchecked.
func mend(schema any) any {
	m := mender{document: document{root: schema}, names: map[string]string{}, definitions: object{}}
	return object{"allOf": []any{m.schema(schema)}, "$defs": m.definitions}
}

type mender struct {
	document
	names       map[string]string // of definitions, by the reference that led to each
	definitions object
}

func (m *mender) schema(schema any) any {
	if schema == false {
		return false
	}
	node, mended := inLatestDraft(asObject(schema)), object{}
	for _, keyword := range namesIn(node) {
		if value, readable := m.keyword(keyword, node[keyword]); readable {
			mended[keyword] = value
		}
	}
	return mended
}

// inLatestDraft rewrites the tuples and exclusive bounds of earlier drafts.
func inLatestDraft(node object) object {
	node = maps.Clone(node)
	if tuple, isTuple := node["items"].([]any); isTuple {
		node["prefixItems"], node["items"] = tuple, node["additionalItems"]
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if node[exclusive] == true {
			node[exclusive] = node[bound]
		}
	}
	return node
}

// keyword returns the mended value of a keyword, and false if it is to be dropped.
func (m *mender) keyword(keyword string, value any) (any, bool) {
	number, isNumber := value.(float64)
	text, isText := value.(string)
	switch keyword {
	case "$ref":
		return m.reference(text)
	case "items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else",
		"unevaluatedItems", "unevaluatedProperties":
		return m.schema(value), asObject(value) != nil || value == true || value == false
	case "allOf", "anyOf", "oneOf", "prefixItems":
		var schemas []any
		for _, schema := range asList(value) {
			schemas = append(schemas, m.schema(schema))
		}
		return schemas, len(schemas) > 0
	case "properties", "patternProperties", "dependentSchemas", "dependentRequired", "dependencies":
		return m.members(keyword, asObject(value)), asObject(value) != nil
	case "type":
		kinds := slices.DeleteFunc(namedTypes(object{"type": value}), func(kind string) bool { return !slices.Contains(typeNames, kind) })
		return listOfDistinct(kinds), len(kinds) > 0
	case "required":
		return listOfDistinct(texts(value)), len(texts(value)) > 0
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		return value, isNumber && number >= 0 && number == math.Trunc(number)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return value, isNumber
	case "multipleOf":
		return value, number > 0
	case "pattern":
		return value, isText && isPattern(text)
	case "title", "description", "format":
		return value, isText
	case "enum", "examples":
		return value, len(asList(value)) > 0
	case "uniqueItems", "nullable":
		return value, value == true
	}
	return value, keyword == "const" || keyword == "default" || keyword == "example"
}

func (m *mender) members(keyword string, members object) object {
	mended := object{}
	for _, name := range namesIn(members) {
		switch {
		case keyword == "patternProperties" && !isPattern(name):
		case keyword == "dependentRequired", keyword == "dependencies" && asList(members[name]) != nil:
			mended[name] = listOfDistinct(texts(members[name]))
		default:
			mended[name] = m.schema(members[name])
		}
	}
	return mended
}

// reference copies what a reference leads to among the definitions, since its old place may be dropped.
func (m *mender) reference(ref string) (string, bool) {
	target, found := m.resolve(ref)
	if !found {
		return "", false
	}
	name, copied := m.names[ref]
	if !copied {
		name = strconv.Itoa(len(m.names))
		m.names[ref] = name
		m.definitions[name] = m.schema(target)
	}
	return "#/$defs/" + name, true
}

func isPattern(expression string) bool {
	_, err := new(Validator).compilePattern(expression)
	return err == nil
}

func listOfDistinct(names []string) []any {
	list := []any{}
	for _, name := range distinct(names, itself) {
		list = append(list, name)
	}
	return list
}
