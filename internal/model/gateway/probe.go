package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// ProbeCannotDrive is the fault of an agent that asks for the probe in a protocol other than Chat Completions.
func ProbeCannotDrive(protocol wire.Protocol) *Fault {
	return &Fault{Kind: Unserved, status: http.StatusBadRequest, Message: fmt.Sprintf(
		"the agent speaks %s, and the probe only %s; point the agent at that API, or replace probe in readtool.models with a real model",
		protocol.Title(), wire.Chat.Title())}
}

// answerAsProbe answers as a provider would, with the probe's next step.
func (s *Session) answerAsProbe(c call) answer {
	if c.Protocol != wire.Chat {
		return answer{fault: ProbeCannotDrive(c.Protocol)}
	}
	reply := wire.Reply{Model: result.Probe, Text: "Benchmark task"} // what a side request gets
	if !c.side {
		seen, scan := s.transcriptSoFar()
		next := probe.Next(seen)
		if reply.Text = next.Text; next.Tool != "" {
			reply.Text = ""
			reply.Calls = []wire.Call{{ID: fmt.Sprintf("call_%d", len(seen.Steps)+1), Name: next.Tool, Arguments: scan.Restore(next.Arguments)}}
		}
	}
	reply.Usage = s.count(c, reply)
	return answer{status: http.StatusOK, body: renderChat(reply, c.Stream), reply: reply}
}

// transcriptSoFar has placeholders in it, so that the probe acts alike wherever a trial runs.
func (s *Session) transcriptSoFar() (result.Transcript, *mask.Scan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	transcript := s.task.transcript
	if s.trial.Prompt != "" && strings.Contains(transcript.Prompt, s.trial.Prompt) {
		transcript.Prompt = s.trial.Prompt
	}
	return hideIn(transcript, s.trial.Mask)
}

func renderChat(reply wire.Reply, stream bool) []byte {
	type object = map[string]any
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	for _, made := range reply.Calls {
		function := object{"name": made.Name, "arguments": made.Arguments}
		message["tool_calls"] = []object{{"index": 0, "id": made.ID, "type": "function", "function": function}}
		message["content"], finish = nil, "tool_calls"
	}
	usage := object{"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Input + reply.Usage.Output}
	encode := func(kind string, usage object, choices ...object) []byte {
		data, _ := json.Marshal(object{ // strings and numbers cannot fail
			"id": "chatcmpl-probe", "object": kind, "created": 0, "model": reply.Model, "choices": append([]object{}, choices...), "usage": usage,
		})
		return data
	}
	if !stream {
		return encode("chat.completion", usage, object{"index": 0, "message": message, "finish_reason": finish})
	}
	const chunk = "chat.completion.chunk"
	return fmt.Appendf(nil, "data: %s\n\ndata: %s\n\ndata: %s\n\ndata: [DONE]\n\n",
		encode(chunk, nil, object{"index": 0, "delta": message, "finish_reason": nil}),
		encode(chunk, nil, object{"index": 0, "delta": object{}, "finish_reason": finish}),
		encode(chunk, usage))
}
