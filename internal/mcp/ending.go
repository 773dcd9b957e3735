package mcp

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Ending is how a call went, by its error mark and its words. Many servers tell of a failure in words alone,
// and two of the model APIs give an agent no other way.
type Ending int

// Words can mislead, so a doubtful call is no proof that a tool works, and no proof that it broke.
const (
	Worked Ending = iota
	Doubtful
	Failed
)

var (
	opensAsFailure = lazy.Pattern(`(?i)^\W*((error|failed|traceback)\b|\w*(error|exception|fatal|panic):)`)
	// opensAsPath matches the start of a listing or a search hit such as "error.log:3".
	opensAsPath  = lazy.Pattern(`(?i)^\W*(error|failed|traceback)(-[\w-]+)?[./]\w`)
	failureWords = lazy.Pattern(`(?i)error|exception|\bfail|\bunable\b|\b(can|could|did|does|is|was) ?(not|n't)\b|\bcan't|` +
		`\bnot (found|set|\w+ed|available|valid)\b|\bno (such|\w+ (with|named))\b|\bunknown\b|\binvalid\b|\bmissing\b|` +
		`\brequire[sd]\b|\bmust\b|\bplease\b|\bsorry\b|\bunauth|\bforbidden\b|\bdenied\b|refused\b|\bunavailable\b|` +
		`\btimed out\b|\bwent wrong\b|\bapi.?key\b|\b(HTTP|status|code)\W{1,3}[45]\d\d\b|❌`)
	noFailures = lazy.Pattern(`(?i)\b(no|0|zero|without) (error|fail)\w*|\b(error|fail)\w*( count)?: (0|none)\b|` +
		`\berror (rates?|ratios?|counts?|budgets?|logs?|margins?|bars?|summary|statistics|stats|trends?)\b`)
	opensAsJSONList = lazy.Pattern(`^\[\s*["{\[]`)
	blankText       = lazy.Pattern(`^\s*(\{\s*"(result|content|text)":\s*"(\s|\\n)*"\s*\}\s*)?$`)
)

// Ending says how the call went. It is the one rule for that, for servers and agents alike.
func (r Reply) Ending() Ending {
	if r.IsError || r.Lost() {
		return Failed
	}
	return endingOf(r.Text)
}

// Failed reports whether the call is sure to have failed.
func (r Reply) Failed() bool { return r.Ending() == Failed }

var fromValidator = lazy.Pattern(`(?i)validation error|invalid arguments`)

// IsValidatorsRefusal reports whether an error comes from the server's check of the schema, and not from the tool's own code.
func IsValidatorsRefusal(text string) bool { return fromValidator().MatchString(text) }

// Blank reports whether the reply holds no text, not even in the member in which SDKs wrap a tool's text.
// A structured or a media part of a server's reply would show in its text.
func (r Reply) Blank() bool { return blankText().MatchString(r.Text) }

// endingOf says how a call went by the words of its reply alone.
func endingOf(text string) Ending {
	const opening = 120 // bytes; words further on are taken for data
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") {
		return endingOfObject(gjson.Parse(text))
	}
	start := noFailures().ReplaceAllString(text[:min(len(text), opening)], "none")
	switch {
	case opensAsJSONList().MatchString(text):
		return Worked
	case opensAsFailure().MatchString(start) && !opensAsPath().MatchString(start):
		return Failed
	case failureWords().MatchString(start):
		return Doubtful
	}
	return Worked
}

// endingOfObject gives the worst ending of an object's members.
func endingOfObject(object gjson.Result) Ending {
	worst := Worked
	object.ForEach(func(key, value gjson.Result) bool {
		worst = max(worst, endingOfMember(strings.ToLower(key.Str), value))
		return worst != Failed
	})
	return worst
}

// endingOfMember reads the members in which APIs give a status, and those in which SDKs wrap a tool's text.
func endingOfMember(name string, value gjson.Result) Ending {
	switch name {
	case "error", "iserror":
		if value.Str != "" || value.Type == gjson.True || value.IsObject() && len(value.Map()) > 0 {
			return Failed
		}
	case "success", "ok":
		if value.Type == gjson.False {
			return Failed
		}
	case "errors":
		if value.Get("0").Exists() {
			return Doubtful
		}
	case "status", "statuscode", "status_code", "code":
		if value.Int() >= 400 && value.Int() < 600 || failureWords().MatchString(value.Str) {
			return Doubtful
		}
	case "result", "content", "text", "message", "detail":
		return endingOf(value.Str)
	}
	return Worked
}
