package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// addWeakenings gives each loosened key of the config a row that got worse, in a suite of
// their own. Reports, the log and acceptances then treat it as they do any broken case.
func addWeakenings(report *result.Report, weakenings []result.Weakening) {
	if len(weakenings) == 0 {
		return
	}
	score := result.MetricSpec{
		Name: "strictness", Title: "strictness", Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true,
	}
	suite := result.SuiteSpec{
		Name: "config", Title: "The config", CaseNoun: "setting", WorsePhrase: "may check less than it did",
		Scripted: true, ScoredByChecks: true, Score: score.Name, Metrics: []result.MetricSpec{score},
		Checks: map[string]string{},
	}
	for _, weakening := range weakenings {
		suite.Checks[weakening.Key] = "The config checks at least as much as the target branch's"
		var flags flagList
		flags.addDetailed(result.CheckBroken, weakening.Key+" "+suite.WorsePhrase, weakening.Detail)
		report.Cells = append(report.Cells, result.Cell{
			CellID: result.CellID{Suite: suite.Name, Case: suite.Name + "/" + weakening.Key},
			Flags:  flags,
			// Nothing was measured, so there are no figures.
			Metrics: map[result.Metric]result.Comparison{score.Name: {Status: result.Worse}},
			Checks:  []result.CheckComparison{{Name: weakening.Key, Status: result.Worse, HeadFailures: 1, Detail: weakening.Detail}},
			Breaks:  weakening.Breaks,
		})
	}
	report.Suites = append(slices.Clip(report.Suites), suite)
}
