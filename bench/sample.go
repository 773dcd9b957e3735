package bench

import (
	"math"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// observation is one metric of one pair.
type observation struct {
	base, head float64
	pair       *result.Pair
	errored    bool
	// fair says that neither side errored and both scored the same. A cheap failure is no win.
	fair bool
	// earned says that a saving may count too: the pair is fair, did not score 0, and broke no check.
	earned bool
	bias   float64 // of a time, on the log scale
}

// sample is one metric over some pairs.
type sample struct {
	spec         metric
	observations []observation
}

// valueOf applies the rule that an errored trial scores 0. A trial that was only timed has no score
// when it works, so its failures alone would drag the mean down.
func valueOf(trial *result.Trial, spec metric) (float64, bool) {
	if trial.Error != "" && spec.isScore() {
		return 0, !trial.TimeOnly
	}
	value, ok := trial.Values[spec.Name]
	return value, ok
}

func sampleOf(pairs []*result.Pair, spec metric) sample {
	s := sample{spec, make([]observation, 0, len(pairs))}
	for _, pair := range pairs {
		base, hasBase := valueOf(pair.Base, spec)
		head, hasHead := valueOf(pair.Head, spec)
		if !hasBase || !hasHead {
			continue
		}
		errored := pair.Base.Error != "" || pair.Head.Error != ""
		fair := spec.isScore() || !errored && pair.Base.Values[spec.score] == pair.Head.Values[spec.score]
		earned := fair
		if fair && !spec.isScore() {
			score, scored := pair.Head.Values[spec.score]
			earned = (!scored || score > 0) && !breaksACheck(pair)
		}
		s.observations = append(s.observations, observation{
			base: base, head: head, pair: pair, errored: errored, fair: fair, earned: earned, bias: biasOf(pair),
		})
	}
	return s
}

func breaksACheck(pair *result.Pair) bool {
	return slices.ContainsFunc(pair.Head.Checks, func(onHead result.Check) bool {
		passed := func(onBase result.Check) bool { return onBase.Name == onHead.Name && onBase.Passed }
		return !onHead.Passed && slices.ContainsFunc(pair.Base.Checks, passed)
	})
}

func (s sample) size() int { return len(s.observations) }

func (s sample) where(keep func(observation) bool) sample {
	drop := func(o observation) bool { return !keep(o) }
	if slices.ContainsFunc(s.observations, drop) {
		s.observations = slices.DeleteFunc(slices.Clone(s.observations), drop)
	}
	return s
}

func (s sample) screened() sample {
	return s.where(func(o observation) bool { return o.pair.Phase == result.Screen })
}

func (s sample) beforeConfirmation() sample {
	return s.where(func(o observation) bool { return o.pair.Phase != result.Confirm })
}

func (s sample) fair() sample { return s.where(func(o observation) bool { return o.fair }) }

// evidenceFor keeps the pairs that may count towards a move that way.
// The user waits whether or not the subject works, so every pair counts towards a rise in latency.
func (s sample) evidenceFor(way direction) sample {
	if s.spec.Latency && way == up {
		return s
	}
	if way != flat && way.status(s.spec) == result.Better {
		return s.where(func(o observation) bool { return o.earned })
	}
	return s.fair()
}

func (s sample) sides() (base, head []float64) {
	base, head = make([]float64, s.size()), make([]float64, s.size())
	for i, o := range s.observations {
		base[i], head[i] = o.base, o.head
	}
	return base, head
}

// differences are positive for the pairs that moved that way.
func (s sample) differences(way direction) []float64 {
	differences := make([]float64, s.size())
	for i, o := range s.observations {
		differences[i] = float64(way) * (scaled(s.spec, o.head) - scaled(s.spec, o.base))
	}
	return differences
}

// repeats reports whether each side gave one value throughout.
func (s sample) repeats() bool {
	base, head := s.sides()
	return s.size() > 1 && stats.Identical(base) && stats.Identical(head)
}

// change is how far head is from base, in the terms of result.Comparison.
type change struct {
	stats.Estimate // infinite when a cost rose from 0
	way            direction
	pairs          sample // that it was estimated from, if any
}

// change estimates the move over at least one pair.
func (s sample) change() change {
	base, head := s.sides()
	from, to := stats.Mean(base), stats.Mean(head)
	var estimate stats.Estimate
	switch {
	case s.spec.Unit == result.Share:
		estimate = stats.ShareDifference(s.differences(up))
	case from <= 0 || to < 0:
		estimate = stats.Exactly(relative(from, to))
	case s.spec.IsTime() && !s.repeats():
		estimate = stats.Shift(s.differences(up)).Map(math.Expm1)
		from = stats.Median(base)
		to = from * (1 + estimate.Value)
	default:
		estimate = stats.RatioOfMeans(head, base).Map(func(ratio float64) float64 { return ratio - 1 })
	}
	return change{Estimate: estimate, way: pastBand(s.spec, from, to), pairs: s}
}

// movement returns the change in the pairs that may count towards it, and false when there are none.
func (s sample) movement() (change, bool) {
	if rising := s.evidenceFor(up); s.spec.Latency && rising.size() > s.fair().size() {
		if moved := rising.change(); moved.way == up {
			return moved, true
		}
	}
	fair := s.fair()
	if fair.size() == 0 {
		return change{}, false
	}
	moved := fair.change()
	counted := fair.evidenceFor(moved.way)
	switch counted.size() {
	case fair.size():
		return moved, true
	case 0:
		return change{}, false
	default:
		return counted.change(), true
	}
}

func relative(from, to float64) float64 {
	if from == to {
		return 0
	}
	return (to - from) / math.Abs(from)
}

// changeBetween is the change from one summary figure to another, with no interval.
func changeBetween(spec metric, from, to float64) change {
	value := relative(from, to)
	if spec.Unit == result.Share {
		value = to - from
	}
	estimate := stats.Estimate{Value: value, Low: math.Inf(-1), High: math.Inf(1)}
	return change{Estimate: estimate, way: pastBand(spec, from, to)}
}
