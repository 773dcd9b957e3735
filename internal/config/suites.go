package config

import (
	"maps"
	"reflect"
	"slices"
)

// section returns a suite's field, which is a pointer. A suite with no key is our own mistake.
func (c *Config) section(suite string) reflect.Value {
	fields := fieldsOf(reflect.TypeFor[Config]())
	at := slices.IndexFunc(fields, func(f field) bool { return f.key == suite })
	if at < 0 {
		panic("the config has no key for the suite " + suite)
	}
	return reflect.ValueOf(c).Elem().FieldByIndex(fields[at].index)
}

// HasSuite reports whether the suite is configured.
func (c *Config) HasSuite(suite string) bool { return !c.section(suite).IsNil() }

// DropSuite removes the suite's section.
func (c *Config) DropSuite(suite string) { c.section(suite).SetZero() }

// AddEnv lays variables over the env of a suite that is configured.
func (c *Config) AddEnv(suite string, added map[string]string) {
	env := c.section(suite).Elem().FieldByName("Env").Addr().Interface().(*map[string]string)
	if *env == nil {
		*env = map[string]string{}
	}
	maps.Copy(*env, added)
}

// Models lists the configured models, the probe included.
func (c *Config) Models() []string {
	if c.Readtool == nil {
		return nil
	}
	return c.Readtool.Models
}

// NamesWorkspaces reports whether any case takes its files from the repository.
func (c *Config) NamesWorkspaces() bool {
	return c.Readtool != nil && slices.ContainsFunc(c.Readtool.Tasks, func(t Task) bool { return t.Workspace != "" })
}
