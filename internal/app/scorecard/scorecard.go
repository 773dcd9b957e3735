// Package scorecard counts what each of several labels passes, and keeps the call behind each failure.
//
// It gives no verdict: package bench does that. Package summary words the result.
package scorecard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/stats"
)

// Label is a label's cells, in the order of its plan, and their trials.
type Label struct {
	Cells  []result.CellID
	Trials map[result.CellID][]*result.Trial
}

// Rows returns the rows of a scorecard: by suite, the groups of scripted cases, each other case, and each overhead.
func Rows(suites result.Suites, labels []Label) ([]result.ScorecardRow, error) {
	var cells []result.CellID
	for _, label := range labels {
		cells = append(cells, label.Cells...)
	}
	var rows []result.ScorecardRow
	for _, variant := range lists.GroupBy(lists.Unique(cells), result.CellID.Total) {
		suite, err := suites.Find(variant[0].Suite)
		if err != nil {
			return nil, err
		}
		for _, members := range lists.GroupBy(variant, func(id result.CellID) result.CellID { return rowOf(suite, id) }) {
			id := rowOf(suite, members[0])
			row := result.ScorecardRow{CellID: id, Group: id != members[0]}
			for _, label := range labels {
				row.Marks = append(row.Marks, label.mark(suite, members, row.Group, labels))
			}
			rows = append(rows, row)
		}
		for _, metric := range suite.Metrics {
			if metric.Overhead {
				rows = append(rows, overheadRow(metric.Name, variant, labels))
			}
		}
	}
	isBlank := func(row result.ScorecardRow) bool {
		return !slices.ContainsFunc(row.Marks, func(mark result.Mark) bool { return mark.Cases > 0 || mark.Tokens != nil })
	}
	return slices.DeleteFunc(rows, isBlank), nil
}

// rowOf names a cell's row. A scripted case such as edit/crlf counts under edit.
func rowOf(suite result.SuiteSpec, id result.CellID) result.CellID {
	if suite.IsScripted(id.Case) {
		id.Case, _, _ = strings.Cut(id.Case, "/")
	}
	return id
}

func overheadRow(metric result.Metric, cells []result.CellID, labels []Label) result.ScorecardRow {
	row := result.ScorecardRow{CellID: cells[0].Total(), Overhead: metric}
	for _, label := range labels {
		var trials []*result.Trial
		for _, cell := range cells {
			trials = append(trials, label.Trials[cell]...)
		}
		row.Marks = append(row.Marks, result.Mark{Tokens: mean(trials, metric)})
	}
	return row
}

func (l Label) mark(suite result.SuiteSpec, cells []result.CellID, group bool, all []Label) result.Mark {
	var mark result.Mark
	for _, cell := range cells {
		trials := l.scoredTrials(suite, cell)
		if len(trials) == 0 {
			continue
		}
		// Two labels' comparison holds an optional check against the one that lacks it, and so does this.
		isFailure := func(check result.Check) bool {
			holds := func(other Label) bool { return alwaysHolds(other.scoredTrials(suite, cell), check.Name) }
			return !check.Choice && (!check.Optional || slices.ContainsFunc(all, holds))
		}
		failures, differences := evidenceIn(cell.Case, trials, suite.Score, isFailure)
		mark.Cases++
		mark.Failures = append(mark.Failures, failures...)
		if len(failures) == 0 { // a case that fails is not counted again as one that differs
			mark.Passed++
			mark.Differences = append(mark.Differences, differences...)
		}
		if !group {
			finished := slices.DeleteFunc(slices.Clone(trials), func(trial *result.Trial) bool { return trial.Error != "" })
			mark.Score, mark.Tokens = mean(trials, suite.Score), mean(finished, tokenMetric(suite))
		}
	}
	return mark
}

func (l Label) scoredTrials(suite result.SuiteSpec, cell result.CellID) []*result.Trial {
	return slices.DeleteFunc(slices.Clone(l.Trials[cell]), func(trial *result.Trial) bool {
		_, scored := trial.Values[suite.Score]
		return !scored || trial.ProviderFault || trial.TimeOnly
	})
}

// alwaysHolds reports whether every trial passes the check, and not as a design choice.
func alwaysHolds(trials []*result.Trial, name string) bool {
	passes := func(check result.Check) bool { return check.Name == name && check.Passed && !check.Choice }
	lacks := func(trial *result.Trial) bool { return !slices.ContainsFunc(trial.Checks, passes) }
	return len(trials) > 0 && !slices.ContainsFunc(trials, lacks)
}

// tokenMetric returns the metric that says what one case costs in tokens, if the suite has one.
func tokenMetric(suite result.SuiteSpec) result.Metric {
	for _, metric := range suite.Metrics {
		if metric.Unit == result.Tokens && metric.Decides && !metric.Overhead {
			return metric.Name
		}
	}
	return ""
}

func mean(trials []*result.Trial, metric result.Metric) *float64 {
	var values []float64
	for _, trial := range trials {
		if value, ok := trial.Values[metric]; ok {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	return new(stats.Mean(values))
}

// evidenceIn returns each check that did not hold in any of a case's trials, as first seen.
func evidenceIn(
	name string, trials []*result.Trial, score result.Metric, isFailure func(result.Check) bool,
) (failures, differences []result.Evidence) {
	for _, trial := range trials {
		for _, check := range unmetChecks(trial, score) {
			list := &differences
			if isFailure(check) {
				list = &failures
			}
			at := slices.IndexFunc(*list, func(seen result.Evidence) bool { return seen.Check == check.Name })
			if at >= 0 {
				(*list)[at].Failed++
				continue
			}
			*list = append(*list, result.Evidence{
				Case: name, Check: check.Name, Detail: check.Detail, Failed: 1, Trials: len(trials), Steps: stepsOf(trial, check),
			})
		}
	}
	return failures, differences
}

// unmetChecks stands a nameless check in for a trial that failed as a whole, or has only a score.
func unmetChecks(trial *result.Trial, score result.Metric) []result.Check {
	if trial.Error != "" || len(trial.Checks) == 0 && trial.Values[score] < 1 {
		return []result.Check{{Detail: trial.Error}}
	}
	return slices.DeleteFunc(slices.Clone(trial.Checks), func(check result.Check) bool { return check.Passed })
}

// stepsOf returns the step that the check names, or else the trial's first few.
func stepsOf(trial *result.Trial, check result.Check) []result.Step {
	const mostSteps = 6
	steps := cmp.Or(trial.Transcript, &result.Transcript{}).Steps
	if at := check.Step; at != nil && *at >= 0 && *at < len(steps) {
		return steps[*at : *at+1]
	}
	return steps[:min(len(steps), mostSteps)]
}

// Shorten keeps only as much of a trial's text as a scorecard shows.
func Shorten(trial *result.Trial) {
	const most = 600
	trial.FinalResponse, trial.Stored, trial.Output = "", "", ""
	if trial.Transcript == nil {
		return
	}
	trial.Transcript = &result.Transcript{Steps: trial.Transcript.Steps}
	for i := range trial.Transcript.Steps {
		step := &trial.Transcript.Steps[i]
		step.Arguments, step.Text = phrase.Clip(step.Arguments, most), phrase.Clip(step.Text, most)
	}
}
