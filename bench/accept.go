package bench

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/cause"
)

// Accept is the last step of judging: it marks each change for the worse that an acceptance covers.
// Statuses and the verdict stay. Acceptances are no part of a run, so whoever measured it cannot supply them.
func Accept(report *result.Report, acceptances []result.Acceptance) {
	rows := map[result.CellID]result.Cell{}
	for _, row := range slices.Concat(report.Cells, report.Totals) {
		rows[row.CellID] = row
	}
	losses := report.Acceptable() // cases come before their totals
	for _, loss := range losses {
		var accepted *result.Accepted
		for _, acceptance := range acceptances {
			if acceptance.Covers(loss) {
				accepted = &acceptance.Accepted
			}
		}
		parts := loss.PartsIn(losses)
		if accepted == nil {
			accepted = acceptedThroughParts(parts, rows)
		} else if hasOpenPart(parts, rows) {
			accepted = nil
		}
		comparison := rows[loss.CellID].Metrics[loss.Metric]
		comparison.Accepted = accepted
		rows[loss.CellID].Metrics[loss.Metric] = comparison
	}
	report.Findings = cause.Findings(report) // what is accepted is no longer one finding with what is not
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

// hasOpenPart reports whether a case is worse and not accepted. Its total is then another change, even at the same size.
func hasOpenPart(parts []result.Acceptance, rows map[result.CellID]result.Cell) bool {
	return slices.ContainsFunc(parts, func(part result.Acceptance) bool {
		comparison := rows[part.CellID].Metrics[part.Metric]
		return comparison.Status == result.Worse && comparison.Accepted == nil
	})
}
