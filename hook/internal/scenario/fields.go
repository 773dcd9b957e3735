package scenario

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

// Today's harnesses send the fields that these scenarios leave out, so needing one is no gap, and both excuse their checks.

// rememberWithNoFolder has a hook fall back on the folder that it is started in.
func rememberWithNoFolder(p *player) {
	c := p.conversation()
	p.send(without("cwd", c.whole())...)
	p.noteRemembered(c.Workspace, c.texts("with no cwd, the")...)
	p.Excuse()
}

// dropEachField leaves out one field at a time, so that one which base needs too hides no other.
func dropEachField(p *player) {
	c := p.conversation()
	fields := map[string]any{}
	for _, event := range c.turn() {
		maps.Copy(fields, event.Payload)
	}
	p.send(c.start("startup"))
	var texts []text
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(essentialFields, field) {
			continue
		}
		c.turns++
		having := slices.DeleteFunc(c.turn(), func(event fixtures.Event) bool { return event.Payload[field] == nil })
		p.send(without(field, having)...)
		sent := fmt.Sprint(having)
		unsent := func(each text) bool { return !strings.Contains(sent, each.marker) }
		texts = append(texts, slices.DeleteFunc(c.texts("with no "+field+", the"), unsent)...)
	}
	p.send(c.End(c.harness))
	p.noteStored(texts...)
	p.Excuse()
}

func without(field string, events []fixtures.Event) []fixtures.Event {
	for _, event := range events {
		delete(event.Payload, field)
	}
	return events
}
