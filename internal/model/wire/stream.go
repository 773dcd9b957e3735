package wire

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

// event is a server-sent event. A body that is not streamed is one event with no name.
type event struct{ name, data string }

// IsStream reports whether a body is server-sent events. Providers' content types cannot be relied on.
func IsStream(body []byte) bool {
	body = bytes.TrimLeft(body, " \t\r\n\ufeff")
	for _, start := range []string{"data:", "event:", "id:", "retry:", ":"} {
		if bytes.HasPrefix(body, []byte(start)) {
			return true
		}
	}
	return false
}

func splitEvents(body []byte) []event {
	text := strings.TrimLeft(string(body), " \t\r\n\ufeff")
	if !IsStream(body) {
		return []event{{data: text}}
	}
	var (
		events []event
		name   string
		data   []string
	)
	for line := range strings.Lines(text + "\n\n") {
		line = strings.TrimRight(line, "\r\n")
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		case line == "":
			if joined := strings.Join(data, "\n"); joined != "" {
				events = append(events, event{name, joined})
			}
			name, data = "", nil
		}
	}
	return events
}

func joinEvents(events []event) []byte {
	var body bytes.Buffer
	for _, e := range events {
		if e.name != "" {
			body.WriteString("event: " + e.name + "\n")
		}
		body.WriteString("data: " + strings.ReplaceAll(e.data, "\n", "\ndata: ") + "\n\n")
	}
	return body.Bytes()
}

// WithoutUsageChunk drops the Chat Completions chunks that have no choices.
// A client that did not ask for usage may index the first choice of every chunk.
func WithoutUsageChunk(body []byte) []byte {
	if !IsStream(body) {
		return body
	}
	var kept []event
	for _, e := range splitEvents(body) {
		if e.data == streamEnd || gjson.Get(e.data, "choices.0").Exists() {
			kept = append(kept, e)
		}
	}
	return joinEvents(kept)
}

const streamEnd = "[DONE]"
