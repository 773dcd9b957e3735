package config

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// Hook configures the suite of hook events.
type Hook struct {
	HookSubject `yaml:",inline"`

	Scales  []int                  `yaml:"scales" default:"100,1000,10000" max:"10000000" doc:"Corpus sizes, in rows."`
	Trials  int                    `yaml:"trials" default:"8" min:"1" max:"1000" doc:"Pairs per event in the screen. Unless this is set, an event whose sides are plainly equal stops after 4."`
	Timeout time.Duration          `yaml:"timeout" default:"30s" min:"1ms" max:"24h" doc:"Limit for one event."`
	Settle  time.Duration          `yaml:"settle" default:"2s" max:"1h" doc:"How long a daemon may take to write after the hook exits."`
	Expect  map[string]EventExpect `yaml:"expect" doc:"What single events should do, by case name or glob."`
	Events  []Event                `yaml:"events" doc:"Your own events, beside the built-in ones."`
	// TrialsWritten says that the file sets trials, so that no cell may get fewer.
	TrialsWritten bool `yaml:"-"`
}

func (h *Hook) noteWritten(written *node) {
	h.TrialsWritten = slices.ContainsFunc(written.entries, func(each entry) bool {
		return each.key.text == "trials" && each.value.literal != nil
	})
}

// HookSubject is the part of Hook that may differ between the sides.
type HookSubject struct {
	Command     string            `yaml:"command" doc:"Command that handles one event from stdin."`
	HooksJSON   string            `yaml:"hooks_json" doc:"A Claude Code or Codex hooks file in the checkout."`
	Harness     string            `yaml:"harness" enum:"claude-code,codex" doc:"Whose hooks file it is. Default: codex if its path has that word, else claude-code."`
	Env         map[string]string `yaml:"env" doc:"Variables for the subject."`
	DB          string            `yaml:"db" doc:"The store's path, or a glob: SQLite or text files. Default: $DB if the config uses it, or else no store."`
	Rows        string            `yaml:"rows" doc:"SQL that selects the stored text. Default: every ordinary table."`
	Observation string            `yaml:"observation" doc:"SQL that selects the text which ceilings cut."`
	Ceilings    *Ceilings         `yaml:"ceilings" doc:"The lengths, in runes, to which long text is cut."`
	Links       string            `yaml:"links" doc:"SQL that counts links to resources."`
	Fill        string            `yaml:"fill" doc:"How to grow a corpus: auto, to copy what the hook wrote, or SQL that inserts one row from :text. Default: replay events."`
}

// AutoFill is the value of hook.fill that grows a corpus from copies of the hook's own records.
const AutoFill = "auto"

// FillsBySQL reports whether Fill is a statement.
func (h *HookSubject) FillsBySQL() bool { return h.Fill != "" && h.Fill != AutoFill }

var dbVariable = regexp.MustCompile(`\$\{?DB\b`)

// NamesStore reports whether the config says that the hook keeps a store: by its path, by $DB, or by SQL for it.
func (h *HookSubject) NamesStore() bool {
	texts := slices.AppendSeq([]string{h.Command}, maps.Values(h.Env))
	ownPath := h.DB != "" && h.DB != "$DB" // the default means nothing unless the hook is told it
	hasSQL := h.Rows+h.Observation+h.Links != "" || h.FillsBySQL()
	return ownPath || hasSQL || slices.ContainsFunc(texts, dbVariable.MatchString)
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

	Decision string            `yaml:"decision" enum:"allow,ask,deny" doc:"What the hook decides. Default: whatever base does."`
	Fields   map[string]string `yaml:"fields" doc:"Values that one new record must have, by column or key."`
	Output   *OutputExpect     `yaml:"output" doc:"What the hook prints."`
}

// OutputExpect is held against stdout, and against the context and the reason that the harness reads from an answer.
type OutputExpect struct {
	Contains   []string `yaml:"contains" doc:"Texts that it must hold."`
	Matches    []string `yaml:"matches" doc:"Patterns that it must match."`
	NotMatches []string `yaml:"not_matches" doc:"Patterns that it must not match."`
}

// Event is an event of the user's own.
type Event struct {
	ID       string         `yaml:"id" doc:"The event's name in reports."`
	Harness  string         `yaml:"harness" enum:"claude-code,codex" default:"claude-code" doc:"The harness that sends it."`
	Payload  map[string]any `yaml:"payload" doc:"The JSON on stdin. It needs hook_event_name; session fields are filled in."`
	Contains string         `yaml:"contains" doc:"Text that a new row must hold."`
	// KeyOrder gives the keys of each object of the payload as they were written, by its dotted path.
	KeyOrder map[string][]string `yaml:"-"`
}

// noteWritten keeps the order of the payload's keys, which a map loses.
func (e *Event) noteWritten(written *node) {
	e.KeyOrder = map[string][]string{}
	var visit func(n *node, path string)
	visit = func(n *node, path string) {
		for i, item := range n.items {
			visit(item, join(path, strconv.Itoa(i)))
		}
		for _, each := range n.entries {
			e.KeyOrder[path] = append(e.KeyOrder[path], each.key.text)
			visit(each.value, join(path, each.key.text))
		}
	}
	for _, each := range written.entries {
		if each.key.text == "payload" {
			visit(each.value, "")
		}
	}
}
