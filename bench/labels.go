package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// Few trials can agree by luck, so unpaired intervals assume at least this much noise.
const (
	minScoreStdDev = 0.25
	minCostStdDev  = 0.05 // on the log scale
)

// JudgeLabels compares two sides that were measured apart. Each of pairs holds one side's
// trial, and run.Cells is made from them. Times never decide, since the machine may have changed.
func JudgeLabels(run result.Run, pairs []result.Pair) *result.Report {
	run.Cells = nil
	planned := map[result.CellID]bool{}
	for _, pair := range pairs {
		if !planned[pair.Cell] {
			planned[pair.Cell] = true
			run.Cells = append(run.Cells, result.PlannedCell{CellID: pair.Cell})
		}
	}
	run = judgeable(run)
	cells := cellsOf(run, pairs)
	differ, _ := newDiffer(run.Volatile) // with a bad pattern there are no cells
	differ.apart = true
	tests := 0
	for _, c := range cells {
		c.dropUnlikeCosts()
		c.zipSides(differ)
		if c.suite.Scripted {
			c.assessScriptedLabels()
			continue
		}
		for _, spec := range c.metrics {
			if spec.Decides && !spec.IsTime() {
				tests++
			}
		}
	}
	report, groups := tabulate(run, cells, func(c *cell, spec metric) result.Comparison {
		return c.compareUnpaired(spec, cellAlpha/float64(max(1, tests)))
	})
	pooled := slices.DeleteFunc(pooledTests(groups), func(t pooledTest) bool { return t.spec.IsTime() })
	for _, test := range pooled {
		total := test.total.Metrics[test.spec.Name]
		way := testUnpaired(&total, test.cells, test.spec, pooledAlpha/float64(len(pooled)))
		if total.Status == result.Better && !test.spec.isScore() {
			passing := slices.DeleteFunc(slices.Clone(test.cells), func(c *cell) bool { return !c.passesOnBothSides() })
			total.Status = result.Unconfirmed
			way = testUnpaired(&total, passing, test.spec, pooledAlpha/float64(len(pooled)))
		}
		test.total.Metrics[test.spec.Name] = total
		test.markCellsWithTotal(way)
	}
	report.Flags = append(report.Flags, result.Flag{Code: result.Unpaired,
		Message: "the sides were measured apart, so times never decide and other changes need more repetitions"})
	conclude(report, run, groups)
	shareACase := report.Coverage.Usable > 0 || report.Coverage.NotApplicable > 0
	if !shareACase && report.Verdict != result.Error {
		report.Verdict, report.Reason = result.Error, "the labels have no task and model in common"
	}
	return report
}

// dropUnlikeCosts leaves out the costs that the two labels counted in different ways.
func (c *cell) dropUnlikeCosts() {
	ofBase := len(c.trials[result.Base])
	trials := c.suite.Comparable(c.Variant, slices.Concat(c.trials[result.Base], c.trials[result.Head]))
	c.trials = map[result.Side][]*result.Trial{result.Base: trials[:ofBase], result.Head: trials[ofBase:]}
}

// zipSides lines the trials up for counting and for showing a first difference, never for a test.
func (c *cell) zipSides(differ *differ) {
	base, head := c.trials[result.Base], c.trials[result.Head]
	for i := range min(len(base), len(head)) {
		pair := result.Pair{Cell: c.CellID, Rep: i + 1, Phase: result.Screen, Base: base[i], Head: head[i]}
		if i < 2 { // the second shows what is volatile, and no later one need have its text
			pair.Difference = differ.first(c.variant, pair)
		} else {
			pair.Difference = c.usable[i-1].Difference
		}
		c.usable = append(c.usable, &pair)
	}
	c.Reps = len(c.usable)
}

func (c *cell) compareUnpaired(spec metric, alpha float64) result.Comparison {
	comparison := plainComparison(spec, c.figure(result.Base, spec), c.figure(result.Head, spec))
	if c.suite.Scripted && spec.isScore() {
		return c.compareScripted(comparison)
	}
	if comparison.Status == result.Unknown {
		return comparison
	}
	stratum, fair := c.stratum(spec)
	switch {
	case !fair && spec.Decides && comparison.Status != result.Same:
		comparison.Status, comparison.Note = result.Unknown, scoredDifferently
	case fair && spec.canBeExact() && stats.Identical(stratum.First) && stats.Identical(stratum.Second):
		comparison.Exact = true
		moved := changeBetween(spec, stratum.First[0], stratum.Second[0])
		setChange(&comparison, moved)
		comparison.Basis = basisOfStrata(spec, []stats.Stratum{stratum}, moved)
		if spec.isScore() && len(c.brokenChecks()) > 0 {
			moved.way = down
		}
		if moved.way != flat && spec.Decides && min(len(stratum.First), len(stratum.Second)) >= minReps {
			comparison.Status = moved.way.status(spec)
		}
	default:
		testUnpaired(&comparison, []*cell{c}, spec, alpha)
	}
	if comparison.Status == result.Better && !spec.isScore() && !c.passesOnBothSides() {
		comparison.Status, comparison.Note = result.Unknown, savedByFailing
	}
	return comparison
}

// passesOnBothSides reports whether each side scored above 0 at least once.
func (c *cell) passesOnBothSides() bool {
	passes := func(side result.Side) bool {
		return slices.ContainsFunc(c.values(side, c.scoreMetric()), func(score float64) bool { return score > 0 })
	}
	return passes(result.Base) && passes(result.Head)
}

// stratum gives each side's values. Costs come only from trials with the best score that both sides reached.
func (c *cell) stratum(spec metric) (stats.Stratum, bool) {
	if spec.isScore() || !spec.Decides {
		stratum := stats.Stratum{First: c.values(result.Base, spec), Second: c.values(result.Head, spec)}
		return stratum, len(stratum.First) > 0 && len(stratum.Second) > 0
	}
	byScore := map[float64]*[2][]float64{}
	for i, side := range bothSides {
		for _, trial := range c.trials[side] {
			if value, ok := trial.Values[spec.Name]; ok && trial.Error == "" {
				score := trial.Values[c.suite.Score]
				if byScore[score] == nil {
					byScore[score] = new([2][]float64)
				}
				byScore[score][i] = append(byScore[score][i], value)
			}
		}
	}
	var stratum stats.Stratum
	best := math.Inf(-1)
	for score, sides := range byScore {
		if score > best && len(sides[0]) > 0 && len(sides[1]) > 0 {
			best, stratum = score, stats.Stratum{First: sides[0], Second: sides[1]}
		}
	}
	return stratum, len(stratum.First) > 0
}

// testUnpaired gives the comparison its interval and, if its p-value is at most alpha, a status.
func testUnpaired(comparison *result.Comparison, cells []*cell, spec metric, alpha float64) direction {
	var measured, strata []stats.Stratum
	fewest := math.MaxInt
	for _, c := range cells {
		if s, ok := c.stratum(spec); ok {
			measured = append(measured, s)
			strata = append(strata, stats.Stratum{First: scaledAll(spec, s.First), Second: scaledAll(spec, s.Second)})
			fewest = min(fewest, len(s.First), len(s.Second))
		}
	}
	if len(strata) == 0 || spec.Unit != result.Share && min(*comparison.Base, *comparison.Head) <= 0 {
		return flat
	}
	var moved change
	var pValue float64
	if spec.Unit == result.Share {
		estimate, _ := stats.Welch(strata, minScoreStdDev)
		moved.Estimate = estimate.Map(func(x float64) float64 { return max(-1, min(1, x)) })
		pValue = passRateTest(strata)
		moved.way = pastBand(spec, *comparison.Base, *comparison.Base+moved.Value)
	} else {
		moved.Estimate, pValue = stats.Welch(strata, minCostStdDev)
		moved.Estimate = moved.Map(math.Expm1)
		moved.way = pastBand(spec, *comparison.Base, *comparison.Base*(1+moved.Value))
	}
	setChange(comparison, moved)
	comparison.Basis = basisOfStrata(spec, measured, moved)
	if spec.Decides && !spec.IsTime() {
		comparison.PValue, comparison.Alpha = finite(pValue), new(alpha)
	}
	if moved.way != flat && spec.Decides && !spec.IsTime() && fewest >= minReps && pValue <= alpha {
		comparison.Status = moved.way.status(spec)
	}
	return moved.way
}

// passRateTest takes as many trials from one side of a case as from the other, so that the mix of cases is equal.
// A score may be a fraction, so a trial passes when it reaches the mean of both sides, which favours neither.
func passRateTest(strata []stats.Stratum) float64 {
	var first, second, trials int
	for _, s := range strata {
		mean := stats.Mean(slices.Concat(s.First, s.Second))
		for i := range min(len(s.First), len(s.Second)) {
			if s.First[i] > 0 && s.First[i] >= mean {
				first++
			}
			if s.Second[i] > 0 && s.Second[i] >= mean {
				second++
			}
			trials++
		}
	}
	return stats.FisherTest(first, trials, second, trials)
}

// Describe gives the figures of one label, as head, with nothing to compare them to.
// It has a verdict and a reason only when the label could not be measured.
func Describe(run result.Run, pairs []result.Pair) *result.Report {
	run = judgeable(run)
	cells := cellsOf(run, pairs)
	report, groups := tabulate(run, cells, func(c *cell, spec metric) result.Comparison {
		return plainComparison(spec, nil, c.figure(result.Head, spec))
	})
	for _, g := range groups {
		g.flagRows()
		for i, c := range g.cells {
			g.rows[i].Pairs = len(c.trials[result.Head])
			g.total.Pairs += g.rows[i].Pairs
		}
	}
	report.Reason = cmp.Or(run.Error, whyNothingMeasured(run, groups))
	if report.Reason != "" {
		report.Verdict = result.Error
	}
	return report
}
