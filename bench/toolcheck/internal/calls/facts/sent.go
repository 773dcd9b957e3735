package facts

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// This file makes the snapshot of a request.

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
