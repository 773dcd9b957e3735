package hooksfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/benchbot/benchbot/fixtures"
)

// matchedField says what an event's matcher is held against. Other events ignore their matchers.
var matchedField = map[string]string{
	"PreToolUse": "tool_name", "PostToolUse": "tool_name", "PostToolUseFailure": "tool_name",
	"PermissionRequest": "tool_name", "PermissionDenied": "tool_name",
	"SessionStart": "source", "ConfigChange": "source", "SessionEnd": "reason",
	"PreCompact": "trigger", "PostCompact": "trigger", "Setup": "trigger",
	"SubagentStart": "agent_type", "SubagentStop": "agent_type", "Notification": "notification_type",
}

// Only Claude Code takes commas and spaces in a list of names.
var (
	claudeNames = regexp.MustCompile(`^[\w ,|-]+$`)
	codexNames  = regexp.MustCompile(`^[\w|]+$`)
)

// matches takes a matcher as the harnesses do: a list of exact names, or else an unanchored pattern.
func (c Call) matches(matcher, event string) (bool, error) {
	field, filtered := matchedField[event]
	if !filtered || matcher == "" || matcher == "*" {
		return true, nil
	}
	value, _ := c.Payload[field].(string)
	names := []string{value}
	if value == "apply_patch" {
		names = append(names, "Edit", "Write") // Codex's aliases for it
	}
	if codexNames.MatchString(matcher) || c.Harness != fixtures.Codex && claudeNames.MatchString(matcher) {
		listed := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
		return slices.ContainsFunc(listed, func(name string) bool { return slices.Contains(names, strings.TrimSpace(name)) }), nil
	}
	// Claude Code's patterns are JavaScript's, and a lookahead is the usual way to leave a tool out.
	pattern, err := regexp2.Compile(matcher, regexp2.ECMAScript)
	if err != nil {
		return false, fmt.Errorf("%s matcher: %w", event, err)
	}
	pattern.MatchTimeout = time.Second
	for _, name := range names {
		if matched, err := pattern.MatchString(name); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}
