package config

import (
	"reflect"
	"strings"
	"time"
)

// field is one key of a mapping. Its struct tags drive the loader and the schema alike:
//
//	yaml      the key, or ",inline"
//	doc       the description
//	default   the value when the key is absent
//	enum      the valid choices, comma-separated
//	min, max  the range of a number or duration, or of each one in a list
//	lone      marks the key that a text stands for, when it is written in place of the mapping
type field struct {
	key   string
	index []int
	typ   reflect.Type
	tag   reflect.StructTag
}

func (f field) isLone() bool { return f.tag.Get("lone") != "" }

var durationType = reflect.TypeFor[time.Duration]()

func fieldsOf(structType reflect.Type) []field {
	var fields []field
	for _, each := range reflect.VisibleFields(structType) {
		if key, _, _ := strings.Cut(each.Tag.Get("yaml"), ","); key != "" && key != "-" {
			fields = append(fields, field{key, each.Index, each.Type, each.Tag})
		}
	}
	return fields
}

func keysOf(structType reflect.Type) []string {
	var keys []string
	for _, each := range fieldsOf(structType) {
		keys = append(keys, each.key)
	}
	return keys
}

// defaultNode returns the field's default as if the user had written it, or nil.
func (f field) defaultNode() *node {
	text, ok := f.tag.Lookup("default")
	if !ok {
		return nil
	}
	if f.typ.Kind() != reflect.Slice {
		return scalarNode(text)
	}
	list := &node{kind: listKind}
	for item := range strings.SplitSeq(text, ",") {
		list.items = append(list.items, scalarNode(item))
	}
	return list
}

// defaultValue is what the field holds when its key is absent.
func (f field) defaultValue() reflect.Value {
	value := reflect.New(f.typ).Elem()
	if written := f.defaultNode(); written != nil {
		(&decoder{new(problems), map[string]place{}}).decode(written, value, f.key, f.tag)
	}
	return value
}

func scalarNode(text string) *node { return &node{kind: scalarKind, text: text, literal: text} }

func choicesOf(tag reflect.StructTag) []string {
	if enum := tag.Get("enum"); enum != "" {
		return strings.Split(enum, ",")
	}
	return nil
}

// Keys lists every key by its dotted path. "*" stands for a name of the user's choice.
func Keys() []string { return keysBelow(reflect.TypeFor[Config](), "") }

func keysBelow(t reflect.Type, path string) (keys []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return keysBelow(t.Elem(), path)
	case reflect.Map:
		return keysBelow(t.Elem(), join(path, "*"))
	case reflect.Struct:
		for _, each := range fieldsOf(t) {
			key := join(path, each.key)
			keys = append(keys, key)
			keys = append(keys, keysBelow(each.typ, key)...)
		}
	}
	return keys
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
