package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// parse reads JSON that is written with single quotes.
func parse(t testing.TB, text string) (value any) {
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "'", `"`)), &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

const definitions = `'$defs': {
	'Size': {'enum': ['s', 'm']},
	'Tree': {'type': 'object', 'properties': {'kids': {'type': 'array', 'items': {'$ref': '#/$defs/Tree'}}}}}`

// withArgument gives the schema of a tool whose one argument is a.
func withArgument(t testing.TB, schema string) any {
	return parse(t, `{'type': 'object', 'properties': {'a': `+schema+`}, `+definitions+`}`)
}

func breaksOf(changes []Change) string {
	var sentences []string
	for _, change := range changes {
		if change.Breaks() {
			sentences = append(sentences, change.Argument+" "+change.What)
		}
	}
	return strings.Join(sentences, "; ")
}

func variant(kind, field string) string {
	return fmt.Sprintf(`{'type': 'object', 'properties': {'kind': {'const': '%s'}, '%s': {'type': 'string'}}}`, kind, field)
}

func TestANarrowerArgumentBreaksAndAWiderOneDoesNot(t *testing.T) {
	for _, c := range []struct{ wide, narrow, want string }{
		{wide: `{'type': 'number'}`, narrow: `{'type': 'integer'}`, want: "a no longer takes any number"},
		{wide: `{'type': ['string', 'null']}`, narrow: `{'type': 'string'}`, want: "a no longer takes null"},
		{wide: `{'anyOf': [{'type': 'string'}, {'type': 'boolean'}]}`, narrow: `{'type': 'string'}`, want: "a no longer takes true or false"},
		{wide: `{'type': 'string'}`, narrow: `{'$ref': '#/$defs/Size'}`, want: `a now takes only "s", "m"`},
		{wide: `{'allOf': [{'$ref': '#/$defs/Size'}]}`, narrow: `{'const': 'm'}`, want: `a no longer takes "s"`},
		{wide: `{'enum': ['<', '=', '>']}`, narrow: `{'enum': ['=']}`, want: `a no longer takes "<" or ">"`},
		{wide: `{'type': 'string'}`, narrow: `{'enum': ['&&', '||']}`, want: `a now takes only "&&", "||"`},
		{wide: `{'type': 'integer', 'maximum': 100}`, narrow: `{'type': 'integer', 'exclusiveMaximum': 11}`, want: "a now has a maximum of 10, not 100"},
		{wide: `{'type': 'string'}`, narrow: `{'type': 'string', 'maxLength': 80}`, want: "a now has a maximum length of 80"},
		{
			wide: `{'type': 'array', 'items': {'type': ['string', 'integer']}}`, narrow: `{'type': 'array', 'items': {'type': 'string'}}`,
			want: "a[] no longer takes an integer",
		},
		{
			wide:   `{'type': 'object', 'additionalProperties': {'type': 'number'}}`,
			narrow: `{'type': 'object', 'additionalProperties': {'type': 'integer'}}`, want: "a.* no longer takes any number",
		},
		{
			wide:   `{'anyOf': [{'type': 'null'}, {'properties': {'x': {}, 'y': {}}}]}`,
			narrow: `{'anyOf': [{'properties': {'x': {}}, 'required': ['x']}, {'type': 'null'}]}`, want: "a.x is newly required; a.y is gone",
		},
		{
			wide: `{'oneOf': [` + variant("cat", "lives") + `,` + variant("dog", "breed") + `]}`, narrow: variant("dog", "breed"),
			want: `a.kind no longer takes "cat"; a.lives is gone`,
		},
		{
			wide:   `{'type': 'array', 'prefixItems': [{'type': 'string'}, {'type': 'number'}]}`,
			narrow: `{'type': 'array', 'items': [{'type': 'string'}, {'type': 'integer'}]}`, want: "a[1] no longer takes any number",
		},
		{
			wide:   `{'anyOf': [{'not': {}}, {'type': 'number'}]}`,
			narrow: `{'anyOf': [{'not': {}}, {'type': 'integer'}]}`, want: "a no longer takes any number",
		},
		{
			wide:   `{'$ref': '#/$defs/Tree'}`,
			narrow: `{'properties': {'kids': {'type': 'array', 'items': {'$ref': '#/$defs/Tree', 'required': ['kids']}}}}`,
			want:   "a.kids[].kids is newly required",
		},
	} {
		wide, narrow := withArgument(t, c.wide), withArgument(t, c.narrow)
		if got := breaksOf(Compare(wide, narrow)); got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.wide, c.narrow, got, c.want)
		}
		if got := breaksOf(Compare(narrow, wide)); got != "" {
			t.Errorf("%s to %s: %s", c.narrow, c.wide, got)
		}
	}
}

func TestOtherWordsForTheSameBreakNothing(t *testing.T) {
	for _, c := range []struct{ one, other string }{
		{one: `{'$ref': '#/$defs/Size'}`, other: `{'type': 'string', 'oneOf': [{'const': 'm', 'title': 'M'}, {'const': 's'}]}`},
		{one: `{'type': 'string', 'nullable': true}`, other: `{'anyOf': [{'type': 'null'}, {'type': 'string'}]}`},
		{one: `{'type': 'integer'}`, other: `{'type': 'integer', 'minimum': -9007199254740991, 'maximum': 9007199254740991}`},
		{one: `{'type': 'integer', 'minimum': 6}`, other: `{'type': 'integer', 'exclusiveMinimum': 5}`},
		{one: `{'type': 'string'}`, other: `{'type': 'string', 'minLength': 1, 'pattern': '.', 'description': 'x'}`},
		{one: `{'type': 'array'}`, other: `{'type': 'array', 'items': {'type': 'string'}}`},
		{one: `{'type': 'int'}`, other: `{'type': 'integer'}`},
		{one: `{'type': 'object'}`, other: `{'type': 'object', 'properties': {'x': {}}, 'additionalProperties': false}`},
		{one: `{'$ref': '#/$defs/Tree'}`, other: `{'properties': {'kids': {'type': 'array', 'items': {'$ref': '#/properties/a'}}}}`},
	} {
		one, other := withArgument(t, c.one), withArgument(t, c.other)
		if got := breaksOf(Compare(one, other)) + breaksOf(Compare(other, one)); got != "" {
			t.Errorf("%s and %s: %s", c.one, c.other, got)
		}
	}
}

func TestAnEmptiedSchemaLosesItsArgumentsAndMendingItRequiresNone(t *testing.T) {
	whole := parse(t, `{'type': 'object', 'properties': {'path': {'type': 'string'}}, 'required': ['path']}`)
	emptied := parse(t, `{'$schema': 'draft-07'}`)
	if lost, mended := breaksOf(Compare(whole, emptied)), breaksOf(Compare(emptied, whole)); lost != "path is gone" || mended != "" {
		t.Errorf("emptied: %q; mended: %q", lost, mended)
	}
}

func TestLintInput(t *testing.T) {
	for schema, want := range map[string]string{
		`{'$ref': '#/$defs/Tree'}`:                          "",
		`{'type': 'array', 'items': {}}`:                    "",
		`{'properties': {'required': {}, 'type': {}}}`:      "",
		`{'anyOf': [{'required': ['x']}], 'default': null}`: "",
		`{'anyOf': [{'type': ['array', 'null']}]}`:          "a is an array with no items",
		`{'type': 'array', 'items': [{}]}`:                  "a has a list for items",
		`{'type': ['string', 'string[]']}`:                  `a has the type "string[]"`,
		`{'type': 'string', 'required': true}`:              "a has a boolean for required",
		`{'type': 'object', 'properties': []}`:              "a has an array for properties",
		`{'type': 'number', 'exclusiveMinimum': true}`:      "a has a boolean for exclusiveMinimum",
		`{'type': 'array', 'items': {'enum': ['', 'x']}}`:   "a[] has an empty text in its enum",
		`{'enum': []}`:                                      "a has an empty enum",
		`{'$ref': '#/$defs/Gone'}`:                          "a refers to #/$defs/Gone",
		`{'type': 'object', 'required': ['x']}`:             "a.x is required but not declared",
		`{'properties': {'x': {}}, 'required': ['x', 'x']}`: "a has a required list that is not of distinct names",
		`'string'`: "a has a string in place of a schema",
		`true`:     "a has true or false for a schema",
	} {
		wantFault(t, schema, LintInput(withArgument(t, schema)), want)
	}
	for schema, want := range map[string]string{
		`{'type': 'object'}`: "",
		`null`:               ` lacks "type": "object"`,
		`{'type': 'object', 'anyOf': [{'required': ['x']}]}`: " has anyOf at its top level",
		`{'type': 'object', 'properties': {'$filter': {}}}`:  "$filter has a name that",
	} {
		wantFault(t, schema, LintInput(parse(t, schema)), want)
	}
	list := parse(t, `{'type': 'array'}`)
	wantFault(t, "an output list", LintOutput(list, true), ` lacks "type": "object"`)
	wantFault(t, "a stateless server's output list", LintOutput(list, false), "")
}

func wantFault(t *testing.T, schema string, faults []Fault, want string) {
	t.Helper()
	if want == "" && len(faults) == 0 || want != "" && len(faults) == 1 && strings.HasPrefix(faults[0].Argument+" "+faults[0].What, want) {
		return
	}
	t.Errorf("%s: got %v, want %q", schema, faults, want)
}

func TestASampleMeetsItsSchema(t *testing.T) {
	schema := parse(t, `{'type': 'object', 'required': ['size', 'ids', 'deep'], `+definitions+`, 'properties': {
		'size': {'$ref': '#/$defs/Size'}, 'ids': {'type': 'array', 'items': {'type': 'integer', 'minimum': 5}},
		'deep': {'type': 'object', 'required': ['on'], 'properties': {'on': {'type': 'boolean'}}}, 'url': {'type': 'string'}}}`)
	sample, safe := Sample(schema)
	validator := NewValidator(schema)
	if err := validator.Check(parse(t, sample)); err != nil || !safe || validator.Check(parse(t, "{}")) == nil {
		t.Errorf("%s, %t: %v", sample, safe, err)
	}
}

func FuzzAnySchemaIsReadAndEqualsItself(f *testing.F) {
	f.Add(`{"$ref": "#"}`)
	f.Add(`{"anyOf": [{"$ref": "#"}, {"$ref": "#"}, {"$ref": "#"}], "properties": {"a": {"$ref": "#"}}, "required": ["a"]}`)
	f.Add(`{"type": [], "properties": {"a": false, "b": {"enum": [{}, [], null]}}, "items": 3, "allOf": [7]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var schema any
		if json.Unmarshal([]byte(text), &schema) != nil {
			return
		}
		LintInput(schema)
		Sample(schema)
		_ = NewValidator(schema).Check(object{"a": object{}})
		if got := breaksOf(Compare(schema, schema)) + breaksOf(CompareOutput(schema, schema)); got != "" {
			t.Error(got)
		}
	})
}
