package gateway

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// Script is an upstream with no model behind it, such as the probe. It gives the step that follows a transcript.
type Script func(result.Transcript) result.Step

func (script Script) answer(_ context.Context, s *Session, c call) answer {
	reply := wire.Reply{Model: s.trial.Model, Text: "Benchmark task"} // what an auxiliary request gets
	if !c.auxiliary {
		seen, scan := s.transcriptSoFar()
		next := script(seen)
		reply.Text = next.Text
		if next.Tool != "" {
			id := fmt.Sprintf("call_%d", len(seen.Steps)+1)
			reply.Text, reply.Calls = "", []wire.Call{{ID: id, Name: next.Tool, Arguments: scan.Restore(next.Arguments)}}
		}
	}
	reply.Usage = s.count(c, reply)
	body := wire.WriteReply(c.Protocol, reply, wire.Form{ID: "chatcmpl-probe", Stream: c.Stream})
	return answer{status: http.StatusOK, body: body, reply: reply}
}

// transcriptSoFar has placeholders in it, so that a script acts alike wherever a trial runs.
func (s *Session) transcriptSoFar() (result.Transcript, *mask.Scan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	transcript := s.task.transcript
	if s.trial.Prompt != "" && strings.Contains(transcript.Prompt, s.trial.Prompt) {
		transcript.Prompt = s.trial.Prompt
	}
	return hideIn(transcript, s.trial.Mask)
}
