package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on YAML, where a few aliases can stand for billions of values, or for the value that holds them.
const (
	maxAliased = 1_000_000 // values that aliases add, in all of a description's files
	maxDepth   = 1_000
)

// decode turns JSON or YAML into the values that encoding/json gives. It adds to the count of aliased values.
func decode(name string, data []byte, aliased *int) (any, error) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it has a zero byte, as in UTF-32, or in UTF-16 with no byte order mark; save it as UTF-8")
	}
	// JSON is tried first since that is several times quicker. YAML also takes JSON with a trailing comma.
	var value any
	jsonErr := json.Unmarshal(data, &value)
	if jsonErr == nil {
		return value, nil
	}
	var document yaml.Node
	err := yaml.Unmarshal(data, &document)
	if err == nil {
		return converter{aliased: aliased}.valueOf(&document)
	}
	syntax, isSyntax := errors.AsType[*json.SyntaxError](jsonErr)
	if isSyntax && strings.EqualFold(path.Ext(name), ".json") {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("it is not valid JSON: line %d: %w", line, jsonErr)
	}
	return nil, fmt.Errorf("it is not valid YAML: %w", err)
}

// converter turns YAML's nodes into JSON's values. The library's own decoding would refuse a repeated key, and give
// numbers for keys such as 200 and times for dates.
type converter struct {
	aliased *int
	inAlias bool
	depth   int
}

func (c converter) valueOf(node *yaml.Node) (any, error) {
	c.depth++
	if c.inAlias {
		*c.aliased++
	}
	if *c.aliased > maxAliased {
		return nil, fmt.Errorf("its YAML aliases add more than the limit of %d values", maxAliased)
	}
	if c.depth > maxDepth {
		return nil, fmt.Errorf("line %d: it nests deeper than the limit of %d, or an alias holds itself", node.Line, maxDepth)
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return c.valueOf(node.Content[0])
	case yaml.AliasNode:
		c.inAlias = true
		return c.valueOf(node.Alias)
	case yaml.MappingNode:
		return c.objectOf(node)
	case yaml.SequenceNode:
		return c.listOf(node)
	}
	return scalarOf(node), nil
}

func (c converter) listOf(node *yaml.Node) (list []any, err error) {
	list = make([]any, len(node.Content))
	for i, item := range node.Content {
		list[i], err = c.valueOf(item)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (c converter) objectOf(node *yaml.Node) (object, error) {
	members := make(object, len(node.Content)/2)
	var merged []any
	for i := 0; i+1 < len(node.Content); i += 2 {
		value, err := c.valueOf(node.Content[i+1])
		if err != nil {
			return nil, err
		}
		if key := node.Content[i]; key.ShortTag() == "!!merge" {
			merged = append(append(merged, value), asList(value)...)
		} else {
			members[key.Value] = value
		}
	}
	for _, other := range merged {
		for key, value := range asObject(other) {
			if _, has := members[key]; !has {
				members[key] = value
			}
		}
	}
	return members, nil
}

func scalarOf(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		var truth bool
		if node.Decode(&truth) == nil {
			return truth
		}
	case "!!int", "!!float":
		var number float64
		if node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return node.Value
}
