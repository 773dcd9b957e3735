package readtoolconfig

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
)

// Subject says how to start a server or an agent. It may differ between the sides.
type Subject struct {
	MCP   string            `yaml:"mcp" program:"name" weaker:"changed" doc:"Command that starts an MCP server."`
	Agent string            `yaml:"agent" program:"name" weaker:"changed" doc:"Command that runs an agent on $PROMPT."`
	Env   map[string]string `yaml:"env" home:"true" weaker:"changed" doc:"Variables for the subject."`
	Files map[string]string `yaml:"files" weaker:"changed" doc:"Path: text, written before each trial."`
	URL   string            `yaml:"url" program:"detail" weaker:"changed" doc:"Where mcp serves Streamable HTTP, such as http://127.0.0.1:$PORT/mcp. Default: stdio."`

	ToolResults string `yaml:"tool_results" enum:"structured,text" weaker:"changed" doc:"The part that is read of a result with both. Default: structured."`
}

// ReadsText reports whether the text of an MCP result is read in place of its structured part.
func (s *Subject) ReadsText() bool { return s.ToolResults == "text" }

// Command returns the command that starts the agent or the server.
func (s *Subject) Command() string { return cmp.Or(s.Agent, s.MCP) }

// Outline says what the subject starts.
func (s *Subject) Outline() config.Outline {
	return config.Outline{Commands: []string{s.Command()}, Env: &s.Env, Files: s.Files}
}

var agentVariables = []string{"PROMPT", "MODEL", "BASE_URL", "API_KEY"}

const (
	// portVariable is provided to a server that has a url. Elsewhere the name is the user's to set.
	portVariable = "PORT"
	urlExample   = "such as http://127.0.0.1:$PORT/mcp"
)

// CheckSubject checks the command, and the variables that it, the env and the files' paths name.
func (s *Subject) CheckSubject(c *config.Checker, at string) {
	scope := c.Scope()
	if s.Agent != "" {
		scope = c.Scope(agentVariables...)
	}
	if s.URL != "" {
		scope = append(scope, portVariable)
		s.checkURL(c, at+".url")
	}
	c.CheckEnv(at, s.Env, scope)
	scope = scope.With(s.Env)
	c.CheckCommand(at+".mcp", s.MCP, scope)
	c.CheckCommand(at+".agent", s.Agent, scope)
	for file := range s.Files {
		c.CheckTrialPath(config.Entry(at+".files", file), file, scope)
	}
}

// checkURL wants an address on this machine, at the port that benchbot picks.
// Anything else would be one server for both sides, and not one that the run has started.
func (s *Subject) checkURL(c *config.Checker, at string) {
	const samplePort = "54321"
	filled := strings.NewReplacer("$PORT", samplePort, "${PORT}", samplePort).Replace(s.URL)
	parsed, err := url.Parse(filled)
	switch {
	case s.Agent != "":
		c.FailKey(at, "applies only to mcp; an agent has no address")
	case strings.Contains(s.URL, "@"):
		c.Fail(at, "must hold no user name or password")
	case err != nil || parsed.Scheme != "http" || strings.Contains(filled, "$"):
		c.Fail(at, "is %s; it must be an http address with no variable but $PORT, %s", config.Quote(s.URL), urlExample)
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, parsed.Hostname()):
		c.Fail(at, "is %s; mcp starts the server on this machine, so the host must be 127.0.0.1, localhost or [::1]",
			config.Quote(s.URL))
	case parsed.Port() != samplePort || filled == s.URL:
		c.Fail(at, "is %s; several servers run at once, so its port must be $PORT, %s", config.Quote(s.URL), urlExample)
	}
}
