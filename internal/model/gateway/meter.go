package gateway

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/tokens"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// Record is what the wire showed of one trial. Auxiliary requests are in Usage alone.
type Record struct {
	// Protocol is empty when the gateway was never called.
	Protocol   wire.Protocol
	Transcript result.Transcript
	Final      string
	Served     []string

	Turns, Tokens  int
	Estimated      bool // some of Tokens are our own count, since the provider gave none
	Wall, ToolTime time.Duration
	Usage          result.Usage

	// Err says why the gateway ended the trial, or why its last call was refused. It may be a *Fault.
	Err error
}

// End ends the trial and returns its record.
func (s *Session) End() Record {
	s.gateway.sessions.Delete(s.trial.Key)
	s.clock.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop(errEnded)
	s.stopWatchdog()

	talk, usage := &s.task, s.usage
	if !talk.opened { // an agent that offers no tools at all does its task in such requests
		talk, usage.SideCalls = &s.auxiliary, 0
	}
	transcript, _ := hideIn(talk.transcript, s.trial.Mask)
	record := Record{
		Protocol: s.protocol, Transcript: transcript, Final: s.trial.Mask.Hide(talk.final),
		Turns: talk.turns, Tokens: talk.tokens, Estimated: talk.estimated,
		Wall: s.clock.elapsed(), ToolTime: talk.toolTime, Usage: usage, Served: slices.Clone(talk.served),
	}
	if cause := context.Cause(s.ctx); !errors.Is(cause, errEnded) {
		record.Err = cause
	} else if s.refusal != nil {
		record.Err = s.refusal
	}
	return record
}

// hideIn copies a transcript with placeholders in it. Prose keeps its ids, since it is graded.
func hideIn(t result.Transcript, m mask.Mask) (result.Transcript, *mask.Scan) {
	scan := m.Scan()
	t.System, t.Prompt = scan.Hide(t.System), scan.Hide(t.Prompt)
	t.Tools, t.Steps = slices.Clone(t.Tools), append([]result.Step{}, t.Steps...)
	for i := range t.Tools {
		tool := &t.Tools[i]
		tool.Description, tool.Schema = scan.Hide(tool.Description), scan.Hide(tool.Schema)
	}
	for i := range t.Steps {
		if step := &t.Steps[i]; step.Tool == "" {
			step.Text = m.Hide(step.Text)
		} else {
			step.Arguments, step.Text = scan.Hide(step.Arguments), scan.Hide(step.Text)
		}
	}
	return t, scan
}

func (s *Session) spend(usage result.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage.Add(usage)
}

// count returns our own count of an exchange, after paths and ids have become placeholders.
func (s *Session) count(c call, reply wire.Reply) *wire.Usage {
	scan := s.trial.Mask.Scan()
	var usage wire.Usage
	for _, text := range c.Texts() {
		usage.Input += tokens.Count(scan.Hide(text))
	}
	usage.Output = tokens.Count(scan.Hide(reply.Text))
	for _, made := range reply.Calls {
		usage.Output += tokens.Count(scan.Hide(made.Name + "\n" + made.Arguments))
	}
	return &usage
}
