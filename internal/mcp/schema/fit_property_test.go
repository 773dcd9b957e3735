package schema

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// inventor draws a schema together with a value that it takes, so that each is known to be satisfiable.
type inventor struct {
	*rapid.T
	definitions object
}

func (in inventor) number(low, high int) int { return rapid.IntRange(low, high).Draw(in.T, "number") }

// maybe adds the keyword to about half of the schemas.
func (in inventor) maybe(schema object, keyword string, value any) {
	if rapid.Bool().Draw(in.T, keyword) {
		schema[keyword] = value
	}
}

func (in inventor) size(schema object, unit string, size int) {
	in.maybe(schema, "min"+unit, max(size-in.number(0, 2), 0))
	in.maybe(schema, "max"+unit, size+in.number(0, 2))
}

func (in inventor) schema(depth int) (schema object, witness any) {
	kinds := []func(int) (object, any){in.text, in.numeric, in.choice, in.list, in.record, in.wrapped}
	if depth == 0 {
		kinds = kinds[:3]
	}
	return kinds[in.number(0, len(kinds)-1)](depth - 1)
}

var patterns = []string{
	`^[a-z]+$`, `^[A-Z]{2,5}-\d+$`, `^\d{3}$`, `^(foo|ba[rz])+$`, `^[a-z0-9]+(-[a-z0-9]+)*$`, `\.json$`, `^v\d+\.\d+$`, `^/[\w/]*$`,
}

func (in inventor) text(int) (object, any) {
	schema, expression := object{"type": "string"}, rapid.SampledFrom(patterns).Draw(in.T, "pattern")
	witness := rapid.StringMatching(expression).Draw(in.T, "text")
	in.maybe(schema, "pattern", expression)
	in.size(schema, "Length", len(witness))
	return schema, witness
}

func (in inventor) numeric(int) (object, any) {
	step := rapid.SampledFrom([]float64{1, 5, 0.25}).Draw(in.T, "step")
	witness := step * float64(in.number(-50, 50))
	schema := object{"type": typeOfValue(witness)}
	in.maybe(schema, "multipleOf", step)
	in.maybe(schema, "minimum", witness-float64(in.number(0, 3)))
	in.maybe(schema, "maximum", witness+float64(in.number(0, 3)))
	in.maybe(schema, "exclusiveMinimum", witness-float64(in.number(1, 30))/10)
	in.maybe(schema, "exclusiveMaximum", witness+float64(in.number(1, 30))/10)
	return schema, witness
}

func (in inventor) choice(int) (object, any) {
	witness := rapid.SampledFrom([]any{true, "open", 3.0, nil}).Draw(in.T, "choice")
	schemas := []object{{"const": witness}, {"enum": []any{"shut", witness}}, {"type": typeOfValue(witness)}, {}}
	return schemas[in.number(0, len(schemas)-1)], witness
}

func (in inventor) list(depth int) (object, any) {
	schema, witness := object{"type": "array"}, []any{}
	if in.number(0, 2) == 0 {
		first, item := in.schema(depth)
		schema["prefixItems"], witness = []any{first}, append(witness, item)
	}
	rest, item := in.schema(depth)
	schema["items"] = rest
	for range in.number(0, 3) {
		witness = append(witness, item)
	}
	in.size(schema, "Items", len(witness))
	if len(witness) < 2 {
		in.maybe(schema, "uniqueItems", true)
	}
	return schema, witness
}

func (in inventor) record(depth int) (object, any) {
	properties, witness, present := object{}, object{}, []any{}
	for i := range in.number(0, 3) {
		name := fmt.Sprint("p", i)
		property, member := in.schema(depth)
		properties[name] = property
		if in.number(0, 2) > 0 {
			witness[name], present = member, append(present, name)
		}
	}
	schema := object{"type": "object", "properties": properties}
	in.maybe(schema, "required", present[:in.number(0, len(present))])
	in.maybe(schema, "additionalProperties", false)
	in.size(schema, "Properties", len(witness))
	if len(present) > 1 {
		in.maybe(schema, "dependentRequired", object{present[0].(string): present[1:]})
		in.maybe(schema, "if", object{"required": present[1:]})
		in.maybe(schema, "then", object{"required": present[:1]})
	}
	return schema, witness
}

func (in inventor) wrapped(depth int) (object, any) {
	schema, witness := in.schema(depth)
	other, _ := in.schema(depth)
	switch in.number(0, 3) {
	case 0:
		name := fmt.Sprint("T", len(in.definitions))
		in.definitions[name] = schema
		return object{"$ref": "#/$defs/" + name}, witness
	case 1:
		return object{"allOf": []any{schema, object{"type": typeOfValue(witness)}}}, witness
	case 2:
		tagged := func(tag string, body object) object {
			return object{"type": "object", "properties": object{"tag": object{"const": tag}, "body": body}, "required": []any{"tag", "body"}}
		}
		return object{"oneOf": []any{tagged("a", other), tagged("b", schema)}}, object{"tag": "b", "body": witness}
	}
	return object{"anyOf": []any{other, schema}}, witness
}

func TestFitFindsAValidValueForAnySatisfiableSchema(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		in := inventor{T: r, definitions: object{}}
		drawn, witness := in.schema(3)
		_, stranger := in.schema(2)
		drawn = maps.Clone(drawn)
		drawn["$defs"] = in.definitions
		schema := parse(t, encode(drawn))
		form, validator := FormOf(schema), NewValidator(schema)
		if witness != nil && !reflect.DeepEqual(form.Fit(witness), witness) {
			r.Fatalf("%s: the valid %s became %s", encode(schema), encode(witness), encode(form.Fit(witness)))
		}
		for _, wanted := range []any{nil, "walrus", -7.5, stranger} {
			fitted := form.Fit(wanted)
			if err := validator.Check(fitted); err != nil || !form.Takes(fitted) {
				r.Fatalf("%s: %s gave %s: %v", encode(schema), encode(wanted), encode(fitted), err)
			}
			if again := form.Fit(wanted); !reflect.DeepEqual(again, fitted) {
				r.Fatalf("%s: %s gave %s, and then %s", encode(schema), encode(wanted), encode(fitted), encode(again))
			}
			if form.Takes(wanted) != (validator.Check(wanted) == nil) {
				r.Fatalf("%s: Takes and the validator disagree on %s", encode(schema), encode(wanted))
			}
		}
	})
}

func TestAWordIsKeptWhereverItHasRoom(t *testing.T) {
	around := rapid.SampledFrom([]string{``, `id_`, `\d{2,4}`, `(a|bc)-`, `[A-Z]\.`, `(?:/\d+)*`, `(?!-)`})
	room := rapid.SampledFrom([]string{`[a-z]+`, `[A-Z]*`, `\w{1,64}`, `.+`, `[^/]{4,}`, `[A-Z][a-z]+`, `([a-z]{2})+`})
	rapid.Check(t, func(r *rapid.T) {
		word := rapid.StringMatching(`[a-z]{4,10}`).Draw(r, "word")
		schema := object{"type": "string", "minLength": float64(rapid.IntRange(0, 40).Draw(r, "least")), "maxLength": 60.0}
		if rapid.IntRange(0, 3).Draw(r, "kind") < 3 {
			schema["pattern"] = "^" + around.Draw(r, "before") + room.Draw(r, "room") + around.Draw(r, "after") + "$"
		} else {
			schema["format"] = rapid.SampledFrom([]string{"uri", "email", "hostname"}).Draw(r, "format")
		}
		fitted := FormOf(schema).Fit(word).(string)
		if err := NewValidator(schema).Check(fitted); err != nil || !strings.Contains(strings.ToLower(fitted), word) {
			r.Fatalf("%s: %s gave %s: %v", encode(schema), word, fitted, err)
		}
	})
}
