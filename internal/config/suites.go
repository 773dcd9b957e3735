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

// HasSuite reports whether the suite is configured, or runs by default.
func (c *Config) HasSuite(suite string) bool {
	if suite == toolcheckKey {
		return c.runsToolcheck()
	}
	return !c.section(suite).IsNil()
}

// DropSuites removes the suites' sections. Toolcheck keeps the subject that it shares with readtool.
// It needs no section, so HasSuite may still report it afterwards.
func (c *Config) DropSuites(suites []string) {
	if slices.Contains(suites, readtoolKey) && !slices.Contains(suites, toolcheckKey) && c.runsToolcheck() {
		c.spellOutToolcheck()
	}
	for _, suite := range suites {
		c.section(suite).SetZero()
	}
}

// AddEnv lays variables over the env of a suite that the config has.
func (c *Config) AddEnv(suite string, added map[string]string) {
	if suite == toolcheckKey {
		c.Toolcheck = c.EffectiveToolcheck()
	}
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

// Workspaces lists the folders of the repository that cases take their files from.
func (c *Config) Workspaces() []string {
	var folders []string
	if c.Readtool != nil {
		for _, task := range c.Readtool.Tasks {
			folders = append(folders, task.Workspace)
		}
	}
	if c.Toolcheck != nil {
		for _, script := range c.Toolcheck.Scripts {
			folders = append(folders, script.Workspace)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// NamesWorkspaces reports whether any case takes its files from the repository.
func (c *Config) NamesWorkspaces() bool { return len(c.Workspaces()) > 0 }
