package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

// numbered joins copies of a text in which THIS is the copy's number and NEXT the one after it.
func numbered(count int, text string) string {
	var copies []string
	for i := range count {
		copies = append(copies, strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(text))
	}
	return strings.Join(copies, ",")
}

func hostileSchemas() map[string]string {
	return map[string]string{
		"a huge text":             `{'type': 'string', 'minLength': 1e15}`,
		"a huge match":            `{'pattern': '^(ab|c)+$', 'minLength': 1e9}`,
		"a huge repeat":           `{'pattern': '^((a{999}){999}){999}$'}`,
		"no match":                `{'type': 'string', 'pattern': '^(?=a)b$'}`,
		"huge lists":              `{'type': 'array', 'minItems': 1e9, 'items': {'$ref': '#/$defs/L'}, '$defs': {'L': {'minItems': 1e9, 'items': {'minLength': 1e9}}}}`,
		"too few distinct":        `{'type': 'array', 'minItems': 3, 'uniqueItems': true, 'items': {'type': 'boolean'}}`,
		"extreme numbers":         `{'type': 'number', 'exclusiveMinimum': 1.7976931348623157e308, 'multipleOf': 5e-324}`,
		"a circle":                `{'anyOf': [{'$ref': '#'}, {'allOf': [{'$ref': '#'}]}]}`,
		"an endless type":         `{'type': 'object', 'required': ['a', 'b'], 'properties': {'a': {'$ref': '#'}, 'b': {'$ref': '#'}}}`,
		"an endless list":         `{'type': 'array', 'minItems': 2, 'items': {'$ref': '#'}}`,
		"an endless condition":    `{'if': true, 'then': {'$ref': '#', 'type': 'null'}, 'type': 'string'}`,
		"a vast type, often used": `{'properties': {` + numbered(3000, `'THIS': {'$ref': '#'}`) + `}}`,
		"a vast union":            `{'oneOf': [` + numbered(2000, `{'required': ['THIS']}`) + `]}`,
		"deep nesting":            strings.Repeat(`{'items': `, 5000) + `{}` + strings.Repeat(`}`, 5000),
		"too many parts":          `{'required': ['0'], 'properties': {` + numbered(maxObjects, `'THIS': {'type': 'integer'}`) + `}}`,
	}
}

// exercise fits a value to a form and to the parts just below it, and fails on a result that is not modest JSON.
func exercise(t *testing.T, schema, wanted any) {
	const longest = 32 << 20
	form := FormOf(schema)
	forms := append([]*Form{form}, form.Others[:min(len(form.Others), 1)]...)
	if len(form.Order) > 0 {
		forms = append(forms, form.Properties[form.Order[0]])
	}
	for _, f := range forms {
		if f.Type == "array" && f.Items == nil {
			t.Error("an array has no items")
		}
		fitted := f.Fit(wanted)
		f.Takes(fitted)
		if data, err := json.Marshal(fitted); err != nil || len(data) > longest {
			t.Errorf("the result has %d bytes: %v", len(data), err)
		}
	}
}

func TestAHostileSchemaIsGivenUp(t *testing.T) {
	for name, schema := range hostileSchemas() {
		t.Run(name, func(t *testing.T) { exercise(t, parse(t, schema), "walrus") })
	}
}

func FuzzFit(f *testing.F) {
	for _, schema := range []string{
		`{'type': ['string', 'null'], 'pattern': '^(?!x)[A-Z]{2,5}-\\d+\\u0041$', 'minLength': 3, 'maxLength': 20, 'format': 'uri'}`,
		`{'type': 'number', 'exclusiveMinimum': 0, 'maximum': 9, 'multipleOf': 0.5, 'not': {'enum': [1, 2]}}`,
		`{'prefixItems': [{'const': 1}], 'items': {'format': 'date'}, 'contains': {}, 'minItems': 3, 'uniqueItems': true}`,
		`{'properties': {'a': {'$ref': '#'}, 'b': {'type': 'str'}}, 'required': ['b'], 'dependencies': {'a': ['c']}}`,
		`{'patternProperties': {'^x': {}}, 'propertyNames': {'maxLength': 4}, 'minProperties': 2, 'additionalProperties': false}`,
		`{'oneOf': [{'required': ['a']}, {'$ref': '#/$defs/Tree'}], 'if': {'required': ['a']}, 'then': {'required': ['b']}, ` + definitions + `}`,
	} {
		for _, wanted := range []string{`null`, `'walrus'`, `{'a': [1, 1]}`} {
			f.Add(encode(parse(f, schema)), encode(parse(f, wanted)))
		}
	}
	f.Fuzz(func(t *testing.T, schemaJSON, wantedJSON string) {
		var schema, wanted any
		if json.Unmarshal([]byte(schemaJSON), &schema) != nil {
			return
		}
		if json.Unmarshal([]byte(wantedJSON), &wanted) != nil {
			wanted = wantedJSON
		}
		began := time.Now()
		exercise(t, schema, wanted)
		if took := time.Since(began); took > 30*time.Second {
			t.Errorf("it took %s", took)
		}
	})
}
