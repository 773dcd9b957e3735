package roles

import (
	"slices"

	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// firstPage is how many lines a plain read asks for, where a range is required.
const firstPage = 1000

// Values gives parts their values.
type Values map[Part]any

// Omitted is the value of a part that is left out of a call, even if it is required.
var Omitted = omitted{}

type omitted struct{}

// Arguments returns the JSON for a call. A part that the tool does not take is left out. Each of items is one
// entry of a list, such as one of several edits. Required arguments with no value get a harmless one.
func (t *Tool) Arguments(values Values, items ...Values) string {
	root := map[string]any{}
	for _, mode := range t.modes {
		mode.put(root, 0, mode.value)
	}
	t.putAll(root, 0, t.defaults())
	t.putAll(root, 0, values)
	for index, item := range items {
		t.putAll(root, index, item)
	}
	complete(t.offer.input, root)

	return plainjson.Text(root)
}

// defaults gives the required parts that have an obvious value.
func (t *Tool) defaults() Values {
	values := Values{Start: t.Lines.Origin, Count: firstPage, End: t.Lines.Origin + firstPage - 1,
		Range: []int{1, firstPage}}
	for part := range values {
		if !t.parts[part].required {
			delete(values, part)
		}
	}
	return values
}

// putAll goes in the order of the role's parts, so that two which share an argument always end the same way.
func (t *Tool) putAll(root map[string]any, index int, values Values) {
	for _, w := range slices.Backward(partsOf[t.Role].parts) {
		value, given := values[w.part]
		if !given || !t.Has(w.part) {
			continue
		}
		a := t.parts[w.part]
		if enumValue(a, w.on) != "" && value != Omitted {
			value = enumValue(a, w.off)
			if values[w.part] == true {
				value = enumValue(a, w.on)
			}
			if value == "" {
				continue
			}
		}
		a.put(root, index, value)
	}
}

// put sets the argument, making the objects and lists around it. Index is its place in the innermost list.
func (a argument) put(object map[string]any, index int, value any) {
	_, isText := value.(string)
	wraps := isText && a.Is("array") && (!a.Is("string") || index > 0)
	innermost := -1
	for level, s := range a.steps {
		if s.inList && !wraps {
			innermost = level
		}
	}
	for level, s := range a.steps[:len(a.steps)-1] {
		at := 0
		if level == innermost {
			at = index
		}
		object = s.enter(object, at)
	}
	if wraps {
		list, _ := object[a.name()].([]any)
		value = append(list[:min(len(list), index)], value)
	}
	object[a.name()] = value
}

// enter returns the object at this step, and makes it if it is new.
func (s step) enter(object map[string]any, index int) map[string]any {
	if !s.inList {
		if object[s.name] == nil {
			object[s.name] = map[string]any{}
		}
		return object[s.name].(map[string]any)
	}
	list, _ := object[s.name].([]any)
	for len(list) <= index {
		list = append(list, map[string]any{})
	}
	object[s.name] = list
	return list[index].(map[string]any)
}

// complete gives required arguments a value, and takes the omitted ones out.
func complete(s schema.Outline, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range s.Required {
			if _, given := value[name]; !given {
				value[name] = harmlessValue(s.Properties[name])
			}
		}
		for name, inner := range value {
			if _, isOmitted := inner.(omitted); isOmitted {
				delete(value, name)
			}
			complete(s.Properties[name], inner)
		}
	case []any:
		for _, item := range value {
			if s.Items != nil {
				complete(*s.Items, item)
			}
		}
	}
}

// harmlessValue fills a required argument that the caller has no use for.
func harmlessValue(s schema.Outline) any {
	const roomyNumber = 200
	switch {
	case s.Default != nil:
		return s.Default
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Nullable:
		return nil
	case s.Is("string") || s.Types == nil:
		return ""
	case s.Is("boolean"):
		return false
	case s.Is("array"):
		return []any{}
	case s.Is("object"):
		return map[string]any{}
	}
	return roomyNumber
}
