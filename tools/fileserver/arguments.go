package fileserver

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// inputSchema gives each argument a single type. A pointer or a slice would also allow null, and some providers
// reject a list of types.
func inputSchema[Input any]() *jsonschema.Resolved {
	schema, err := jsonschema.For[Input](nil)
	if err != nil {
		panic(err) // the types are fixed at build time
	}
	for _, argument := range schema.Properties {
		if types := slices.DeleteFunc(argument.Types, func(name string) bool { return name == "null" }); len(types) == 1 {
			argument.Type, argument.Types = types[0], nil
		}
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	return resolved
}

// decodeArguments holds a call to the schema. It forgives two habits of models: null for an argument that is left
// out, and a number, boolean or list that is written as a string of JSON.
func decodeArguments[Input any](raw json.RawMessage, schema *jsonschema.Resolved) (input Input, err error) {
	given := map[string]any{}
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &given); err != nil {
			return input, fmt.Errorf("the arguments must be a JSON object: %w", err)
		}
	}
	for name, value := range given {
		text, isText := value.(string)
		declared := schema.Schema().Properties[name]
		var parsed any
		switch {
		case value == nil:
			delete(given, name)
		case isText && declared != nil && declared.Type != "string" && json.Unmarshal([]byte(text), &parsed) == nil:
			given[name] = parsed
		}
	}
	err = schema.Validate(given)
	if err == nil {
		raw, err = json.Marshal(given)
	}
	if err == nil {
		err = json.Unmarshal(raw, &input)
	}
	return input, err
}
