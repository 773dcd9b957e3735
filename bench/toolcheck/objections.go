package toolcheck

import (
	"context"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// The checks of interface/stdout and interface/results, which any case may make.
const (
	cleanStdout  = "clean_stdout"
	validResults = "valid_results"
)

// addObjections fails a trial for a stray line or a bad result in its own calls. What the survey sees too
// is left to the interface cases, or one logging statement would fail hundreds of cases.
func (s *side) addObjections(ctx context.Context, trial *result.Trial, session *session) error {
	if session.server == nil {
		return nil
	}
	own := session.server.TakeObjections()
	if own.Stray == "" && len(own.Results) == 0 {
		return nil
	}
	survey, err := s.surveyed(ctx)
	if err != nil {
		return err
	}
	if own.Stray != "" && survey.objections.Stray == "" {
		trial.Checks = append(trial.Checks, result.Check{Name: cleanStdout, Detail: own.Stray})
	}
	maps.DeleteFunc(own.Results, func(tool, _ string) bool { return survey.objections.Results[tool] != "" })
	if len(own.Results) > 0 {
		trial.Checks = append(trial.Checks, checkOf(validResults, sentencesOf(own.Results)))
	}
	return nil
}

// mirrorObjections gives the side that had no objection the same check, passed. Only a check that both
// sides made can break, and making these in every trial would lift the score of one that fails all others.
func mirrorObjections(base, head *result.Trial) {
	for _, name := range []string{cleanStdout, validResults} {
		if checkNamed(base, name) == nil && checkNamed(head, name) == nil {
			continue
		}
		for _, trial := range []*result.Trial{base, head} {
			if len(trial.Checks) > 0 && checkNamed(trial, name) == nil {
				trial.Checks = append(trial.Checks, result.Check{Name: name, Passed: true})
			}
		}
	}
}

func checkNamed(trial *result.Trial, name string) *result.Check {
	at := slices.IndexFunc(trial.Checks, func(check result.Check) bool { return check.Name == name })
	if at < 0 {
		return nil
	}
	return &trial.Checks[at]
}
