package live

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// How many bytes of a result are stored. A run has thousands, and the checks have seen each whole.
const (
	BriefText = 300
	ShortText = 1500
	LongText  = 100_000
	// comparedText is how much of a result is kept until its pair has been compared.
	comparedText = 1 << 20
	// A case that pages through a file has many steps. Those after the first few are stored in brief.
	fullSteps = 8
)

// TrialOf is a trial as it is stored. It has placeholders for paths and ids, so that equal behaviour gives
// equal text on both sides, and each step's result is shortened to its size.
func TrialOf(checks check.List, steps []result.Step, paths volatile.Mask, sizeOf func(step int) int) result.Trial {
	shown := map[int]bool{}
	for i, outcome := range checks {
		checks[i].Detail = paths.Hide(outcome.Detail)
		if outcome.Step != nil && !outcome.Passed {
			shown[*outcome.Step] = true
		}
	}
	// A scan numbers the ids that it meets, so what is not stored needs its own.
	scan, fullScan := paths.Scan(), paths.Scan()
	for i := range steps {
		step := &steps[i]
		size := sizeOf(i)
		if size == ShortText && i >= fullSteps && !shown[i] {
			size = BriefText
		}
		step.Arguments = scan.Hide(shortenArguments(paths.Hide(step.Arguments)))
		text := paths.Hide(step.Text)
		if len(text) > size {
			step.Bytes, step.Unabridged = len(step.Text), fullScan.Hide(shorten(text, comparedText))
		}
		step.Text = scan.Hide(shorten(text, size))
	}
	return result.Trial{Checks: checks, Transcript: &result.Transcript{Steps: steps}}
}

// Each gives every step the same size, for TrialOf.
func Each(size int) func(step int) int { return func(int) int { return size } }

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
	if len(arguments) <= ShortText {
		return arguments
	}
	return plainjson.Text(MapTexts(Decode[any](arguments), func(text string) string { return shorten(text, BriefText) }))
}

// MapTexts returns a copy of a JSON value with each of its texts changed.
func MapTexts(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = MapTexts(item, change)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = MapTexts(member, change)
		}
		return object
	}
	return value
}

// Brief makes a text short enough to quote in a sentence. Labels are compared by such texts, so it must go on counting bytes.
func Brief(text string) string {
	const most = 200
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// Decode reads JSON that a trial has stored. Text that a secret's placeholder has garbled gives the zero value.
func Decode[T any](text string) T {
	var value T
	_ = json.Unmarshal([]byte(text), &value)
	return value
}
