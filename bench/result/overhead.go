package result

import (
	"maps"
	"slices"
)

// Comparable takes one cell's trials from labels, and returns them without the costs that cannot be compared.
//
// With no model, a trial that lacks an overhead has counted it in its other costs of that unit. Beside a trial
// that keeps the overhead apart, those would show a false change. A trial that loses a cost is copied.
func (s SuiteSpec) Comparable(variant string, trials []*Trial) []*Trial {
	if s.UsesModel(variant) {
		return trials
	}
	trials = slices.Clone(trials)
	for _, overhead := range s.Metrics {
		keepsApart := func(trial *Trial) bool {
			_, has := trial.Values[overhead.Name]
			return has
		}
		if !overhead.Overhead || !slices.ContainsFunc(trials, keepsApart) {
			continue
		}
		for i, trial := range trials {
			if !keepsApart(trial) {
				trials[i] = s.withoutUnit(*trial, overhead.Unit)
			}
		}
	}
	return trials
}

func (s SuiteSpec) withoutUnit(trial Trial, unit Unit) *Trial {
	trial.Values = maps.Clone(trial.Values)
	for _, spec := range s.Metrics {
		if spec.Unit == unit {
			delete(trial.Values, spec.Name)
		}
	}
	return &trial
}
