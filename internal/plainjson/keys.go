package plainjson

import (
	"reflect"
	"strings"
)

// Keys lists the names that T's fields have in JSON, with those of the structs inside it.
func Keys[T any]() (keys []string) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
					keys = append(keys, name)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[T]())
	return keys
}
