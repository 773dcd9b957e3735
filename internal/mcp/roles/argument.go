package roles

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// maxDepth is how far down the arguments of a tool are looked for.
const maxDepth = 4

// kind is the set of value types that an argument takes.
type kind int

const (
	text kind = 1 << iota
	number
	flag
	texts   // a list of them
	numbers // a list of them
)

func (a argument) kind() kind {
	var k kind
	for name, single := range map[string]kind{"string": text, "integer": number, "number": number, "boolean": flag} {
		if a.Is(name) {
			k |= single
		}
	}
	switch {
	case a.Types == nil:
		return text | number | flag
	case a.Is("array") && a.Items != nil && a.Items.Is("integer", "number"):
		k |= numbers
	case a.Is("array") && a.Items != nil && a.Items.Is("string"):
		k |= texts
	case a.Is("array"):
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
	schema.Outline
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
func argumentsOf(object schema.Outline, above []step, required bool) []argument {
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
