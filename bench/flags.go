package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

const (
	maxStageDrift = 0.2  // between the sum of a trial's stages and the metric that they split
	unsteadyAbove = 0.15 // the usual gap between a pair's two times, on the log scale
)

type flagList []result.Flag

func (l *flagList) add(code result.FlagCode, format string, args ...any) {
	*l = append(*l, result.Flag{Code: code, Message: fmt.Sprintf(format, args...)})
}

// addDetailed adds a flag whose message goes on with a detail, if there is one.
func (l *flagList) addDetailed(code result.FlagCode, cause, detail string) {
	*l = append(*l, result.Flag{Code: code, Message: cause + prefixed(": ", oneLine(detail)), Cause: cause})
}

// flagRows gives each row the judge's flags, and then those of its trials.
func (g group) flagRows() {
	said := map[result.Flag]bool{}
	for i, c := range g.cells {
		g.rows[i].Flags = append(c.addTrialFlags(c.flags(g.rows[i]), said), c.worthALook()...)
	}
}

// saidOnce are the flags that a wholly scripted suite may raise in hundreds of cases for one cause.
var saidOnce = []result.FlagCode{result.Listed, result.Unseen, result.NotCompared}

// addTrialFlags adds the first flag of each code, and of Listed each different one. said has those of earlier cells.
func (c *cell) addTrialFlags(flags []result.Flag, said map[result.Flag]bool) []result.Flag {
	for _, trial := range slices.Concat(c.trials[result.Head], c.trials[result.Base]) {
		for _, flag := range trial.Flags {
			isNew := !result.HasFlag(flags, flag.Code) || flag.Code == result.Listed && !slices.Contains(flags, flag)
			// The judge raises NotApplicable itself, once it has seen both sides.
			if !isNew || said[flag] || flag.Code == result.NotApplicable || flag.Code == result.WorthALook {
				continue
			}
			flags = append(flags, flag)
			said[flag] = c.sharesProcess && slices.Contains(saidOnce, flag.Code)
		}
	}
	return flags
}

// worthALook returns those flags of head's first trial that has any. A later one would repeat them, with other ids.
func (c *cell) worthALook() []result.Flag {
	isOther := func(flag result.Flag) bool { return flag.Code != result.WorthALook }
	for _, trial := range c.trials[result.Head] {
		if result.HasFlag(trial.Flags, result.WorthALook) {
			return slices.DeleteFunc(slices.Clone(trial.Flags), isOther)
		}
	}
	return nil
}

func (c *cell) flags(row *result.Cell) []result.Flag {
	flags := flagList{}
	c.flagFailures(&flags)
	c.flagChecks(&flags, row)
	if c.suite.Scripted {
		c.flagScripted(&flags, row)
	}
	for _, spec := range c.metrics {
		if spec.Decides {
			c.flagMetric(&flags, spec, row.Metrics[spec.Name])
		}
	}
	base, head := c.servedBy(result.Base), c.servedBy(result.Head)
	if base != head && base != "" && head != "" {
		flags.add(result.ServedDiffers, "base was served by %s, head by %s; pin the provider", base, head)
	}
	return flags
}

func (c *cell) flagFailures(flags *flagList) {
	for _, side := range bothSides {
		var errors []string
		outcome := "failed"
		for _, trial := range c.trials[side] {
			if trial.Error != "" {
				errors = append(errors, trial.Error)
			}
			if trial.Error != "" && !trial.TimeOnly {
				outcome = "failed and scored 0"
			}
		}
		if len(errors) > 0 {
			cause := fmt.Sprintf("%d of %d %s trials %s", len(errors), len(c.trials[side]), side, outcome)
			flags.addDetailed(result.Errored, cause, errors[0])
		}
	}
	var faults []string
	for _, pair := range c.pairs {
		if pair.HasProviderFault() {
			faults = append(faults, providerFaultOf(pair))
		}
	}
	if len(faults) > 0 {
		cause := fmt.Sprintf("%d of %d pairs were left out for the provider's fault", len(faults), len(c.pairs))
		flags.addDetailed(result.ProviderFault, cause, faults[0])
	}
}

func providerFaultOf(pair *result.Pair) string {
	for _, side := range bothSides {
		if trial := pair.Trial(side); trial != nil && trial.ProviderFault {
			return trial.Error
		}
	}
	return ""
}

func oneLine(text string) string { return clip(strings.Join(strings.Fields(text), " "), 0) }

func (c *cell) flagChecks(flags *flagList, row *result.Cell) {
	score := row.Metrics[c.suite.Score]
	for _, check := range row.Checks {
		switch {
		case check.Status == result.Worse:
			flags.addDetailed(result.CheckBroken, check.Name+" passes on base and fails on head", check.Detail)
		case check.Status == result.Same && !check.Choice:
			flags.addDetailed(result.AlreadyFailing, check.Name+" fails on both sides", check.Detail)
		}
	}
	bothZero := score.Base != nil && score.Head != nil && *score.Base == 0 && *score.Head == 0
	if bothZero && !c.suite.ScoredByChecks && !c.suite.Scripted {
		flags.add(result.AlreadyFailing, "the %s fails on both sides", cmp.Or(c.suite.CaseNoun, "case"))
	}
}

func (c *cell) flagMetric(flags *flagList, spec metric, comparison result.Comparison) {
	if comparison.Status == result.Unconfirmed && !comparison.WithTotal {
		flags.add(result.Noise, "%s moved past ±%.0f%% but was not confirmed", spec.Name, 100*spec.Threshold())
	}
	if a := c.assessmentOf(spec.Name); a != nil && a.status == result.Unknown {
		flags.addDetailed(result.Unresolved, string(spec.Name), a.note)
	}
	varies := func(side result.Side) bool { return !stats.Identical(c.values(side, spec)) }
	if spec.canBeExact() && slices.ContainsFunc(bothSides, varies) {
		flags.add(result.Nondeterministic,
			"%s varies between runs of one version, so it cannot be compared exactly", spec.Name)
	}
}

func (c *cell) servedBy(side result.Side) string {
	var names []string
	for _, trial := range c.trials[side] {
		names = append(names, trial.Served...)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
}

// stageDrift checks the subject's own account of its time against its own total.
func (g group) stageDrift() []result.Flag {
	var flags flagList
	whole := g.cells[0].suite.StagesOf
	for _, side := range bothSides {
		var ratios []float64
		for _, c := range g.cells {
			for _, trial := range c.trials[side] {
				sum := 0.0
				for _, ms := range trial.Stages {
					sum += ms
				}
				if trial.Values[whole] > 0 && len(trial.Stages) > 0 {
					ratios = append(ratios, sum/trial.Values[whole])
				}
			}
		}
		if len(ratios) > 0 && math.Abs(stats.Median(ratios)-1) > maxStageDrift {
			flags.add(result.StageDrift, "%s's stages sum to %.0f%% of its %s, so its breakdown is untrustworthy",
				side, 100*stats.Median(ratios), whole)
		}
	}
	return flags
}

// unsteadyMachine flags a run whose latencies differed much within pairs, beyond each cell's own shift.
func unsteadyMachine(cells []*cell) []result.Flag {
	var gaps []float64
	for _, c := range cells {
		for _, a := range c.assessments {
			if !a.sample.spec.Latency || a.sample.size() < minReps {
				continue
			}
			differences := a.sample.differences(up)
			centre := stats.Median(differences)
			for _, d := range differences {
				gaps = append(gaps, math.Abs(d-centre))
			}
		}
	}
	var flags flagList
	if len(gaps) > 0 && stats.Median(gaps) > unsteadyAbove {
		flags.add(result.UnsteadyMachine,
			"times within a pair typically differed by %.0f%% by chance, so small changes in time can be missed; a confirmed one still holds",
			100*math.Expm1(stats.Median(gaps)))
	}
	return flags
}
