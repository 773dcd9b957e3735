package result

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Acceptance is a change for the worse, and how large it was. With By set, someone has said that it is intended.
type Acceptance struct {
	CellID
	Metric Metric `json:"metric"`
	// Least and Most are the ends of the change's 95% interval, counted towards worse: in points
	// for a share, and otherwise relative. Both are 0 where a cost rose from nothing.
	Least float64 `json:"least,omitempty"`
	Most  float64 `json:"most,omitempty"`
	// Rise is the distance between the two figures of a cost.
	Rise float64 `json:"rise,omitempty"`
	// Checks names the checks that broke.
	Checks []string `json:"checks,omitempty"`
	// Breaks has a digest of each separate thing that broke, as in Cell.
	Breaks []string `json:"breaks,omitempty"`
	// Cost says that the metric is not a share.
	Cost bool `json:"cost,omitempty"`

	Accepted
}

// Accepted says who accepted a change, and why.
type Accepted struct {
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Covers reports whether a change is of the same cell and metric, has no other break, and is no larger. A noisy
// change is larger only when its interval lies beyond the accepted one, or every new run could turn it red.
func (a Acceptance) Covers(change Acceptance) bool {
	const rounding = 1e-6
	if a.CellID != change.CellID || a.Metric != change.Metric {
		return false
	}
	if !isSubset(change.Checks, a.Checks) {
		return false
	}
	if !isSubset(change.Breaks, a.Breaks) && !slices.Equal(Condense(change.Breaks), Condense(a.Breaks)) {
		return false
	}
	if !change.Cost {
		return change.Least <= a.Most+rounding
	}
	// The same added wait is a larger share of a faster machine's time, so either measure will do.
	relative := change.Most > 0 && 1+change.Least <= (1+a.Most)*(1+Band)
	return relative || change.Rise <= a.Rise*(1+Band)
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(item string) bool { return !slices.Contains(whole, item) })
}

// Digest names a break by its words. It is short, since a comment holds thousands, and need
// only differ from the few others of its own case.
func Digest(words ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", words))
	return hex.EncodeToString(sum[:4])
}

// Condense makes one digest of several, to save room. It covers exactly those breaks, and not fewer of them.
func Condense(breaks []string) []string {
	if len(breaks) <= 1 {
		return breaks
	}
	return []string{Digest(slices.Sorted(slices.Values(breaks))...)}
}

// Acceptable lists the changes that could be accepted: every metric that is worse, or that moved with a total that is.
func (r *Report) Acceptable() []Acceptance {
	var changes []Acceptance
	totals := map[CellID]Cell{}
	for _, total := range r.Totals {
		totals[total.CellID] = total
	}
	for _, cell := range slices.Concat(r.Cells, r.Totals) {
		suite, _ := r.Suites.Find(cell.Suite)
		for _, spec := range append(slices.Clone(suite.Metrics), CrashRateSpec()) {
			comparison := cell.Metrics[spec.Name]
			withWorse := comparison.WithTotal && totals[cell.Total()].Metrics[spec.Name].Status == Worse
			if comparison.Status != Worse && !withWorse {
				continue
			}
			change := comparison.size(spec)
			change.CellID, change.Metric = cell.CellID, spec.Name
			if spec.Name == suite.Score {
				change.Breaks = cell.Breaks
			}
			for _, check := range cell.Checks {
				if check.Status == Worse && spec.Name == suite.Score {
					change.Checks = append(change.Checks, check.Name)
				}
			}
			changes = append(changes, change)
		}
	}
	return changes
}

func (c Comparison) size(spec MetricSpec) Acceptance {
	size := Acceptance{Cost: spec.Unit != Share}
	worse := 1.0
	if spec.HigherIsBetter() {
		worse = -1
	}
	short := func(x float64) float64 { return math.Round(x*1e6) / 1e6 }
	switch {
	case c.Interval != nil:
		low, high := short(worse*c.Interval[0]), short(worse*c.Interval[1])
		size.Least, size.Most = min(low, high), max(low, high)
	case c.Change != nil:
		size.Least, size.Most = short(worse**c.Change), short(worse**c.Change)
	}
	if size.Cost && c.Base != nil && c.Head != nil {
		size.Rise = short(worse * (*c.Head - *c.Base))
	}
	return size
}

// SelectAcceptable keeps the changes that the names ask for. A name is "all", a case, a glob of cases or a
// metric. A total goes with its cases when all are named. A name that matches nothing is an error.
func SelectAcceptable(changes []Acceptance, names []string) ([]Acceptance, error) {
	var selected []Acceptance
	for _, change := range changes {
		named := func(f Acceptance) bool { return slices.ContainsFunc(names, f.Matches) }
		parts := change.PartsIn(changes)
		allPartsNamed := len(parts) > 0 && !slices.ContainsFunc(parts, func(f Acceptance) bool { return !named(f) })
		if named(change) || allPartsNamed {
			selected = append(selected, change)
		}
	}
	for _, name := range names {
		if name != AllCases && !slices.ContainsFunc(changes, func(f Acceptance) bool { return f.Matches(name) }) {
			return selected, fmt.Errorf("%.80q did not get worse; %s", name, choices(changes))
		}
	}
	return selected, nil
}

// Matches reports whether a name given to SelectAcceptable asks for this change.
func (a Acceptance) Matches(name string) bool {
	matched, _ := doublestar.Match(name, a.Case)                                   // a bad glob matches nothing
	matched = matched || name == FamilyOf(a.Case) && strings.Contains(a.Case, "/") // a tool's name may hold slashes
	return name == AllCases || name == a.Case || name == string(a.Metric) || matched && a.Case != AllCases
}

// PartsIn returns, for a total, the changes of its cases on the same metric.
func (a Acceptance) PartsIn(changes []Acceptance) []Acceptance {
	if a.Case != AllCases {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(changes), func(f Acceptance) bool {
		return f.Case == AllCases || f.Total() != a.CellID || f.Metric != a.Metric
	})
}

func choices(changes []Acceptance) string {
	const most = 10
	var names []string
	for _, change := range changes {
		name := change.Case
		if name == AllCases {
			name = string(change.Metric)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "nothing did"
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return "choose all, or from " + strings.Join(names, ", ")
}

// AllAccepted reports whether something is worse, and all of it has been accepted.
func (r *Report) AllAccepted() bool {
	for _, cell := range slices.Concat(r.Cells, r.Totals) {
		for _, comparison := range cell.Metrics {
			if comparison.Status == Worse && comparison.Accepted == nil {
				return false
			}
		}
	}
	return r.Verdict == Regressed || r.Verdict == Mixed
}
