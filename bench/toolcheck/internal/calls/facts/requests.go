package facts

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// This file reads one side's requests.

// Sent is a request, decoded and less what is volatile.
type Sent struct {
	Address string `json:"address"` // its method, host and path
	// Writes is false for any request of a tool that only reads, but for one whose method replaces or deletes.
	Writes bool `json:"writes,omitempty"`
	// IsAside says that it trades a credential, or holds no value of the call's.
	IsAside bool              `json:"aside,omitempty"`
	HasKey  bool              `json:"has_key,omitempty"`
	Fields  map[string]string `json:"fields,omitempty"`
	// Asked names the fields that the call or a reply accounts for. Stale names those with a word of an earlier call.
	Asked     []string `json:"asked,omitempty"`
	Stale     []string `json:"stale,omitempty"`
	Objection string   `json:"objection,omitempty"`
}

// requests notes the facts of a step's requests, and keeps their snapshot.
func (o *observer) requests(step scene.Step, got *reading, exchanges []upstream.Exchange) {
	isDoubtful := step.MayRefuse || step.MustRefuse || !o.side.Form(step.Tool).Takes(live.Decode[any](got.Call.Arguments))
	if len(exchanges) == 0 && (isDoubtful || !got.Failed() && step.Web.OnlyReads && step.Number > 1) { // a cache may spare one
		return
	}
	if !isDoubtful {
		o.note(sends, "", len(exchanges) > 0)
	}
	if len(exchanges) == 0 || step.MustRefuse {
		return
	}
	var values []string
	for _, exchange := range exchanges {
		sent := o.snapshotOf(step, got, exchange)
		if objection, known := o.side.Objection(exchange.Request); known {
			sent.Objection = live.Brief(o.side.Mask.Hide(objection))
			o.note(allowed, "", objection == "" && !o.isBroken(allowed))
		}
		o.row.Sent, values = append(o.row.Sent, sent), append(values, plainValues(exchange)...)
	}
	all := strings.Join(values, "\n")
	o.note(plainSent, "", !slices.ContainsFunc(values, sentDebris().MatchString))
	for name, text := range textsOf(step.Arguments) {
		for _, word := range planted.WordsIn(text) {
			subject := fmt.Sprintf("the %s %q", name, word)
			isSent := strings.Contains(strings.ToLower(all), word)
			o.note(carries, subject, isSent)
			if isSent && text != word {
				o.note(intact, subject, strings.Contains(all, text))
			}
		}
	}
	if usual := o.readings[step.Web.Usual]; usual != nil && len(usual.Exchanges) > 0 && o.side.Form(step.Tool).Properties[step.Web.Varied] != nil {
		o.heeding(step, got, usual)
	}
}

var sentDebris = lazy.Pattern(`^(undefined|None|NaN|Invalid Date|<nil>)$|\[object \w+\]|\bundefined\b|%!\w?\(|<[^<>]+ at 0x[0-9a-f]+>`)

// heeding notes whether an argument changes a request, or the result by more than its echo.
func (o *observer) heeding(step scene.Step, got, usual *reading) {
	earlier := *o.scene.Step(step.Web.Usual)
	var before []Sent
	for _, exchange := range step.Web.Foreground(usual.Exchanges) {
		before = append(before, o.snapshotOf(earlier, usual, exchange))
	}
	isSame := slices.EqualFunc(before, o.row.Sent, func(a, b Sent) bool { return a.Address == b.Address && maps.Equal(a.Fields, b.Fields) })
	_, echoes := differingArguments(got.Call.Arguments, usual.Call.Arguments)
	if len(echoes) == 0 {
		return
	}
	// Beside the same values of the replies, a word or two more is a remark on the argument, which may go.
	isSame = isSame && slices.Equal(got.foundWords(usual), usual.foundWords(got)) && got.Failed() == usual.Failed()
	mine, theirs := got.wordsBeside(echoes), usual.wordsBeside(echoes)
	const remark = 3 // words
	if isSame && !slices.Equal(mine, theirs) && max(len(mine)-len(theirs), len(theirs)-len(mine)) <= remark {
		return
	}
	o.note(heeds, step.Web.Varied, !isSame || !slices.Equal(mine, theirs), step.Web.Usual)
}

// textsOf yields each text in a call's arguments, with the name of its member.
func textsOf(arguments map[string]any) func(func(name, text string) bool) {
	return func(yield func(name, text string) bool) {
		walk("", arguments, func(name string, value any) {
			if text, isText := value.(string); isText {
				yield(name, text)
			}
		})
	}
}

func walk(name string, value any, visit func(name string, value any)) {
	visit(name, value)
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			walk(key, member, visit)
		}
	case []any:
		for _, item := range value {
			walk(name, item, visit)
		}
	}
}

// plainValues gives the parts of a request's path, its headers and its fields as a server would read them.
func plainValues(exchange upstream.Exchange) (values []string) {
	for part := range strings.SplitSeq(exchange.Path, "/") {
		text, _ := url.PathUnescape(part) // the stand-in has escaped it
		values = append(values, text)
	}
	for _, field := range exchange.Fields() {
		values = append(values, field.Name, textOf(field.Value))
	}
	return slices.Concat(values, exchange.Headers(), []string{exchange.Host})
}

// textOf unquotes a JSON string, and leaves any other JSON as it is.
func textOf(value string) string {
	if strings.HasPrefix(value, `"`) {
		return live.Decode[string](value)
	}
	return value
}

// The most fields of a request that are kept, and the most bytes of each.
const (
	maxFields     = 300
	maxFieldBytes = 4096
)

func (o *observer) snapshotOf(step scene.Step, got *reading, exchange upstream.Exchange) Sent {
	known := knownTo(step, got)
	isToken := upstream.IsTokenExchange(exchange.Request)
	isSearch := step.Web.OnlyReads && exchange.Method == "POST"
	sent := Sent{
		Address: o.steadyValue(exchange.Address(), known), Writes: !exchange.Reads() && !isSearch && !isToken,
		IsAside: isToken || !exchange.Holds(got.Call.Arguments), Fields: o.steadyFields(exchange, known),
	}
	for _, name := range slices.Sorted(maps.Keys(sent.Fields)) {
		value := sent.Fields[name]
		words := planted.WordsIn(value)
		holdsToken := name == upstream.HeaderPrefix+"authorization" && len(words) > 0
		sent.HasKey = sent.HasKey || !isToken && (strings.Contains(value, keyMark) || holdsToken)
		switch {
		case slices.ContainsFunc(words, func(word string) bool { return !got.wasSent(word) && o.wasArgument(word) }):
			sent.Stale = append(sent.Stale, name)
		case len(words) > 0 || isAsked(name, value, step.Arguments):
			sent.Asked = append(sent.Asked, name)
		case slices.Contains(step.Web.Volatile, name), isVolatileName(lastName(name)), signed().MatchString(value):
			value = volatile.Placeholder
		}
		if len(value) > maxFieldBytes {
			value = fmt.Sprintf("%s (%x)", live.Brief(value), planted.Draw(value))
		}
		sent.Fields[name] = value
	}
	return sent
}

// steadyFields gives the request's fields and its telling headers, less what varies by its form.
func (o *observer) steadyFields(exchange upstream.Exchange, known func() string) map[string]string {
	kept := map[string]string{}
	fields := exchange.Fields()
	for _, field := range fields[:min(len(fields), maxFields)] {
		kept[field.Name] = o.steadyValue(field.Value, known)
	}
	for _, header := range exchange.Headers() {
		name, value, _ := strings.Cut(header, ": ")
		if encoded, isBasic := strings.CutPrefix(value, "Basic "); isBasic {
			decoded, _ := base64.StdEncoding.DecodeString(encoded) // what is not base64 gives less, and differs
			value = "Basic " + strings.ToValidUTF8(string(decoded), "?")
		}
		if !toolname.Has(name, "version") {
			value = o.steadyValue(value, known)
		}
		if isTellingHeader(name, value, len(exchange.Body) > 0) {
			kept[upstream.HeaderPrefix+name] = value
		}
	}
	if exchange.Refused != "" {
		kept["refusal"] = exchange.Refused
	}
	return kept
}

// Texts gives those of upstream.Lines that are the same on every run. Of a header with a key, it gives what precedes the key.
func (s Sent) Texts() []string {
	texts := []string{s.Address}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		value := s.Fields[name]
		header, isHeader := strings.CutPrefix(name, upstream.HeaderPrefix)
		if strings.HasPrefix(value, "Basic ") {
			value = "Basic "
		}
		value, _, _ = strings.Cut(value, "<") // as each placeholder starts
		if isHeader {
			texts = append(texts, header+": "+value)
		} else {
			texts = append(texts, name+"="+value)
		}
	}
	return texts
}

// knownTo gives what a call and its replies hold, less any dashes. It is seldom needed, and may be long.
func knownTo(step scene.Step, got *reading) func() string {
	return sync.OnceValue(func() string { return strings.ReplaceAll(got.Call.Arguments+plainjson.Text(step.Replies), "-", "") })
}

func (o *observer) wasArgument(word string) bool {
	for _, got := range o.readings {
		if got.wasSent(word) {
			return true
		}
	}
	return false
}

// isTellingHeader reports whether an API would answer otherwise without the header. Any other is only listed.
func isTellingHeader(name, value string, hasBody bool) bool {
	switch {
	case name == "content-type":
		return hasBody
	case name == "accept":
		return strings.Contains(value, "vnd.")
	case toolname.Has(name, "version"):
		return toolname.Has(name, "api") || startsAsDate().MatchString(value)
	}
	return toolname.Has(name, "authorization", "idempotency", "if", "prefer") || strings.Contains(value, keyMark) || len(planted.WordsIn(value)) > 0
}

// lastName is the part of a field's name that a call's argument might share.
func lastName(field string) string {
	parts := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(`.()[]"`, r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") == "" })
	return strings.Join(parts[max(len(parts)-1, 0):], "")
}

// isAsked reports whether the call has an argument of the field's name, or with its value.
func isAsked(field, value string, arguments map[string]any) (found bool) {
	walk("", arguments, func(name string, given any) {
		_, isFlag := given.(bool)
		isValue := !isFlag && given != nil && fmt.Sprint(given) == textOf(value) && textOf(value) != ""
		found = found || isValue || name != "" && toolname.Same(name, lastName(field))
	})
	return found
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
