package weakening

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/phrase"
)

// path is where a value stands in the config.
type path struct {
	key   string // such as toolcheck.scripts.calls
	place string // such as toolcheck.scripts.add-item.calls.2
}

func (p path) field(key string) path {
	return path{strings.TrimPrefix(p.key+"."+key, "."), strings.TrimPrefix(p.place+"."+key, ".")}
}

func (p path) entry(name string) path { return path{p.key, p.place + "." + name} }

// comparer walks two configs together, and applies each key's rule.
type comparer struct {
	before, after Version
	changes       []change
	eitherSide    []string // the keys met so far whose tag has eitherSideSuffix
}

// eitherSideSuffix marks a key of a subject that a check needs on both sides, so that head may not drop it either.
const eitherSideSuffix = ",either-side"

func (c *comparer) note(at path, value, format string, args ...any) {
	levels := strings.Split(at.key, ".")
	key := strings.Join(levels[:min(len(levels), 2)], ".")
	c.changes = append(c.changes, change{key: key, place: at.place, value: value, sentence: fmt.Sprintf(format, args...)})
}

// fields compares two structs by their weaker tags. Any change of a key that has none counts.
func (c *comparer) fields(at path, before, after reflect.Value) {
	for _, field := range config.Fields(before.Type()) {
		name, eitherSide := strings.CutSuffix(field.Tag.Get("weaker"), eitherSideSuffix)
		compare := ruleNamed(name)
		if compare == nil {
			compare = (*comparer).mustStay
		}
		if eitherSide {
			c.eitherSide = append(c.eitherSide, at.field(field.Key).key)
		}
		compare(c, at.field(field.Key), field.In(before), field.In(after))
	}
}

func (c *comparer) harmless(path, reflect.Value, reflect.Value) {}

// mustStay counts any change. Of a map it names each entry that differs.
func (c *comparer) mustStay(at path, before, after reflect.Value) {
	old, now := encode(before), encode(after)
	switch {
	case before.Kind() == reflect.Map && after.Kind() == reflect.Map:
		for _, name := range keysOf(before, after) {
			c.mustStay(at.entry(name), entryOf(before, name), entryOf(after, name))
		}
	case !before.IsValid() || old == "" && now != "": // a new variable or file counts even if it is empty
		c.note(at, now, "`%s` is now set to %s", at.place, brief(now))
	case old == now && after.IsValid():
	case now == "":
		c.note(at, "", "`%s` is gone", at.place)
	default:
		c.note(at, now, "`%s` was %s and is now %s", at.place, brief(old), brief(now))
	}
}

// mayGrow lets a key be set, and a list or a map get more entries. What was there is compared in turn.
func (c *comparer) mayGrow(at path, before, after reflect.Value) {
	switch kind := before.Kind(); {
	case !after.IsValid():
		c.note(at, "", "`%s` is gone", at.place)
	case kind == reflect.Struct:
		c.fields(at, before, after)
	case before.IsZero():
	case kind == reflect.Pointer && before.Elem().Kind() == reflect.Struct:
		c.mayGrow(at, before.Elem(), after.Elem())
	case kind == reflect.Map:
		c.entries(at, before, after)
	case kind == reflect.Slice:
		c.items(at, before, after)
	default:
		c.mustStay(at, before, after)
	}
}

func (c *comparer) entries(at path, before, after reflect.Value) {
	compare := c.mustStay
	if before.Type().Elem().Kind() == reflect.Struct {
		compare = c.mayGrow
	}
	for _, name := range keysOf(before) {
		compare(at.entry(name), entryOf(before, name), entryOf(after, name))
	}
}

// items finds each item of a list again by its name.
func (c *comparer) items(at path, before, after reflect.Value) {
	now := map[string]reflect.Value{}
	for i := range after.Len() {
		now[nameOf(after, i)] = after.Index(i)
	}
	for i := range before.Len() {
		name := nameOf(before, i)
		if before.Index(i).Kind() == reflect.Struct {
			c.mayGrow(at.entry(name), before.Index(i), now[name])
		} else if !now[name].IsValid() {
			c.note(at.entry(name), "", "`%s` no longer has %s", at.place, brief(name))
		}
	}
}

// nameOf names an item of a list by its value or its id, or else by its position.
func nameOf(list reflect.Value, i int) string {
	item := list.Index(i)
	if item.Kind() != reflect.Struct {
		return fmt.Sprint(item)
	}
	if id := item.FieldByName("ID"); id.IsValid() {
		return id.String()
	}
	return fmt.Sprint(i + 1)
}

func (c *comparer) mayRise(at path, before, after reflect.Value) {
	if after.Int() < before.Int() {
		c.mustStay(at, before, after)
	}
}

// keysOf lists the keys of some maps, sorted and each once.
func keysOf(tables ...reflect.Value) (keys []string) {
	for _, table := range tables {
		for _, key := range table.MapKeys() {
			keys = append(keys, key.String())
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// entryOf gives the zero Value for an entry that is absent.
func entryOf(table reflect.Value, name string) reflect.Value {
	return table.MapIndex(reflect.ValueOf(name))
}

// encode writes a value out in full, and gives "" for one that is not set.
func encode(value reflect.Value) string {
	if !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return ""
	}
	switch typed := value.Interface().(type) {
	case time.Duration:
		return typed.String()
	case string:
		return typed
	}
	data, _ := json.Marshal(value.Interface()) // the loader refuses the only values that JSON cannot hold
	return string(data)
}

// brief quotes the start of a value.
func brief(text string) string {
	const most = 100
	text = phrase.Clip(text, most)
	if text == "" || strings.ContainsAny(text, "`\n") {
		return fmt.Sprintf("%q", text)
	}
	return "`" + text + "`"
}
