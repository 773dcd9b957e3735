package config

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// Field is one key of a mapping. Its struct tags drive the loader, the schema and package weakening:
//
//	yaml      the key, or "-" for a field that the file cannot set
//	doc       the description
//	default   the value when the key is absent
//	enum      the valid choices, comma-separated
//	min, max  the range of a number or duration, or of each one in a list
//	lone      marks the key that a text stands for, when it is written in place of the mapping
//	home      marks a text, or a map of them, in which a leading ~/ means the trial's $HOME
//	program   in a subject, "name" marks the keys of which one must name the program,
//	          and "detail" a key that is dropped when `base:` names another program
//	weaker    the changes that may check less: "never", "changed", "shrunk", "lowered", or another of weakening's rules
type Field struct {
	Key string
	reflect.StructField
}

// Fields lists the keys of a struct, and of the structs that it embeds.
func Fields(structType reflect.Type) []Field {
	var fields []Field
	for _, each := range reflect.VisibleFields(structType) {
		if key := each.Tag.Get("yaml"); key != "" && key != "-" {
			fields = append(fields, Field{key, each})
		}
	}
	return fields
}

// In returns the field's value in a struct.
func (f Field) In(value reflect.Value) reflect.Value { return value.FieldByIndex(f.Index) }

func (f Field) isLone() bool { return f.Tag.Get("lone") != "" }

var (
	durationType = reflect.TypeFor[time.Duration]()
	sectionsType = reflect.TypeFor[Sections]()
	subjectsType = reflect.TypeFor[Subjects]()
)

// fieldsOf lists a struct's keys as the file has them: a field that holds something for each suite becomes a key for each.
func (f Format) fieldsOf(structType reflect.Type) []Field {
	var fields []Field
	for _, each := range Fields(structType) {
		if each.Type != sectionsType && each.Type != subjectsType {
			fields = append(fields, each)
			continue
		}
		for _, suite := range f {
			typ, doc := reflect.TypeOf(suite.Section), suite.Doc
			if each.Type == subjectsType {
				typ, doc = reflect.PointerTo(suite.subjectType()), suite.BaseDoc
			}
			tag := reflect.StructTag("doc:" + strconv.Quote(doc))
			fields = append(fields, Field{suite.Key, reflect.StructField{Type: typ, Tag: tag, Index: each.Index}})
		}
	}
	return fields
}

// set stores a value for one of the keys that fieldsOf lists.
func (f Field) set(in, value reflect.Value) {
	target := f.In(in)
	if target.Type() == f.Type {
		target.Set(value)
		return
	}
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	target.SetMapIndex(reflect.ValueOf(f.Key), value)
}

func keysOf(fields []Field) []string {
	var keys []string
	for _, each := range fields {
		keys = append(keys, each.Key)
	}
	return keys
}

// defaultNode returns the field's default as if the user had written it, or nil.
func (f Field) defaultNode() *yaml.Node {
	text, ok := f.Tag.Lookup("default")
	if !ok {
		return nil
	}
	if f.Type.Kind() != reflect.Slice {
		return textNode(text)
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for item := range strings.SplitSeq(text, ",") {
		list.Content = append(list.Content, textNode(item))
	}
	return list
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// defaultValue is what the field holds when its key is absent.
func (f Field) defaultValue() reflect.Value {
	value := reflect.New(f.Type).Elem()
	if written := f.defaultNode(); written != nil {
		new(decoder).decode(written, value, f.Key, f.Tag)
	}
	return value
}

func setDefaults(section reflect.Value) {
	for _, each := range Fields(section.Type()) {
		each.In(section).Set(each.defaultValue())
	}
}

func choicesOf(tag reflect.StructTag) []string {
	if enum := tag.Get("enum"); enum != "" {
		return strings.Split(enum, ",")
	}
	return nil
}

// Keys lists every key by its dotted path. "*" stands for a name of the user's choice.
func (f Format) Keys() []string { return f.keysBelow(reflect.TypeFor[Config](), "") }

func (f Format) keysBelow(t reflect.Type, path string) (keys []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return f.keysBelow(t.Elem(), path)
	case reflect.Map:
		return f.keysBelow(t.Elem(), join(path, "*"))
	case reflect.Struct:
		for _, each := range f.fieldsOf(t) {
			key := join(path, each.Key)
			keys = append(keys, key)
			keys = append(keys, f.keysBelow(each.Type, key)...)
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
