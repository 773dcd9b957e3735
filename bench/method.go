package bench

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// The error budget: on unchanged code a run says better or worse at most 1 time in 100.
// The last tenth is left for flaky subjects whose results look exact by luck.
const (
	cellBudget   = 0.006 // the confirmation of single cells
	pooledBudget = 0.003 // the tests of totals
	// modelShare is the part of cellBudget for model cells when a run has others too.
	// Their pairs cost money, and a looser level needs fewer.
	modelShare = 2.0 / 3
)

const (
	minReps        = 3    // fewer never give better or worse
	exactPairs     = 8    // on which an exact difference must repeat
	minCoverage    = 0.8  // of pairs, usable
	unresolvedDrop = 0.25 // a drop in score this large is never written off as noise
)

// method says how one kind of metric is confirmed.
type method struct {
	candidates int     // per direction, so that many gains cannot crowd out one loss
	weight     float64 // of each candidate in the split of the error budget
	looks      [3]look
	test       func(differences []float64) float64
}

// look is a planned number of fresh pairs. The numbers are even, so each side leads equally often.
type look struct {
	pairs    int
	share    float64 // of the candidate's error budget
	hopeless float64 // a probability above this ends the confirmation
}

var (
	scoreMethod = &method{candidates: 3, weight: 3, test: stats.SignTest,
		looks: [3]look{{10, 0.3, 0.26}, {20, 0.3, 0.15}, {40, 0.4, 0}}}
	tokenMethod = &method{candidates: 3, weight: 1, test: stats.TTest,
		looks: [3]look{{6, 0.4, 0.25}, {12, 0.3, 0.08}, {30, 0.3, 0}}}
	timeMethod = &method{candidates: 4, weight: 1, test: stats.SignedRankTest,
		looks: [3]look{{20, 0.3, 0.25}, {40, 0.3, 0.08}, {80, 0.4, 0}}}
	// A probe trial of an agent takes seconds, so the first look is a short one that can only give up.
	toolTimeMethod = &method{candidates: 2, weight: 1, test: stats.SignedRankTest,
		looks: [3]look{{6, 0, 0.11}, {20, 0.5, 0.08}, {40, 0.5, 0}}}
)

func methodFor(spec result.MetricSpec) *method {
	switch {
	case spec.Unit == result.Share:
		return scoreMethod
	case spec.Name == result.ToolS:
		return toolTimeMethod
	case spec.IsTime():
		return timeMethod
	default:
		return tokenMethod
	}
}

// direction is the sign of head less base.
type direction float64

const (
	down direction = -1
	flat direction = 0
	up   direction = 1
)

func (d direction) status(spec result.MetricSpec) result.Status {
	if (d == up) == spec.HigherIsBetter() {
		return result.Better
	}
	return result.Worse
}

// pastBand gives the direction of a move from base to head that clears both the band and the floor.
func pastBand(spec result.MetricSpec, base, head float64) direction {
	const rounding = 1e-9
	distance := math.Abs(head - base)
	switch {
	case distance <= result.Band*math.Abs(base)+rounding || distance < spec.Floor-rounding:
		return flat
	case head > base:
		return up
	default:
		return down
	}
}

// scaled puts a value on the scale where differences are tested. Noise in a cost
// grows with the cost, so costs take the logarithm; the offset admits zeros.
func scaled(spec result.MetricSpec, value float64) float64 {
	if spec.Unit == result.Share {
		return value
	}
	return math.Log(max(value, 0) + max(spec.Floor/1000, 1e-6))
}
