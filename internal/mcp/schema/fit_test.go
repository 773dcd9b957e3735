package schema

import (
	"regexp"
	"strings"
	"testing"
)

type fitCase struct {
	schema, wanted string
	want           string // JSON, or else
	like           string // a regular expression for the JSON
}

func checkFits(t *testing.T, cases []fitCase) {
	t.Helper()
	for _, c := range cases {
		form, wanted := FormOf(parse(t, c.schema)), parse(t, c.wanted)
		fitted := form.Fit(wanted)
		got := encode(fitted)
		if c.want != "" && got != encode(parse(t, c.want)) || !regexp.MustCompile(c.like).MatchString(got) {
			t.Errorf("%s: %s gave %s, want %s%s", c.schema, c.wanted, got, c.want, c.like)
		}
		if form.reader.validator == nil || !form.Takes(fitted) {
			t.Errorf("%s: %s gave %s, which is not known to be valid", c.schema, c.wanted, got)
		}
		if encode(wanted) != encode(parse(t, c.wanted)) {
			t.Errorf("%s: %s was altered", c.schema, c.wanted)
		}
	}
}

func TestATextKeepsItsWord(t *testing.T) {
	var cases []fitCase
	for keywords, like := range map[string]string{
		`'minLength': 9`:                                   `walrusxxx`,
		`'maxLength': 3`:                                   `wal`,
		`'enum': ['seal', 'WALRUS']`:                       `WALRUS`,
		`'format': 'uri'`:                                  `https://walrus\.example/`,
		`'format': 'uri', 'minLength': 25`:                 `https://walrus\.example/xx`,
		`'format': 'uri', 'pattern': '^wss://'`:            `wss://walrus\.example`,
		`'format': 'email'`:                                `walrus@mail\.example`,
		`'format': 'email', 'maxLength': 16`:               `wal@mail\.example`,
		`'format': 'hostname'`:                             `walrus\.example`,
		`'format': 'ipv4'`:                                 `(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+`,
		`'format': 'ipv6'`:                                 `2001:db8::.+`,
		`'format': 'unheard-of'`:                           `walrus`,
		`'pattern': '^[A-Z]+-\\d+$'`:                       `WALRUS-\d`,
		`'pattern': '^usr_[a-z0-9]{12}$'`:                  `usr_.*walrus.*`,
		`'pattern': '\\.md$'`:                              `walrus\.md`,
		`'pattern': '^[\\w.-]+/[\\w.-]+$'`:                 `.*walrus.*`,
		`'pattern': '^https?:\\/\\/.+'`:                    `https://walrus\.example/`,
		`'pattern': '^\\S+@\\S+$'`:                         `walrus@mail\.example`,
		`'pattern': '^(ab)*[a-z]{6}$', 'minLength': 9`:     `ababwalrus`,
		`'pattern': '^(?!-)[\\u0041-\\u005A]{1,2000}$'`:    `WALRUS`,
		`'pattern': '^(?=.*[A-Z])(?=.*\\d)(?=.*\\W).+$'`:   `walrusA1!`,
		`'pattern': '^\\d{4}-\\d{2}-\\d{2}$'`:              `(19|20)\d\d-[01]\d-[0-3]\d`,
		`'pattern': '^#[0-9a-f]{6}$'`:                      `#.{6}`,
		`'allOf': [{'pattern': '^a-'}, {'pattern': 'z$'}]`: `a-walrusz`,
		`'not': {'const': 'walrus'}`:                       `walrusa`,
		`'anyOf': [{'format': 'uuid'}, {'minLength': 7}]`:  `walrusx`,
	} {
		cases = append(cases, fitCase{schema: `{'type': 'string', ` + keywords + `}`, wanted: `'walrus'`, like: `^"` + like + `"$`})
	}
	checkFits(t, cases)
}

func TestAPatternBesideAFormatIsMetWithARealValue(t *testing.T) {
	var cases []fitCase
	for keywords, like := range map[string]string{
		`'format': 'email', 'pattern': '^(?!\\.)(?!.*\\.\\.)[\\w.+-]*\\w@([a-z0-9][a-z0-9\\-]*\\.)+[a-z]{2,}$'`:    `walrus@mail\.example`,
		`'format': 'uuid', 'pattern': '^[0-9a-f]{8}-[0-9a-f]{4}-[1-8][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'`: `.{14}4.{21}`,
		`'format': 'date-time', 'pattern': '^[^.]+\\.\\d{3}Z$'`:                                                    `.{10}T.{8}\.000Z`,
		`'format': 'time', 'pattern': '^[0-9:]+$'`:                                                                 `..:..:..`,
	} {
		cases = append(cases, fitCase{schema: `{` + keywords + `}`, wanted: `'walrus'`, like: `^"` + like + `"$`})
	}
	checkFits(t, cases)
}

func TestEachFormatGivesDifferentWordsDifferentValues(t *testing.T) {
	for name := range formats {
		form := FormOf(object{"type": "string", "format": name})
		first, second := form.Fit("walrus").(string), form.Fit("heron").(string)
		if first == second || !hasFormat(first, name) || form.Fit("walrus") != first || form.Fit(first) != first {
			t.Errorf("%s: got %s and %s", name, first, second)
		}
	}
}

func TestANumberMovesToTheNearestValidOne(t *testing.T) {
	checkFits(t, []fitCase{
		{schema: `{'type': 'integer'}`, wanted: `null`, want: `1`},
		{schema: `{'type': 'integer'}`, wanted: `'2.7'`, want: `3`},
		{schema: `{'type': 'integer', 'exclusiveMaximum': 5}`, wanted: `9`, want: `4`},
		{schema: `{'type': 'number', 'exclusiveMinimum': 0}`, wanted: `0`, want: `1`},
		{schema: `{'type': 'number', 'exclusiveMinimum': 0, 'exclusiveMaximum': 1}`, wanted: `7`, want: `0.9`},
		{schema: `{'type': 'number', 'multipleOf': 0.1}`, wanted: `0.31`, want: `0.3`},
		{schema: `{'type': 'integer', 'multipleOf': 1.5, 'minimum': 4}`, wanted: `0`, want: `6`},
		{schema: `{'enum': [10, 20, 50]}`, wanted: `24`, want: `20`},
		{schema: `{'oneOf': [{'type': 'integer'}, {'type': 'number'}]}`, wanted: `2`, want: `2.5`},
	})
}

func TestAListIsFittedItemByItem(t *testing.T) {
	checkFits(t, []fitCase{
		{schema: `{'type': 'array'}`, wanted: `null`, want: `[]`},
		{schema: `{'type': 'array', 'items': {'format': 'hostname'}}`, wanted: `'walrus'`, want: `['walrus.example']`},
		{schema: `{'items': {'format': 'hostname'}, 'maxItems': 1}`, wanted: `['a', 'b']`, want: `['a.example']`},
		{schema: `{'items': {'type': 'integer', 'minimum': 1}, 'minItems': 3, 'uniqueItems': true}`, wanted: `[2, 2]`, want: `[2, 3, 1]`},
		{schema: `{'prefixItems': [{'type': 'string'}, {'type': 'boolean'}], 'items': false}`, wanted: `[1, 1, 1]`, want: `['1', true]`},
		{schema: `{'contains': {'const': 5}}`, wanted: `['a']`, want: `['a', 5]`},
		{schema: `{'items': {'required': ['a']}, 'minItems': 90, 'uniqueItems': true}`, wanted: `null`},
	})
}

func TestAnObjectIsFittedMemberByMember(t *testing.T) {
	const ab = `'type': 'object', 'properties': {'a': {'type': 'string'}, 'b': {'type': ['integer', 'null']}}`
	const shapes = `{'oneOf': [
		{'properties': {'kind': {'const': 'box'}, 'side': {'type': 'number'}}, 'required': ['kind', 'side']},
		{'properties': {'kind': {'const': 'ball'}, 'radius': {'type': 'number'}}, 'required': ['kind', 'radius']}]}`
	checkFits(t, []fitCase{
		{schema: `{` + ab + `, 'required': ['a', 'b']}`, wanted: `null`, want: `{'a': 'sample', 'b': 1}`},
		{schema: `{` + ab + `, 'required': ['a', 'b']}`, wanted: `{'b': null}`, want: `{'a': 'sample', 'b': null}`},
		{schema: `{` + ab + `}`, wanted: `'walrus'`, want: `{'a': 'walrus'}`},
		{schema: `{` + ab + `, 'additionalProperties': false}`, wanted: `{'a': 'x', 'c': 1}`, want: `{'a': 'x'}`},
		{schema: `{` + ab + `, 'dependentRequired': {'a': ['b']}}`, wanted: `{'a': 'x'}`, want: `{'a': 'x', 'b': 1}`},
		{schema: `{` + ab + `, 'oneOf': [{'required': ['a']}, {'required': ['b']}]}`, wanted: `{'a': 'x', 'b': 1}`, want: `{'a': 'x'}`},
		{schema: `{` + ab + `, 'if': {'required': ['a']}, 'then': {'required': ['b']}}`, wanted: `{'a': 'x'}`, want: `{'a': 'x', 'b': 1}`},
		{schema: `{` + ab + `, 'minProperties': 3}`, wanted: `{}`, want: `{'a': 'sample', 'b': 1, 'key': 'sample'}`},
		{schema: `{'propertyNames': {'pattern': '^[A-Z]+$'}}`, wanted: `{'walrus': 1}`, want: `{'WALRUS': 1}`},
		{schema: `{'patternProperties': {'^x-': {}}, 'additionalProperties': false}`, wanted: `{'walrus': 1}`, want: `{'x-walrus': 1}`},
		{schema: shapes, wanted: `{'kind': 'ball'}`, want: `{'kind': 'ball', 'radius': 1}`},
		{schema: shapes, wanted: `{'radius': 2}`, want: `{'kind': 'ball', 'radius': 2}`},
		{
			schema: `{'type': 'object', 'required': ['next'], 'properties': {'next': {'anyOf': [{'$ref': '#'}, {'type': 'null'}]}}}`,
			wanted: `null`, want: `{'next': null}`,
		},
	})
}

func TestASlipInASchemaLeavesTheRestInForce(t *testing.T) {
	var cases []fitCase
	for _, slip := range []string{
		`{'type': 'str'}`, `{'required': true}`, `{'pattern': '('}`, `{'$ref': '#/$defs/Gone'}`, `{'$ref': 'other.json'}`,
		`{'items': [{'type': 'string'}]}`, `{'minLength': -1}`, `'string'`,
	} {
		schema := `{'properties': {'slip': SLIP, 'n': {'$ref': '#/own/N'}}, 'own': {'N': {'minimum': 3, 'exclusiveMinimum': true}}}`
		cases = append(cases, fitCase{schema: strings.Replace(schema, "SLIP", slip, 1), wanted: `{'n': 3}`, want: `{'n': 4}`})
	}
	checkFits(t, cases)
}
