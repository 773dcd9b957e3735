package config

import "time"

// Hook configures the suite of hook events.
type Hook struct {
	HookSubject `yaml:",inline"`

	Scales  []int                  `yaml:"scales" default:"100,1000,10000" max:"10000000" doc:"Corpus sizes, in rows."`
	Trials  int                    `yaml:"trials" default:"8" min:"1" max:"1000" doc:"Pairs per event in the screen."`
	Timeout time.Duration          `yaml:"timeout" default:"30s" min:"1ms" max:"24h" doc:"Limit for one event."`
	Settle  time.Duration          `yaml:"settle" default:"2s" max:"1h" doc:"How long a daemon may take to write after the hook exits."`
	Expect  map[string]EventExpect `yaml:"expect" doc:"What single events should do, by case name or glob."`
	Events  []Event                `yaml:"events" doc:"Your own events, beside the built-in ones."`
}

// HookSubject is the part of Hook that may differ between the sides.
type HookSubject struct {
	Command     string            `yaml:"command" doc:"Command that handles one event from stdin."`
	HooksJSON   string            `yaml:"hooks_json" doc:"A Claude Code or Codex hooks file in the checkout."`
	Harness     string            `yaml:"harness" enum:"claude-code,codex" doc:"Whose hooks file it is. Default: codex if its path has that word, else claude-code."`
	Env         map[string]string `yaml:"env" doc:"Variables for the subject."`
	DB          string            `yaml:"db" doc:"The store's path, or a glob. Default: $DB."`
	Rows        string            `yaml:"rows" doc:"SQL that selects the stored text. Default: every ordinary table."`
	Observation string            `yaml:"observation" doc:"SQL that selects the text which ceilings cut."`
	Ceilings    *Ceilings         `yaml:"ceilings" doc:"The lengths, in runes, to which long text is cut."`
	Links       string            `yaml:"links" doc:"SQL that counts links to resources."`
	Fill        string            `yaml:"fill" doc:"SQL that inserts one row from :text. Default: replay events."`
}

// Ceilings are in runes. Zero means unchecked.
type Ceilings struct {
	Prompt   int `yaml:"prompt" doc:"For prompts."`
	Response int `yaml:"response" doc:"For tool responses."`
}

// EventExpect overrides an event's checks. A nil field keeps the event's own.
type EventExpect struct {
	Skip   bool  `yaml:"skip" doc:"Leave the event out."`
	Exit   *int  `yaml:"exit" max:"255" doc:"The exit code. Default: 0."`
	Stored *bool `yaml:"stored" doc:"Whether a row is added."`
	Marker *bool `yaml:"marker" doc:"Whether to check that a new row holds the event's text."`
	Link   *bool `yaml:"link" doc:"Whether one link is added."`
}

// Event is an event of the user's own.
type Event struct {
	ID       string         `yaml:"id" doc:"The event's name in reports."`
	Harness  string         `yaml:"harness" enum:"claude-code,codex" default:"claude-code" doc:"The harness that sends it."`
	Payload  map[string]any `yaml:"payload" doc:"The JSON on stdin. It needs hook_event_name; session fields are filled in."`
	Contains string         `yaml:"contains" doc:"Text that a new row must hold."`
}
