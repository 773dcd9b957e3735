package config

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

const (
	numberSyntax   = `^\s*[0-9.][0-9._]*([eE][+-]?[0-9]+)?\s*$`
	durationSyntax = `^(0|([0-9.]+ *(ns|us|µs|ms|s|m|h) *)+)$`
)

// Schema returns a JSON Schema of the config, for editors. It has the keys, types, ranges and
// defaults; the rules that span keys are the loader's alone.
func (f Format) Schema() ([]byte, error) {
	schema := f.schemaOf(reflect.TypeFor[Config](), "")
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", "benchbot config"
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

// schemaOf is as lenient as the loader, so that an editor marks no config that works.
func (f Format) schemaOf(t reflect.Type, tag reflect.StructTag) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return f.schemaOf(t.Elem(), tag)
	case reflect.Struct:
		return f.structSchema(t)
	case reflect.Map:
		return &jsonschema.Schema{Types: []string{"object", "null"}, AdditionalProperties: f.schemaOf(t.Elem(), tag)}
	case reflect.Slice:
		// Keywords apply only to their own type, so one schema can be "an item, or a list of them".
		either := f.schemaOf(t.Elem(), tag)
		either.Types, either.Items = append([]string{"array"}, either.Types...), f.schemaOf(t.Elem(), tag)
		return either
	case reflect.Interface:
		return &jsonschema.Schema{}
	case reflect.String:
		return textSchema(tag)
	case reflect.Bool:
		return &jsonschema.Schema{Types: []string{"boolean", "string", "null"},
			Pattern: `^(true|True|TRUE|false|False|FALSE|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF)$`}
	}
	return numberSchema(t, tag)
}

func (f Format) structSchema(t reflect.Type) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Types:                []string{"object", "null"},
		Properties:           map[string]*jsonschema.Schema{},
		PropertyOrder:        keysOf(f.fieldsOf(t)),
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, each := range f.fieldsOf(t) {
		property := f.schemaOf(each.Type, each.Tag)
		property.Description, property.Default = each.Tag.Get("doc"), defaultJSON(each.defaultNode())
		schema.Properties[each.Key] = property
		if each.isLone() {
			schema.Types = append([]string{"object"}, property.Types...)
		}
	}
	return schema
}

func textSchema(tag reflect.StructTag) *jsonschema.Schema {
	schema := &jsonschema.Schema{Types: []string{"string", "number", "boolean", "null"}}
	for _, choice := range choicesOf(tag) {
		schema.Types, schema.Enum = []string{"string"}, append(schema.Enum, choice)
	}
	return schema
}

func numberSchema(t reflect.Type, tag reflect.StructTag) *jsonschema.Schema {
	if t == durationType {
		// 0 is the only duration that needs no unit.
		return &jsonschema.Schema{
			Types: []string{"string", "integer", "null"}, Pattern: durationSyntax, Minimum: new(0.0), Maximum: new(0.0),
		}
	}
	schema := &jsonschema.Schema{Types: []string{"integer", "string", "null"}, Pattern: numberSyntax, Minimum: new(0.0)}
	if t.Kind() == reflect.Float64 {
		schema.Types[0] = "number"
	}
	if low, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		schema.Minimum = &low
	}
	if high, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		schema.Maximum = &high
	}
	return schema
}

func defaultJSON(n *yaml.Node) json.RawMessage {
	switch {
	case n == nil:
		return nil
	case n.Kind == yaml.SequenceNode:
		var items []json.RawMessage
		for _, item := range n.Content {
			items = append(items, defaultJSON(item))
		}
		list, _ := json.Marshal(items)
		return list
	case json.Valid([]byte(n.Value)):
		return json.RawMessage(n.Value)
	}
	return json.RawMessage(strconv.Quote(n.Value))
}
