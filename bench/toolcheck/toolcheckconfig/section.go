// Package toolcheckconfig is the toolcheck suite's section of the config.
package toolcheckconfig

import (
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/internal/config"
)

const key = "toolcheck"

// Suite describes the section to package config.
var Suite = config.Suite{
	Key:     key,
	Doc:     "Scripted checks of tools. It runs by default on readtool's subject.",
	BaseDoc: "The same for toolcheck, where it differs from readtool.",
	Section: new(Section),
	Shares:  &readtoolconfig.Suite,
}

// Of returns a config's section, or nil if the suite does not run.
func Of(cfg *config.Config) *Section {
	section, _ := cfg.Suites[key].(*Section)
	return section
}

// SharesSubject reports whether the suite runs readtool's command.
func SharesSubject(cfg *config.Config) bool {
	own, other := Of(cfg), readtoolconfig.Of(cfg)
	return own != nil && other != nil && own.MCP == other.MCP && own.Agent == other.Agent
}

// Section configures the suite of scripted tool calls. With no mcp or agent, it runs on readtool's subject.
type Section struct {
	readtoolconfig.Subject

	Skip    []string      `yaml:"skip" weaker:"skip" doc:"Cases to leave out, by name or glob. \"*\" turns the suite off, and calls/* checks the interface alone."`
	Timeout time.Duration `yaml:"timeout" default:"10s" min:"1ms" max:"24h" weaker:"changed" doc:"Limit for one tool call."`
	Scripts []Script      `yaml:"scripts" weaker:"shrunk" doc:"Your own calls, beside the built-in cases."`

	Setup  string           `yaml:"setup" weaker:"changed" doc:"A shell command that runs in each fresh workspace, before the subject."`
	Values map[string][]any `yaml:"values" weaker:"changed" doc:"Values for generated calls, by argument or by tool.argument."`

	Upstream Upstream `yaml:"upstream" weaker:"changed" doc:"What the stand-in for the web answers. Default: replies that are learnt on base."`
}

// Script is a series of calls to one process.
type Script struct {
	ID        string       `yaml:"id" weaker:"never" doc:"The script's name in reports."`
	Workspace string       `yaml:"workspace" weaker:"workspace" doc:"A folder of the repository. Default: an empty one."`
	Contained bool         `yaml:"contained" weaker:"changed" doc:"Run it as generated calls are run: contained, in their workspace, and with the stand-in for the web."`
	Calls     []ScriptCall `yaml:"calls" weaker:"shrunk" doc:"The calls, in order."`
}

// ScriptCall is one tool call and what should come of it.
type ScriptCall struct {
	Tool      string         `yaml:"tool" weaker:"changed" doc:"The tool's name."`
	Arguments map[string]any `yaml:"arguments" weaker:"changed" doc:"Its arguments. Variables such as $WORKSPACE, and references such as ${call1.id}, are expanded."`
	When      string         `yaml:"when" enum:"at_once,after_restart,after_upgrade" weaker:"changed" doc:"Send it together with the call before, or start the subject again first. Calls before an upgrade go to base's build."`
	Replies   []Reply        `yaml:"replies" weaker:"changed" doc:"What the stand-in answers during this call, before upstream's replies."`
	Expect    CallExpect     `yaml:"expect" weaker:"shrunk" doc:"What should come of the call. Default: it does not fail."`
}

// The values of a call's When.
const (
	AtOnce       = "at_once"
	AfterRestart = "after_restart"
	AfterUpgrade = "after_upgrade"
)

// CallExpect is met when all of its conditions are.
type CallExpect struct {
	Contains   []string `yaml:"contains" weaker:"shrunk" doc:"Texts that must appear in the result."`
	Matches    []string `yaml:"matches" weaker:"shrunk" doc:"Regular expressions that must match."`
	NotMatches []string `yaml:"not_matches" weaker:"shrunk" doc:"Regular expressions that must not match."`
	Error      bool     `yaml:"error" weaker:"changed" doc:"Whether the result is marked as an error."`
	Same       bool     `yaml:"same" weaker:"shrunk" doc:"The result is base's, volatile parts aside."`
	Sends      []string `yaml:"sends" weaker:"shrunk" doc:"Texts that must appear in the call's requests to the stand-in."`
	NeverSends []string `yaml:"never_sends" weaker:"shrunk" doc:"Texts that must not appear in them."`

	Files map[string]readtoolconfig.FileExpect `yaml:"files" weaker:"shrunk" doc:"What the workspace holds afterwards, by path."`
}

// Outline says what the section starts, and with which folders.
func (s *Section) Outline() config.Outline {
	outline := s.Subject.Outline()
	outline.Off = slices.Contains(s.Skip, "*")
	for _, script := range s.Scripts {
		outline.Workspaces = append(outline.Workspaces, script.Workspace)
	}
	return outline
}

// Complete checks the skips and the scripts. The suite's plan checks that each skip matches a case.
func (s *Section) Complete(c *config.Checker) {
	for i, pattern := range s.Skip {
		c.CheckGlob(config.Item("toolcheck.skip", i), pattern)
	}
	for name, values := range s.Values {
		if len(values) == 0 {
			c.FailKey(config.Entry("toolcheck.values", name), "needs a list of values, such as [Asia/Tokyo]")
		}
	}
	s.Upstream.check(c)
	var ids []string
	for i, script := range s.Scripts {
		script.check(c, config.Item("toolcheck.scripts", i))
		ids = append(ids, script.ID)
	}
	c.CheckIDs("toolcheck.scripts", ids, config.PlainID, nil)
}

func (s Script) check(c *config.Checker, at string) {
	c.CheckInRepository(at+".workspace", s.Workspace)
	if len(s.Calls) == 0 {
		c.FailKey(at, "needs calls, such as [{tool: list_items}]")
	}
	for i, call := range s.Calls {
		call.check(c, config.Item(at+".calls", i))
		call.checkStandIn(c, config.Item(at+".calls", i), s.Contained)
		call.checkOrder(c, config.Item(at+".calls", i), s.Calls[:i])
	}
}

func (s ScriptCall) check(c *config.Checker, at string) {
	if strings.TrimSpace(s.Tool) == "" {
		c.FailKey(at, "needs a tool")
	}
	s.checkReferences(c, at)
	expect := s.Expect
	conditions := readtoolconfig.Expect{Contains: expect.Contains, Matches: expect.Matches, NotMatches: expect.NotMatches, Files: expect.Files}
	conditions.Check(c, at+".expect")
}
