package config

import (
	"maps"
	"reflect"
	"slices"

	"github.com/benchbot/benchbot/internal/lazy"

	"github.com/benchbot/benchbot/bench/result"
)

// Clone returns a copy that shares nothing with c.
func (c *Config) Clone() *Config {
	return deepCopy(reflect.ValueOf(c)).Interface().(*Config)
}

func deepCopy(source reflect.Value) reflect.Value {
	target := reflect.New(source.Type()).Elem()
	if source.IsZero() {
		return target
	}
	switch source.Kind() {
	case reflect.Pointer:
		target.Set(deepCopy(source.Elem()).Addr())
	case reflect.Interface:
		target.Set(deepCopy(source.Elem()))
	case reflect.Struct:
		for i := range source.NumField() {
			target.Field(i).Set(deepCopy(source.Field(i)))
		}
	case reflect.Slice:
		target.Set(reflect.MakeSlice(source.Type(), source.Len(), source.Len()))
		for i := range source.Len() {
			target.Index(i).Set(deepCopy(source.Index(i)))
		}
	case reflect.Map:
		target.Set(reflect.MakeMap(source.Type()))
		for key, value := range source.Seq2() {
			target.SetMapIndex(key, deepCopy(value))
		}
	default:
		target.Set(source)
	}
	return target
}

// ForSide returns a copy of the config as one side sees it: `base:` is applied to base, and is gone from both.
func (c *Config) ForSide(side result.Side) *Config {
	clone := c.Clone()
	base := clone.Base
	clone.Base = nil
	if side != result.Base || base == nil {
		return clone
	}
	if base.Build != nil {
		clone.Build = *base.Build
	}
	for suite, top := range base.Subjects {
		if clone.HasSuite(suite) {
			override(subjectOf(clone.Suites[suite]), reflect.ValueOf(top).Elem())
		}
	}
	return clone
}

// override lays one subject over another. A program replaces the other's program, and the details that went with it.
func override(subject, top reflect.Value) {
	if len(programKeysSet(top)) > 0 {
		for _, each := range Fields(subject.Type()) {
			if each.Tag.Get("program") != "" {
				each.In(subject).SetZero()
			}
		}
	}
	overlay(subject, top)
}

// overlay copies the fields that are set in top. Maps are merged name by name.
func overlay(target, top reflect.Value) {
	for _, each := range Fields(target.Type()) {
		to, from := each.In(target), deepCopy(each.In(top))
		switch {
		case from.IsZero():
		case from.Kind() == reflect.Map && !to.IsNil():
			for key, value := range from.Seq2() {
				to.SetMapIndex(key, value)
			}
		default:
			to.Set(from)
		}
	}
}

// shareSubject gives a suite the lender's subject on each side, with the suite's own keys laid over it.
func (c *Config) shareSubject(suite, lender string) {
	own := subjectOf(c.Suites[suite])
	shared := func(side result.Side) reflect.Value {
		subject := subjectOf(c.ForSide(side).Suites[lender])
		override(subject, own)
		return subject
	}
	if c.Base != nil && c.Base.Subjects[lender] != nil {
		base := shared(result.Base)
		if top := c.Base.Subjects[suite]; top != nil {
			override(base, reflect.ValueOf(top).Elem())
		}
		c.Base.Subjects[suite] = base.Addr().Interface()
	}
	own.Set(shared(result.Head))
}

// Commands lists the commands that start the subjects, on either side.
func (c *Config) Commands() (commands []string) {
	for _, outline := range slices.Concat(c.outlines(), c.ForSide(result.Base).outlines()) {
		commands = append(commands, outline.Commands...)
	}
	return commands
}

// RevUnused reports whether some suite never names $REV, and so runs the same program on both sides.
func (c *Config) RevUnused() bool {
	base := c.ForSide(result.Base)
	for suite, section := range c.Suites {
		// A `base:` that starts another program makes the sides differ without $REV.
		if reflect.DeepEqual(section, base.Suites[suite]) && !section.Outline().usesCheckout() {
			return true
		}
	}
	return false
}

var revPattern = lazy.Pattern(`\$\{?REV\b`)

func (o Outline) usesCheckout() bool {
	texts := slices.Concat(o.Commands, slices.Collect(maps.Values(*o.Env)), slices.Collect(maps.Values(o.Files)))
	return o.FromCheckout || slices.ContainsFunc(texts, revPattern().MatchString)
}
