package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// Accept is the last step of judging: it marks each change for the worse that an acceptance covers.
// Statuses and the verdict stay. Acceptances are no part of a run, so whoever measured it cannot supply them.
func Accept(report *result.Report, acceptances []result.Acceptance) {
	rows := map[result.CellID]result.Cell{}
	for _, row := range slices.Concat(report.Cells, report.Totals) {
		rows[row.CellID] = row
	}
	findings := report.Findings() // cases come before their totals
	for _, finding := range findings {
		var accepted *result.Accepted
		for _, acceptance := range acceptances {
			if acceptance.Covers(finding) {
				accepted = &acceptance.Accepted
			}
		}
		if accepted == nil {
			accepted = acceptedThroughParts(finding.PartsIn(findings), rows)
		}
		comparison := rows[finding.CellID].Metrics[finding.Metric]
		comparison.Accepted = accepted
		rows[finding.CellID].Metrics[finding.Metric] = comparison
	}
}

// acceptedThroughParts accepts a total when all the cases that moved it are accepted.
func acceptedThroughParts(parts []result.Acceptance, rows map[result.CellID]result.Cell) (accepted *result.Accepted) {
	for _, part := range parts {
		accepted = rows[part.CellID].Metrics[part.Metric].Accepted
		if accepted == nil {
			return nil
		}
	}
	return accepted
}
