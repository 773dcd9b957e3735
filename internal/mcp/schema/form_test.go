package schema

import (
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestAFormIsAPlainViewOfASchema(t *testing.T) {
	text := &Form{Type: "string"}
	for name, c := range map[string]struct {
		schema string
		want   Form
	}{
		"anything":     {schema: `{}`},
		"no schema":    {schema: `null`},
		"only null":    {schema: `{'type': 'null'}`, want: Form{Nullable: true, Enum: []any{nil}}},
		"a bare array": {schema: `{'type': 'array', 'minItems': 2}`, want: Form{Type: "array", MinItems: 2, Items: &Form{}}},
		"an optional reference": {
			schema: `{'description': 'outer', 'default': 'a', 'anyOf': [{'type': 'null'}, {'$ref': '#/$defs/K'}],
				'$defs': {'K': {'title': 'Kind', 'description': 'inner', 'enum': ['a', 'b'], 'examples': ['b']}}}`,
			want: Form{
				Type: "string", Nullable: true, Description: "outer\nKind\ninner", Default: "a",
				Enum: []any{"a", "b"}, Examples: []any{"b"},
			},
		},
		"a union of consts": {
			schema: `{'oneOf': [{'const': 1}, {'const': 2}, {'const': null}]}`,
			want:   Form{Type: "integer", Nullable: true, Enum: []any{1.0, 2.0}},
		},
		"a list of types": {
			schema: `{'type': ['boolean', 'string']}`, want: Form{Type: "string", Others: []*Form{{Type: "boolean"}}},
		},
		"the tightest bounds": {
			schema: `{'allOf': [{'type': 'integer', 'exclusiveMinimum': 2, 'maximum': 9}, {'type': 'number', 'minimum': 0, 'maximum': 20}]}`,
			want:   Form{Type: "integer", Minimum: new(3.0), Maximum: new(9.0)},
		},
		"a map": {
			schema: `{'type': 'object', 'additionalProperties': {'type': 'string'}}`, want: Form{Type: "object", Values: text},
		},
		"properties": {
			schema: `{'properties': {'b': {'type': 'string'}, 'z': {'type': 'string'}, 'never': false},
				'allOf': [{'properties': {'a': {'format': 'date'}}, 'required': ['z']}]}`,
			want: Form{
				Type: "object", Order: []string{"z", "a", "b"}, Required: []string{"z"},
				Properties: map[string]*Form{"a": {Type: "string", Format: "date"}, "b": text, "z": text},
			},
		},
	} {
		got := FormOf(parse(t, c.schema))
		if diff := cmp.Diff(&c.want, got, cmpopts.IgnoreUnexported(Form{}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAPartTakesWhatItsOwnSchemaTakes(t *testing.T) {
	form := FormOf(parse(t, `{'properties': {'a/b ~%': {'anyOf': [{'$ref': '#/$defs/Short'}, {'type': 'integer'}]}},
		'$defs': {'Short': {'type': 'string', 'maxLength': 2, 'format': 'date'}}}`))
	union := form.Properties["a/b ~%"]
	number := union.Others[0]
	got := []bool{union.Takes("ab"), union.Takes(1.0), union.Takes("abc"), union.Takes(nil), number.Takes(1.0), number.Takes("ab")}
	if want := []bool{true, true, false, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if fitted := number.Fit("7"); fitted != 7.0 {
		t.Errorf("the other branch gave %v", fitted)
	}
}

func TestATypeThatHoldsItselfIsCutButStillFitted(t *testing.T) {
	form := FormOf(parse(t, `{'type': 'object', 'required': ['name'],
		'properties': {'name': {'type': 'string'}, 'kids': {'type': 'array', 'items': {'$ref': '#'}}}}`))
	depth := 0
	for ; form.Properties != nil; depth++ {
		form = form.Properties["kids"].Items
	}
	if got := encode(form.Fit(nil)); depth != maxFormRepeats || got != `{"name":"sample"}` {
		t.Errorf("at depth %d it gave %s", depth, got)
	}
}

func TestFormsOfOneSchemaCanBeUsedAtOnce(t *testing.T) {
	form := FormOf(parse(t, `{'properties': {'a': {'pattern': '^[A-Z]+$'}, 'b': {'format': 'email'}}}`))
	var group sync.WaitGroup
	for name, want := range map[string]string{"a": "WALRUS", "b": "walrus@mail.example"} {
		group.Go(func() {
			for range 50 {
				if got := form.Properties[name].Fit("walrus"); got != want {
					t.Errorf("%s gave %v", name, got)
				}
			}
		})
	}
	group.Wait()
}
