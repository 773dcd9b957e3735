package hook

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
)

// testCase is an event and what is expected of it.
type testCase struct {
	fixtures.Event
	stdin []byte

	exit                 int
	stored, marker, link bool
}

// Cases lists the events that the config measures: the built-in ones, then the user's, less those skipped.
func Cases(cfg *config.Hook) []string {
	var names []string
	for _, event := range allEvents(cfg, fixtures.Session{}) {
		if !expectation(cfg, event.Case).Skip {
			names = append(names, event.Case)
		}
	}
	return names
}

func allEvents(cfg *config.Hook, session fixtures.Session) []fixtures.Event {
	events := session.Events()
	paths := subject.Vars{"WORKSPACE": session.Workspace, "HOME": session.Home}
	for _, own := range cfg.Events {
		fields, _ := expandStrings(own.Payload, paths).(map[string]any)
		event := session.NewEvent(cmp.Or(own.Harness, fixtures.ClaudeCode), fields)
		event.Case, event.Marker, event.Verbatim = own.ID, paths.Expand(own.Contains), true
		input, _ := fields["tool_input"].(map[string]any)
		_, event.Resource = input["file_path"]
		events = append(events, event)
	}
	return events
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

func loadCases(cfg *config.Hook, session fixtures.Session) ([]testCase, error) {
	var cases []testCase
	for _, event := range allEvents(cfg, session) {
		stdin, err := event.Stdin()
		if err != nil {
			return nil, fmt.Errorf("hook.events: %s: %w", event.Case, err)
		}
		if expect := expectation(cfg, event.Case); !expect.Skip {
			cases = append(cases, newCase(event, stdin, expect))
		}
	}
	return cases, nil
}

func newCase(event fixtures.Event, stdin []byte, expect config.EventExpect) testCase {
	c := testCase{Event: event, stdin: stdin, exit: valueOr(expect.Exit, 0), stored: valueOr(expect.Stored, !event.Unknown)}
	c.marker = valueOr(expect.Marker, c.stored && event.Verbatim) && event.Marker != ""
	c.link = valueOr(expect.Link, c.stored && event.Resource)
	return c
}

func valueOr[T any](set *T, fallback T) T {
	if set != nil {
		return *set
	}
	return fallback
}

// expectation merges the entries that match the case. Its own name wins, then the longest glob.
func expectation(cfg *config.Hook, name string) config.EventExpect {
	patterns := slices.Sorted(maps.Keys(cfg.Expect))
	slices.SortStableFunc(patterns, func(a, b string) int { return len(b) - len(a) })
	if _, named := cfg.Expect[name]; named {
		patterns = slices.Insert(patterns, 0, name)
	}
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return !config.MatchesEvent(pattern, name) })
	var merged config.EventExpect
	for i, pattern := range patterns {
		entry := cfg.Expect[pattern]
		merged.Skip = merged.Skip || entry.Skip && i == 0
		merged.Exit, merged.Stored = cmp.Or(merged.Exit, entry.Exit), cmp.Or(merged.Stored, entry.Stored)
		merged.Marker, merged.Link = cmp.Or(merged.Marker, entry.Marker), cmp.Or(merged.Link, entry.Link)
	}
	return merged
}
