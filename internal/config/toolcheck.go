package config

import (
	"reflect"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

// Toolcheck configures the suite of scripted tool calls. With no mcp or agent, it runs on readtool's subject.
type Toolcheck struct {
	ReadtoolSubject `yaml:",inline"`

	Skip    []string      `yaml:"skip" doc:"Cases to leave out, by name or glob. \"*\" turns the suite off, and calls/* checks the interface alone."`
	Timeout time.Duration `yaml:"timeout" default:"10s" min:"1ms" max:"24h" doc:"Limit for one tool call."`
	Scripts []Script      `yaml:"scripts" doc:"Your own calls, beside the built-in cases."`
}

// Script is a series of calls to one process.
type Script struct {
	ID        string       `yaml:"id" doc:"The script's name in reports."`
	Workspace string       `yaml:"workspace" doc:"A folder of the repository. Default: an empty one."`
	Calls     []ScriptCall `yaml:"calls" doc:"The calls, in order."`
}

// ScriptCall is one tool call and what should come of it.
type ScriptCall struct {
	Tool      string         `yaml:"tool" doc:"The tool's name."`
	Arguments map[string]any `yaml:"arguments" doc:"Its arguments. Variables such as $WORKSPACE are expanded."`
	Expect    CallExpect     `yaml:"expect" doc:"What should come of the call. Default: it does not fail."`
}

// CallExpect is met when all of its conditions are.
type CallExpect struct {
	Contains   []string              `yaml:"contains" doc:"Texts that must appear in the result."`
	Matches    []string              `yaml:"matches" doc:"Regular expressions that must match."`
	NotMatches []string              `yaml:"not_matches" doc:"Regular expressions that must not match."`
	Error      bool                  `yaml:"error" doc:"Whether the result is marked as an error."`
	Same       bool                  `yaml:"same" doc:"The result is base's, volatile parts aside."`
	Files      map[string]FileExpect `yaml:"files" doc:"What the workspace holds afterwards, by path."`
}

// FileExpect is what a file should hold. A lone text stands for equals.
type FileExpect struct {
	Equals     *string  `yaml:"equals" lone:"true" doc:"The file's whole text."`
	Contains   []string `yaml:"contains" doc:"Texts that must appear in it."`
	Matches    []string `yaml:"matches" doc:"Regular expressions that must match."`
	NotMatches []string `yaml:"not_matches" doc:"Regular expressions that must not match."`
	Exists     bool     `yaml:"exists" default:"true" doc:"Whether anything is at the path."`
}

// The keys of the two suites that can share a subject.
const (
	readtoolKey  = "readtool"
	toolcheckKey = "toolcheck"
)

// EffectiveToolcheck returns a copy of the toolcheck section, or its defaults, with readtool's subject if it names none.
// The section itself stays as it was written, so that a suite which runs by default leaves the config's hash alone.
func (c *Config) EffectiveToolcheck() *Toolcheck {
	clone := c.Clone()
	suite := clone.Toolcheck
	if suite == nil {
		suite = withDefaults[Toolcheck]()
	}
	if !suite.hasCommand() && clone.Readtool != nil {
		subject := clone.Readtool.ReadtoolSubject
		subject.override(&suite.ReadtoolSubject)
		suite.ReadtoolSubject = subject
	}
	return suite
}

// runsToolcheck reports whether toolcheck is written, or runs by default on readtool's subject.
func (c *Config) runsToolcheck() bool {
	if c.Toolcheck != nil {
		return !slices.Contains(c.Toolcheck.Skip, "*")
	}
	return c.Readtool != nil
}

// spellOutToolcheck writes each side's subject into the toolcheck sections, so that they no longer need readtool's.
func (c *Config) spellOutToolcheck() {
	if c.Base != nil {
		c.Base.Toolcheck = &c.ForSide(result.Base).EffectiveToolcheck().ReadtoolSubject
	}
	c.Toolcheck = c.EffectiveToolcheck()
}

func withDefaults[T any]() *T {
	section := new(T)
	setDefaults(reflect.ValueOf(section).Elem())
	return section
}
