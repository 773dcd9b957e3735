package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

const (
	maxStageDrift = 0.2  // between the sum of a hook's stages and its write_ms
	unsteadyAbove = 0.15 // the usual gap between a pair's two times, on the log scale
)

type flagList []result.Flag

func (l *flagList) add(code result.FlagCode, format string, args ...any) {
	*l = append(*l, result.Flag{Code: code, Message: fmt.Sprintf(format, args...)})
}

func (c *cell) flags(row *result.Cell) []result.Flag {
	flags := flagList{}
	c.flagFailures(&flags)
	c.flagChecks(&flags, row)
	for _, spec := range c.Metrics() {
		if spec.Decides {
			c.flagMetric(&flags, spec, row.Metrics[spec.Name])
		}
	}
	if base, head := c.servedBy(result.Base), c.servedBy(result.Head); base != head && base != "" && head != "" {
		flags.add(result.ServedDiffers, "base was served by %s, head by %s; pin the provider", base, head)
	}
	for _, trial := range slices.Concat(c.trials[result.Head], c.trials[result.Base]) {
		for _, flag := range trial.Flags {
			if !result.HasFlag(flags, flag.Code) {
				flags = append(flags, flag)
			}
		}
	}
	return flags
}

func (c *cell) flagFailures(flags *flagList) {
	for _, side := range bothSides {
		var errors []string
		for _, trial := range c.trials[side] {
			if trial.Error != "" {
				errors = append(errors, trial.Error)
			}
		}
		if len(errors) > 0 {
			flags.add(result.Errored, "%d of %d %s trials failed and scored 0: %s", len(errors), len(c.trials[side]), side, oneLine(errors[0]))
		}
	}
	var faults []string
	for _, pair := range c.pairs {
		if pair.Base != nil && pair.Base.ProviderFault {
			faults = append(faults, pair.Base.Error)
		} else if pair.HasProviderFault() {
			faults = append(faults, pair.Head.Error)
		}
	}
	if len(faults) > 0 {
		flags.add(result.ProviderFault, "%d of %d pairs were left out for the provider's fault: %s", len(faults), len(c.pairs), oneLine(faults[0]))
	}
}

func oneLine(text string) string { return clip(strings.Join(strings.Fields(text), " "), 0) }

func (c *cell) flagChecks(flags *flagList, row *result.Cell) {
	if row.Metrics[result.Fidelity].Status == result.Worse {
		for _, check := range c.brokenChecks() {
			flags.add(result.CheckBroken, "%s passes on base and fails on head%s", check.Name, prefixed(": ", oneLine(check.Detail)))
		}
	}
	failingOnBase := c.failedChecks(result.Base)
	for _, check := range c.failedChecks(result.Head) {
		if slices.ContainsFunc(failingOnBase, named(check.Name)) {
			flags.add(result.AlreadyFailing, "%s fails on both sides%s", check.Name, prefixed(": ", oneLine(check.Detail)))
		}
	}
	if accuracy := row.Metrics[result.Accuracy]; accuracy.Base != nil && accuracy.Head != nil && *accuracy.Base == 0 && *accuracy.Head == 0 {
		flags.add(result.AlreadyFailing, "the task fails on both sides")
	}
}

func (c *cell) flagMetric(flags *flagList, spec result.MetricSpec, comparison result.Comparison) {
	if comparison.Status == result.Unconfirmed && !comparison.WithTotal {
		flags.add(result.Noise, "%s moved past ±%.0f%% but was not confirmed", spec.Name, 100*result.Band)
	}
	if f := c.findingFor(spec.Name); f != nil && f.status == result.Unknown {
		flags.add(result.Unresolved, "%s: %s", spec.Name, f.note)
	}
	if c.canBeExact(spec) && (!stats.Identical(c.values(result.Base, spec)) || !stats.Identical(c.values(result.Head, spec))) {
		flags.add(result.Nondeterministic, "%s varies between runs of one version, so it cannot be compared exactly", spec.Name)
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

// stageDrift checks a hook's own account of its time against its own total.
func (g group) stageDrift() []result.Flag {
	var flags flagList
	for _, side := range bothSides {
		var ratios []float64
		for _, c := range g.cells {
			for _, trial := range c.trials[side] {
				sum := 0.0
				for _, ms := range trial.Stages {
					sum += ms
				}
				if write := trial.Values[result.WriteMS]; write > 0 && len(trial.Stages) > 0 {
					ratios = append(ratios, sum/write)
				}
			}
		}
		if len(ratios) > 0 && math.Abs(stats.Median(ratios)-1) > maxStageDrift {
			flags.add(result.StageDrift, "%s's stages sum to %.0f%% of its write_ms, so its breakdown is untrustworthy", side, 100*stats.Median(ratios))
		}
	}
	return flags
}

func unsteadyMachine(cells []*cell) []result.Flag {
	var gaps []float64
	for _, c := range cells {
		if f := c.findingFor(result.SpawnMS); f != nil && f.sample.size() >= minReps {
			differences := f.sample.differences(up)
			centre := stats.Median(differences)
			for _, d := range differences {
				gaps = append(gaps, math.Abs(d-centre))
			}
		}
	}
	var flags flagList
	if len(gaps) > 0 && stats.Median(gaps) > unsteadyAbove {
		flags.add(result.UnsteadyMachine, "times within a pair typically differed by %.0f%% by chance, so small changes in time can be missed", 100*math.Expm1(stats.Median(gaps)))
	}
	return flags
}
