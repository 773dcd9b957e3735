package config

import (
	"maps"
	"reflect"
	"regexp"
	"slices"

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
	if base.Readtool != nil && clone.Readtool != nil {
		clone.Readtool.override(base.Readtool)
	}
	if base.Toolcheck != nil {
		clone.Toolcheck = clone.EffectiveToolcheck()
		clone.Toolcheck.override(base.Toolcheck)
	}
	if base.Hook != nil && clone.Hook != nil {
		if base.Hook.Command != "" || base.Hook.HooksJSON != "" {
			clone.Hook.Command, clone.Hook.HooksJSON = "", ""
		}
		overlay(&clone.Hook.HookSubject, base.Hook)
	}
	return clone
}

// overlay copies the fields that are set in top. Maps are merged name by name.
func overlay[T any](target, top *T) {
	for _, each := range fieldsOf(reflect.TypeFor[T]()) {
		to := reflect.ValueOf(target).Elem().FieldByIndex(each.index)
		from := reflect.ValueOf(top).Elem().FieldByIndex(each.index)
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

// Commands lists the commands that start the subjects, on either side.
func (c *Config) Commands() []string {
	var commands []string
	for _, side := range []*Config{c.ForSide(result.Head), c.ForSide(result.Base)} {
		if side.Readtool != nil {
			commands = append(commands, side.Readtool.MCP, side.Readtool.Agent)
		}
		if side.Toolcheck != nil {
			commands = append(commands, side.Toolcheck.MCP, side.Toolcheck.Agent)
		}
		if side.Hook != nil {
			commands = append(commands, side.Hook.Command)
		}
	}
	return commands
}

var revPattern = regexp.MustCompile(`\$\{?REV\b`)

// RevUnused reports whether some suite never names $REV, and so runs the same program on both sides.
func (c *Config) RevUnused() bool {
	// A `base:` that starts another program makes the sides differ without $REV.
	head, base := c.ForSide(result.Head), c.ForSide(result.Base)
	isOneProgram := func(head, base ReadtoolSubject) bool {
		return reflect.DeepEqual(head, base) && !namesRev(head.MCP+" "+head.Agent, head.Env, head.Files)
	}
	if head.Readtool != nil && isOneProgram(head.Readtool.ReadtoolSubject, base.Readtool.ReadtoolSubject) {
		return true
	}
	if c.Toolcheck != nil && c.runsToolcheck() &&
		isOneProgram(head.EffectiveToolcheck().ReadtoolSubject, base.EffectiveToolcheck().ReadtoolSubject) {
		return true
	}
	// A hooks file is read from each side's checkout.
	h := head.Hook
	return h != nil && reflect.DeepEqual(h, base.Hook) && h.HooksJSON == "" && !namesRev(h.Command, h.Env)
}

func namesRev(command string, tables ...map[string]string) bool {
	texts := []string{command}
	for _, table := range tables {
		texts = slices.AppendSeq(texts, maps.Values(table))
	}
	return slices.ContainsFunc(texts, revPattern.MatchString)
}
