package facts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// This file takes out of a value what differs from run to run.

// knownTo gives what a call and its replies hold, less any dashes. It is seldom needed, and may be long.
func knownTo(step scene.Step, got *reading) func() string {
	return sync.OnceValue(func() string { return strings.ReplaceAll(got.Call.Arguments+plainjson.Text(step.Replies), "-", "") })
}

func isVolatileName(name string) bool {
	joined := strings.Join(toolname.Words(name), "")
	return toolname.Has(name, "nonce", "signature", "sig", "sign", "hmac", "salt", "idempotency", "jti", "assertion") ||
		slices.ContainsFunc([]string{"requestid", "traceid", "correlationid", "mutationid"}, func(end string) bool { return strings.HasSuffix(joined, end) })
}

const keyMark = "<key>"

var (
	signed  = lazy.Pattern(`(?i)signature=|\beyJ[\w-]+\.[\w-]+\.`)
	mayVary = lazy.Pattern(`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*)?|\b1\d{9}(?:\d{3}){0,3}\b|` + // a time
		`(?i:\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{16,}\b)|` + // an id
		`\bv?\d+\.\d+\.\d+\b`) // a release
	anyDigits = lazy.Pattern(`\d`)
)

// steadyValue hides keys, folders, random ids and releases, and gives a time near the present by its distance in days.
// A time that follows from a planted one stays, since to send it in another zone or unit is a fault.
func (o *observer) steadyValue(text string, known func() string) string {
	for _, key := range o.side.Secrets {
		text = strings.ReplaceAll(text, key, keyMark)
	}
	text = o.side.Mask.Hide(text)
	if !anyDigits().MatchString(text) {
		return text
	}
	return mayVary().ReplaceAllStringFunc(text, func(match string) string {
		const day, near = 24 * time.Hour, 400
		at, isTime := timeIn(match)
		days := int(at.Truncate(day).Sub(time.Now().Truncate(day)) / day)
		switch {
		case strings.Contains(known(), strings.ReplaceAll(match, "-", "")):
			return match
		case !isTime, o.side.IsLabel && max(days, -days) <= near: // the other label is from another day
			return volatile.Placeholder
		case days < -near || days > 31:
			return match
		}
		layout, _, _ := strings.Cut(match, ".")
		return fmt.Sprintf("<today%+d as %s>", days, anyDigits().ReplaceAllString(layout, "0"))
	})
}

func timeIn(text string) (time.Time, bool) {
	const digits = 10 // of a Unix time in seconds
	if len(text) < digits {
		return time.Time{}, false
	}
	if at, err := time.Parse(time.DateOnly, text[:digits]); err == nil {
		return at, true
	}
	_, isNumber := strconv.ParseUint(text, 10, 64)
	seconds, _ := strconv.ParseInt(text[:digits], 10, 64) // a part of a number is one
	return time.Unix(seconds, 0), isNumber == nil
}
