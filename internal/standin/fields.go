package standin

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/plainjson"
)

// Field is one value of a request.
type Field struct {
	Name  string
	Value string // JSON text, such as "a" with its quotes, 1, null, [] or {}
}

// Fields gives the query and the body decoded, sorted by name, so that order and layout do not matter.
//
//	query.tag                   a parameter; a repeated one gives query.tag.0 and query.tag.1
//	body.ticket.tags.0          JSON or NDJSON; a key is quoted if it could pass for a path or an index: body."a.b"
//	body.name                   a form or multipart; a file gives body.file.filename, .type and .content
//	body                        any other text or bytes; long or binary ones are clipped, with a digest
//	graphql.query.issue.title   a selected leaf, whose value is true; one with an alias is named alias:title
//	graphql.query.issue(id)     an argument, with variables filled in
//
// A parameter or a form's value that is itself a JSON object or list is decoded further.
func (r Request) Fields() []Field {
	decoded := r.decode()
	var list fieldList
	if len(decoded.query) > 0 {
		list.add("query", decoded.query, 0)
	}
	for _, operation := range decoded.operations {
		if list.isCut {
			break
		}
		selected, isWhole := operation.selected()
		list.add(operation.name, selected, 0)
		list.isCut = list.isCut || !isWhole
	}
	if decoded.hasBody {
		list.add("body", decoded.body, 0)
	}
	if list.isCut {
		list.fields = append(list.fields, Field{Name: Cut, Value: "true"})
	}
	slices.SortFunc(list.fields, func(a, b Field) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Value, b.Value))
	})
	return list.fields
}

// named is an object whose keys go into the names of fields as they are, never quoted.
type named map[string]any

// fieldList flattens decoded values, up to the limits.
type fieldList struct {
	fields []Field
	bytes  int
	isCut  bool
}

// add adds a field for each leaf of the value. It takes keys in order, so that where it is cut does not depend on layout.
func (l *fieldList) add(name string, value any, depth int) {
	if len(l.fields) >= MaxFields || l.bytes >= MaxFieldBytes {
		l.isCut = true
		return
	}
	if depth >= MaxDepth && isNested(value) {
		text := plainjson.Text(value)
		l.bytes += len(text) // in full, since GraphQL may use one huge variable many times
		value = clip(text)
	}
	if !isNested(value) {
		field := Field{Name: name, Value: plainjson.Text(value)}
		l.fields = append(l.fields, field)
		l.bytes += len(field.Name) + len(field.Value)
		return
	}
	switch value := value.(type) {
	case named:
		l.addMembers(name, value, depth, func(key string) string { return key })
	case map[string]any:
		l.addMembers(name, value, depth, quoteIfUnclear)
	case []any:
		for i := 0; i < len(value) && !l.isCut; i++ {
			l.add(name+"."+strconv.Itoa(i), value[i], depth+1)
		}
	}
}

func (l *fieldList) addMembers(name string, object map[string]any, depth int, spell func(key string) string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if l.isCut {
			return
		}
		l.add(name+"."+spell(key), object[key], depth+1)
	}
}

// isNested reports whether the value is an object or a list that holds anything.
func isNested(value any) bool {
	switch value := value.(type) {
	case named:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	case []any:
		return len(value) > 0
	}
	return false
}

// quoteIfUnclear keeps {"a.b":1} apart from {"a":{"b":1}}, and {"0":1} from [1].
func quoteIfUnclear(key string) string {
	if strings.ContainsAny(key, `."`) || strings.Trim(key, "0123456789") == "" {
		return plainjson.Text(key)
	}
	return key
}
