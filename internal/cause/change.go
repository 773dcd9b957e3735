package cause

import (
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// change is one metric of one cell or total that got worse or better, or moved with a total that did.
type change struct {
	result.Comparison
	row         *result.Cell
	spec        result.MetricSpec
	isScore     bool
	description string // of the case
	// broad says that its metric moved in so much of the suite that this is taken to have one cause.
	broad bool
	// derived marks a total that only follows from a few cases.
	derived bool
}

func (c *change) isTotal() bool { return c.row.Case == result.AllCases }

func (c *change) isOpen() bool { return c.Accepted == nil }

// changesOf lists the report's changes that went one way.
func changesOf(report *result.Report, status result.Status) (changes []*change) {
	totals := map[result.CellID]result.Cell{}
	for _, total := range report.Totals {
		totals[total.CellID] = total
	}
	rows := slices.Concat(report.Cells, report.Totals)
	for i, row := range rows {
		var moved []result.Metric
		for name, comparison := range row.Metrics {
			carried := comparison.WithTotal && !comparison.Status.Moved() && totals[row.Total()].Metrics[name].Status == status
			if comparison.Status == status || carried {
				moved = append(moved, name)
			}
		}
		slices.Sort(moved)
		for _, name := range moved {
			suite, _ := report.Suites.Find(row.Suite)
			spec, _ := suite.Metric(name)
			spec.Name = name // even if the suite does not describe it
			changes = append(changes, &change{
				Comparison: row.Metrics[name], row: &rows[i], spec: spec,
				isScore: name == suite.Score, description: suite.About(row.Case),
			})
		}
	}
	return changes
}

// fewCases is the most cases in which a cost may move and still be taken to have a cause in each.
const fewCases = 3

// markBreadth takes the changes of one metric in one suite, and marks those that are broad or derived.
func markBreadth(changes []*change) {
	ofCases := slices.DeleteFunc(slices.Clone(changes), (*change).isTotal)
	cases := len(lists.Keys(ofCases, func(c *change) string { return c.row.Case }))
	broad := cases > fewCases && !changes[0].isScore || hasTotalOfItsOwn(changes)
	anyCaseOpen := slices.ContainsFunc(ofCases, (*change).isOpen)
	for _, c := range changes {
		standsForMany := broad && cases != 1
		// A total that is still to be accepted, when its cases are, must not vanish.
		openAlone := c.isOpen() && !anyCaseOpen
		c.broad, c.derived = broad, c.isTotal() && !standsForMany && !openAlone
	}
}

// hasTotalOfItsOwn reports whether a total moved with no confirmed case, or carried unconfirmed ones along.
func hasTotalOfItsOwn(changes []*change) bool {
	byTotal := func(c *change) result.Change { return result.Change{CellID: c.row.Total(), Metric: c.spec.Name} }
	for _, ofTotal := range lists.GroupBy(changes, byTotal) {
		if len(ofTotal) == 1 && ofTotal[0].isTotal() {
			return true
		}
	}
	return slices.ContainsFunc(changes, func(c *change) bool { return !c.Status.Moved() })
}
