package roles

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// maxDepth ends the walk of a schema that refers to itself.
const maxDepth = 4

// maxBranches bounds what a schema is spelt out to, since types that refer to each other multiply at every level.
const maxBranches = 10_000

// schema is as much of JSON Schema as tells what an argument is for.
type schema struct {
	Type        any
	Description string
	Format      string
	Default     any
	Const       any
	Minimum     *float64
	Enum        []any
	AnyOf       []schema
	OneOf       []schema
	AllOf       []schema
	Items       *schema
	Properties  map[string]schema
	Required    []string
	Ref         string            `json:"$ref"`
	Defs        map[string]schema `json:"$defs"`
	Definitions map[string]schema
}

// parseSchema reads a schema and spells out its references and alternatives.
func parseSchema(text string) schema {
	var root schema
	// A keyword of an unexpected type is skipped and the rest is still decoded.
	_ = json.Unmarshal([]byte(text), &root)
	return root.simplified(root, 0, maxBranches)
}

// simplified follows a reference and takes the first alternative that is not null. The properties of
// alternatives that are all objects are joined. The parts of a schema share its branches equally, so a vast
// argument takes nothing from the one beside it.
func (s schema) simplified(root schema, depth, branches int) schema {
	if depth > 2*maxDepth {
		return schema{Type: "object"}
	}
	options := slices.Concat(s.AnyOf, s.OneOf, s.AllOf)
	if s.Ref != "" {
		name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
		for _, known := range []map[string]schema{root.Defs, root.Definitions, root.Properties} {
			if target, ok := known[name]; ok {
				options = append(options, target)
				break
			}
		}
	}
	parts := len(s.Properties) + len(options)
	if s.Items != nil {
		parts++
	}
	if parts > branches {
		return schema{Type: "object"}
	}
	share := branches / max(parts, 1)
	properties := map[string]schema{}
	for name, property := range s.Properties {
		properties[name] = property.simplified(root, depth+1, share)
	}
	s.Properties = properties
	if s.Items != nil {
		items := s.Items.simplified(root, depth+1, share)
		s.Items = &items
	}
	if s.Const != nil {
		s.Enum = []any{s.Const}
	}
	for _, option := range options {
		s.join(option.simplified(root, depth+1, share))
	}
	return s
}

func (s *schema) join(option schema) {
	if option.Type == "null" {
		return
	}
	if s.Type == nil {
		s.Type, s.Required = option.Type, slices.Concat(s.Required, option.Required)
	}
	s.Description, s.Format = cmp.Or(s.Description, option.Description), cmp.Or(s.Format, option.Format)
	s.Items, s.Minimum = cmp.Or(s.Items, option.Items), cmp.Or(s.Minimum, option.Minimum)
	s.Enum = slices.Concat(s.Enum, option.Enum)
	for name, property := range option.Properties {
		if earlier, ok := s.Properties[name]; ok {
			property.Enum = slices.Concat(earlier.Enum, property.Enum)
		}
		s.Properties[name] = property
	}
}

// is reports whether the schema declares one of the types.
func (s schema) is(types ...string) bool {
	declared, several := s.Type.([]any)
	if !several {
		declared = []any{s.Type}
	}
	return slices.ContainsFunc(declared, func(name any) bool {
		text, _ := name.(string)
		return slices.Contains(types, text)
	})
}

// choices returns the texts that an enum allows.
func (s schema) choices() []string {
	var texts []string
	for _, value := range s.Enum {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// kind is the set of value types that an argument takes.
type kind int

const (
	text kind = 1 << iota
	number
	flag
	texts   // a list of them
	numbers // a list of them
)

func (s schema) kind() kind {
	var k kind
	for name, single := range map[string]kind{"string": text, "integer": number, "number": number, "boolean": flag} {
		if s.is(name) {
			k |= single
		}
	}
	switch {
	case s.Type == nil:
		return text | number | flag
	case s.is("array") && s.Items != nil && s.Items.is("integer", "number"):
		k |= numbers
	case s.is("array") && s.Items != nil && s.Items.is("string"):
		k |= texts
	case s.is("array"):
		k |= texts | numbers
	}
	return k
}

// step is one level of a nested argument.
type step struct {
	name   string
	inList bool // its value is a list of objects
}

// argument is a value that a tool takes, at any depth.
type argument struct {
	schema
	steps    []step
	required bool // at every level
}

// name is the argument's own name, without those of the objects around it.
func (a argument) name() string { return a.steps[len(a.steps)-1].name }

// fullName is as a config spells it, such as "edits.oldText".
func (a argument) fullName() string {
	names := make([]string, len(a.steps))
	for i, s := range a.steps {
		names[i] = s.name
	}
	return strings.Join(names, ".")
}

// argumentsOf lists an object's arguments, those at the top first.
func argumentsOf(object schema, above []step, required bool) []argument {
	var plain, nested []argument
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		property := object.Properties[name]
		needed := required && slices.Contains(object.Required, name)
		inner, here := property, step{name: name}
		if property.Items != nil {
			inner, here.inList = *property.Items, true
		}
		if len(inner.Properties) > 0 && len(above) < maxDepth {
			nested = append(nested, argumentsOf(inner, slices.Concat(above, []step{here}), needed)...)
			continue
		}
		plain = append(plain, argument{property, slices.Concat(above, []step{{name: name}}), needed})
	}
	return append(plain, nested...)
}
