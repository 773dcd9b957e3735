package hook

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/sqlitediff"
	"github.com/benchbot/benchbot/internal/proc"
)

// The names of the checks are part of the stored format.
const (
	exitCode      = "exit_code"
	rowAdded      = "row_added"
	nothingStored = "nothing_stored"
	textKept      = "text_kept"
	validUTF8     = "valid_utf8"
	cutAtCeiling  = "cut_at_ceiling"
	linkCount     = "link_count"
)

func check(name string, passed bool, format string, args ...any) result.Check {
	if passed {
		return result.Check{Name: name, Passed: true}
	}
	return result.Check{Name: name, Detail: fmt.Sprintf(format, args...)}
}

func score(checks []result.Check) float64 {
	passed := 0
	for _, check := range checks {
		if check.Passed {
			passed++
		}
	}
	return float64(passed) / float64(len(checks))
}

// checkExit wants the expected code from one handler, and that or 0 from any other.
func (s *side) checkExit(tc testCase, fired firing) result.Check {
	var decisive proc.Outcome
	for _, outcome := range fired.outcomes {
		if decisive.ExitCode == 0 || outcome.ExitCode != 0 && outcome.ExitCode != tc.exit {
			decisive = outcome
		}
	}
	return check(exitCode, decisive.ExitCode == tc.exit, "expected %d, but %s", tc.exit, s.describeExit(decisive))
}

func (s *side) describeExit(outcome proc.Outcome) string {
	const shown = 400
	said := s.hide(outcome.Stderr)
	if said == "" {
		return fmt.Sprintf("it exited %d", outcome.ExitCode)
	}
	if len(said) > shown {
		said = "..." + strings.ToValidUTF8(said[len(said)-shown:], "")
	}
	return fmt.Sprintf("it exited %d: %s", outcome.ExitCode, strings.Join(strings.Fields(said), " "))
}

// checkWrites makes the same checks whatever was written, so that the sides' scores compare.
func (s *side) checkWrites(tc testCase, written writes) []result.Check {
	var checks []result.Check
	if tc.stored {
		_, broken := longestText(written.rows, func(text string) bool { return strings.ContainsRune(text, utf8.RuneError) })
		checks = append(checks,
			check(rowAdded, len(written.rows) > 0, "no row was added or changed"),
			check(validUTF8, !broken, "the new text holds invalid UTF-8 or U+FFFD"))
	} else {
		checks = append(checks, check(nothingStored, len(written.rows) == 0, "new or changed rows: %d", len(written.rows)))
	}
	hasMarker := func(text string) bool { return strings.Contains(text, tc.Marker) }
	if tc.marker {
		_, kept := longestText(written.rows, hasMarker)
		checks = append(checks, check(textKept, kept, "no new row holds the event's text"))
	}
	if ceiling := s.ceiling(tc); ceiling > 0 {
		text, found := longestText(written.observations, hasMarker)
		if !found {
			text, _ = longestText(written.observations, func(string) bool { return true })
		}
		got, want := utf8.RuneCountInString(text), min(ceiling, utf8.RuneCountInString(tc.Text))
		checks = append(checks,
			check(cutAtCeiling, got == want, "kept %d runes (%d bytes), expected %d runes", got, len(text), want))
	}
	if s.config.Links != "" {
		want := 0
		if tc.link {
			want = 1
		}
		checks = append(checks, check(linkCount, written.links == want, "new links: %d, expected %d", written.links, want))
	}
	return checks
}

// ceiling returns the length to which the event's text must be cut, or 0.
func (s *side) ceiling(tc testCase) int {
	switch {
	case s.config.Observation == "" || s.config.Ceilings == nil || !tc.stored:
		return 0
	case tc.Ceiling == fixtures.PromptCeiling:
		return s.config.Ceilings.Prompt
	case tc.Ceiling == fixtures.ResponseCeiling:
		return s.config.Ceilings.Response
	}
	return 0
}

func longestText(rows []sqlitediff.Row, wanted func(string) bool) (longest string, found bool) {
	for _, row := range rows {
		for _, text := range row.Text {
			if len(text) >= len(longest) && wanted(text) {
				longest, found = text, true
			}
		}
	}
	return longest, found
}
