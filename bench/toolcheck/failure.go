package toolcheck

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// ending is how a call went, by its error mark and its words. Many servers tell of a failure in words alone.
// Words can mislead, so a doubtful call is no proof that a tool works, and no proof that it broke.
type ending int

const (
	worked ending = iota
	doubtful
	failed
)

var (
	opensAsFailure = regexp.MustCompile(`(?i)^\W*((error|failed|traceback)\b|\w*(error|exception|fatal|panic):)`)
	failureWords   = regexp.MustCompile(`(?i)error|exception|\bfail|\bunable\b|\b(can|could|did|does|is|was) ?(not|n't)\b|\bcan't|` +
		`\bnot (found|set|\w+ed|available|valid)\b|\bno (such|\w+ (with|named))\b|\bunknown\b|\binvalid\b|\bmissing\b|\brequire[sd]\b|\bmust\b|` +
		`\bplease\b|\bsorry\b|\bunauth|\bforbidden\b|\bdenied\b|refused\b|\bunavailable\b|\btimed out\b|\bwent wrong\b|` +
		`\bapi.?key\b|\b(HTTP|status|code)\W{1,3}[45]\d\d\b|❌`)
	noFailures = regexp.MustCompile(`(?i)\b(no|0|zero|without) (error|fail)\w*|\b(error|fail)\w*( count)?: (0|none)\b|` +
		`\berror (rates?|ratios?|counts?|budgets?|logs?|margins?|bars?|summary|statistics|stats|trends?)\b`)
	// blankText matches no text, also in the member in which SDKs wrap a tool's text.
	blankText       = regexp.MustCompile(`^\s*(\{\s*"(result|content|text)":\s*"(\s|\\n)*"\s*\}\s*)?$`)
	opensAsJSONList = regexp.MustCompile(`^\[\s*["{\[]`)
)

// isBlank reports whether a result holds nothing. A structured or a media part would show in its text.
func isBlank(text string) bool { return blankText.MatchString(text) }

func endingOf(isError bool, text string) ending {
	const opening = 120 // bytes; words further on are taken for data
	text = strings.TrimSpace(text)
	start := noFailures.ReplaceAllString(text[:min(len(text), opening)], "none")
	switch {
	case isError:
		return failed
	case strings.HasPrefix(text, "{"):
		return endingOfObject(gjson.Parse(text))
	case opensAsJSONList.MatchString(text):
		return worked
	case opensAsFailure.MatchString(start):
		return failed
	case failureWords.MatchString(start):
		return doubtful
	}
	return worked
}

// endingOfObject reads the members in which APIs give a status, and those in which SDKs wrap a tool's text.
func endingOfObject(object gjson.Result) (worst ending) {
	object.ForEach(func(key, value gjson.Result) bool {
		isSet := value.Str != "" || value.Type == gjson.True || value.IsObject() && len(value.Map()) > 0
		switch strings.ToLower(key.Str) {
		case "error", "iserror":
			if isSet {
				worst = failed
			}
		case "success", "ok":
			if value.Type == gjson.False {
				worst = failed
			}
		case "errors":
			if value.Get("0").Exists() {
				worst = max(worst, doubtful)
			}
		case "status", "statuscode", "status_code", "code":
			if value.Int() >= 400 && value.Int() < 600 || failureWords.MatchString(value.Str) {
				worst = max(worst, doubtful)
			}
		case "result", "content", "text", "message", "detail":
			worst = max(worst, endingOf(false, value.Str))
		}
		return worst != failed
	})
	return worst
}
