// Package wire reads and writes what passes between an agent and a model provider.
//
// It gives one view of Chat Completions, Responses and Anthropic Messages,
// streamed or not, and takes any bytes without panicking. It does no I/O:
// package gateway decides what to do about what it finds.
package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Protocol is a model API, named by its path under /v1.
type Protocol string

// The protocols.
const (
	Chat      Protocol = "chat/completions"
	Responses Protocol = "responses"
	Messages  Protocol = "messages"
)

// ProtocolAt returns the protocol that is served at a URL's path.
func ProtocolAt(path string) (Protocol, bool) {
	rest, versioned := strings.CutPrefix(path, "/v1/")
	// Anthropic's clients add their own /v1 to a base URL that already ends in one.
	protocol := Protocol(strings.TrimPrefix(rest, "v1/"))
	return protocol, versioned && (protocol == Chat || protocol == Responses || protocol == Messages)
}

// CountTokens is the path under /v1 at which Anthropic's API counts the tokens of a Messages request.
const CountTokens = "messages/count_tokens"

// CountsTokens reports whether a URL's path is that one.
func CountsTokens(path string) bool {
	return path == "/v1/"+CountTokens || path == "/v1/v1/"+CountTokens
}

// contentText reads content that is a string or a list of parts.
func contentText(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, part := range content.Array() {
		switch kind := part.Get("type").String(); {
		case strings.Contains(kind, "image"):
			texts = append(texts, "[image]")
		case strings.HasSuffix(kind, "text"):
			texts = append(texts, part.Get("text").String())
		}
	}
	return strings.Join(texts, "\n")
}

// firstOf returns the first of the fields that is there and not null.
func firstOf(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := object.Get(path); value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}
