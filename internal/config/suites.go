package config

import (
	"cmp"
	"maps"
	"slices"
)

// HasSuite reports whether the suite is configured, or runs by default.
func (c *Config) HasSuite(suite string) bool { return c.Suites[suite] != nil }

// DropSuite removes a suite's section, and its part of `base:`.
func (c *Config) DropSuite(suite string) {
	delete(c.Suites, suite)
	if c.Base != nil {
		delete(c.Base.Subjects, suite)
	}
}

// AddEnv lays variables over the env of a suite that the config has.
func (c *Config) AddEnv(suite string, added map[string]string) {
	env := c.Suites[suite].Outline().Env
	if *env == nil {
		*env = map[string]string{}
	}
	maps.Copy(*env, added)
}

func (c *Config) outlines() (outlines []Outline) {
	for _, suite := range slices.Sorted(maps.Keys(c.Suites)) {
		outlines = append(outlines, c.Suites[suite].Outline())
	}
	return outlines
}

// Models lists the configured models, the probe included.
func (c *Config) Models() (models []string) {
	for _, outline := range c.outlines() {
		models = append(models, outline.Models...)
	}
	return models
}

// ModelProvider names the provider that serves the models.
func (c *Config) ModelProvider() (name string) {
	for _, outline := range c.outlines() {
		name = cmp.Or(name, outline.Provider)
	}
	return name
}

// Workspaces lists the folders of the repository that cases take their files from.
func (c *Config) Workspaces() (folders []string) {
	for _, outline := range c.outlines() {
		folders = append(folders, outline.Workspaces...)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// NamesWorkspaces reports whether any case takes its files from the repository.
func (c *Config) NamesWorkspaces() bool { return len(c.Workspaces()) > 0 }
