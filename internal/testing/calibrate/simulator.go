package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/readtool"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook"
	"github.com/benchbot/benchbot/internal/suite"
)

const (
	tokenSigma    = 0.35
	copySigma     = 0.027 // between two copies of one program
	callsPerTrial = 4
	taskCount     = 9
	eventCount    = 18
	taskReps      = 3
	eventReps     = 8
	// earlyEventReps is what the hook suite plans when the user has set no number.
	earlyEventReps = 4

	probeTaskCount = 12
	scriptedCount  = 500
)

const (
	correctness result.Metric = "correctness"
	cpuMS       result.Metric = "cpu_ms"
)

var suites = result.Suites{readtool.Definition.Spec(suite.Plan{}), hook.Definition.Spec(suite.Plan{}), scriptedSuite}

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
	// busyWalls takes wall times from the series of CPU times, which was recorded under a heavier load.
	busyWalls bool
	// compiled gives head's times a bias for the whole run, as two copies of one program have, and says so in each trial.
	compiled bool
	// flakyCases plans a scripted suite alone, in which that many cases pass by the toss of a coin.
	flakyCases int
	// tasksOnly plans the probe's tasks and nothing else, which is the smallest usual run.
	tasksOnly bool
	// slowTools gives those tasks a tool time, which is a hundred times the next spawn time.
	slowTools bool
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
	round  int // into duetSeries
	// swapped gives head the series' first side. The second costs 1.5% more, so both ways are tried.
	swapped bool
	bias    float64 // multiplies head's times
}

func newSimulator(c conditions, e edit, seed uint64) *simulator {
	random := rand.New(rand.NewPCG(seed, 0))
	w := &simulator{
		conditions: c, edit: e, random: random, clock: random.IntN(len(spawnSeries())),
		round: int(seed / 2 * 389 % uint64(len(duetSeries()))), swapped: seed%2 == 1, bias: 1,
	}
	if c.compiled {
		w.bias = math.Exp(copySigma * random.NormFloat64())
	}
	return w
}

func (w *simulator) plan() []result.PlannedCell {
	var cells []result.PlannedCell
	add := func(name, prefix string, variants []string, cases, reps int) {
		for _, variant := range variants {
			for i := range cases {
				cell := result.PlannedCell{
					CellID: result.CellID{Suite: name, Case: fmt.Sprint(prefix, i), Variant: variant}, Reps: reps,
				}
				if name == result.Hook {
					cell.EarlyReps = earlyEventReps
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
	if request.Cell.Suite == result.Hook {
		w.addDuet(request, map[result.Side]result.Trial{request.Order[0]: leader, request.Order[1]: follower})
		if w.compiled {
			leader.Bias, follower.Bias = 3*copySigma, 3*copySigma
		}
	}
	if slices.Contains(models, request.Cell.Variant) && w.sharing {
		// No tool result can differ before the first call has been answered.
		shared := 1
		if !w.edited(request.Cell) {
			follower, shared = leader, callsPerTrial
		}
		follower.Usage = result.Usage{ModelCalls: callsPerTrial - shared, SharedCalls: shared}
	}
	return []result.Trial{leader, follower}, nil
}

// factor is what the edit multiplies a metric by. More CPU time is also a longer wait.
func (w *simulator) factor(id result.CellID, side result.Side, metric result.Metric) float64 {
	follows := metric == result.SpawnMS && w.edit.metric == cpuMS
	factor := 1.0
	if side == result.Head && (metric == result.SpawnMS || metric == cpuMS) {
		factor = w.bias
	}
	if side == result.Head && w.edited(id) && (metric == w.edit.metric || follows) {
		factor *= w.edit.factor
	}
	return factor
}

// addDuet gives a pair of hook trials the next round of the series.
func (w *simulator) addDuet(request bench.Request, trials map[result.Side]result.Trial) {
	w.round++
	round := duetSeries()[w.round%len(duetSeries())]
	for side, trial := range trials {
		if trial.Error != "" {
			continue
		}
		column := 0
		if (side == result.Head) != w.swapped {
			column = 1
		}
		trial.Values[cpuMS] = round.cpuAtOnce[column] * w.factor(request.Cell, side, cpuMS)
		if w.busyWalls {
			trial.Values[result.SpawnMS] = round.wall[column] * w.factor(request.Cell, side, result.SpawnMS)
		}
		for _, time := range []result.Metric{cpuMS, result.SpawnMS} {
			if !request.Needs(time) {
				delete(trial.Values, time)
			}
		}
	}
}

// cpuInTurn is the CPU time that a tool without duets would take next.
func (w *simulator) cpuInTurn(id result.CellID, side result.Side) float64 {
	w.round++
	return duetSeries()[w.round%len(duetSeries())].cpuInTurn[0] * w.factor(id, side, cpuMS)
}

func (w *simulator) trial(id result.CellID, side result.Side, slot float64) result.Trial {
	factor := func(metric result.Metric) float64 { return w.factor(id, side, metric) }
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
		values := map[result.Metric]float64{result.Accuracy: 1, result.TotalTokens: 1000}
		if w.slowTools {
			values[result.ToolS] = w.nextSpawn() / 10 * factor(result.ToolS)
		}
		return result.Trial{Values: values}
	case id.Suite == result.Hook:
		return result.Trial{Values: map[result.Metric]float64{
			result.Fidelity: 1, result.StoredTokens: 120, result.SpawnMS: w.nextSpawn() * slot * factor(result.SpawnMS)}}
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

// nextSpawn gives the milliseconds of the next start.
func (w *simulator) nextSpawn() float64 {
	w.spawns++
	return spawnSeries()[(w.clock+w.spawns)%len(spawnSeries())] * (1 + w.drift*float64(w.spawns)/100)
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
