package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// checkSuites completes and checks each suite's section, and leaves the config with those that run.
func (c *Checker) checkSuites() {
	cfg := c.Config
	if len(cfg.Suites) == 0 && !c.file.partial {
		c.file.found.add(fileStart, "the config has no suite; add %s", c.file.format.choices())
	}
	for _, suite := range c.file.format {
		c.checkSuite(suite)
	}
	for key, section := range cfg.Suites {
		if section.Outline().Off {
			cfg.DropSuite(key)
		}
	}
	if cfg.Base != nil && cfg.Base.Build == nil && len(cfg.Base.Subjects) == 0 {
		cfg.Base = nil
	}
}

// choices lists the suites with what each needs, as in "a or b (with mcp or agent) or c (with command)".
func (f Format) choices() string {
	needs := func(suite Suite) string { return programChoices(suite.subjectType()) }
	var choices []string
	for _, alike := range lists.GroupBy(f, needs) {
		keys := lists.Keys(alike, func(suite Suite) string { return suite.Key })
		choices = append(choices, fmt.Sprintf("%s (with %s)", strings.Join(keys, " or "), needs(alike[0])))
	}
	return strings.Join(choices, " or ")
}

func programChoices(subject reflect.Type) string {
	return strings.Join(keysOf(programFields(subject)), " or ")
}

func (c *Checker) checkSuite(suite Suite) {
	cfg, key, basePath := c.Config, suite.Key, "base."+suite.Key
	canShare := suite.Shares != nil && cfg.HasSuite(suite.Shares.Key)
	if canShare && !cfg.HasSuite(key) {
		defaults := reflect.New(reflect.TypeOf(suite.Section).Elem())
		setDefaults(defaults.Elem())
		cfg.Suites[key] = defaults.Interface().(Section)
	}
	if !cfg.HasSuite(key) {
		if c.Written(basePath) {
			c.FailKey(basePath, "has no %s suite to override; add one or remove this", key)
		}
		return
	}
	if c.Written(basePath) {
		c.checkOverride(basePath, reflect.ValueOf(cfg.Base.Subjects[key]).Elem())
	}

	section := cfg.Suites[key]
	switch subject := subjectOf(section); {
	case len(programKeysSet(subject)) > 0:
		c.checkOneProgram(key, subject)
	case canShare:
		cfg.shareSubject(key, suite.Shares.Key)
	default:
		c.FailKey(key, "needs %s", programChoices(subject.Type()))
	}
	section.Complete(c)

	writtenOnly := &Checker{Config: cfg, file: c.file, writtenOnly: true}
	section.CheckSubject(writtenOnly, key)
	if c.Written(basePath) {
		cfg.ForSide(result.Base).Suites[key].CheckSubject(writtenOnly, basePath)
	}
}

func (c *Checker) checkOneProgram(path string, subject reflect.Value) {
	if keys := programKeysSet(subject); len(keys) > 1 {
		c.FailKey(join(path, keys[1]), "is set beside %s; keep one of them", keys[0])
	}
}

// checkOverride checks a subject as `base:` has it. It refuses "", which looks like "unset it" but would inherit.
func (c *Checker) checkOverride(path string, subject reflect.Value) {
	c.checkOneProgram(path, subject)
	for _, each := range Fields(subject.Type()) {
		at := join(path, each.Key)
		if c.Written(at) && each.Type.Kind() == reflect.String && each.In(subject).IsZero() {
			c.Fail(at, "is empty; base can replace this value but not unset it")
		}
	}
}
