// Package cause says which changes seem to have one cause.
//
// One fault often shows in dozens of cases. Package bench uses a cause twice: it repeats only the first few cases that
// have it, and it stores all their changes as one finding. Package summary words the findings.
package cause

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// OfCheck is the cause of a check that broke or was mended, in a case with that first difference, which may be nil.
func OfCheck(check string, difference *result.Difference) result.Cause {
	cause := result.Cause{Kind: result.SameCheck, Name: check}
	// A crash, or the loss of a tool, shows in calls of any tool.
	if check == result.CheckFinishes || check == result.CheckApplies {
		return cause
	}
	if difference != nil && difference.Kind == result.InToolResult {
		cause.Tool, _, _ = strings.Cut(difference.Where, " ")
	}
	return cause
}

// OfMetric is the cause of a metric that moved in many cases.
func OfMetric(spec result.MetricSpec) result.Cause {
	if spec.IsTime() {
		return result.Cause{Kind: result.AnyTime}
	}
	return result.Cause{Kind: result.SameMetric, Name: string(spec.Name)}
}

// OfDiff is the cause that a first difference points to: its diff without the context. With no diff, it has no name.
func OfDiff(difference *result.Difference) result.Cause {
	cause := result.Cause{Kind: result.SameDiff}
	if difference != nil {
		isContext := func(line string) bool { return line[0] == ' ' }
		cause.Name = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(difference.Diff)), isContext), "")
	}
	return cause
}

// causes lists what the change may have in common with others, the most telling first.
func (c *change) causes() []result.Cause {
	metric := OfMetric(c.spec)
	var diff []result.Cause
	if seen := OfDiff(c.row.Difference); seen.Name != "" {
		diff = append(diff, seen)
	}
	if c.spec.Overhead {
		return append(diff, metric)
	}
	if c.isTotal() || c.WithTotal || c.broad && !c.isScore {
		return []result.Cause{metric}
	}
	ownCase := result.Cause{Kind: result.SameCase, Name: c.row.Case}
	if c.spec.IsTime() {
		return []result.Cause{metric, ownCase} // text does not explain a time
	}
	var causes []result.Cause
	for _, check := range c.row.Checks {
		if c.isScore && check.Went(c.Status) {
			causes = append(causes, OfCheck(check.Name, c.row.Difference))
		}
	}
	causes = append(append(causes, diff...), ownCase)
	if c.description != "" {
		causes = append(causes, result.Cause{Kind: result.SameDescription, Name: c.description})
	}
	return causes
}
