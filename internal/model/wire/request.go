package wire

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench/result"
)

// Request is one call to a model.
type Request struct {
	Protocol Protocol
	Body     []byte
	Model    string
	Stream   bool

	root     gjson.Result
	messages []gjson.Result
	tools    []gjson.Result
}

// ToolResult is what a tool returned to the model.
type ToolResult struct {
	CallID  string
	Text    string
	IsError bool
	// Media says that an image, a document or the like came with it.
	Media bool
}

// ParseRequest reads the body of a request.
func ParseRequest(protocol Protocol, body []byte) (*Request, error) {
	root := gjson.ParseBytes(body)
	// Unlike gjson's check, this one limits the depth, which the walks below rely on.
	if !root.IsObject() || !json.Valid(body) {
		return nil, errors.New("the request is not an uncompressed JSON object")
	}
	request := &Request{
		Protocol: protocol, Body: body, Model: root.Get("model").String(), Stream: root.Get("stream").Bool(),
		root: root, tools: root.Get("tools").Array(),
	}
	for _, message := range root.Get(protocol.historyField()).Array() {
		if protocol == Responses && message.Get("type").String() == "additional_tools" {
			request.tools = append(request.tools, message.Get("tools").Array()...)
		} else {
			request.messages = append(request.messages, message)
		}
	}
	return request, nil
}

func (p Protocol) historyField() string {
	if p == Responses {
		return "input"
	}
	return "messages"
}

// OffersTools reports whether the model may answer with a tool call.
func (r *Request) OffersTools() bool { return len(r.tools) > 0 }

// AsksForUsage reports whether a provider will say what its answer cost.
func (r *Request) AsksForUsage() bool {
	return r.Protocol != Chat || !r.Stream || r.root.Get("stream_options.include_usage").Bool()
}

// Opening returns the instructions, prompt and tools, as a transcript with no steps.
func (r *Request) Opening() result.Transcript {
	var system, prompt []string
	if text := r.instructions(); text != "" {
		system = append(system, text)
	}
	for _, message := range r.messages {
		switch role := message.Get("role").String(); {
		case message.Type == gjson.String:
			prompt = append(prompt, message.Str)
		case role == "system" || role == "developer":
			system = append(system, contentText(message.Get("content")))
		case role == "user":
			prompt = append(prompt, contentText(message.Get("content")))
		}
	}
	return result.Transcript{
		System: strings.Join(system, "\n\n"), Prompt: strings.Join(prompt, "\n\n"), Tools: describe(r.tools),
	}
}

func (r *Request) instructions() string {
	return contentText(firstOf(r.root, "system", "instructions"))
}

// withoutNamespaces puts the tools of each namespace in its place.
func withoutNamespaces(tools []gjson.Result) (plain []gjson.Result) {
	for _, tool := range tools {
		if inner := tool.Get("tools"); inner.IsArray() {
			plain = append(plain, withoutNamespaces(inner.Array())...)
		} else {
			plain = append(plain, tool)
		}
	}
	return plain
}

func describe(tools []gjson.Result) []result.Tool {
	var described []result.Tool
	for _, tool := range withoutNamespaces(tools) {
		if inner := firstOf(tool, "function", "custom"); inner.IsObject() {
			tool = inner
		}
		schema := firstOf(tool, "parameters", "input_schema", "format")
		described = append(described, result.Tool{
			Name: firstOf(tool, "name", "type").String(), Description: tool.Get("description").String(),
			Schema: schema.Get(`@pretty:{"sortKeys":true}|@ugly`).Raw,
		})
	}
	return described
}

// NewResults returns the tool results that follow the model's last turn. A lone one includes what the agent says after it.
func (r *Request) NewResults() []ToolResult {
	start := len(r.messages)
	for start > 0 && !fromModel(r.messages[start-1]) {
		start--
	}
	var results []ToolResult
	var notes []string
	add := func(id string, content gjson.Result, isError bool) {
		results = append(results, ToolResult{CallID: id, Text: contentText(content), IsError: isError, Media: hasMedia(content)})
	}
	for _, message := range r.messages[start:] {
		switch {
		case message.Get("role").String() == "tool":
			add(message.Get("tool_call_id").String(), message.Get("content"), false)
			continue
		case strings.HasSuffix(message.Get("type").String(), "_call_output"):
			add(message.Get("call_id").String(), message.Get("output"), false)
		case r.Protocol == Messages:
			for _, block := range message.Get(`content.#(type=="tool_result")#`).Array() {
				add(block.Get("tool_use_id").String(), block.Get("content"), block.Get("is_error").Bool())
			}
		}
		// Where a result can hold only text, agents send its media right after it.
		if len(results) > 0 && hasMedia(message.Get("content")) {
			results[len(results)-1].Media = true
		}
		if text := contentText(message.Get("content")); len(results) > 0 && text != "" {
			notes = append(notes, text)
		}
	}
	// Claude Code says in a message of its own that it cut a file. After several results, such a note may be about any.
	if len(results) == 1 {
		results[0].Text = strings.Join(append([]string{results[0].Text}, notes...), "\n")
	}
	return results
}

func hasMedia(content gjson.Result) bool {
	return content.IsArray() && slices.ContainsFunc(content.Array(), func(part gjson.Result) bool {
		kind := part.Get("type").String()
		return kind != "" && kind != "tool_result" && !strings.HasSuffix(kind, "text")
	})
}

func fromModel(message gjson.Result) bool {
	return message.Get("role").String() == "assistant" || strings.HasSuffix(message.Get("type").String(), "_call")
}

// Texts returns what the model has to read: the instructions, each tool's definition and each message.
func (r *Request) Texts() []string {
	texts := []string{r.instructions()}
	for _, tool := range r.tools {
		texts = append(texts, tool.Get("@ugly").Raw)
	}
	for _, message := range r.messages {
		texts = append(texts, strings.Join(appendStrings(nil, message, 0), "\n"))
	}
	return texts
}

// Definitions returns the text of each tool's definition, by the tool's name.
func (r *Request) Definitions() map[string]string {
	definitions := map[string]string{}
	for _, tool := range withoutNamespaces(r.tools) {
		definitions[firstOf(tool, "function.name", "custom.name", "name", "type").String()] += tool.Get("@ugly").Raw
	}
	return definitions
}

// Has reports whether the request has a field, by gjson path.
func (r *Request) Has(path string) bool { return r.root.Get(path).Exists() }

// unread holds the fields of a message that are framing or opaque data, not text.
var unread = map[string]bool{
	"id": true, "call_id": true, "tool_call_id": true, "tool_use_id": true, "type": true, "status": true,
	"signature": true, "encrypted_content": true, "image_url": true, "source": true, "cache_control": true,
}

// maxDepth keeps the walk linear: gjson reads a value again at each level.
const maxDepth = 16

func appendStrings(texts []string, value gjson.Result, depth int) []string {
	switch {
	case value.Type == gjson.String:
		return append(texts, value.Str)
	case value.Type == gjson.JSON && depth < maxDepth:
		value.ForEach(func(key, inner gjson.Result) bool {
			if !unread[key.Str] {
				texts = appendStrings(texts, inner, depth+1)
			}
			return true
		})
	}
	return texts
}
