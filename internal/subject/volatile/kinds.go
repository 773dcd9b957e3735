// Package volatile deals with text that differs between two runs of one program, so that equal behaviour gives equal text.
//
//   - Known values, such as a scratch folder's path: a Mask puts $NAME in their place.
//   - Ids and times, which are told by their form: a Scan numbers the ids in a series of texts. ReplaceTimesAndIDs,
//     HideIDsInAddress and HideDrifting each leave out what one kind of text cannot rely on.
//   - Clocks, where a time may be the very answer: HideClocks and Clocks tell the passing time from a wrong one.
//   - Anything else, such as the order of hits: a Filter learns it from two runs of one side, and has the config's patterns.
//
// It is for comparing, counting and showing. Only a Mask or a Scan, which can be undone, may change what a model reads.
package volatile

import (
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Placeholder stands where volatile text was.
const Placeholder = "<varies>"

// The forms of times and ids. Stored labels were written with them, so a wider form can make an old label differ from a new one.
const (
	date        = `\d{4}-\d\d-\d\d`
	toTheMinute = `\d?\d:\d\d`
	seconds     = `:\d\d(?:\.\d+)?`
	zone        = `(?:Z|[+-]\d\d:\d\d)`
	// unixTime is in seconds with any fraction, or in milliseconds, microseconds or nanoseconds.
	unixTime         = `\b[12]\d{9}(?:(?:\d{3}){1,3}|\.\d+)?\b`
	unixMilliseconds = `\b1\d{12}\b`

	uuid = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	ulid = `\b[0-9A-Z]{26}\b`
)

func anyOf(forms ...string) string { return strings.Join(forms, "|") }

var timeOrID = lazy.Pattern(anyOf(
	date+`(?:T[\d:.+-]+Z?)?`,
	`\b\d\d:\d\d(?::[\d.:+]+Z?)?`, // with two digits to the hour, since "1:23" is as often a line and a column
	`(?i:`+uuid+`)`,
	unixTime,
	`\b[0-9a-f]{8,64}\b`,
	ulid,
))

// ReplaceTimesAndIDs replaces the times and random ids in a text, except for those that the subject was sent.
func ReplaceTimesAndIDs(text, sent, placeholder string) string {
	replace := func(match string) string {
		if strings.Contains(sent, match) {
			return match
		}
		return placeholder
	}
	var replaced strings.Builder
	for word := range strings.SplitAfterSeq(text, " ") {
		// On whole texts the pattern would cost more than a quick hook does.
		if strings.ContainsAny(word, "0123456789") {
			word = timeOrID().ReplaceAllStringFunc(word, replace)
		}
		replaced.WriteString(word)
	}
	return replaced.String()
}

var idInAddress = lazy.Pattern(anyOf(uuid, `[0-9a-f]{16,}`, `\d{6,}`))

// HideIDsInAddress takes a long number or a UUID in a resource's address for an id that each start makes afresh.
func HideIDsInAddress(address string) string { return idInAddress().ReplaceAllString(address, "<id>") }

var drifting = lazy.Pattern(anyOf(
	`\b`+date+`(?:[T ]`+toTheMinute+`(?:`+seconds+`)?Z?)?`,
	`\b(?:[A-Z][a-z]{2},? )?(?:\d\d? [A-Z][a-z]{2}|[A-Z][a-z]{2} +\d\d?,?) 20\d\d\b`, // Sat, 14 Mar 2026
	`\b`+toTheMinute+seconds,
	`\b\d[\d.,]* ?(?:[nµm]?s|seconds)\b`, // a duration
	unixTime,
	`\+0x[0-9a-f]+|\b(?:0x[0-9a-f]{6,}|[0-9a-f]{12,})\b`, // an address or a commit
	`\.[a-z]{1,4}(?::\d+)+|", line \d+`,                  // a place in source code
	`(?:127\.0\.0\.1|localhost):\d+`,                     // a port
))

// HideDrifting puts Placeholder for what may hold still for a whole run, and yet differ in the next.
func HideDrifting(text string) string { return drifting().ReplaceAllString(text, Placeholder) }
