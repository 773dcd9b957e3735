//go:build e2e

package schema

import (
	"strings"
	"testing"
)

// chain is a schema of 40 definitions, each of which may refer to the next as LINK.
func chain(definition string) string {
	definition = strings.ReplaceAll(definition, "LINK", `{'$ref': '#/$defs/NEXT'}`)
	return `{'$ref': '#/$defs/0', '$defs': {` + numbered(40, `'THIS': `+definition) + `, '40': {'type': 'integer'}}}`
}

// Each of these uses up a limit, which takes up to a few seconds.
func TestLongASchemaThatMultipliesIsGivenUp(t *testing.T) {
	for name, schema := range map[string]string{
		"doubling unions":  chain(`{'oneOf': [LINK, LINK]}`),
		"doubling members": chain(`{'type': 'object', 'required': ['a', 'b'], 'properties': {'a': LINK, 'b': LINK}}`),
		"a vast enum, often used": `{'properties': {` + numbered(2000, `'THIS': {'$ref': '#/$defs/Row'}`) + `}, '$defs': {
			'Row': {'properties': {'a': {'enum': [` + numbered(20_000, `THIS`) + `]}}}}}`,
		"a pattern that backtracks": `{'type': 'string', 'pattern': '^(\\w+)+!$', 'minLength': 60}`,
		"many unions":               `{'type': 'object', 'allOf': [` + numbered(60, `{'oneOf': [{'required': ['THIS']}, {'required': ['NEXT']}]}`) + `]}`,
		"a huge map":                `{'type': 'object', 'minProperties': 1e9}`,
	} {
		t.Run(name, func(t *testing.T) { exercise(t, parse(t, schema), "walrus") })
	}
}
