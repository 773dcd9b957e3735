package config

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// place is where a key and its value were written.
type place struct{ key, value position }

// decoder fills Go values from the tree, and notes where each came from for the checks that follow.
type decoder struct {
	found  *problems
	places map[string]place // by path, such as readtool.tasks[0].id
}

func (d *decoder) decode(n *node, target reflect.Value, path string, tag reflect.StructTag) {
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
			d.found.add(n.at, "%s is %s; %s", path, n.describe(), want)
		}
	}
}

func (d *decoder) decodeStruct(n *node, target reflect.Value, path string) {
	fields := fieldsOf(target.Type())
	lone := slices.IndexFunc(fields, field.isLone)
	if n.kind == scalarKind && lone >= 0 {
		setDefaults(target)
		d.decode(n, target.FieldByIndex(fields[lone].index), path, fields[lone].tag)
		return
	}
	if n.kind != mappingKind && n.kind != nullKind {
		d.found.add(n.at, "%s is %s; it must be a mapping (key: value) with keys among: %s",
			cmp.Or(path, "the config"), n.describe(), strings.Join(keysOf(target.Type()), ", "))
		return
	}
	setDefaults(target)
	if section, ok := target.Addr().Interface().(interface{ noteWritten(*node) }); ok {
		section.noteWritten(n)
	}
	for _, each := range n.entries {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == each.key.text })
		if i < 0 {
			d.unknownKey(each.key, target.Type(), path)
			continue
		}
		f, child := fields[i], join(path, each.key.text)
		isSection := f.typ.Kind() == reflect.Pointer && f.typ.Elem().Kind() == reflect.Struct
		if each.value.kind != nullKind || isSection {
			d.places[child] = place{each.key.at, each.value.at}
			d.decode(each.value, target.FieldByIndex(f.index), child, f.tag)
		}
	}
}

func setDefaults(section reflect.Value) {
	for _, each := range fieldsOf(section.Type()) {
		section.FieldByIndex(each.index).Set(each.defaultValue())
	}
}

func (d *decoder) unknownKey(key *node, within reflect.Type, path string) {
	where := "at the top level"
	if path != "" {
		where = "in " + path
	}
	advice := advise(key.text, keysOf(within))
	if homes := sectionsWith(key.text); len(homes) > 0 && nearest(key.text, keysOf(within)) == "" {
		advice = fmt.Sprintf("it belongs %s (%s)", strings.Join(homes, " or "), advice)
	}
	d.found.add(key.at, "unknown key %s %s; %s", quote(key.text), where, advice)
}

// sectionsWith says where a key is valid, since a known key in the wrong place is mostly a slip of indentation.
func sectionsWith(key string) []string {
	var sections []string
	for _, path := range Keys() {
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

func (d *decoder) decodeMap(n *node, target reflect.Value, path string, tag reflect.StructTag) {
	if n.kind != mappingKind {
		// The value is not shown: it may be NAME=secret.
		d.found.add(n.at, "%s must be a mapping, written as NAME: value on indented lines", path)
		return
	}
	if len(n.entries) > 0 {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for _, each := range n.entries {
		child := join(path, shorten(each.key.text))
		d.places[child] = place{each.key.at, each.value.at}
		value := reflect.New(target.Type().Elem()).Elem()
		d.decode(each.value, value, child, tag)
		target.SetMapIndex(reflect.ValueOf(each.key.text), value)
	}
}

// decodeList takes a lone value as a list of one.
func (d *decoder) decodeList(n *node, target reflect.Value, path string, tag reflect.StructTag) {
	items := []*node{n}
	if n.kind == listKind {
		items = n.items
	}
	if len(items) == 0 {
		if target.Len() > 0 {
			d.found.add(n.at, "%s is empty; list at least one, or remove the key to get %v", path, target.Interface())
		}
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.places[indexed(path, i)] = place{item.at, item.at}
		d.decode(item, target.Index(i), indexed(path, i), tag)
	}
}

func indexed(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

// jsonValue converts free-form YAML that will be sent as JSON.
func (d *decoder) jsonValue(n *node, path string) any {
	switch n.kind {
	case listKind:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = d.jsonValue(item, path)
		}
		return list
	case mappingKind:
		object := make(map[string]any, len(n.entries))
		for _, each := range n.entries {
			object[each.key.text] = d.jsonValue(each.value, path)
		}
		return object
	}
	switch number := n.literal.(type) {
	case uint64:
		if number <= math.MaxInt64 {
			return int64(number)
		}
	case float64:
		if math.IsNaN(number) || math.IsInf(number, 0) {
			d.found.add(n.at, "%s holds %s, which JSON cannot; use a finite number, or put it in quotes", path, n.describe())
		}
	}
	return n.literal
}
