package config

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// hashPrefix names the way in which hashes are made. Stored runs may have a hash without it.
const hashPrefix = "2-"

// Hash identifies what the config means. Comments, layout, key order and spelled-out
// defaults do not change it. Nor does a key that a later version adds, until it is set.
func (c *Config) Hash() string {
	data, _ := json.Marshal(withoutDefaults(reflect.ValueOf(c))) // the loader refuses the only values that JSON cannot hold
	return fmt.Sprintf("%s%x", hashPrefix, sha256.Sum256(data))
}

// HashedAlike reports whether two hashes were made in the same way. If not, they differ even for one config.
func HashedAlike(a, b string) bool {
	return strings.HasPrefix(a, hashPrefix) == strings.HasPrefix(b, hashPrefix)
}

// withoutDefaults gives a value as maps and lists, less the keys that are at their defaults.
func withoutDefaults(value reflect.Value) any {
	entries := map[string]any{}
	switch value.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return withoutDefaults(value.Elem())
	case reflect.Slice:
		items := []any{}
		for _, item := range value.Seq2() {
			items = append(items, withoutDefaults(item))
		}
		return items
	case reflect.Map:
		for key, item := range value.Seq2() {
			entries[key.String()] = withoutDefaults(item)
		}
	case reflect.Struct:
		for _, each := range Fields(value.Type()) {
			if !reflect.DeepEqual(each.In(value).Interface(), each.defaultValue().Interface()) {
				entries[each.Key] = withoutDefaults(each.In(value))
			}
		}
	default:
		return value.Interface()
	}
	return entries
}
