package standin

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Request is what a subject sent.
type Request struct {
	Method string
	Host   string // in lower case, with no default port
	Path   string // in one canonical escaping, so that equal paths are equal texts and a%2Fb is not a/b
	Query  url.Values
	Header http.Header
	Body   []byte // with any gzip or deflate encoding undone
	// Refused says why the request was refused, or is "". A refused one has no body, and its reply is not used.
	Refused string
}

// Reads reports whether it is a GET, HEAD, OPTIONS or a GraphQL query.
func (r Request) Reads() bool {
	if slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) {
		return true
	}
	operations := r.decode().operations
	return len(operations) > 0 && !slices.ContainsFunc(operations, operation.writes)
}

// String gives one line for people, such as
//
//	PATCH api.example/v2/tickets/2?a=1 {"ticket":{"tags":["walrus"]}}
func (r Request) String() string {
	line := r.Method + " " + r.Host + r.Path
	if len(r.Query) > 0 {
		line += "?" + readableQuery(r.Query)
	}
	if len(r.Body) > 0 {
		line += " " + phrase.Clip(r.readableBody(), MaxText)
	}
	return line
}

func (r Request) readableBody() string {
	contentType := r.Header.Get("Content-Type")
	if isForm(contentType, r.Body) {
		return readableQuery(parseForm(r.Body))
	}
	return plainjson.Text(decodeBody(contentType, r.Body, 0))
}

// readableQuery sorts the parameters, and escapes only what would mislead or not show.
func readableQuery(query url.Values) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			pairs = append(pairs, readable(name, "&=")+"="+readable(value, "&"))
		}
	}
	return strings.Join(pairs, "&")
}

func readable(text, reserved string) string {
	var shown strings.Builder
	for len(text) > 0 {
		character, size := utf8.DecodeRuneInString(text)
		if character == utf8.RuneError || !unicode.IsPrint(character) || strings.ContainsRune(reserved, character) {
			shown.WriteString(url.QueryEscape(text[:size]))
		} else {
			shown.WriteRune(character)
		}
		text = text[size:]
	}
	return shown.String()
}
