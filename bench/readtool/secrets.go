package readtool

import (
	"errors"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/mask"
	"github.com/benchbot/benchbot/internal/result"
	"github.com/benchbot/benchbot/internal/subject"
)

// Shorter values are words such as "true" or "dummy", and hiding them would garble other text.
const (
	shortestStoredKey = 6
	shortestKept      = 8
	shortestWireKey   = 12
)

var githubTokens = []string{"GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN"}

// keyIn drops the line end that a pasted secret often has.
func keyIn(host subject.Host, name string) string { return strings.TrimSpace(host.Getenv(name)) }

func addSecrets(values map[string]string, host subject.Host, names []string, shortest int) {
	for _, name := range names {
		if value := keyIn(host, name); len(value) >= shortest {
			values[name] = value
		}
	}
}

// wireSecrets are kept from providers and agents.
func wireSecrets(cfg *config.Config, host subject.Host) mask.Mask {
	values := map[string]string{}
	addSecrets(values, host, cfg.KeyNames(), shortestWireKey)
	addSecrets(values, host, githubTokens, shortestWireKey)
	return mask.New(values)
}

// storedSecrets are kept out of trials and errors.
func storedSecrets(cfg *config.Config, host subject.Host) mask.Mask {
	values := map[string]string{}
	addSecrets(values, host, cfg.KeyNames(), shortestStoredKey)
	addSecrets(values, host, githubTokens, shortestStoredKey)
	addSecrets(values, host, cfg.KeepEnv, shortestKept)
	return mask.New(values)
}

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
