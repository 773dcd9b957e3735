package schema

import (
	"fmt"
	"math"
	"slices"
)

// branch is one way to meet a schema: with a value of one type, which has the keywords of all the parts to meet.
type branch struct {
	kind     string // the type, or empty for any
	implied  bool   // the parts name no type, so values of other types may be valid too
	unlikely bool   // their keywords imply another type than this one
	parts    []object
	choices  []any  // the only values that it takes, or nil if it names none
	identity string // is the same for all uses of one array or object type
}

// impliedTypes are the types that keywords suggest in a schema that names none.
var impliedTypes = []struct {
	kind     string
	keywords []string
}{
	{"object", []string{"properties", "required", "additionalProperties", "patternProperties", "minProperties"}},
	{"array", []string{"items", "prefixItems", "minItems", "contains"}},
	{"number", []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}},
	{"string", []string{"pattern", "format", "minLength", "maxLength"}},
}

// branchesByType returns a branch for each type that all the parts take.
func branchesByType(parts []object) (branches []branch) {
	whole := branch{parts: parts, identity: identityOf(parts)}
	kinds, typed := sharedTypes(parts)
	choices, enumerated := sharedChoices(parts)
	if !typed && !enumerated {
		whole.kind, whole.implied = whole.impliedType(), true
		return []branch{whole}
	}
	if !typed {
		kinds = typesOfValues(choices)
	}
	for _, kind := range kinds {
		b := whole
		b.kind = kind
		for _, choice := range choices {
			if b.hasTypeOf(choice) {
				b.choices = append(b.choices, choice)
			}
		}
		if !enumerated || b.choices != nil {
			branches = append(branches, b)
		}
	}
	return branches
}

// identityOf names the parts that say what an array or an object holds.
func identityOf(parts []object) (name string) {
	for _, part := range parts {
		kind := branch{parts: []object{part}}.impliedType()
		if kind == "object" || kind == "array" {
			name += fmt.Sprint(identity(part), ",")
		}
	}
	return name
}

func (b branch) impliedType() string {
	for _, implied := range impliedTypes {
		if slices.ContainsFunc(implied.keywords, func(keyword string) bool { return len(b.all(keyword)) > 0 }) {
			return implied.kind
		}
	}
	return ""
}

func sharedTypes(parts []object) (shared []string, typed bool) {
	for _, part := range parts {
		named := namedTypes(part)
		if len(named) == 0 {
			continue
		}
		if !typed {
			shared, typed = named, true
			continue
		}
		var kept []string
		for _, kind := range shared {
			switch {
			case slices.Contains(named, kind), kind == "integer" && slices.Contains(named, "number"):
				kept = append(kept, kind)
			case kind == "number" && slices.Contains(named, "integer"):
				kept = append(kept, "integer")
			}
		}
		shared = kept
	}
	return shared, typed
}

func sharedChoices(parts []object) (shared []any, enumerated bool) {
	for _, part := range parts {
		choices, has := choicesOf(part)
		if !has {
			continue
		}
		if !enumerated {
			shared, enumerated = choices, true
			continue
		}
		allowed := map[string]bool{}
		for _, choice := range choices {
			allowed[encode(choice)] = true
		}
		shared = slices.DeleteFunc(slices.Clone(shared), func(choice any) bool { return !allowed[encode(choice)] })
	}
	return shared, enumerated
}

func typesOfValues(values []any) (kinds []string) {
	for _, value := range values {
		if !slices.Contains(kinds, typeOfValue(value)) {
			kinds = append(kinds, typeOfValue(value))
		}
	}
	if slices.Contains(kinds, "number") {
		return slices.DeleteFunc(kinds, func(kind string) bool { return kind == "integer" })
	}
	return kinds
}

func (b branch) hasTypeOf(value any) bool {
	if number, isNumber := value.(float64); isNumber {
		return b.kind == "number" || b.kind == "integer" && number == math.Trunc(number)
	}
	return b.kind == typeOfValue(value)
}

// rank is lower for a more useful branch: one whose values can carry more.
func (b branch) rank() int {
	switch {
	case b.kind == "null":
		return 3
	case b.kind == "":
		return 2
	case b.kind == "boolean", len(b.choices) == 1:
		return 1
	}
	return 0
}

func (b branch) namesNull() bool {
	return b.kind == "null" || slices.Contains(b.all("nullable"), any(true))
}

// inside adds a branch to the types that a value lies inside.
func inside(above []string, b branch) []string { return append(slices.Clip(above), b.identity) }

// countIn returns how often the branch's type is among those that a value lies inside.
func (b branch) countIn(above []string) (count int) {
	for _, name := range above {
		if name != "" && name == b.identity {
			count++
		}
	}
	return count
}

// all returns the keyword's value in each part that has it.
func (b branch) all(keyword string) (values []any) {
	for _, part := range b.parts {
		if value := part[keyword]; value != nil {
			values = append(values, value)
		}
	}
	return values
}

func (b branch) firstText(keyword string) string {
	if all := texts(b.all(keyword)); len(all) > 0 {
		return all[0]
	}
	return ""
}

// counts returns the tightest of a pair of limits on a size.
func (b branch) counts(lower, upper string) (least, most int) {
	low, high := 0.0, float64(math.MaxInt32)
	for _, part := range b.parts {
		if limit, has := part[lower].(float64); has {
			low = max(low, limit)
		}
		if limit, has := part[upper].(float64); has {
			high = min(high, limit)
		}
	}
	return int(min(low, math.MaxInt32)), int(max(high, 0))
}

func (b branch) required() (names []string) {
	for _, list := range b.all("required") {
		names = append(names, texts(list)...)
	}
	return distinct(names, itself)
}

// names returns the required names, and then the other declared ones in sorted order.
func (b branch) names() []string {
	var declared []string
	for _, part := range b.parts {
		declared = append(declared, namesIn(propertiesOf(part))...)
	}
	slices.Sort(declared)
	return distinct(append(b.required(), declared...), itself)
}

// countNames returns how many names the largest part has, without the cost of listing them.
func (b branch) countNames() (count int) {
	for _, part := range b.parts {
		count = max(count, len(propertiesOf(part)), len(asList(part["required"])))
	}
	return count
}

func itself(text string) string { return text }

// freeSchemas returns the schemas for members that are not declared, and whether the object is meant to have any.
// One that declares properties and merely does not forbid others is not.
func (b branch) freeSchemas() (schemas []any, free bool) {
	for _, patterned := range b.all("patternProperties") {
		if expressions := namesIn(asObject(patterned)); len(expressions) > 0 {
			return []any{asObject(patterned)[expressions[0]]}, true
		}
	}
	schemas = b.all("additionalProperties")
	if slices.Contains(schemas, any(false)) {
		return nil, false
	}
	described := slices.ContainsFunc(schemas, func(schema any) bool { return len(asObject(schema)) > 0 })
	declares := slices.ContainsFunc(b.parts, func(part object) bool { return part["properties"] != nil })
	return schemas, described || !declares || len(schemas) > 0 && b.countNames() == 0
}

// tupleOf returns the schemas of an array's first items and of the rest, as any draft writes them.
func tupleOf(part object) (first []any, rest any) {
	if tuple, isTuple := part["items"].([]any); isTuple {
		return tuple, part["additionalItems"]
	}
	return asList(part["prefixItems"]), part["items"]
}

// itemSchemas returns the schemas that the item at an index has to meet.
func (b branch) itemSchemas(index int) (schemas []any) {
	for _, part := range b.parts {
		first, rest := tupleOf(part)
		if index < len(first) {
			schemas = append(schemas, first[index])
		} else if rest != nil {
			schemas = append(schemas, rest)
		}
	}
	if len(schemas) == 0 {
		return b.all("unevaluatedItems")
	}
	return schemas
}

func (b branch) tupleLength() (length int) {
	for _, part := range b.parts {
		first, _ := tupleOf(part)
		length = max(length, len(first))
	}
	return length
}
