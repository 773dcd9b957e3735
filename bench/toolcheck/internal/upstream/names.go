package upstream

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file guesses at a field from its name, where nothing better is known.

// format is the layout of a text, or the meaning of a number.
type format int

const (
	plain format = iota
	moment
	day
	address
	email
	uuid
	encoded // in base64
)

// formatIn finds the format that a schema or a complaint names.
func formatIn(text string) format {
	has := func(words ...string) bool { return toolname.Has(text, words...) }
	switch {
	case has("datetime", "isoformat", "time", "timestamp"):
		return moment
	case has("date"):
		return day
	case has("url", "uri"):
		return address
	case has("email"):
		return email
	case has("uuid", "guid"):
		return uuid
	}
	return plain
}

// remembered keeps a function's answers, since each reply asks again about the same few names.
func remembered[T any](answer func(name string) T) func(string) T {
	var known sync.Map
	return func(name string) T {
		kept, found := known.Load(name)
		if !found {
			kept, _ = known.LoadOrStore(name, answer(name))
		}
		return kept.(T)
	}
}

// wordsOf splits a name, or a list of words.
var wordsOf = remembered(toolname.Words)

func lastWord(name string) string {
	if words := wordsOf(name); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

func endsWith(name, words string) bool { return slices.Contains(wordsOf(words), lastWord(name)) }

func formatByName(name string) format {
	switch {
	case endsWith(name, "at on time timestamp datetime date created updated modified published due expires"):
		return moment
	case endsWith(name, "url uri href link permalink website next"):
		return address
	case endsWith(name, "email mail"):
		return email
	}
	return plain
}

const (
	numberWords = `count total number num size length amount price cost score rank rating index position offset page pages limit
		width height duration seconds ms minutes hours days in lat latitude lon lng longitude quantity balance percent rate year cents priority severity`
	flagWords = `ok success valid active enabled disabled public private archived deleted draft done completed verified locked more`
)

var kindByName = remembered(func(name string) Kind {
	first := append(slices.Clone(wordsOf(name)), "")[0]
	isPlural := toolname.Singular(lastWord(name)) != lastWord(name)
	switch {
	case name == "":
		return Object
	case slices.Contains([]string{"is", "has", "can"}, first), endsWith(name, flagWords):
		return Flag
	case endsWith(name, numberWords) && !isPagingName(name), first == "total", first == "num":
		return Number
	case isPlural, endsWith(name, "children people"):
		return List
	}
	return Text
})

// A plain reply is silent about these, or a tool would take it for a failure or ask for pages without end.
// The spies use the same patterns.
const (
	errorNames  = `^(err|errors?|error_?(code|message|messages|msg|description)|errcode|errmsg|errno|fault|exception|user_?errors|failures?)$`
	pagingNames = `next|cursor|continuation|^after$|(^|has_?|_)more|^prev`
)

var (
	errorName  = lazy.Pattern(`(?i)` + errorNames)
	pagingName = lazy.Pattern(`(?i)` + pagingNames)

	isErrorName  = remembered(func(name string) bool { return errorName().MatchString(name) })
	isPagingName = remembered(func(name string) bool { return pagingName().MatchString(name) })
)

func silenceOf(name string) silence {
	switch {
	case isPagingName(name) && kindByName(name) == Flag:
		return empty
	case isErrorName(name), isPagingName(name):
		return leftOut
	}
	return spoken
}

// saysSuccess reports whether a flag of that name is true when all is well.
func saysSuccess(name string) bool { return endsWith(name, "ok success succeeded") }

func isTrueAtFirst(name string) bool {
	return saysSuccess(name) || endsWith(name, "valid active enabled done last complete completed available exists found")
}

func isStatusName(name string) bool { return endsWith(name, "status state code stat ret result") }

// successes are what APIs give as the status of a request that worked.
var successes = []any{"ok", "success", "OK", "completed", 0.0, 200.0, "1"}

// likeliest returns the first choice that does not tell of a failure or of work in progress, or nil.
func likeliest(choices []any) any {
	for _, choice := range choices {
		number, _ := choice.(float64)
		isFailure := number >= 400 || toolname.Has(fmt.Sprint(choice), unsuccessful...)
		if !isFailure && choice != "" {
			return choice
		}
	}
	return nil
}

var (
	unfinished   = strings.Fields("pending running queued processing progress started starting waiting")
	unsuccessful = append(strings.Fields("error failed failure fail denied invalid zero not unknown cancelled canceled expired deleted"), unfinished...)
)

// usualNumber gives a number that a tool may act on, where a planted one would send it astray.
func usualNumber(name string, items int) (float64, bool) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case has("expires", "expire", "ttl"):
		return 3600, true
	case has("offset", "start", "retry", "backoff", "wait", "interval"):
		return 0, true
	case has("page", "pages") && !has("per", "size", "count"), has("total") && has("page", "pages"):
		return 1, true
	case has("total") && (len(wordsOf(name)) == 1 || has("count", "results", "items", "size", "hits")), name == "count":
		return float64(items), true
	case has("priority", "level", "severity", "rating", "type", "state", "status"):
		return 2, true
	}
	return 0, false
}

func isIndex(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

// IsPageSize reports whether a request's field of that name says how many records to give.
func IsPageSize(name string) bool {
	joined := strings.Join(wordsOf(name), "")
	return slices.Contains(strings.Fields("limit perpage pagesize size count first top maxresults pagelen rows take"), joined)
}
