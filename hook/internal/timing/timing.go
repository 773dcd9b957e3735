// Package timing runs the pairs of a timed event, and takes its wait, CPU time, peak memory and stages.
//
// It keeps chance from favouring a side: the sides take turns with their memory, and share one CPU at one moment for
// their CPU times. Package single sends and checks the event, and package bench decides whether a time has changed.
package timing

import (
	"context"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/single"
	"github.com/benchbot/benchbot/hook/internal/trial"
)

const (
	cpuMS  result.Metric = "cpu_ms"
	peakMB result.Metric = "peak_mb"
)

// Timer runs the timed pairs of one run.
type Timer struct {
	keeper *trial.Keeper
	cells  map[int]int // how many are timed, by corpus size

	biases  map[*corpus.Side]float64
	crossed map[*corpus.Corpus]bool           // base's copies that have the other side's places
	forDuet map[*corpus.Corpus]*corpus.Corpus // a second copy of each of base's corpora
	// crashedInExtraRun marks the cells whose every pair gets the extra runs.
	crashedInExtraRun map[result.CellID]bool
}

// NewTimer is told how many cells are timed at each corpus size.
func NewTimer(cells map[int]int, keeper *trial.Keeper) *Timer {
	return &Timer{
		keeper: keeper, cells: cells, biases: map[*corpus.Side]float64{},
		crossed: map[*corpus.Corpus]bool{}, forDuet: map[*corpus.Corpus]*corpus.Corpus{}, crashedInExtraRun: map[result.CellID]bool{},
	}
}

// Entry is an event, and the corpus on which it is sent.
type Entry struct {
	Case single.Case
	On   *corpus.Corpus
}

// Pair is what one request times.
type Pair struct {
	// Entries has one for each side, in the request's order.
	Entries []Entry
	// Twin is head's entry in the twin's folders. Without one, each side's own run gives its CPU time.
	Twin *Entry
	Size int // of the corpora
}

// run is one side's part in a pair.
type run struct {
	Entry
	record *trial.Record
}

// Run times the event on each side, and returns their records in the request's order.
func (t *Timer) Run(ctx context.Context, request bench.Request, pair Pair) ([]*trial.Record, error) {
	if err := t.crossOver(request, pair); err != nil {
		return nil, err
	}
	hasDuet := pair.Twin != nil
	var runs []run
	var records []*trial.Record
	for _, entry := range pair.Entries {
		record, err := entry.time(ctx, request, hasDuet)
		if err != nil {
			return nil, err
		}
		if err := t.keeper.Hold(record); err != nil {
			return nil, err
		}
		record.Bias = t.biasOf(entry.On.Side)
		runs, records = append(runs, run{entry, record}), append(records, record)
	}
	if hasDuet && request.Needs(cpuMS) {
		if err := t.addDuet(ctx, runs, *pair.Twin, request.Rep); err != nil {
			return nil, err
		}
	}
	if request.TimeOnly {
		return records, nil
	}
	return records, t.addExtraRuns(ctx, request, runs, hasDuet)
}

// time makes the event's own run. Only that event's processes are inside the timing.
func (e Entry) time(ctx context.Context, request bench.Request, hasDuet bool) (*trial.Record, error) {
	if hasDuet && !request.Needs(result.SpawnMS) {
		return trial.New(e.On.Hook), nil
	}
	send := e.Case.Run
	if request.TimeOnly {
		send = e.Case.Fire
	}
	record, err := send(ctx, e.On)
	if err != nil || e.On.Untimed {
		return record, err
	}
	f := record.Fired[len(record.Fired)-1]
	record.Values[result.SpawnMS] = milliseconds(f.Wait)
	if !hasDuet {
		recordUsage(record, f)
	}
	return record, nil
}

func (t *Timer) biasOf(side *corpus.Side) float64 {
	if _, known := t.biases[side]; !known {
		t.biases[side] = timeBias(side.Checkout)
	}
	return t.biases[side]
}

func recordUsage(record *trial.Record, f *harness.Firing) {
	cpu, peak := f.Usage()
	if cpu > 0 {
		record.Values[cpuMS] = milliseconds(cpu)
	}
	if peak > 0 {
		record.Values[peakMB] = peak
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
