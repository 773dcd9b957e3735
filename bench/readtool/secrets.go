package readtool

import (
	"errors"

	"github.com/benchbot/benchbot/bench/result"
)

// A key on the wire must be longer than a stored one to be hidden, since hiding it changes what the model sees.
const shortestWireKey = 12

// redact hides secrets in all of a trial's text. It writes through to the trial's transcript.
func (s *Suite) redact(trial result.Trial) result.Trial {
	texts := []*string{&trial.Error, &trial.FinalResponse}
	for i := range trial.Served {
		texts = append(texts, &trial.Served[i])
	}
	for i := range trial.Flags {
		texts = append(texts, &trial.Flags[i].Message)
	}
	if t := trial.Transcript; t != nil {
		texts = append(texts, &t.System, &t.Prompt)
		for i := range t.Tools {
			texts = append(texts, &t.Tools[i].Name, &t.Tools[i].Description, &t.Tools[i].Schema)
		}
		for i := range t.Steps {
			texts = append(texts, &t.Steps[i].Tool, &t.Steps[i].Arguments, &t.Steps[i].Text)
		}
	}
	for _, text := range texts {
		*text = s.secrets.Hide(*text)
	}
	return trial
}

func (s *Suite) redactError(err error) error {
	if err != nil {
		if hidden := s.secrets.Hide(err.Error()); hidden != err.Error() {
			return errors.New(hidden)
		}
	}
	return err
}
