package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// Judge turns a run's pairs into its report. It needs nothing else, so any report can be made again.
// A run that does not describe its suites gets the verdict Error.
func Judge(run result.Run, pairs []result.Pair) *result.Report {
	run = judgeable(run)
	cells := assess(run, pairs)
	report, groups := tabulate(run, cells, (*cell).compare)
	alpha := pooledAlpha
	if run.Shard.Count > 1 {
		alpha = 0 // a total is tested once, when the shards are merged
	}
	judgeTotals(pooledTests(groups), alpha)
	for _, g := range groups {
		report.Sensitivity = append(report.Sensitivity, g.sensitivity(run)...)
	}
	report.Flags = append(report.Flags, unsteadyMachine(cells)...)
	conclude(report, run, groups)
	return report
}

// judgeable turns a run whose descriptions are missing or unsound into one that failed, and has no cells.
func judgeable(run result.Run) result.Run {
	if err := run.Suites.Check(run.Cells); err != nil {
		run.Cells, run.Suites, run.Error = nil, nil, err.Error()
	}
	return run
}

// tabulate makes the report's rows and totals.
func tabulate(run result.Run, cells []*cell, compare func(*cell, metric) result.Comparison) (*result.Report, []group) {
	report := &result.Report{
		Format: result.Format, Base: run.Base, Head: run.Head, Filter: run.Filter, Command: run.Command,
		Started: run.Started, Seconds: run.Seconds, Flags: append([]result.Flag{}, run.Flags...),
		Sensitivity: []result.Sensitivity{}, Cells: make([]result.Cell, len(cells)), Suites: run.Suites,
	}
	rows := map[*cell]*result.Cell{}
	for i, c := range cells {
		row := &report.Cells[i]
		*row = result.Cell{CellID: c.CellID, Pairs: len(c.usable), Stages: c.stages()}
		row.Metrics = map[result.Metric]result.Comparison{}
		for _, spec := range c.metrics {
			row.Metrics[spec.Name] = compare(c, spec)
		}
		rows[c] = row
		c.addCounts(report)
	}
	members := lists.GroupBy(cells, (*cell).Total)
	report.Totals = make([]result.Cell, len(members))
	groups := make([]group, len(members))
	for i := range groups {
		groups[i] = group{cells: members[i], total: &report.Totals[i]}
		for _, c := range members[i] {
			groups[i].rows = append(groups[i].rows, rows[c])
		}
		groups[i].sumUp()
	}
	return report, groups
}

func (c *cell) addCounts(report *result.Report) {
	if c.appliesToNeither() {
		report.Coverage.NotApplicable++
	} else {
		report.Coverage.Planned += c.Reps
		report.Coverage.Usable += c.usableInScreen()
	}
	for _, pair := range c.pairs {
		if pair.Phase != result.Screen {
			report.Coverage.Extra++
		}
		for _, side := range bothSides {
			if trial := pair.Trial(side); trial != nil {
				report.Usage.Add(trial.Usage)
			}
		}
	}
}

func (c *cell) usableInScreen() (count int) {
	for _, pair := range c.usable {
		if pair.Phase == result.Screen {
			count++
		}
	}
	return count
}

// conclude adds each cell's flags and explanation, and gives the verdict.
func conclude(report *result.Report, run result.Run, groups []group) {
	var cells []*cell
	for _, g := range groups {
		for i, c := range g.cells {
			g.rows[i].Checks = c.compareChecks(g.rows[i])
			g.rows[i].Flags = c.flags(g.rows[i])
			if c.needsExplaining(g.rows[i]) {
				g.rows[i].Difference = c.explanation()
			}
		}
		cells = append(cells, g.cells...)
	}
	// A case that one label lacks has no repetitions, and says nothing of the others'.
	tooFew := func(c *cell) bool { return c.Reps > 0 && c.Reps < minReps && !c.suite.Scripted }
	if slices.ContainsFunc(cells, tooFew) {
		report.Flags = append(report.Flags, result.Flag{Code: result.TooFewReps,
			Message: fmt.Sprintf("fewer than %d repetitions never give better or worse", minReps)})
	}

	better, worse := anyStatus(report, result.Better), anyStatus(report, result.Worse)
	failure, doubt := cmp.Or(run.Error, whyNothingMeasured(run, cells)), whyInconclusive(report, groups)
	switch {
	case failure != "":
		report.Verdict, report.Reason = result.Error, failure
	case worse && better:
		report.Verdict = result.Mixed
	case worse:
		report.Verdict = result.Regressed
	case better && !result.HasFlag(report.Flags, result.ShardMissing): // it may hold a loss
		report.Verdict = result.Improved
	case doubt != "":
		report.Verdict, report.Reason = result.Inconclusive, doubt
	default:
		report.Verdict = result.NoChange
	}
}

// needsExplaining reports whether the row gets a first difference. Text does not explain a move in latency alone.
func (c *cell) needsExplaining(row *result.Cell) bool {
	if result.HasFlag(row.Flags, result.Changed) {
		return true
	}
	unresolved := c.suite.Transcripts && result.HasFlag(row.Flags, result.Unresolved)
	return slices.ContainsFunc(c.metrics, func(spec metric) bool {
		comparison := row.Metrics[spec.Name]
		return !spec.Latency && (comparison.Status.Moved() || comparison.WithTotal || unresolved)
	})
}

func anyStatus(report *result.Report, status result.Status) bool {
	for _, row := range slices.Concat(report.Cells, report.Totals) {
		for _, comparison := range row.Metrics {
			if comparison.Status == status {
				return true
			}
		}
	}
	return false
}

// whyNothingMeasured keeps a run in which nothing worked from passing as unchanged.
func whyNothingMeasured(run result.Run, cells []*cell) string {
	if run.Shard.Count > 1 && len(cells) == 0 {
		return "" // it was dealt only cases that do not apply to the subject
	}
	if !slices.ContainsFunc(cells, func(c *cell) bool { return len(c.pairs) > 0 }) {
		return cmp.Or(prefixed("nothing ran: ", flagMessage(run.Flags, result.CutShort)), "nothing ran")
	}
	if run.Shard.Count > 1 {
		return "" // its few cells may be just the ones that fail
	}
	for _, members := range lists.GroupBy(cells, (*cell).Total) {
		var trials []*result.Trial
		for _, c := range members {
			trials = append(append(trials, c.trials[result.Head]...), c.trials[result.Base]...)
		}
		if len(trials) > 0 && !slices.ContainsFunc(trials, func(t *result.Trial) bool { return t.Error == "" }) {
			return fmt.Sprintf("every %s trial (%s) failed: %s", members[0].Suite, members[0].Variant, trials[0].Error)
		}
	}
	return ""
}

// whyInconclusive gives the gravest doubt: a part that was not run, then thin coverage, then any other blocking flag.
func whyInconclusive(report *result.Report, groups []group) string {
	if thin := thinCoverage(groups); thin != "" && !result.IsPartial(report.Flags) {
		return thin
	}
	for _, flag := range result.FlagSpecs() {
		if flag.Effect == result.Warning {
			continue
		}
		if result.HasFlag(report.Flags, flag.Code) {
			return cmp.Or(flagMessage(report.Flags, flag.Code), flag.Meaning)
		}
		for _, row := range slices.Concat(report.Cells, report.Totals) {
			if result.HasFlag(row.Flags, flag.Code) {
				return fmt.Sprintf("%s: %s", row.CellID, flagMessage(row.Flags, flag.Code))
			}
		}
	}
	return ""
}

// thinCoverage names a total with too few usable pairs. Over the whole run, hundreds
// of free pairs would hide a model that never answered.
func thinCoverage(groups []group) string {
	for _, g := range groups {
		usable, planned := 0, 0
		for _, c := range g.cells {
			usable += c.usableInScreen()
			planned += c.Reps
		}
		if float64(usable) < minCoverage*float64(planned) {
			name := strings.TrimSuffix(g.total.Suite+" ("+g.total.Variant+")", " ()")
			return fmt.Sprintf("only %d of %d pairs were usable for %s", usable, planned, name)
		}
	}
	return ""
}

func flagMessage(flags []result.Flag, code result.FlagCode) string {
	for _, flag := range flags {
		if flag.Code == code {
			return flag.Message
		}
	}
	return ""
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
