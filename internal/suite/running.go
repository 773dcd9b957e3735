package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
)

// Running is an Instance with what every suite needs around it: its pairs are compared, and its secrets hidden.
type Running struct {
	Instance
	rules      check.Rules
	volatile   []string
	secrets    secrets.Set
	vocabulary []string
	realNames  map[string]string // of the found cases whose names hold a secret, by the name that is shown
}

// Start opens the suite on the setup's sides. It runs nothing before Prepare.
func (d Definition) Start(setup subject.Setup) (*Running, error) {
	instance, err := d.Open(setup)
	if err != nil {
		return nil, err
	}
	checkout, hasHead := setup.Sides[result.Head]
	if !hasHead {
		checkout = setup.Sides[result.Base]
	}
	cfg := checkout.Config
	return &Running{
		Instance: instance, rules: d.rules(), volatile: cfg.Volatile,
		secrets: setup.Host.TrialSecrets(cfg), vocabulary: d.Vocabulary,
	}, nil
}

func (d Definition) rules() check.Rules {
	return check.Rules{Checks: d.Checks, Score: d.Spec(Plan{}).Score, Decide: d.Decide}
}

// Prepare gets the suite ready for these cells.
func (r *Running) Prepare(ctx context.Context, cells []result.CellID) error {
	if err := r.Instance.Prepare(ctx, cells); err != nil {
		return r.secrets.HideInError(err)
	}
	r.realNames = map[string]string{}
	for _, name := range r.Instance.Outlook().Found {
		if shown := r.shownName(name); shown != name {
			r.realNames[shown] = name
		}
	}
	return nil
}

// Outlook hides the secrets in the names of the found cases, which the subject chose and the run stores.
func (r *Running) Outlook() Outlook {
	outlook := r.Instance.Outlook()
	outlook.Found = lists.Keys(outlook.Found, r.shownName)
	return outlook
}

func (r *Running) shownName(found string) string {
	group := found[:strings.Index(found, "/")+1]
	return group + r.secrets.Hide(found[len(group):])
}

// withRealNames undoes in a request what Outlook has hidden.
func (r *Running) withRealNames(request bench.Request) bench.Request {
	if len(r.realNames) == 0 {
		return request
	}
	restore := func(id result.CellID) result.CellID {
		id.Case = cmp.Or(r.realNames[id.Case], id.Case)
		return id
	}
	request.Cell, request.Next = restore(request.Cell), lists.Keys(request.Next, restore)
	return request
}

// RunPair runs the trials and compares them. It hides the secrets last, so that no suite can store one.
func (r *Running) RunPair(ctx context.Context, request bench.Request) ([]result.Trial, error) {
	trials, err := r.Instance.RunPair(ctx, r.withRealNames(request))
	if err == nil && len(r.rules.Checks) > 0 && !request.TimeOnly {
		err = check.Compare(r.rules, check.Sides{
			Cell: request.Cell, Volatile: r.volatile,
			Base: trialOf(result.Base, request.Order, trials), Head: trialOf(result.Head, request.Order, trials),
		})
	}
	for i := range trials {
		r.secrets.HideInTrial(&trials[i], r.vocabulary...)
	}
	return trials, r.secrets.HideInError(err)
}

func trialOf(side result.Side, order []result.Side, trials []result.Trial) []*result.Trial {
	at := slices.Index(order, side)
	if at < 0 || at >= len(trials) {
		return nil
	}
	return []*result.Trial{&trials[at]}
}

// CompareLabels compares the trials of one cell whose sides were measured apart, as RunPair compares a pair's.
// A side that had no handler for the case comes as blank trials with the flag result.EventsSkipped,
// and a base that lacks a family's member as blank trials with result.NotApplicable.
func (d Definition) CompareLabels(run result.Run, cell result.CellID, base, head []*result.Trial) error {
	if len(d.Checks) == 0 {
		return nil
	}
	return check.Compare(d.rules(), check.Sides{Cell: cell, Base: base, Head: head, Volatile: run.Volatile})
}
