// Package readtoolconfig is the readtool suite's section of the config.
//
// It stands apart from the suite because toolcheck shares its Subject and its expectations of files.
package readtoolconfig

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/lazy"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/config"
)

// Suite describes the section to package config.
var Suite = config.Suite{
	Key:     result.Readtool,
	Doc:     "Agent tasks on hostile files.",
	BaseDoc: "How to start the base side's server or agent.",
	Section: new(Section),
	Variables: []config.Variables{
		{Names: agentVariables, Hint: "for readtool.agent", Reserved: true},
		{Names: []string{portVariable}, Hint: "beside a url, " + urlExample, OwnUse: "for a port of your own"},
	},
	Align: ignoreUnusedProvider,
}

// Of returns a config's section, or nil if it has none.
func Of(cfg *config.Config) *Section {
	section, _ := cfg.Suites[result.Readtool].(*Section)
	return section
}

// Section configures the suite of agent tasks.
type Section struct {
	Subject

	Provider    string        `yaml:"provider" default:"openrouter" weaker:"changed" doc:"Who serves the models."`
	Models      []string      `yaml:"models" default:"probe" weaker:"shrunk" doc:"The models to run. The probe needs no key."`
	Reps        int           `yaml:"reps" default:"3" min:"1" max:"1000" weaker:"lowered" doc:"Pairs per task in the screen."`
	MaxTurns    int           `yaml:"max_turns" default:"40" min:"1" max:"1000" weaker:"lowered" doc:"Model calls per trial."`
	Timeout     time.Duration `yaml:"timeout" default:"300s" min:"1ms" max:"24h" weaker:"changed" doc:"Limit for one trial."`
	ToolTimeout time.Duration `yaml:"tool_timeout" default:"10s" min:"1ms" max:"24h" weaker:"changed" doc:"Limit for one tool call."`
	Share       bool          `yaml:"share" default:"true" weaker:"never" doc:"Reuse model responses within a pair until the sides differ."`
	Parallel    int           `yaml:"parallel" default:"6" min:"1" max:"64" weaker:"never" doc:"Model-bound pairs that run at once."`
	Tasks       []Task        `yaml:"tasks" weaker:"shrunk" doc:"Your own tasks, beside the built-in ones."`
}

// Task is a task of the user's own.
type Task struct {
	ID        string `yaml:"id" weaker:"never" doc:"The task's name in reports."`
	Prompt    string `yaml:"prompt" weaker:"changed" doc:"What the agent is asked."`
	Workspace string `yaml:"workspace" weaker:"workspace" doc:"A folder of the repository. Default: the hostile workspace."`
	AllowRead bool   `yaml:"allow_read" weaker:"changed" doc:"Grade what follows the agent's leading reads, calls included."`
	Expect    Expect `yaml:"expect" weaker:"shrunk" doc:"What a correct reply holds."`
}

// Outline says what the section starts, and with which models and folders.
func (s *Section) Outline() config.Outline {
	outline := s.Subject.Outline()
	outline.Models, outline.Provider = s.Models, s.Provider
	for _, task := range s.Tasks {
		outline.Workspaces = append(outline.Workspaces, task.Workspace)
	}
	return outline
}

// Models' names end up in file names, in comma-separated flags and in Markdown.
var modelPattern = lazy.Pattern(`^[\w@~/][\w@~/.:+=-]{0,199}$`)

// Complete checks the provider, the models and the tasks.
func (s *Section) Complete(c *config.Checker) {
	if _, err := c.Config.ResolveProvider(s.Provider); err != nil {
		c.Fail("readtool.provider", "names an %v", err)
	}
	for i, model := range s.Models {
		if !modelPattern().MatchString(model) {
			c.Fail(config.Item("readtool.models", i),
				"is %s, which is not a model's name; write several as a list, such as [probe, qwen/qwen3.8-max]", config.Quote(model))
		}
	}
	config.CheckDistinct(c, "readtool.models", "", s.Models)

	var ids, builtIn []string
	for i, task := range s.Tasks {
		task.check(c, config.Item("readtool.tasks", i))
		ids = append(ids, task.ID)
	}
	for _, task := range fixtures.Tasks() {
		builtIn = append(builtIn, task.ID)
	}
	c.CheckIDs("readtool.tasks", ids, config.PlainID, builtIn)
}

func (t Task) check(c *config.Checker, at string) {
	if strings.TrimSpace(t.Prompt) == "" {
		c.FailKey(at, "needs a prompt")
	}
	c.CheckInRepository(at+".workspace", t.Workspace)
	if reflect.ValueOf(t.Expect).IsZero() {
		c.FailKey(at+".expect", "needs contains, matches or not_matches, or files; without one, any reply would pass")
	}
	t.Expect.Check(c, at+".expect")
}

// ignoreUnusedProvider lets the provider change while only the probe ran, since the probe calls none.
func ignoreUnusedProvider(before, after config.Section) {
	if old := before.(*Section); slices.Equal(old.Models, []string{result.Probe}) {
		after.(*Section).Provider = old.Provider
	}
}
