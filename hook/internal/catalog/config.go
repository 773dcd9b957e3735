package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/single"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
)

// ownCase is an event from the config.
func ownCase(own hookconfig.Event, session fixtures.Session) Case {
	paths := subject.Vars{"WORKSPACE": session.Workspace, "HOME": session.Home}
	fields, _ := expandStrings(own.Payload, paths).(map[string]any)
	event := session.NewEvent(cmp.Or(own.Harness, fixtures.ClaudeCode), fields)
	event.Case, event.Marker, event.Verbatim = own.ID, paths.Expand(own.Contains), true
	event.KeyOrder = own.KeyOrder
	input, _ := fields["tool_input"].(map[string]any)
	_, event.Resource = input["file_path"]
	c := cases.Case{Event: event, About: "Handling an event of type " + event.Name()}
	if command, ok := own.Payload["tool_input"].(map[string]any); ok && event.Name() == "PreToolUse" {
		about := cmp.Or(cases.Text(command["command"]), cases.Text(command["file_path"]), cases.Text(fields["tool_name"]))
		c.Call = "`" + about + "`"
		c.About = "Deciding on " + c.Call
	}
	return Case{Case: single.Case{Case: c, EverySize: true, Own: true}}
}

func expandStrings(value any, vars subject.Vars) any {
	switch value := value.(type) {
	case string:
		return vars.Expand(value)
	case []any:
		expanded := make([]any, len(value))
		for i, item := range value {
			expanded[i] = expandStrings(item, vars)
		}
		return expanded
	case map[string]any:
		expanded := map[string]any{}
		for key, item := range value {
			expanded[key] = expandStrings(item, vars)
		}
		return expanded
	}
	return value
}

// expectation merges the entries that match the case. Its own name wins, then the longest glob.
func expectation(cfg *hookconfig.Section, name string) hookconfig.EventExpect {
	patterns := slices.Sorted(maps.Keys(cfg.Expect))
	slices.SortStableFunc(patterns, func(a, b string) int { return len(b) - len(a) })
	if _, named := cfg.Expect[name]; named {
		patterns = slices.Insert(patterns, 0, name)
	}
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return !config.MatchesCase(pattern, name) })
	var merged hookconfig.EventExpect
	for i, pattern := range patterns {
		entry := cfg.Expect[pattern]
		merged.Skip = merged.Skip || entry.Skip && i == 0
		merged.Exit, merged.Stored = cmp.Or(merged.Exit, entry.Exit), cmp.Or(merged.Stored, entry.Stored)
		merged.Marker, merged.Link = cmp.Or(merged.Marker, entry.Marker), cmp.Or(merged.Link, entry.Link)
		merged.Decision, merged.Output = cmp.Or(merged.Decision, entry.Decision), cmp.Or(merged.Output, entry.Output)
		if merged.Fields == nil {
			merged.Fields = entry.Fields
		}
	}
	return merged
}
