// Package upstream chooses what the stand-in answers, and records what the subject asked.
//
// A reply comes from the config, from an OpenAPI file, or from a Study, which learns one by calling the tool. Each is
// held as a Shape, which can be filled with planted values and varied. Package standin carries the bytes. Packages
// guide and facts decide which calls to make, and what a difference means.
package upstream

import (
	"iter"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// Kind is the type of a JSON value.
type Kind int

// Where the kind is unknown, the field's name decides.
const (
	unknown Kind = iota
	Text
	Number
	Flag
	List
	Object
)

// Shape is a reply, or a part of one, without its planted values.
type Shape struct {
	// Name is the field's. The item of a list has the list's.
	Name string
	// Choices are the values that the tool tells apart.
	Choices []any

	kind Kind
	// parts are an object's fields, or a list's items. A list repeats its one item, unless it is spelled out.
	parts  []*Shape
	value  any // if it is not to be planted
	format format
	form   *schema.Form // which its value must fit, or nil
	// echo names the argument whose value it repeats, as the record that a tool looks up by name must.
	echo string
	// repeats counts the fields right above it that have its name.
	repeats int
	// sources are the stretches of code around its uses that have been searched.
	sources []string

	isSure    bool // the kind is more than a guess
	isScalar  bool // it is used as a text or a number
	isItem    bool
	isPointer bool // in Go, so its absence may mean something
	isFrozen  bool // the spy no longer stands in for it
	isRead    bool // the tool asks for it by name
	// isReal says that the config or the OpenAPI file has it, and neverNull that the file allows it no null.
	isReal, neverNull bool
	// isSpelledOut says that the config gives it whole, so that nothing is learnt of it.
	isSpelledOut bool
	// isForeign says that only the other side reads it.
	isForeign bool
	// silence says how a plain reply keeps quiet about it, as it must about an error or a next page.
	silence silence
}

type silence int

const (
	spoken silence = iota
	leftOut
	null
	empty
)

// The most that a shape holds.
const (
	maxDepth = 10
	maxParts = 600
)

// Kind gives the kind, be it a guess.
func (s *Shape) Kind() Kind {
	if s.kind != unknown {
		return s.kind
	}
	if guessed := kindByName(s.Name); guessed != List || !s.isScalar && !s.isItem {
		return guessed
	}
	return Text
}

// IsContainer reports whether it is a list or an object.
func (s *Shape) IsContainer() bool { return s.Kind() == List || s.Kind() == Object }

// settle gives the shape a kind that it is known to have.
func (s *Shape) settle(kind Kind) {
	switch {
	case kind == s.kind:
	case kind == List && s.kind == Object: // its fields were those of an item
		s.parts = []*Shape{{Name: s.Name, kind: Object, parts: s.parts, isRead: true}}
	case kind == List:
		s.parts, s.value = []*Shape{{Name: s.Name, isRead: true, isItem: true, repeats: s.repeats}}, nil
	default:
		s.parts, s.value = nil, nil
	}
	s.kind, s.isSure = kind, true
}

// field returns the object's field of that name, or nil.
func (s *Shape) field(name string) *Shape {
	at := slices.IndexFunc(s.parts, func(part *Shape) bool { return part.Name == name })
	if at < 0 || s.kind != Object {
		return nil
	}
	return s.parts[at]
}

// grow returns the part of that name, which it adds if need be. An index names a list's item.
func (s *Shape) grow(name string) *Shape {
	if isIndex(name) {
		s.settle(List)
		if len(s.parts) == 0 {
			s.parts = []*Shape{{Name: s.Name, isItem: true}}
		}
		return s.parts[0]
	}
	if s.kind == List && len(s.parts) > 0 {
		return s.parts[0].grow(name)
	}
	s.settle(Object)
	if s.field(name) == nil {
		part := &Shape{Name: name, silence: silenceOf(name)}
		if name == s.Name {
			part.repeats = s.repeats + 1
		}
		switch { // code that calls itself would go on asking
		case part.repeats > 1 && s.isItem:
			part.kind, part.silence = List, empty
		case part.repeats > 1:
			part.silence = null
		}
		s.parts = append(s.parts, part)
	}
	return s.field(name)
}

// all yields the shape and each part of it, with the names of the fields that lead there.
func (s *Shape) all() iter.Seq2[[]string, *Shape] {
	return func(yield func([]string, *Shape) bool) { s.walk(nil, yield) }
}

func (s *Shape) walk(path []string, yield func([]string, *Shape) bool) bool {
	if !yield(path, s) {
		return false
	}
	for _, part := range s.parts {
		below := path
		if s.kind == Object {
			below = append(slices.Clip(path), part.Name)
		}
		if !part.walk(below, yield) {
			return false
		}
	}
	return true
}

func (s *Shape) size() (count int) {
	for range s.all() {
		count++
	}
	return count
}

func (s *Shape) clone() *Shape {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Choices, copied.parts = slices.Clone(s.Choices), slices.Clone(s.parts)
	for i, part := range s.parts {
		copied.parts[i] = part.clone()
	}
	return &copied
}

// asForeign returns a copy that nothing is asked of.
func (s *Shape) asForeign() *Shape {
	copied := s.clone()
	for _, part := range copied.all() {
		part.isForeign = true
	}
	return copied
}

// merge adds what the other side reads, or a side that reads one more field would fail for our ignorance.
// Where the sides disagree, a guess gives way, and otherwise the other side does.
func (s *Shape) merge(other *Shape) {
	switch {
	case s.isSpelledOut, s.isReal && !s.IsContainer():
	case s.Kind() != other.Kind() && !s.isSure && other.isSure:
		name := s.Name
		*s = *other.asForeign()
		s.Name = name
	case s.Kind() != other.Kind():
	case s.kind == Object:
		for _, theirs := range other.parts {
			if own := s.field(theirs.Name); own != nil {
				own.merge(theirs)
			} else {
				s.parts = append(s.parts, theirs.asForeign())
			}
		}
	case s.kind == List && len(s.parts) == 1 && len(other.parts) == 1:
		s.parts[0].merge(other.parts[0])
	case s.value == nil && s.echo == "" && s.format == plain:
		s.value, s.echo, s.format = other.value, other.echo, other.format
		s.silence = max(s.silence, other.silence)
	}
}

// shapeOfValue gives the shape of a reply that the config spells out.
func shapeOfValue(name string, value any) *Shape {
	s := &Shape{Name: name, isSure: true, isFrozen: true, isReal: true, isRead: true, isSpelledOut: true}
	switch value := value.(type) {
	case map[string]any:
		s.kind = Object
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.parts = append(s.parts, shapeOfValue(key, value[key]))
		}
	case []any:
		s.kind = List
		for _, item := range value {
			s.parts = append(s.parts, shapeOfValue(name, item))
		}
	case nil:
		s.kind, s.silence = Text, null
	case string:
		s.kind, s.value = Text, value
	case bool:
		s.kind, s.value = Flag, value
	default:
		s.kind, s.value = Number, value
	}
	return s
}

var kindsOfTypes = map[string]Kind{"string": Text, "integer": Number, "number": Number, "boolean": Flag, "array": List, "object": Object}

// shapeOfForm gives the shape of a schema. It has the shallow fields first, so that a large one loses only its depths.
func shapeOfForm(form *schema.Form) *Shape {
	type due struct {
		shape *Shape
		form  *schema.Form
	}
	root := new(Shape)
	queue := []due{{root, form}}
	for at := 0; at < len(queue); at++ {
		s, form := queue[at].shape, queue[at].form
		s.kind, s.isReal, s.neverNull = kindsOfTypes[form.Type], true, !form.Nullable
		s.isSure, s.isFrozen = s.kind != unknown, s.kind != unknown
		s.format = formatIn(form.Format)
		s.form = form
		if len(form.Enum) > 0 && !s.IsContainer() {
			s.Choices = slices.DeleteFunc(slices.Clone(form.Enum), func(choice any) bool { return shapeOfValue("", choice).IsContainer() })
			s.value = likeliest(s.Choices)
		}
		if s.kind == List {
			s.parts = []*Shape{{Name: s.Name, isItem: true}}
			queue = append(queue, due{s.parts[0], form.Items})
		}
		for _, name := range form.Order {
			isRequired := slices.Contains(form.Required, name)
			if s.kind != Object || len(queue) >= maxParts || len(queue) >= maxParts/2 && !isRequired {
				continue
			}
			part := &Shape{Name: name, silence: silenceOf(name)}
			switch {
			case part.silence == spoken || !isRequired:
			case form.Properties[name].Nullable:
				part.silence = null
			default:
				part.silence = empty
			}
			s.parts, queue = append(s.parts, part), append(queue, due{part, form.Properties[name]})
		}
	}
	return root
}
