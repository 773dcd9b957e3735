package schema

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestOutlines(t *testing.T) {
	text, anObject := []string{"string"}, []string{"object"}
	for schema, want := range map[string]Outline{
		`{'anyOf': [{'type': 'null'}, {'type': 'integer', 'minimum': 1}], 'default': 5}`: {
			Types: []string{"integer"}, Nullable: true, Minimum: new(1.0), Default: 5.0,
		},
		`{'description': 'own', 'allOf': [{'$ref': '#/$defs/Size'}, {'description': 'other'}]}`: {
			Description: "own", Enum: []any{"s", "m"},
		},
		`{'anyOf': [{'type': 'string'}, {'type': 'array', 'items': {'type': 'string'}}]}`: {Types: text, Items: &Outline{Types: text}},
		`{'oneOf': [` + variant("cat", "lives") + `,` + variant("dog", "breed") + `]}`: {
			Types:      anObject,
			Properties: map[string]Outline{"kind": {Enum: []any{"cat", "dog"}}, "lives": {Types: text}, "breed": {Types: text}},
		},
		`{'anyOf': [{'type': 'object', 'required': ['x']}, {'type': 'object', 'required': ['y']}]}`: {
			Types: anObject, Required: []string{"x"},
		},
		`{'type': 'object', 'required': ['z'], 'anyOf': [{'required': ['x']}, {'required': ['y']}]}`: {
			Types: anObject, Required: []string{"z"},
		},
	} {
		got := OutlineOf(withArgument(t, schema)).Properties["a"]
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", schema, diff)
		}
	}
}

func TestAVastArgumentTakesNothingFromTheOneBesideIt(t *testing.T) {
	self := `{'$ref': '#/properties/a'}`
	schema := parse(t, `{'properties': {'z': {'$ref': '#/$defs/Size'}, 'a': {'properties': {
		'b': `+self+`, 'c': `+self+`, 'd': `+self+`, 'e': `+self+`, 'f': `+self+`, 'g': `+self+`}}}, `+definitions+`}`)
	if got := OutlineOf(schema).Properties["z"].Choices(); len(got) != 2 {
		t.Errorf("its choices are %q", got)
	}
}

// anySchema draws schemas whose references may loop or lead nowhere, and whose keywords may have the wrong type.
func anySchema(t *rapid.T, depth int) any {
	if depth == 0 {
		return rapid.SampledFrom([]any{
			true, 3.0, object{}, object{"type": "string"}, object{"type": "array"}, object{"type": "null"}, object{"enum": []any{"x"}},
			object{"$ref": "#"}, object{"$ref": "#/properties/a"}, object{"$ref": "#/anyOf/0"}, object{"required": []any{"a"}},
		}).Draw(t, "leaf")
	}
	schema := object{}
	part := func() any { return anySchema(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) }
	keywords := rapid.SampledFrom([]string{"properties", "items", "not", "anyOf", "allOf", "oneOf"})
	for _, keyword := range rapid.SliceOfN(keywords, 1, 2).Draw(t, "keywords") {
		switch keyword {
		case "properties":
			schema[keyword] = object{"a": part(), "b": part()}
		case "items", "not":
			schema[keyword] = part()
		default:
			schema[keyword] = []any{part(), part()}
		}
	}
	return schema
}

func TestAnySchemaIsReadAndLeftAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := anySchema(t, 2)
		written := encode(schema)
		for name := range propertiesOf(asObject(schema)) {
			_, kept := OutlineOf(schema).Properties[name]
			takesSomething := len((&document{root: schema}).flatten(schema, nil)) > 0
			if !kept && takesSomething && !OutlineOf(schema).Nullable {
				t.Fatalf("the outline of %s lacks %s", written, name)
			}
		}
		offered := ForProviders(schema)
		if offered["type"] != "object" || encode(ForProviders(offered)) != encode(offered) {
			t.Fatalf("%s is offered as %s", written, encode(offered))
		}
		first, again := NewValidator(schema).Check(object{"a": "x"}), NewValidator(schema).Check(object{"a": "x"})
		if (first == nil) != (again == nil) || errors.Is(first, ErrUnchecked) != errors.Is(again, ErrUnchecked) {
			t.Fatalf("%s gave %v, and then %v", written, first, again)
		}
		if encode(schema) != written {
			t.Fatalf("%s has become %s", written, encode(schema))
		}
	})
}
