package hook

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/hookconfig"
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// testCase is an event or a scenario, and what the config expects of it.
type testCase struct {
	cases.Case
	expect hookconfig.EventExpect
	// scenario, if set, is played in place of the event, of which it keeps only the name and the harness.
	scenario *scenario
	// sweep, if set, is searched for the one call to send.
	sweep *cases.Sweep
	// everySize marks the eighteen events and the user's own, which are timed at each corpus size.
	everySize bool
	// scripted marks a case that is not timed, and is repeated only if the sides differ.
	scripted bool
	own      bool
}

func (c testCase) name() string { return c.Event.Case }

// Cases lists the cases that the config measures: the built-in ones, then the user's, less those skipped.
func Cases(cfg *hookconfig.Section) []string {
	var names []string
	for _, c := range loadCases(cfg, fixtures.Session{}) {
		names = append(names, c.name())
	}
	return names
}

func loadCases(cfg *hookconfig.Section, session fixtures.Session) []testCase {
	return slices.DeleteFunc(allCases(cfg, session), func(c testCase) bool {
		if c.scenario != nil && c.scenario.appliesTo != nil && !c.scenario.appliesTo(cfg) {
			return true
		}
		if c.OddRoot && cfg.HooksJSON == "" {
			return true
		}
		return c.expect.Skip || !c.everySize && skipsHarness(cfg, c.Harness)
	})
}

func allCases(cfg *hookconfig.Section, session fixtures.Session) []testCase {
	var all []testCase
	for _, event := range session.Events() {
		all = append(all, testCase{Case: cases.Case{Event: event}, everySize: true})
	}
	harness := mainHarness(cfg)
	for _, c := range cases.All(session, harness) {
		all = append(all, testCase{Case: c})
	}
	for _, s := range scenarios() {
		event := fixtures.Event{Case: s.name, Harness: harness}
		all = append(all, testCase{Case: cases.Case{Event: event, About: s.about}, scenario: &s})
	}
	for _, s := range cases.Sweeps() {
		event := fixtures.Event{Case: s.Name, Harness: harness}
		all = append(all, testCase{Case: cases.Case{Event: event, About: s.About}, sweep: &s})
	}
	for _, event := range cfg.Events {
		// A later release may add a case under a name that the user took first.
		all = slices.DeleteFunc(all, func(c testCase) bool { return strings.EqualFold(c.name(), event.ID) })
		all = append(all, ownCase(event, session))
	}
	spec := suite.Definition{Description: description}.Spec(suite.Plan{})
	for i := range all {
		all[i].expect, all[i].scripted = expectation(cfg, all[i].name()), spec.IsScripted(all[i].name())
	}
	return all
}

// mainHarness is the harness whose events the cases beyond the eighteen send.
func mainHarness(cfg *hookconfig.Section) string {
	switch {
	case cfg.HooksJSON != "":
		return pluginHarness(cfg)
	case skipsHarness(cfg, fixtures.ClaudeCode):
		return fixtures.Codex
	}
	return fixtures.ClaudeCode
}

// skipsHarness reports whether the config says that the hook does not serve a harness, as "codex/*" does.
func skipsHarness(cfg *hookconfig.Section, harness string) bool {
	if harness == fixtures.Codex {
		return cfg.Expect["codex/*"].Skip
	}
	return cfg.Expect["claude/*"].Skip
}

func ownCase(own hookconfig.Event, session fixtures.Session) testCase {
	paths := subject.Vars{"WORKSPACE": session.Workspace, "HOME": session.Home}
	fields, _ := expandStrings(own.Payload, paths).(map[string]any)
	event := session.NewEvent(cmp.Or(own.Harness, fixtures.ClaudeCode), fields)
	event.Case, event.Marker, event.Verbatim = own.ID, paths.Expand(own.Contains), true
	event.KeyOrder = own.KeyOrder
	input, _ := fields["tool_input"].(map[string]any)
	_, event.Resource = input["file_path"]
	c := cases.Case{Event: event, About: "Handling an event of type " + event.Name()}
	if command, ok := own.Payload["tool_input"].(map[string]any); ok && event.Name() == "PreToolUse" {
		c.Call = fmt.Sprintf("`%v`", cmp.Or(scalar(command["command"]), scalar(command["file_path"]), scalar(fields["tool_name"])))
		c.About = "Deciding on " + c.Call
	}
	return testCase{Case: c, everySize: true, own: true}
}

// scalar returns a payload's value if it is text, or else "".
func scalar(value any) string {
	text, _ := value.(string)
	return text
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

func valueOr[T any](set *T, fallback T) T {
	if set != nil {
		return *set
	}
	return fallback
}

// checkExpectations refuses a key of hook.expect that matches no case. Package config knows only the eighteen events.
func checkExpectations(cfg *hookconfig.Section) error {
	var names []string
	for _, c := range allCases(cfg, fixtures.Session{}) {
		names = append(names, c.name())
	}
	for _, pattern := range slices.Sorted(maps.Keys(cfg.Expect)) {
		if err := hookconfig.CheckEventPattern(pattern, names); err != nil {
			return fmt.Errorf("hook.expect.%s %w", pattern, err)
		}
	}
	return nil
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
