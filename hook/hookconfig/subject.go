package hookconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lazy"
)

// Subject is the part of Section that may differ between the sides.
type Subject struct {
	Command     string            `yaml:"command" program:"name" weaker:"changed" doc:"Command that handles one event from stdin."`
	HooksJSON   string            `yaml:"hooks_json" program:"name" weaker:"changed" doc:"A Claude Code or Codex hooks file in the checkout."`
	Harness     string            `yaml:"harness" enum:"claude-code,codex" weaker:"changed" doc:"Whose hooks file it is. Default: codex if its path has that word, else claude-code."`
	Env         map[string]string `yaml:"env" home:"true" weaker:"changed" doc:"Variables for the subject."`
	DB          string            `yaml:"db" home:"true" weaker:"changed" doc:"The store's path, or a glob: SQLite or text files. Default: $DB if the config uses it, or else no store."`
	Rows        string            `yaml:"rows" weaker:"changed" doc:"SQL that selects the stored text. Default: every ordinary table."`
	Observation string            `yaml:"observation" weaker:"shrunk,either-side" doc:"SQL that selects the text which ceilings cut."`
	Ceilings    *Ceilings         `yaml:"ceilings" weaker:"shrunk,either-side" doc:"The lengths, in runes, to which long text is cut."`
	Links       string            `yaml:"links" weaker:"shrunk,either-side" doc:"SQL that counts links to resources."`
	Fill        string            `yaml:"fill" weaker:"changed" doc:"How to grow a corpus: auto, to copy what the hook wrote, or SQL that inserts one row from :text. Default: replay events."`
}

// AutoFill is the value of hook.fill that grows a corpus from copies of the hook's own records.
const AutoFill = "auto"

// FillsBySQL reports whether Fill is a statement.
func (s *Subject) FillsBySQL() bool { return s.Fill != "" && s.Fill != AutoFill }

// UsesSQL reports whether any key holds SQL for the store.
func (s *Subject) UsesSQL() bool { return s.Rows+s.Observation+s.Links != "" || s.FillsBySQL() }

var dbVariable = lazy.Pattern(`\$\{?DB\b`)

// NamesStore reports whether the config says that the hook keeps a store: by its path, by $DB, or by SQL for it.
func (s *Subject) NamesStore() bool {
	texts := slices.AppendSeq([]string{s.Command}, maps.Values(s.Env))
	ownPath := s.DB != "" && s.DB != "$DB" // the default means nothing unless the hook is told it
	return ownPath || s.UsesSQL() || slices.ContainsFunc(texts, dbVariable().MatchString)
}

// Ceilings are in runes. Zero means unchecked.
type Ceilings struct {
	Prompt   int `yaml:"prompt" weaker:"shrunk" doc:"For prompts."`
	Response int `yaml:"response" weaker:"shrunk" doc:"For tool responses."`
}

// Outline says what the subject starts. A hooks file is read from each side's checkout.
func (s *Subject) Outline() config.Outline {
	return config.Outline{Commands: []string{s.Command}, Env: &s.Env, FromCheckout: s.HooksJSON != ""}
}

// The variables that every hook gets, and those that a hooks file's commands get too.
var (
	hookVariables   = []string{"DB", "HARNESS", "CLAUDE_PROJECT_DIR"}
	pluginVariables = []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "PLUGIN_ROOT", "PLUGIN_DATA"}
)

// CheckSubject checks the command or the hooks file, the store's path and the SQL.
func (s *Subject) CheckSubject(c *config.Checker, at string) {
	scope := c.Scope(hookVariables...)
	if s.HooksJSON != "" {
		scope = c.Scope(slices.Concat(hookVariables, pluginVariables)...)
	} else if s.Harness != "" {
		c.FailKey(at+".harness",
			"applies only to hooks_json; a command gets the events of both harnesses, less those that expect skips")
	}
	c.CheckEnv(at, s.Env, scope)
	scope = scope.With(s.Env)
	c.CheckCommand(at+".command", s.Command, scope)
	c.CheckInRepository(at+".hooks_json", s.HooksJSON)
	c.CheckGlob(at+".db", s.DB)
	c.CheckTrialPath(at+".db", s.DB, scope)
	if s.FillsBySQL() && !strings.Contains(s.Fill, ":text") {
		c.Fail(at+".fill", "never names :text; write auto, or SQL such as INSERT INTO memories(content) VALUES (:text)")
	}
	if s.Ceilings != nil && s.Observation == "" {
		c.FailKey(at+".ceilings", "needs observation, the SQL that selects the text which is cut")
	}
}
