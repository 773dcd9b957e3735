package wire

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/benchbot/benchbot/internal/lazy"
)

// spot is a place in an event that holds prose or arguments, or a piece of them.
type spot struct {
	path string
	// text is the same for all the pieces of one text, and empty for a value that is whole.
	text  string
	event int
}

// Rewrite applies replace to the prose and tool arguments of a response, even where
// a stream split them. It leaves reasoning alone, since that may be signed.
func Rewrite(protocol Protocol, body []byte, replace func(string) string) []byte {
	events := splitEvents(body)
	texts := map[string][]spot{}
	changed := false
	for i := range events {
		for _, s := range spotsIn(protocol, gjson.Parse(events[i].data)) {
			s.event = i
			if s.text != "" {
				texts[s.text] = append(texts[s.text], s)
			} else if old := gjson.Get(events[i].data, s.path).Raw; replace(old) != old {
				events[i].data, _ = sjson.SetRaw(events[i].data, s.path, replace(old))
				changed = true
			}
		}
	}
	for _, pieces := range texts {
		changed = rewritePieces(events, pieces, replace) || changed
	}
	switch {
	case !changed:
		return body
	case IsStream(body):
		return joinEvents(events)
	}
	return []byte(events[0].data)
}

// rewritePieces puts the whole of a changed text in its first piece, and empties the others.
func rewritePieces(events []event, pieces []spot, replace func(string) string) bool {
	var old strings.Builder
	for _, piece := range pieces {
		old.WriteString(gjson.Get(events[piece.event].data, piece.path).Str)
	}
	text := replace(old.String())
	if text == old.String() {
		return false
	}
	for _, piece := range pieces {
		events[piece.event].data, _ = sjson.Set(events[piece.event].data, piece.path, text)
		text = ""
	}
	return true
}

func spotsIn(protocol Protocol, value gjson.Result) []spot {
	var spots []spot
	add := func(path, text string) {
		if found := value.Get(path); found.Type == gjson.String || text == "" && found.Exists() {
			spots = append(spots, spot{path: path, text: text})
		}
	}
	switch protocol {
	case Chat:
		add("choices.0.message.content", "")
		add("choices.0.message.tool_calls", "")
		add("choices.0.delta.content", "prose")
		for i, call := range value.Get("choices.0.delta.tool_calls").Array() {
			add(fmt.Sprintf("choices.0.delta.tool_calls.%d.function.arguments", i), "call "+call.Get("index").Raw+callScope(call))
		}
	case Responses: // its reasoning is encrypted, not signed, so the readable parts may change
		add("delta", value.Get("type").Str+value.Get("item_id").Str+value.Get("output_index").Raw+" piece")
		for _, path := range []string{"output", "response.output", "item", "part", "text", "arguments", "input"} {
			add(path, "")
		}
	case Messages:
		add("delta.text", "prose "+value.Get("index").Raw)
		add("delta.partial_json", "call "+value.Get("index").Raw)
		for i := range value.Get("content").Array() {
			add(fmt.Sprintf("content.%d.text", i), "")
			add(fmt.Sprintf("content.%d.input", i), "")
		}
	}
	return spots
}

// callScope keeps apart the calls that arrive whole, which some providers all give the same index.
func callScope(call gjson.Result) string {
	if arguments := call.Get("function.arguments").Str; strings.HasPrefix(arguments, "{") && gjson.Valid(arguments) {
		return call.Get("id").Str
	}
	return ""
}

// signature finds signed reasoning, as Anthropic, Gemini and the routers in front of them write it.
var signature = lazy.Pattern(`"(thought_)?signature"\s*:\s*"[^"]|"redacted_thinking"|"format"\s*:\s*"anthropic-`)

// IsSigned reports whether a response holds reasoning that is valid only after the very request that it answered.
func IsSigned(body []byte) bool { return signature().Match(body) }
