package surface

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// shape is the JSON type of a result, and of what it holds. It stands in for an output schema that a tool lacks.
type shape struct {
	Type   string            `json:"type"`
	Fields map[string]*shape `json:"fields,omitempty"`
	Item   *shape            `json:"item,omitempty"` // a list's first
}

// mostFields is how many fields an object may have and still be a record, whose names are part of its shape.
const mostFields = 50

func shapeOfText(text string) *shape {
	const levels = 4
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		value = text
	}
	return shapeOf(value, levels)
}

func shapeOf(value any, levels int) *shape {
	switch value := value.(type) {
	case map[string]any:
		found := &shape{Type: "an object"}
		if levels > 0 && len(value) <= mostFields {
			found.Fields = map[string]*shape{}
			for name, field := range value {
				found.Fields[name] = shapeOf(field, levels-1)
			}
		}
		return found
	case []any:
		found := &shape{Type: "a list"}
		if levels > 0 && len(value) > 0 {
			found.Item = shapeOf(value[0], levels-1)
		}
		return found
	case string:
		return &shape{Type: "a text"}
	case float64:
		return &shape{Type: "a number"}
	case bool:
		return &shape{Type: "a boolean"}
	}
	return &shape{Type: "null"}
}

// changesTo words what is gone from a later shape, is new in it, or has another type.
func (s *shape) changesTo(later *shape, path string) (changes []string) {
	if s == nil || later == nil {
		return nil
	}
	if s.Type != later.Type {
		return []string{fmt.Sprintf("%s was %s and is now %s", cmp.Or(path, "it"), s.Type, later.Type)}
	}
	prefix := path
	if path != "" {
		prefix += "."
	}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		if later.Fields[name] == nil {
			changes = append(changes, prefix+name+" is gone")
		}
		changes = append(changes, s.Fields[name].changesTo(later.Fields[name], prefix+name)...)
	}
	for _, name := range slices.Sorted(maps.Keys(later.Fields)) {
		if s.Fields[name] == nil {
			changes = append(changes, prefix+name+" is new")
		}
	}
	return append(changes, s.Item.changesTo(later.Item, path+"[]")...)
}
