package surface

import (
	"context"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/check"
)

// Objections gives the failed checks for a stray line or a bad result in the session's calls since it was last asked.
// What the survey sees too is left to the interface cases, or one logging statement would fail hundreds of cases.
// A survey may be made for that, in the folders of a session that was opened alone.
func (r *Runner) Objections(ctx context.Context, side *live.Side, session *live.Session) (check.List, error) {
	if session.Server == nil {
		return nil, nil
	}
	own := session.Server.TakeObjections()
	if own.Stray == "" && len(own.Results) == 0 {
		return nil, nil
	}
	survey, err := r.surveyed(ctx, side)
	if err != nil {
		return nil, err
	}
	var failed check.List
	if own.Stray != "" && survey.objections.Stray == "" {
		failed.Add(stdoutCase.check.Outcome(own.Stray))
	}
	if results := facts(own.Results).without(survey.objections.Results); len(results) > 0 {
		failed.Add(resultsCase.check.OutcomeOf(results.sentences()))
	}
	return failed, nil
}

// SeesStrayLines reports whether the survey's calls bring out a line on stdout, which interface/stdout then reports.
func (r *Runner) SeesStrayLines(ctx context.Context, side *live.Side) (bool, error) {
	survey, err := r.surveyed(ctx, side)
	return err == nil && survey.objections.Stray != "", err
}
