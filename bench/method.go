package bench

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/stats"
)

// On unchanged code a run says better or worse at most 1 time in 100. These significance
// levels spend nine tenths of that. The rest is for flaky subjects whose results look exact by luck.
const (
	cellAlpha   = 0.006 // the confirmation of single cells
	pooledAlpha = 0.003 // the tests of totals
	// modelShare is the part of cellAlpha for model cells when a run has others too.
	// Their pairs cost money, and a larger alpha needs fewer.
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
	weight     float64 // of each candidate in the split of alpha
	looks      []look
	test       func(differences []float64) float64
}

// look is a planned number of fresh pairs. The numbers are even, so each side leads equally often.
type look struct {
	pairs      int
	alphaShare float64 // of the candidate's alpha
	futility   float64 // a p-value above this ends the confirmation
	// test, if set, replaces the method's.
	test func(differences []float64) float64
}

var (
	shareMethod = &method{candidates: 3, weight: 3, test: stats.SignTest, looks: []look{
		{pairs: 10, alphaShare: 0.3, futility: 0.26},
		{pairs: 20, alphaShare: 0.3, futility: 0.15},
		{pairs: 40, alphaShare: 0.4},
	}}
	countMethod = &method{candidates: 3, weight: 1, test: stats.TTest, looks: []look{
		{pairs: 6, alphaShare: 0.4, futility: 0.25},
		{pairs: 12, alphaShare: 0.3, futility: 0.08},
		{pairs: 30, alphaShare: 0.3},
	}}
	timeMethod = &method{candidates: 4, weight: 1, test: stats.SignedRankTest, looks: []look{
		{pairs: 10, futility: 0.3},
		{pairs: 20, alphaShare: 0.3, futility: 0.25},
		{pairs: 40, alphaShare: 0.3, futility: 0.08},
		{pairs: 80, alphaShare: 0.4},
	}}
	cpuMethod = &method{candidates: 4, weight: 1, test: stats.SignedRankTest, looks: []look{
		{pairs: 6, futility: 0.6},
		{pairs: 20, alphaShare: 0.3, futility: 0.25},
		{pairs: 40, alphaShare: 0.3, futility: 0.08},
		{pairs: 80, alphaShare: 0.4},
	}}
	// These trials take seconds, so the first look is short and can only stop for futility.
	slowTimeMethod = &method{candidates: 2, weight: 1, test: stats.SignedRankTest, looks: []look{
		{pairs: 6, futility: 0.11},
		{pairs: 20, alphaShare: 0.5, futility: 0.08},
		{pairs: 40, alphaShare: 0.5},
	}}
	// A time that moved by largeMove in the screen keeps its place on the shortlist, and is confirmed this way.
	// No rank test can reach these levels on 10 pairs. Such moves are rare on unchanged code, so their weight costs little.
	largeTimeMethod = &method{weight: 10, test: stats.SignedRankTest, looks: []look{
		{pairs: 10, alphaShare: 0.9, futility: 0.25, test: stats.TTest},
		{pairs: 20, alphaShare: 0.05, futility: 0.15},
		{pairs: 40, alphaShare: 0.05},
	}}
)

// largeMove is a factor, either way.
const largeMove = 1.5

func (m *method) pValue(at look, differences []float64) float64 {
	if at.test != nil {
		return at.test(differences)
	}
	return m.test(differences)
}

func methodFor(spec metric) *method {
	switch {
	case spec.Unit == result.Share:
		return shareMethod
	case !spec.IsTime():
		return countMethod
	case spec.CPU:
		return cpuMethod
	case spec.Unit == result.Seconds:
		return slowTimeMethod
	default:
		return timeMethod
	}
}

// direction is the sign of head less base.
type direction float64

const (
	down direction = -1
	flat direction = 0
	up   direction = 1
)

func (d direction) status(spec metric) result.Status {
	if (d == up) == spec.HigherIsBetter() {
		return result.Better
	}
	return result.Worse
}

// pastBand gives the direction of a move from base to head that clears both the band and the floor.
func pastBand(spec metric, base, head float64) direction {
	const rounding = 1e-9
	distance := math.Abs(head - base)
	switch {
	case distance <= spec.Threshold()*math.Abs(base)+rounding || distance < spec.Floor-rounding:
		return flat
	case head > base:
		return up
	default:
		return down
	}
}

// scaled puts a value on the scale where differences are tested. Noise in a cost
// grows with the cost, so costs take the logarithm; the offset admits zeros.
func scaled(spec metric, value float64) float64 {
	if spec.Unit == result.Share {
		return value
	}
	return math.Log(max(value, 0) + max(spec.Floor/1000, 1e-6))
}
