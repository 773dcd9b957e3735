package depot

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Tool is what a build declares of one tool.
type Tool struct {
	Name, Description string
	Schema            string // JSON text
	ReadOnly          bool

	parameters []parameter
	inProse    bool
	// needs is the switch without which a build lacks the tool.
	needs Switch
	run   func(*Depot, arguments) answer
}

// parameter declares an argument, and validates it.
type parameter struct {
	name, kind, format string
	required           bool
	choices            []string
	minimum            *float64
}

var (
	sizes   = []string{"small", "medium", "large"}
	ownID   = parameter{name: "id", kind: "string", required: true}
	crateID = parameter{name: "crate_id", kind: "string", required: true}
	note    = parameter{name: "note", kind: "string"}
	size    = parameter{name: "size", kind: "string", choices: sizes}
)

var tools = []Tool{
	{Name: "create_crate", Description: "Makes a crate.", run: (*Depot).create, parameters: []parameter{
		{name: "label", kind: "string", required: true}, note, size,
		{name: "quantity", kind: "integer", minimum: new(0.0)},
		{name: "due", kind: "string", format: "date"},
		{name: "fragile", kind: "boolean"},
	}},
	{Name: "get_crate", Description: "Shows a crate.", ReadOnly: true, inProse: true, run: (*Depot).get, parameters: []parameter{ownID}},
	{Name: "list_crates", Description: "Lists the crates.", ReadOnly: true, run: (*Depot).list, parameters: []parameter{
		size,
		{name: "min_quantity", kind: "integer"},
		{name: "sort", kind: "string", choices: []string{"label", "quantity"}},
		{name: "order", kind: "string", choices: []string{"asc", "desc"}},
		{name: "limit", kind: "integer", minimum: new(1.0)},
		{name: "offset", kind: "integer", minimum: new(0.0)},
	}},
	{Name: "search_crates", Description: "Finds crates by their words.", ReadOnly: true, inProse: true, run: (*Depot).search, parameters: []parameter{
		{name: "query", kind: "string", required: true},
		{name: "within", kind: "string", choices: []string{"labels", "notes"}},
	}},
	{Name: "update_crate", Description: "Changes a crate.", inProse: true, run: (*Depot).update, parameters: []parameter{
		ownID, {name: "label", kind: "string"}, note, size,
	}},
	{Name: "delete_crate", Description: "Deletes a crate.", inProse: true, run: (*Depot).delete, parameters: []parameter{ownID}},
	{Name: "add_remark", Description: "Adds a remark to a crate.", run: (*Depot).addRemark, parameters: []parameter{
		crateID, {name: "text", kind: "string", required: true},
	}},
	{Name: "list_remarks", Description: "Lists a crate's remarks.", ReadOnly: true, run: (*Depot).listRemarks, parameters: []parameter{crateID}},
	{Name: "withdraw_stock", Description: "Takes items out of a crate.", inProse: true, run: (*Depot).withdraw, parameters: []parameter{
		crateID, {name: "amount", kind: "integer", required: true, minimum: new(1.0)},
	}},
	{Name: "calculate", Description: "Adds or multiplies.", ReadOnly: true, inProse: true, run: (*Depot).calculate, parameters: []parameter{
		{name: "a", kind: "number", required: true},
		{name: "b", kind: "number", required: true},
		{name: "mode", kind: "string", choices: []string{"sum", "product"}},
	}},
	{Name: "get_average", Description: "Gives the mean stock.", ReadOnly: true, needs: AddsAverage, run: (*Depot).average},
	{Name: "get_permit", Description: "Shows a permit.", ReadOnly: true, needs: AddsPermit, run: (*Depot).permit, parameters: []parameter{
		{name: "serial", kind: "string", required: true},
	}},
}

func (d *Depot) parametersOf(tool Tool) []parameter {
	if tool.Name == "create_crate" && d.has(AddsOwner) {
		return append(slices.Clone(tool.parameters), parameter{name: "owner", kind: "string"})
	}
	return tool.parameters
}

// Tools lists those of the build.
func (d *Depot) Tools() []Tool {
	declared := slices.Clone(d.tools)
	for i, tool := range declared {
		properties, required := map[string]any{}, []string{}
		for _, p := range d.parametersOf(tool) {
			properties[p.name] = p.schema()
			if p.required {
				required = append(required, p.name)
			}
		}
		text, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required})
		declared[i].Schema = string(text)
	}
	return declared
}

func (p parameter) schema() map[string]any {
	schema := map[string]any{"type": p.kind}
	if p.format != "" {
		schema["format"] = p.format
	}
	if p.choices != nil {
		schema["enum"] = p.choices
	}
	if p.minimum != nil {
		schema["minimum"] = *p.minimum
	}
	return schema
}

// check returns what is wrong with a value, or "".
func (p parameter) check(value any) string {
	switch value := value.(type) {
	case nil:
		if p.required {
			return "is required"
		}
		return ""
	case bool:
		if p.kind == "boolean" {
			return ""
		}
	case float64:
		if p.minimum != nil && value < *p.minimum {
			return fmt.Sprint("must be at least ", *p.minimum)
		}
		if p.kind == "number" || p.kind == "integer" && value == math.Trunc(value) {
			return ""
		}
	case string:
		if p.choices != nil && !slices.Contains(p.choices, value) {
			return "must be one of " + strings.Join(p.choices, ", ")
		}
		if _, err := time.Parse(time.DateOnly, value); err != nil && p.format == "date" {
			return "must be a date"
		}
		if p.kind == "string" {
			return ""
		}
	}
	return "must be of type " + p.kind
}
