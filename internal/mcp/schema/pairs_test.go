package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func refTo(i int) object { return object{"$ref": fmt.Sprintf("#/$defs/T%d", i)} }

// web is types that refer to each other, alone, in lists and in unions. Each leads to the next, so all can be reached.
func web(t *rapid.T) (schema, types object) {
	count := rapid.IntRange(1, 10).Draw(t, "types")
	anyType := rapid.IntRange(0, count-1)
	types = object{}
	for i := range count {
		own := fmt.Sprint("own", i)
		properties := object{own: object{"type": "string"}, "next": refTo((i + 1) % count)}
		for j := range rapid.IntRange(0, 4).Draw(t, "links") {
			a, b := refTo(anyType.Draw(t, "a")), refTo(anyType.Draw(t, "b"))
			forms := []object{a, {"type": "array", "items": a}, {"anyOf": []any{a, b, object{"type": "null"}}}}
			properties[fmt.Sprint("link", j)] = rapid.SampledFrom(forms).Draw(t, "form")
		}
		types[fmt.Sprint("T", i)] = object{"type": "object", "properties": properties, "required": []any{own}}
	}
	return object{"type": "object", "properties": object{"first": refTo(0)}, "$defs": types}, types
}

func TestALostFieldIsFoundInAnyWebOfTypes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		schema, types := web(r)
		base := parse(t, encode(schema))
		if same := slices.Concat(Compare(base, base), CompareOutput(base, base)); len(same) > 0 {
			r.Fatalf("it differs from itself: %v", same)
		}
		chosen := rapid.IntRange(0, len(types)-1).Draw(r, "chosen")
		own, changed := fmt.Sprint("own", chosen), asObject(types[fmt.Sprint("T", chosen)])
		delete(propertiesOf(changed), own)
		delete(changed, "required")
		head := parse(t, encode(schema))
		for _, changes := range [][]Change{Compare(base, head), CompareOutput(base, head)} {
			isLoss := func(c Change) bool { return c.Kind == Gone && strings.HasSuffix(c.Argument, "."+own) }
			if !slices.ContainsFunc(changes, isLoss) || slices.ContainsFunc(changes, isDoubt) {
				r.Fatalf("%s is gone, and the changes are %v", own, changes)
			}
		}
	})
}

func isDoubt(c Change) bool { return c.Kind == NotCompared }

func TestALossIsFoundAtAnyDepth(t *testing.T) {
	const depth = 200
	nested := func(innermost string) any {
		return parse(t, strings.Repeat(`{'properties': {'z': {}, 'a': `, depth)+innermost+strings.Repeat("}}", depth))
	}
	got := breaksOf(Compare(nested(`{'properties': {'x': {}, 'y': {}}}`), nested(`{'properties': {'x': {}}}`)))
	if got != strings.Repeat("a.", depth)+"y is gone" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeComparedIsSaidAndHidesNoOtherChange(t *testing.T) {
	const choice = `{'anyOf': [{'type': 'string'}, {'type': 'null'}]}`
	condition := func(then string) string {
		return `{'type': 'object', 'allOf': [{'if': {}, 'then': ` + then + `}, {'then': {}}]}`
	}
	manyWays := `{'allOf': [` + strings.Repeat(choice+",", 20) + `{}]}`
	for _, c := range []struct{ base, head, want string }{
		{base: manyWays, head: manyWays, want: "passes the limit of 1024 alternatives"},
		{base: `{'$ref': '#size'}`, head: `{'$ref': '#size'}`, want: "refers to an anchor, which is not followed"},
		{base: condition(`{}`), head: condition(`{'required': ['x']}`), want: `differs in its "then", which is not read`},
		{base: condition(`{'required': ['x']}`), head: condition(`{'required': ['x'], 'description': 'Needs x.'}`)},
		{base: condition(`{'required': ['x']}`), head: `{'type': 'object'}`},
	} {
		base := parse(t, `{'properties': {'a': `+c.base+`, 'b': {}}}`)
		changes := Compare(base, parse(t, `{'properties': {'a': `+c.head+`}}`))
		doubt := ""
		if at := slices.IndexFunc(changes, isDoubt); at >= 0 {
			doubt = changes[at].What
		}
		if doubt != c.want || breaksOf(changes) != "b is gone" {
			t.Errorf("%s to %s: %v", c.base, c.head, changes)
		}
	}
}

func TestAResultMayPromiseMoreButNotLess(t *testing.T) {
	const count = `{'type': 'object', 'required': ['n'], 'properties': {'n': {'type': 'integer'}}}`
	for _, c := range []struct{ more, less, want string }{
		{more: count, less: `{'type': 'object'}`, want: "a.n is gone"},
		{more: count, less: `{'properties': {'n': {'type': 'integer'}}}`, want: "a.n is no longer required"},
		{more: count, less: `{}`, want: "a may now be of any type"},
		{more: count, less: `{'anyOf': [` + count + `, {'type': 'null'}]}`, want: "a may now be null"},
		{more: `{'type': 'array', 'items': {'type': 'integer'}}`, less: `{'type': 'array', 'items': {'type': 'number'}}`, want: "a[] may now be any number"},
		{more: `{'$ref': '#/$defs/Size'}`, less: `{'enum': ['s', 'm', 1]}`, want: "a may now be an integer"},
		{more: `{'$ref': '#/$defs/Size'}`, less: `{'type': 'string', 'enum': ['s', 'm', 'l']}`},
		{more: `{'properties': {'x': {}, 'y': {}}}`, less: `{'properties': {'x': {}}}`},
		{more: `{'type': 'string', 'maxLength': 9}`, less: `{'type': 'string'}`},
	} {
		more, less := withArgument(t, c.more), withArgument(t, c.less)
		if lost, gained := breaksOf(CompareOutput(more, less)), breaksOf(CompareOutput(less, more)); lost != c.want || gained != "" {
			t.Errorf("%s to %s: %q, and back: %q", c.more, c.less, lost, gained)
		}
	}
}
