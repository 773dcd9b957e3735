package config

import "time"

// Readtool configures the suite of agent tasks.
type Readtool struct {
	ReadtoolSubject `yaml:",inline"`

	Provider    string        `yaml:"provider" default:"openrouter" doc:"Who serves the models."`
	Models      []string      `yaml:"models" default:"probe" doc:"The models to run. The probe needs no key."`
	Reps        int           `yaml:"reps" default:"3" min:"1" max:"1000" doc:"Pairs per task in the screen."`
	MaxTurns    int           `yaml:"max_turns" default:"40" min:"1" max:"1000" doc:"Model calls per trial."`
	Timeout     time.Duration `yaml:"timeout" default:"300s" min:"1ms" max:"24h" doc:"Limit for one trial."`
	ToolTimeout time.Duration `yaml:"tool_timeout" default:"10s" min:"1ms" max:"24h" doc:"Limit for one tool call."`
	Share       bool          `yaml:"share" default:"true" doc:"Reuse model responses within a pair until the sides differ."`
	Parallel    int           `yaml:"parallel" default:"6" min:"1" max:"64" doc:"Model-bound pairs that run at once."`
	Tasks       []Task        `yaml:"tasks" doc:"Your own tasks, beside the built-in ones."`
}

// ReadtoolSubject is the part of Readtool and Toolcheck that may differ between the sides.
type ReadtoolSubject struct {
	MCP   string            `yaml:"mcp" doc:"Command that starts an MCP server."`
	Agent string            `yaml:"agent" doc:"Command that runs an agent on $PROMPT."`
	Env   map[string]string `yaml:"env" doc:"Variables for the subject."`
	Files map[string]string `yaml:"files" doc:"Path: text, written before each trial."`
	URL   string            `yaml:"url" doc:"Where mcp serves Streamable HTTP, such as http://127.0.0.1:$PORT/mcp. Default: stdio."`

	ToolResults string `yaml:"tool_results" enum:"structured,text" doc:"The part that is read of a result with both. Default: structured."`
}

// ReadsText reports whether the text of an MCP result is read in place of its structured part.
func (s *ReadtoolSubject) ReadsText() bool { return s.ToolResults == "text" }

func (s *ReadtoolSubject) hasCommand() bool { return s.MCP != "" || s.Agent != "" }

// override lays top over the subject. A command replaces the other command, and the address that went with it.
func (s *ReadtoolSubject) override(top *ReadtoolSubject) {
	if top.hasCommand() {
		s.MCP, s.Agent, s.URL = "", "", ""
	}
	overlay(s, top)
}

// Task is a task of the user's own.
type Task struct {
	ID        string `yaml:"id" doc:"The task's name in reports."`
	Prompt    string `yaml:"prompt" doc:"What the agent is asked."`
	Workspace string `yaml:"workspace" doc:"A folder of the repository. Default: the hostile workspace."`
	AllowRead bool   `yaml:"allow_read" doc:"Grade what follows the agent's leading reads, calls included."`
	Expect    Expect `yaml:"expect" doc:"What a correct reply holds."`
}

// Expect is met when all of its conditions are.
type Expect struct {
	Contains   []string `yaml:"contains" doc:"Texts that must appear."`
	Matches    []string `yaml:"matches" doc:"Regular expressions that must match."`
	NotMatches []string `yaml:"not_matches" doc:"Regular expressions that must not match."`

	Files map[string]FileExpect `yaml:"files" doc:"What the workspace holds afterwards, by path."`
}
