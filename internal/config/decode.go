package config

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// place is a key and its value, as they were written.
type place struct{ key, value *yaml.Node }

// decoder fills Go values from the tree, and notes where each came from for the checks that follow.
type decoder struct {
	format  Format
	partial bool // the file may have sections of suites that the format lacks
	found   problems
	places  map[string]place // by path, such as readtool.tasks[0].id
	keys    []string         // the format's, once a hint has needed them
}

func (d *decoder) note(path string, key, value *yaml.Node) {
	if d.places == nil {
		d.places = map[string]place{}
	}
	d.places[path] = place{key, value}
}

func (d *decoder) decode(n *yaml.Node, target reflect.Value, path string, tag reflect.StructTag) {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(n, target.Elem(), path, tag)
	case reflect.Struct:
		d.decodeStruct(n, target, path)
	case reflect.Map:
		d.decodeMap(n, target, path, tag)
	case reflect.Slice:
		d.decodeList(n, target, path, tag)
	case reflect.Interface:
		if value := d.jsonValue(n, path); value != nil {
			target.Set(reflect.ValueOf(value))
		}
	default:
		if want := setScalar(n, target, tag); want != "" {
			d.found.add(positionOf(n), "%s is %s; %s", path, describe(n), want)
		}
	}
}

func (d *decoder) decodeStruct(n *yaml.Node, target reflect.Value, path string) {
	isOverride := strings.HasPrefix(path, "base.") && strings.Count(path, ".") == 1
	if !isOverride { // there, a key that is absent keeps head's value
		setDefaults(target)
	}
	fields := d.format.fieldsOf(target.Type())
	switch lone := slices.IndexFunc(fields, Field.isLone); {
	case n.Kind == yaml.MappingNode:
		for key, value := range entriesOf(n) {
			d.decodeField(key, value, target, fields, path)
		}
	case isNull(n):
	case n.Kind == yaml.ScalarNode && lone >= 0:
		d.decode(n, fields[lone].In(target), path, fields[lone].Tag)
	default:
		d.found.add(positionOf(n), "%s is %s; it must be a mapping (key: value) with keys among: %s",
			cmp.Or(path, "the config"), describe(n), strings.Join(keysOf(fields), ", "))
	}
}

func (d *decoder) decodeField(key, value *yaml.Node, target reflect.Value, fields []Field, parent string) {
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key.Value })
	if i < 0 {
		d.unknownKey(key, value, keysOf(fields), parent)
		return
	}
	field, path := fields[i], join(parent, key.Value)
	isSection := field.Type.Kind() == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct
	if isNull(value) && !isSection {
		return
	}
	d.note(path, key, value)
	decoded := field.defaultValue()
	d.decode(value, decoded, path, field.Tag)
	field.set(target, decoded)
}

func (d *decoder) unknownKey(key, value *yaml.Node, choices []string, parent string) {
	advice := Advise(key.Value, choices)
	if Nearest(key.Value, choices) == "" {
		homes := d.sectionsWith(key.Value)
		mayBeSuite := (parent == "" || parent == "base") && (value.Kind == yaml.MappingNode || isNull(value))
		if len(homes) > 0 {
			advice = fmt.Sprintf("it belongs %s (%s)", strings.Join(homes, " or "), advice)
		} else if d.partial && mayBeSuite {
			return
		}
	}
	where := "at the top level"
	if parent != "" {
		where = "in " + parent
	}
	d.found.add(positionOf(key), "unknown key %s %s; %s", Quote(key.Value), where, advice)
}

// sectionsWith says where a key is valid, since a known key in the wrong place is mostly a slip of indentation.
func (d *decoder) sectionsWith(key string) []string {
	if d.keys == nil {
		d.keys = d.format.Keys()
	}
	var sections []string
	for _, path := range d.keys {
		dot := strings.LastIndex(path, ".")
		switch {
		case path[dot+1:] != key || strings.HasPrefix(path, "base."):
		case dot < 0:
			sections = append(sections, "at the top level")
		default:
			sections = append(sections, "under "+path[:dot])
		}
	}
	return sections
}

func (d *decoder) decodeMap(n *yaml.Node, target reflect.Value, path string, tag reflect.StructTag) {
	if n.Kind != yaml.MappingNode {
		// The value is not shown: it may be NAME=secret.
		d.found.add(positionOf(n), "%s must be a mapping, written as NAME: value on indented lines", path)
		return
	}
	if len(n.Content) > 0 {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for key, value := range entriesOf(n) {
		child := Entry(path, key.Value)
		d.note(child, key, value)
		decoded := reflect.New(target.Type().Elem()).Elem()
		d.decode(value, decoded, child, tag)
		target.SetMapIndex(reflect.ValueOf(key.Value), decoded)
	}
}

// decodeList takes a lone value as a list of one.
func (d *decoder) decodeList(n *yaml.Node, target reflect.Value, path string, tag reflect.StructTag) {
	items := itemsOf(n)
	if len(items) == 0 {
		if target.Len() > 0 {
			d.found.add(positionOf(n), "%s is empty; list at least one, or remove the key to get %v", path, target.Interface())
		}
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.note(Item(path, i), item, item)
		d.decode(item, target.Index(i), Item(path, i), tag)
	}
}

// jsonValue converts free-form YAML that will be sent as JSON.
func (d *decoder) jsonValue(n *yaml.Node, path string) any {
	switch n.Kind {
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = d.jsonValue(item, path)
		}
		return list
	case yaml.MappingNode:
		object := map[string]any{}
		for key, value := range entriesOf(n) {
			object[key.Value] = d.jsonValue(value, path)
		}
		return object
	}
	return d.jsonScalar(n, path)
}

func (d *decoder) jsonScalar(n *yaml.Node, path string) (literal any) {
	// A date stays text, and so does an id that only looks like a number, such as the commit 12345e7.
	looksLikeID := n.Tag == "!!float" && n.Style == 0 && !strings.Contains(n.Value, ".") && n.Value != "-0"
	if looksLikeID || !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, n.Tag) {
		return n.Value
	}
	if err := n.Decode(&literal); err != nil {
		d.found.add(positionOf(n), "%s holds %s, which is no %s; remove the tag", path, describe(n), n.Tag)
	}
	switch number := literal.(type) {
	case int:
		return int64(number)
	case float64:
		if math.IsNaN(number) || math.IsInf(number, 0) {
			d.found.add(positionOf(n), "%s holds %s, which JSON cannot; use a finite number, or put it in quotes", path, describe(n))
		}
	}
	return literal
}
