// Package hookconfig is the hook suite's section of the config.
package hookconfig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/config"
)

// Suite describes the section to package config.
var Suite = config.Suite{
	Key:     result.Hook,
	Doc:     "Hook events written to a SQLite store.",
	BaseDoc: "How to run the base side's hook and read its store.",
	Section: new(Section),
	Variables: []config.Variables{
		{Names: hookVariables, Hint: "for a hook", Reserved: true},
		{Names: pluginVariables, Hint: "for hook.hooks_json; the checkout is $REV"},
	},
	Align:    alignExpectations,
	LostCase: lostCase,
}

// Of returns a config's section, or nil if it has none.
func Of(cfg *config.Config) *Section {
	section, _ := cfg.Suites[result.Hook].(*Section)
	return section
}

// Section configures the suite of hook events.
type Section struct {
	Subject

	Scales  []int                  `yaml:"scales" default:"100,1000,10000" max:"10000000" weaker:"shrunk" doc:"Corpus sizes, in rows."`
	Trials  int                    `yaml:"trials" default:"8" min:"1" max:"1000" weaker:"lowered" doc:"Pairs per event in the screen. Unless this is set, an event whose sides are plainly equal stops after 4."`
	Timeout time.Duration          `yaml:"timeout" default:"30s" min:"1ms" max:"24h" weaker:"changed" doc:"Limit for one event."`
	Settle  time.Duration          `yaml:"settle" default:"2s" max:"1h" weaker:"changed" doc:"How long a daemon may take to write after the hook exits."`
	Expect  map[string]EventExpect `yaml:"expect" weaker:"shrunk" doc:"What single events should do, by case name or glob."`
	Events  []Event                `yaml:"events" weaker:"shrunk" doc:"Your own events, beside the built-in ones."`
	// TrialsWritten says that the file sets trials, so that no cell may get fewer.
	TrialsWritten bool `yaml:"-"`
}

// Event is an event of the user's own.
type Event struct {
	ID       string         `yaml:"id" weaker:"never" doc:"The event's name in reports."`
	Harness  string         `yaml:"harness" enum:"claude-code,codex" default:"claude-code" weaker:"changed" doc:"The harness that sends it."`
	Payload  map[string]any `yaml:"payload" weaker:"changed" doc:"The JSON on stdin. It needs hook_event_name; session fields are filled in."`
	Contains string         `yaml:"contains" weaker:"shrunk" doc:"Text that a new row must hold."`
	// KeyOrder gives the keys of each object of the payload as they were written, by its dotted path.
	KeyOrder map[string][]string `yaml:"-"`
}

// EventExpect overrides an event's checks. A nil field keeps the event's own.
type EventExpect struct {
	Skip   bool  `yaml:"skip" weaker:"never" doc:"Leave the event out."` // lostCase sees its effect
	Exit   *int  `yaml:"exit" max:"255" weaker:"changed" doc:"The exit code. Default: 0."`
	Stored *bool `yaml:"stored" weaker:"changed" doc:"Whether a row is added."`
	Marker *bool `yaml:"marker" weaker:"changed" doc:"Whether to check that a new row holds the event's text."`
	Link   *bool `yaml:"link" weaker:"changed" doc:"Whether one link is added."`

	Decision string            `yaml:"decision" enum:"allow,ask,deny" weaker:"changed" doc:"What the hook decides. Default: whatever base does."`
	Fields   map[string]string `yaml:"fields" weaker:"shrunk" doc:"Values that one new record must have, by column or key."`
	Output   *OutputExpect     `yaml:"output" weaker:"shrunk" doc:"What the hook prints."`
}

// OutputExpect is held against stdout, and against the context and the reason that the harness reads from an answer.
type OutputExpect struct {
	Contains   []string `yaml:"contains" weaker:"shrunk" doc:"Texts that it must hold."`
	Matches    []string `yaml:"matches" weaker:"shrunk" doc:"Patterns that it must match."`
	NotMatches []string `yaml:"not_matches" weaker:"shrunk" doc:"Patterns that it must not match."`
}

// Complete fills in the store's path and how the file was written, and checks the events and expectations.
func (s *Section) Complete(c *config.Checker) {
	s.DB = cmp.Or(s.DB, "$DB")
	s.TrialsWritten = c.Written("hook.trials")
	config.CheckDistinct(c, "hook.scales", "", s.Scales)

	var ids, builtIn []string
	for i, event := range s.Events {
		at := config.Item("hook.events", i)
		s.Events[i].KeyOrder = c.KeyOrder(at + ".payload")
		s.checkEvent(c, at, event)
		ids = append(ids, event.ID)
	}
	for _, event := range (fixtures.Session{}).Events() {
		builtIn = append(builtIn, event.Case)
	}
	c.CheckIDs("hook.events", ids, config.GroupedID, builtIn)

	names := slices.Concat(builtIn, ids)
	for pattern := range s.Expect {
		s.checkExpectation(c, pattern, names)
	}
}

func (s *Section) checkEvent(c *config.Checker, at string, event Event) {
	if name, _ := event.Payload["hook_event_name"].(string); name == "" {
		c.FailKey(at+".payload", "needs hook_event_name, such as UserPromptSubmit")
	}
	if event.Contains != "" && !s.NamesStore() {
		c.FailKey(at+".contains", "needs a store; set hook.db")
	}
}

func (s *Section) checkExpectation(c *config.Checker, pattern string, events []string) {
	at, expect := config.Entry("hook.expect", pattern), s.Expect[pattern]
	// The suite's plan has the other cases, such as guard/rm-root, and checks the patterns that may mean them.
	group, _, grouped := strings.Cut(pattern, "/")
	if group == "claude" || group == "codex" || !grouped && !strings.Contains(pattern, "*") {
		if err := CheckEventPattern(pattern, events); err != nil {
			c.FailKey(at, "%v", err)
		}
	}
	if expect.Fields != nil && !s.NamesStore() {
		c.FailKey(at+".fields", "needs a store; set hook.db")
	}
	if expect.Output != nil {
		c.CheckRegexps(at+".output.matches", expect.Output.Matches)
		c.CheckRegexps(at+".output.not_matches", expect.Output.NotMatches)
	}
}

// CheckEventPattern refuses a key of hook.expect that matches none of the names.
func CheckEventPattern(pattern string, names []string) error {
	if slices.ContainsFunc(names, func(name string) bool { return config.MatchesCase(pattern, name) }) {
		return nil
	}
	const listed = 30
	if len(names) > listed && config.Nearest(pattern, names) == "" {
		return errors.New("matches no event; docs/hook-reference.md lists them")
	}
	return fmt.Errorf("matches no event; %s", config.Advise(pattern, names))
}
