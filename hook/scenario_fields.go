package hook

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
)

// essentialFields are those without which an event says nothing. A hook can do without any other.
var essentialFields = []string{
	"hook_event_name", "session_id", "prompt", "last_assistant_message", "tool_name", "tool_input", "tool_response",
}

// rememberWithNoFolder has a hook fall back on the folder that it is started in.
func rememberWithNoFolder(t *trial) {
	c := t.conversation()
	t.send(without("cwd", c.whole())...)
	t.noteRemembered(c.Workspace, c.texts("with no cwd, the")...)
	t.makeAllChoices()
}

// dropEachField leaves out one field at a time, so that one which base needs too hides no other.
func dropEachField(t *trial) {
	c := t.conversation()
	fields := map[string]any{}
	for _, event := range c.turn() {
		maps.Copy(fields, event.Payload)
	}
	t.send(c.start("startup"))
	var texts []text
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(essentialFields, field) {
			continue
		}
		c.turns++
		having := slices.DeleteFunc(c.turn(), func(event fixtures.Event) bool { return event.Payload[field] == nil })
		t.send(without(field, having)...)
		sent := fmt.Sprint(having)
		unsent := func(each text) bool { return !strings.Contains(sent, each.marker) }
		texts = append(texts, slices.DeleteFunc(c.texts("with no "+field+", the"), unsent)...)
	}
	t.send(c.End(c.harness))
	t.noteStored(texts...)
	t.makeAllChoices()
}

func without(field string, events []fixtures.Event) []fixtures.Event {
	for _, event := range events {
		delete(event.Payload, field)
	}
	return events
}

// makeAllChoices makes every check a choice. Today's harnesses send these fields, so needing one is no gap.
func (t *trial) makeAllChoices() {
	for i := range t.checks {
		t.checks[i].Optional, t.checks[i].Choice = false, true
	}
	t.crash = ""
}
