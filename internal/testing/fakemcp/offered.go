package fakemcp

import (
	"encoding/json"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// Offered builds a tool from "name:type:description" arguments. A name that ends in ! is required,
// and a type with | is an enum.
func Offered(name, description string, arguments ...string) result.Tool {
	properties, required := map[string]any{}, []string{}
	for _, argument := range arguments {
		parts := append(strings.SplitN(argument, ":", 3), "")
		key, isRequired := strings.CutSuffix(parts[0], "!")
		property := map[string]any{"type": parts[1], "description": parts[2]}
		if strings.Contains(parts[1], "|") {
			property["type"], property["enum"] = "string", strings.Split(parts[1], "|")
		}
		properties[key] = property
		if isRequired {
			required = append(required, key)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required})
	return result.Tool{Name: name, Description: description, Schema: string(schema)}
}
