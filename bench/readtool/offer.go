package readtool

import (
	"maps"
	"regexp"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// offeredTool is an MCP tool in the form that providers accept.
type offeredTool struct {
	*mcp.Tool
	alias  string
	schema map[string]any
}

// MCP allows dots and 128 characters in a name. OpenAI does not.
const maxAlias = 64

var notInAlias = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func offer(tools []*mcp.Tool) []offeredTool {
	// A name that is already valid stays with its tool, even if another tool comes first and maps to it.
	owners := map[string]*mcp.Tool{}
	for _, tool := range tools {
		if owners[tool.Name] == nil {
			owners[tool.Name] = tool
		}
	}
	offered := make([]offeredTool, len(tools))
	for i, tool := range tools {
		stem := notInAlias.ReplaceAllString(tool.Name, "_")
		alias := stem[:min(len(stem), maxAlias)]
		for n := 2; alias == "" || owners[alias] != nil && owners[alias] != tool; n++ {
			suffix := "_" + strconv.Itoa(n)
			alias = stem[:min(len(stem), maxAlias-len(suffix))] + suffix
		}
		owners[alias] = tool
		offered[i] = offeredTool{Tool: tool, alias: alias, schema: acceptedSchema(tool.InputSchema)}
	}
	return offered
}

// acceptedSchema mends what providers answer 400 to: a root that is not a plain object, and arrays with no items.
func acceptedSchema(declared any) map[string]any {
	root, _ := declared.(map[string]any)
	schema, properties := map[string]any{}, map[string]any{}
	maps.Copy(schema, root)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		branches, _ := schema[keyword].([]any)
		for _, branch := range branches {
			maps.Copy(properties, propertiesOf(branch))
		}
		delete(schema, keyword)
	}
	maps.Copy(properties, propertiesOf(root))
	schema["type"], schema["properties"] = "object", properties
	addItems(schema)
	return schema
}

func propertiesOf(schema any) map[string]any {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	return properties
}

func addItems(value any) {
	switch value := value.(type) {
	case map[string]any:
		if value["type"] == "array" && value["items"] == nil {
			value["items"] = map[string]any{}
		}
		for _, inner := range value {
			addItems(inner)
		}
	case []any:
		for _, inner := range value {
			addItems(inner)
		}
	}
}
