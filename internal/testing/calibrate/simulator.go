package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// 12,000 consecutive wall times, in microseconds, of one unchanged SQLite
// query process on 2 cores with other work coming and going.
//
//go:embed testdata/spawn-series.txt
var spawnSeriesText string

var spawnSeries = sync.OnceValue(func() []float64 {
	var series []float64
	for line := range strings.FieldsSeq(spawnSeriesText) {
		microseconds, err := strconv.ParseFloat(line, 64)
		if err != nil {
			panic(err)
		}
		series = append(series, microseconds/1000)
	}
	return series
})

const (
	tokenSigma    = 0.35
	callsPerTrial = 4
	taskCount     = 9
	eventCount    = 18
	taskReps      = 3
	eventReps     = 8

	probeTaskCount = 12
	scriptedCount  = 500
)

const correctness result.Metric = "correctness"

var scriptedSuite = result.SuiteSpec{
	Name: "scripted", Scripted: true, ScoredByChecks: true, Score: correctness,
	Metrics: []result.MetricSpec{{Name: correctness, Unit: result.Share, Better: result.Higher, Noise: result.Exact, Decides: true}},
}

var (
	models = []string{"model-a", "model-b"}
	scales = []string{"100", "1000", "10000"}
)

// conditions are what both sides have in common.
type conditions struct {
	sharing      bool
	failureRate  float64 // of a task, on unchanged code
	heavyTails   bool    // tokens follow Student's t with 3 degrees, on the log scale
	twoCosts     bool    // a task takes one of just two token counts
	firstSlot    float64 // how much cheaper and faster the leading side is
	drift        float64 // how much slower the machine is after each 100 trials
	providerLoss float64 // the share of model trials lost to a provider's fault
	crashRate    float64 // the share of starts that crash, on both sides
	shards       int
	// flakyCases plans a scripted suite alone, in which that many cases pass by the toss of a coin.
	flakyCases int
	// tasksOnly plans the probe's tasks and nothing else, which is the smallest usual run.
	tasksOnly bool
}

// edit is what head does differently.
type edit struct {
	touches func(result.CellID) bool
	metric  result.Metric
	// factor multiplies the metric. For a score it is the chance to pass, and a failed task
	// is cheap. For the rate of crashes it is that rate.
	factor float64
}

// simulator is a simulated pair of suites. It is not safe for concurrent use.
type simulator struct {
	conditions
	edit   edit
	random *rand.Rand
	clock  int // into spawnSeries
	spawns int
}

func newSimulator(c conditions, e edit, seed uint64) *simulator {
	random := rand.New(rand.NewPCG(seed, 0))
	return &simulator{conditions: c, edit: e, random: random, clock: random.IntN(len(spawnSeries()))}
}

func (w *simulator) plan() []result.PlannedCell {
	var cells []result.PlannedCell
	add := func(suite, prefix string, variants []string, cases, reps int) {
		for _, variant := range variants {
			for i := range cases {
				cell := result.PlannedCell{
					CellID: result.CellID{Suite: suite, Case: fmt.Sprint(prefix, i), Variant: variant}, Reps: reps,
				}
				if w.shards > 0 {
					cell.Shard = len(cells)%w.shards + 1
				}
				cells = append(cells, cell)
			}
		}
	}
	if w.tasksOnly {
		add(result.Readtool, "task", []string{result.Probe}, probeTaskCount, taskReps)
		return cells
	}
	if w.flakyCases > 0 {
		add(scriptedSuite.Name, "check", []string{""}, scriptedCount, 1)
		return cells
	}
	add(result.Readtool, "task", models, taskCount, taskReps)
	add(result.Hook, "event", scales, eventCount, eventReps)
	return cells
}

func (w *simulator) edited(id result.CellID) bool { return w.edit.touches != nil && w.edit.touches(id) }

func (w *simulator) RunPair(_ context.Context, request bench.Request) ([]result.Trial, error) {
	leader := w.trial(request.Cell, request.Order[0], 1-w.firstSlot)
	follower := w.trial(request.Cell, request.Order[1], 1)
	if request.Cell.UsesModel() && w.sharing {
		// No tool result can differ before the first call has been answered.
		shared := 1
		if !w.edited(request.Cell) {
			follower, shared = leader, callsPerTrial
		}
		follower.Usage = result.Usage{ModelCalls: callsPerTrial - shared, SharedCalls: shared}
	}
	return []result.Trial{leader, follower}, nil
}

func (w *simulator) trial(id result.CellID, side result.Side, slot float64) result.Trial {
	factor := func(metric result.Metric) float64 {
		if side == result.Head && metric == w.edit.metric && w.edited(id) {
			return w.edit.factor
		}
		return 1
	}
	crashRate := w.crashRate
	if side == result.Head && w.edit.metric == result.CrashRate {
		crashRate = w.edit.factor
	}
	switch {
	case crashRate > 0 && w.random.Float64() < crashRate:
		return result.Trial{Error: "crashed"}
	case id.Suite == scriptedSuite.Name:
		return w.scriptedTrial(id, factor(correctness))
	case id.Variant == result.Probe:
		return result.Trial{Values: map[result.Metric]float64{result.Accuracy: 1, result.TotalTokens: 1000}}
	case id.Suite == result.Hook:
		w.spawns++
		ms := spawnSeries()[(w.clock+w.spawns)%len(spawnSeries())] * (1 + w.drift*float64(w.spawns)/100)
		return result.Trial{Values: map[result.Metric]float64{
			result.Fidelity: 1, result.StoredTokens: 120, result.SpawnMS: ms * slot * factor(result.SpawnMS)}}
	}
	if w.random.Float64() < w.providerLoss {
		return result.Trial{Error: "429", ProviderFault: true}
	}
	// Tasks range from 4,000 to 36,000 tokens.
	tokens := 4000 * float64(1+id.Case[len(id.Case)-1]-'0') * math.Exp(tokenSigma*w.noise()) * slot * factor(result.TotalTokens)
	score := 1.0
	if w.random.Float64() >= factor(result.Accuracy) {
		score, tokens = 0, tokens/10
	} else if w.random.Float64() < w.failureRate {
		score = 0
	}
	return result.Trial{
		Values: map[result.Metric]float64{result.Accuracy: score, result.TotalTokens: math.Round(tokens)},
		Usage:  result.Usage{ModelCalls: callsPerTrial},
	}
}

func (w *simulator) scriptedTrial(id result.CellID, chance float64) result.Trial {
	if number, _ := strconv.Atoi(strings.TrimPrefix(id.Case, "check")); number < w.flakyCases {
		chance = 0.5
	}
	passed, score := w.random.Float64() < chance, 0.0
	if passed {
		score = 1
	}
	return result.Trial{Values: map[result.Metric]float64{correctness: score}, Checks: []result.Check{{Name: "holds", Passed: passed}}}
}

func (w *simulator) noise() float64 {
	z := w.random.NormFloat64()
	switch {
	case w.twoCosts:
		return math.Copysign(1, z)
	case w.heavyTails:
		chiSquared := 0.0
		for range 3 {
			chiSquared += math.Pow(w.random.NormFloat64(), 2)
		}
		return z / math.Sqrt(chiSquared/3)
	default:
		return z
	}
}
