package gateway

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/wire"
)

// Script is an upstream with no model behind it, such as the probe. It gives the step that follows a transcript,
// or the zero step to end the trial there.
type Script func(result.Transcript) result.Step

func (script Script) answer(_ context.Context, s *Session, c call) answer {
	reply := wire.Reply{Model: s.trial.Model, Text: "Benchmark task"} // what an auxiliary request gets
	turn := 0
	if !c.auxiliary {
		seen := s.transcriptSoFar()
		turn = len(seen.Steps) + 1
		next := script(seen)
		if next == (result.Step{}) {
			s.stop(errEnded)
		}
		reply.Text = next.Text
		if next.Tool != "" {
			id := fmt.Sprintf("call_%d", turn)
			reply.Text, reply.Calls = "", []wire.Call{{ID: id, Name: next.Tool, Arguments: s.trial.Mask.Restore(next.Arguments)}}
		}
	}
	reply.Usage = s.count(c, reply)
	// An agent may join the messages that have one id, so each turn has its own.
	body := wire.WriteReply(c.Protocol, reply, wire.Form{ID: fmt.Sprint("probe_", turn), Stream: c.Stream})
	return answer{status: http.StatusOK, body: body, reply: reply}
}

// transcriptSoFar has placeholders for paths, so that a script acts alike wherever a trial runs.
// All else is as a model would see it.
func (s *Session) transcriptSoFar() result.Transcript {
	s.mu.Lock()
	defer s.mu.Unlock()
	transcript := s.task.transcript
	if s.trial.Prompt != "" && strings.Contains(transcript.Prompt, s.trial.Prompt) {
		transcript.Prompt = s.trial.Prompt
	}
	return hideIn(transcript, s.trial.Mask, s.trial.Mask.Hide)
}
