package config

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/benchbot/benchbot/internal/phrase"
)

// Checker applies the rules that a key's type and tags cannot express, and collects what breaks them.
// It finds a value by its path, such as readtool.tasks[0].id, which Item and Entry help to build.
type Checker struct {
	// Config is the config being read. The sections of later suites are not complete yet.
	Config *Config

	file        *decoder
	writtenOnly bool // a fault at a path that the file does not have is another path's to report
}

// Item gives the path of a list's item.
func Item(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// Entry gives the path of a map's entry.
func Entry(table, name string) string { return join(table, phrase.Clip(name, maxQuotedRunes)) }

// Fail reports the value at a path. The message continues a sentence that the path begins.
func (c *Checker) Fail(at, format string, args ...any) {
	c.report(c.placeOf(at).value, at, fmt.Sprintf(format, args...))
}

// FailKey is Fail for a fault in the key, or in a whole section.
func (c *Checker) FailKey(at, format string, args ...any) {
	c.report(c.placeOf(at).key, at, fmt.Sprintf(format, args...))
}

func (c *Checker) report(culprit *yaml.Node, at, message string) {
	if !c.writtenOnly || c.Written(at) {
		c.file.found.add(positionOf(culprit), "%s %s", at, message)
	}
}

// Written reports whether the file gives a value at the path.
func (c *Checker) Written(at string) bool {
	_, written := c.file.places[at]
	return written
}

// placeOf falls back on the enclosing key when the path was not written.
func (c *Checker) placeOf(at string) place {
	if c.Written(at) {
		return c.file.places[at]
	}
	if end := strings.LastIndexAny(at, ".["); end > 0 {
		parent := c.placeOf(at[:end]).key
		return place{parent, parent}
	}
	return place{emptyFile, emptyFile}
}

// KeyOrder gives the keys of each mapping in a free-form value, in the order written, which a Go map loses.
// A mapping is named by its dotted path from the value.
func (c *Checker) KeyOrder(at string) map[string][]string {
	order := map[string][]string{}
	var visit func(n *yaml.Node, path string)
	visit = func(n *yaml.Node, path string) {
		if n.Kind == yaml.SequenceNode {
			for i, item := range n.Content {
				visit(item, join(path, strconv.Itoa(i)))
			}
			return
		}
		for key, value := range entriesOf(n) {
			order[path] = append(order[path], key.Value)
			visit(value, join(path, key.Value))
		}
	}
	if c.Written(at) {
		visit(c.file.places[at].value, "")
	}
	return order
}

func (c *Checker) checkConfig() {
	for i, glob := range c.Config.Paths {
		c.checkChangeGlob(Item("paths", i), glob)
	}
	c.checkBuild("build", c.Config.Build)
	if c.Written("base.build") {
		c.checkBuild("base.build", *c.Config.Base.Build)
	}
	c.checkKeepEnv()
	c.checkJudging()
	for name, provider := range c.Config.Providers {
		c.checkProvider(name, provider)
	}
	c.checkSuites()
}
