package upstream

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// This file gives a call's requests as text.

// plumbing are the headers that a client library sets by itself, or that change with each release.
var plumbing = strings.Fields("accept-encoding accept-language connection content-length sec-fetch-mode user-agent")

// Headers gives the request's as "name: value", sorted, less those that say nothing of the call.
func (e Exchange) Headers() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(e.Header)) {
		value, name := strings.Join(e.Header[name], ", "), strings.ToLower(name)
		if name == "content-type" {
			value, _, _ = strings.Cut(value, ";") // a boundary is random
		}
		if !slices.Contains(plumbing, name) {
			lines = append(lines, name+": "+value)
		}
	}
	return lines
}

// HeaderPrefix starts the name of a header among a request's values.
const HeaderPrefix = "header."

// Values gives the request's fields and its headers, by name.
func (e Exchange) Values() map[string]string {
	values := map[string]string{}
	for _, field := range e.Fields() {
		values[field.Name] = field.Value
	}
	for _, header := range e.Headers() {
		name, value, _ := strings.Cut(header, ": ")
		values[HeaderPrefix+name] = value
	}
	return values
}

// Address is the request's method, host and path.
func (e Exchange) Address() string { return e.Method + " " + e.Host + e.Path }

// Shown gives the requests as a transcript has them, ahead of the call's result.
func Shown(exchanges []Exchange) string {
	var text strings.Builder
	for _, e := range exchanges {
		text.WriteString(result.Sends + e.String() + "\n  with " + strings.Join(e.Headers(), "; ") + "\n")
		if e.Refused != "" {
			text.WriteString("  which the stand-in refused: " + e.Refused + "\n")
		}
	}
	return text.String()
}

// Lines gives the texts in which a script's sends and never_sends look: each request's address, its fields as name=value,
// its headers, and all of it in one line.
func Lines(exchanges []Exchange) (lines []string) {
	for _, e := range exchanges {
		lines = append(lines, e.Address())
		for _, field := range e.Fields() {
			lines = append(lines, field.Name+"="+field.Value)
		}
		lines = append(append(lines, e.Headers()...), e.String())
	}
	return lines
}
