package fakeprovider

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type object = map[string]any

type exchange struct {
	Reply
	request Request
	input   int
	stream  bool
}

var renderers = map[string]func(exchange) string{
	"/v1/chat/completions": exchange.chat, "/v1/responses": exchange.responses, "/v1/messages": exchange.messages,
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a script's arguments for Messages were not JSON
	}
	return string(data)
}

// pieces splits a text as a stream would, so that no reader can count on whole words.
func pieces(text string) []string {
	var parts []string
	for runes := range slices.Chunk([]rune(text), 7) {
		parts = append(parts, string(runes))
	}
	return parts
}

func (e exchange) id(prefix string, index int) string {
	return fmt.Sprintf("%s_%d_%d", prefix, e.request.Number, index)
}

// cached is the part of the input that is reported as read from a cache.
func (e exchange) cached() int { return e.input / 3 }

// envelope adds the fields that stand beside the content.
func (e exchange) envelope(fields, usage object) object {
	fields["id"], fields["model"] = e.id("reply", 0), e.Model
	if e.Upstream != "" {
		fields["provider"] = e.Upstream
	}
	if usage != nil && !e.NoUsage {
		if fields["usage"] = usage; e.USD > 0 {
			usage["cost"] = e.USD
		}
	}
	return fields
}

// events is a stream whose events are named by their type.
type events struct{ strings.Builder }

func (s *events) add(kind string, fields object) {
	fields["type"] = kind
	fmt.Fprintf(s, "event: %s\ndata: %s\n\n", kind, encode(fields))
}

func (e exchange) chat() string {
	usage := object{
		"prompt_tokens": e.input, "completion_tokens": e.Output, "total_tokens": e.input + e.Output,
		"prompt_tokens_details": object{"cached_tokens": e.cached()},
	}
	message, finish := object{"role": "assistant", "content": e.Text}, "stop"
	deltas := []object{{"role": "assistant"}}
	for _, piece := range pieces(e.Text) {
		deltas = append(deltas, object{"content": piece})
	}
	var calls []object
	for i, call := range e.Calls {
		calls = append(calls, object{"id": e.id("call", i), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
		message["tool_calls"], finish = calls, "tool_calls"
		deltas = append(deltas, object{"tool_calls": []object{{"index": i, "id": e.id("call", i), "type": "function", "function": object{"name": call.Name, "arguments": ""}}}})
		for _, piece := range pieces(call.Arguments) {
			deltas = append(deltas, object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	if !e.stream {
		return encode(e.envelope(object{"object": "chat.completion", "choices": []object{{"index": 0, "message": message, "finish_reason": finish}}}, usage))
	}
	var body strings.Builder
	chunk := func(usage object, choices ...object) {
		fmt.Fprintf(&body, "data: %s\n\n", encode(e.envelope(object{"object": "chat.completion.chunk", "choices": append([]object{}, choices...)}, usage)))
	}
	for _, delta := range deltas {
		chunk(nil, object{"index": 0, "delta": delta, "finish_reason": nil})
	}
	body.WriteString(": PROCESSING\n\n")
	chunk(nil, object{"index": 0, "delta": object{}, "finish_reason": finish})
	if e.request.Get("stream_options.include_usage").Bool() {
		chunk(usage)
	}
	return body.String() + "data: [DONE]\n\n"
}

func (e exchange) responses() string {
	var stream events
	stream.add("response.created", object{"response": e.envelope(object{"status": "in_progress", "output": []object{}}, nil)})
	items := []object{}
	add := func(item object, field string, empty any, deltaKind, text string) {
		started := maps.Clone(item)
		started[field] = empty
		stream.add("response.output_item.added", object{"output_index": len(items), "item": started})
		for _, piece := range pieces(text) {
			stream.add(deltaKind, object{"output_index": len(items), "content_index": 0, "item_id": item["id"], "delta": piece})
		}
		stream.add("response.output_item.done", object{"output_index": len(items), "item": item})
		items = append(items, item)
	}
	if e.Text != "" {
		add(object{"type": "message", "id": e.id("msg", 0), "role": "assistant", "content": []object{{"type": "output_text", "text": e.Text}}},
			"content", []object{}, "response.output_text.delta", e.Text)
	}
	for i, call := range e.Calls {
		add(object{"type": "function_call", "id": e.id("fc", i), "call_id": e.id("call", i), "name": call.Name, "arguments": call.Arguments},
			"arguments", "", "response.function_call_arguments.delta", call.Arguments)
	}
	response := e.envelope(object{"object": "response", "status": "completed", "error": nil, "output": items}, object{
		"input_tokens": e.input, "output_tokens": e.Output, "total_tokens": e.input + e.Output,
		"input_tokens_details": object{"cached_tokens": e.cached()}, "output_tokens_details": object{"reasoning_tokens": 0},
	})
	if !e.stream {
		return encode(response)
	}
	stream.add("response.completed", object{"response": response})
	return stream.String()
}

func (e exchange) messages() string {
	usage := func(output int) object {
		return object{"input_tokens": e.input - e.cached(), "cache_read_input_tokens": e.cached(), "output_tokens": output}
	}
	var stream events
	stream.add("message_start", object{"message": e.envelope(object{"type": "message", "role": "assistant", "content": []object{}}, usage(1))})
	blocks, stop := []object{}, "end_turn"
	add := func(block object, field string, empty any, deltaKind, deltaField, text string) {
		started := maps.Clone(block)
		started[field] = empty
		stream.add("content_block_start", object{"index": len(blocks), "content_block": started})
		for _, piece := range pieces(text) {
			stream.add("content_block_delta", object{"index": len(blocks), "delta": object{"type": deltaKind, deltaField: piece}})
		}
		stream.add("content_block_stop", object{"index": len(blocks)})
		blocks = append(blocks, block)
	}
	if e.Text != "" {
		add(object{"type": "text", "text": e.Text}, "text", "", "text_delta", "text", e.Text)
	}
	for i, call := range e.Calls {
		add(object{"type": "tool_use", "id": e.id("toolu", i), "name": call.Name, "input": json.RawMessage(call.Arguments)},
			"input", object{}, "input_json_delta", "partial_json", call.Arguments)
		stop = "tool_use"
	}
	if !e.stream {
		return encode(e.envelope(object{"type": "message", "role": "assistant", "content": blocks, "stop_reason": stop}, usage(e.Output)))
	}
	stream.add("message_delta", e.envelope(object{"delta": object{"stop_reason": stop}}, object{"input_tokens": nil, "output_tokens": e.Output}))
	stream.add("message_stop", object{})
	return stream.String()
}
