package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/cause"
	"github.com/benchbot/benchbot/internal/lists"
)

// finding is a result.Finding with the readings of its changes.
type finding struct {
	status   result.Status
	readings []reading // the one that stands for it first
}

func (f finding) lead() reading { return f.readings[0] }

// cases returns a cell for each case of the finding, the lead's first.
func (f finding) cases() []*cell {
	var cells []*cell
	for _, same := range lists.GroupBy(f.readings, func(r reading) [2]string { return [2]string{r.cell.Suite, r.cell.Case} }) {
		if !same[0].cell.isTotal() {
			cells = append(cells, same[0].cell)
		}
	}
	return cells
}

// accepted returns the acceptance of a finding, which needs one for each reading that is worse.
func (f finding) accepted() (accepted *result.Accepted) {
	for _, r := range f.readings {
		if r.Status == result.Worse && r.Accepted == nil {
			return nil
		}
		accepted = cmp.Or(accepted, r.Accepted)
	}
	return accepted
}

// storedFindings returns the judge's findings, if they list exactly what moved. Otherwise it asks as the judge does,
// since a report may be stored without findings, or edited, and a change that no finding lists would be miscounted or hidden.
func storedFindings(report result.Report) []result.Finding {
	report.Suites = first(report.Suites, mostSuites)
	fresh := cause.Findings(&report)
	if maps.Equal(statusOfChanges(report.Findings), statusOfChanges(fresh)) {
		return report.Findings
	}
	return fresh
}

func statusOfChanges(findings []result.Finding) map[result.Change]result.Status {
	statuses := map[result.Change]result.Status{}
	for _, f := range findings {
		for _, change := range f.Changes {
			statuses[change] = f.Status
		}
	}
	return statuses
}

// arrange gives the findings of one status their readings, and puts them in order. What is still to be dealt
// with comes first, then what stopped working before what costs more, then the large before the small.
func arrange(stored []result.Finding, shifts []shift, status result.Status) []finding {
	findingOf := map[result.Change]*result.Finding{}
	for i := range stored {
		for _, change := range stored[i].Changes {
			findingOf[change] = &stored[i]
		}
	}
	var all []reading
	for _, s := range shifts {
		if s.status != status {
			continue
		}
		all = append(append(all, s.confirmed...), s.carried...)
		if s.total != nil && findingOf[s.total.id()] != nil {
			all = append(all, *s.total)
		}
	}
	var findings []finding
	for _, readings := range lists.GroupBy(all, func(r reading) *result.Finding { return findingOf[r.id()] }) {
		slices.SortStableFunc(readings, standsBefore)
		findings = append(findings, finding{status, readings})
	}
	slices.SortStableFunc(findings, func(a, b finding) int {
		x, y := a.lead(), b.lead()
		return cmp.Or(
			trueFirst(a.accepted() == nil, b.accepted() == nil),
			trueFirst(x.spec.Unit == result.Share, y.spec.Unit == result.Share),
			cmp.Compare(b.weight(), a.weight()),
		)
	})
	return findings
}

// weight orders findings: for a score how much stopped working, and for a cost the largest change.
func (f finding) weight() (weight float64) {
	for _, r := range f.readings {
		if f.lead().spec.Unit != result.Share {
			weight = max(weight, r.size())
		} else if r.spec.Unit == result.Share {
			weight += min(1, r.size())
		}
	}
	return weight
}

// standsBefore puts first the reading that best shows a finding: a score before a cost, the wait before
// other times, a total before its cases, one with a check or a call to show, the largest change, then the simplest call.
func standsBefore(a, b reading) int {
	return cmp.Or(
		trueFirst(a.Status.Moved(), b.Status.Moved()),
		trueFirst(a.isScore(), b.isScore()),
		trueFirst(a.spec.Latency, b.spec.Latency),
		trueFirst(a.cell.isTotal(), b.cell.isTotal()),
		trueFirst(len(a.cell.Checks) > 0, len(b.cell.Checks) > 0),
		trueFirst(a.cell.Difference != nil, b.cell.Difference != nil),
		cmp.Compare(b.size(), a.size()),
		cmp.Compare(a.cell.callLength(), b.cell.callLength()),
	)
}

func (c *cell) callLength() int { return len(cmp.Or(c.Difference, &result.Difference{}).Where) }

// checksThatAre returns the cell's checks of that status.
func (c *cell) checksThatAre(status result.Status) []result.CheckComparison {
	const mostChecks = 64
	return slices.DeleteFunc(slices.Clone(first(c.Checks, mostChecks)), func(check result.CheckComparison) bool {
		return !check.Went(status)
	})
}
