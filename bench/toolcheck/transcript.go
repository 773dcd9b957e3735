package toolcheck

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// How many bytes of a result are stored. A run has thousands, and the checks have seen each whole.
const (
	briefText = 300
	shortText = 1500
	longText  = 100_000
	// comparedText is how much of a result is kept until its pair has been compared.
	comparedText = 1 << 20
	// A case that pages through a file has many steps. Those after the first few are stored in brief.
	fullSteps = 8
)

// tidy readies a trial to be stored. It puts placeholders for paths and ids, so that equal behaviour gives
// equal text on both sides, and shortens each step's result to its size.
func (s *session) tidy(trial *result.Trial, sizeOf func(step int) int) {
	shown := map[int]bool{}
	for i, check := range trial.Checks {
		trial.Checks[i].Detail = s.mask.Hide(check.Detail)
		if check.Step != nil && !check.Passed {
			shown[*check.Step] = true
		}
	}
	// A scan numbers the ids that it meets, so what is not stored needs its own.
	scan, fullScan := s.mask.Scan(), s.mask.Scan()
	for i := range trial.Transcript.Steps {
		step := &trial.Transcript.Steps[i]
		size := sizeOf(i)
		if size == shortText && i >= fullSteps && !shown[i] {
			size = briefText
		}
		step.Arguments = scan.Hide(shortenArguments(s.mask.Hide(step.Arguments)))
		text := s.mask.Hide(step.Text)
		if len(text) > size {
			step.Bytes, step.Unabridged = len(step.Text), fullScan.Hide(shorten(text, comparedText))
		}
		step.Text = scan.Hide(shorten(text, size))
	}
}

// shorten keeps a text's start and its end, where a tool says what it left out. It cuts between
// lines where it can, so that a longer id in one line does not move the cut on one side.
func shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	start, end := text[:size*3/4], text[len(text)-size/4:]
	if at := strings.LastIndexByte(start, '\n'); at > len(start)/2 {
		start = start[:at]
	}
	if at := strings.IndexByte(end, '\n'); at >= 0 && at < len(end)/2 {
		end = end[at+1:]
	}
	gap := fmt.Sprintf("\n[%d%s\n", len(text)-len(start)-len(end), result.NotStored)
	return strings.ToValidUTF8(start, "") + gap + strings.ToValidUTF8(end, "")
}

// shortenArguments shortens the long texts in a call's arguments, which stay JSON.
func shortenArguments(arguments string) string {
	if len(arguments) <= shortText {
		return arguments
	}
	return plainjson.Text(mapTexts(decode[any](arguments), func(text string) string { return shorten(text, briefText) }))
}

// mapTexts returns a copy of a JSON value with each of its texts changed.
func mapTexts(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = mapTexts(item, change)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = mapTexts(member, change)
		}
		return object
	}
	return value
}

// brief makes a text short enough to quote in a sentence.
func brief(text string) string {
	const most = 200
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
