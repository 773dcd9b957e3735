package config

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Hash identifies what the config means. Comments, layout, key order and spelled-out
// defaults do not change it. Nor does a key that a later version adds, until it is set,
// so that labels and unfinished runs outlast an upgrade.
func (c *Config) Hash() string {
	return fmt.Sprintf("%x", sha256.Sum256(canonical(reflect.ValueOf(c))))
}

// alwaysHashed lists the fields of the first release, which hashed them even at their defaults. It never changes.
var alwaysHashed = map[string]string{
	"Config":          "Version Paths Build KeepEnv Providers Budget Readtool Hook Base",
	"Budget":          "Time Tokens USD",
	"Overrides":       "Build Readtool Hook",
	"Provider":        "BaseURL KeyEnv API Params Models",
	"Model":           "API Params Pin Price",
	"Price":           "Input Output",
	"Readtool":        "MCP Agent Env Files Provider Models Reps MaxTurns Timeout ToolTimeout Share Parallel Tasks",
	"ReadtoolSubject": "MCP Agent Env Files",
	"Task":            "ID Prompt Workspace AllowRead Expect",
	"Expect":          "Contains Matches NotMatches",
	"Hook":            hookSubjectFields + " Scales Trials Timeout Settle Expect Events",
	"HookSubject":     hookSubjectFields,
	"Ceilings":        "Prompt Response",
	"EventExpect":     "Skip Exit Stored Marker Link",
	"Event":           "ID Harness Payload Contains",
}

const hookSubjectFields = "Command HooksJSON Harness Env DB Rows Observation Ceilings Links Fill"

// canonical is the value's JSON, less any later field that is at its default.
func canonical(value reflect.Value) json.RawMessage {
	encoded := value.Interface()
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		return canonicalStruct(value)
	case value.IsZero():
	case kind == reflect.Pointer:
		return canonical(value.Elem())
	case kind == reflect.Slice:
		items := []json.RawMessage{}
		for _, item := range value.Seq2() {
			items = append(items, canonical(item))
		}
		encoded = items
	case kind == reflect.Map:
		entries := map[string]json.RawMessage{}
		for key, item := range value.Seq2() {
			entries[key.String()] = canonical(item)
		}
		encoded = entries
	}
	data, _ := json.Marshal(encoded) // the loader refuses the only values that JSON cannot hold
	return data
}

func canonicalStruct(value reflect.Value) json.RawMessage {
	always := strings.Fields(alwaysHashed[value.Type().Name()])
	var members []string
	for _, each := range fieldsOf(value.Type()) {
		name, member := value.Type().FieldByIndex(each.index).Name, value.FieldByIndex(each.index)
		// A section that is absent, or was cleared, is all zero and has no defaults.
		unset := value.IsZero() || reflect.DeepEqual(member.Interface(), each.defaultValue().Interface())
		if !unset || slices.Contains(always, name) {
			members = append(members, fmt.Sprintf("%q:%s", name, canonical(member)))
		}
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}
