package timing

import (
	"context"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/proc"
)

// A timed event is sent again for what its own run cannot give: peak memory and stages.
// A crash in such a run counts as any other does.

// addExtraRuns makes the runs that a pair gets only once, since one for each event is a fair sample of a corpus size.
// After a crash, every pair gets them, which shows whether it repeats.
func (t *Timer) addExtraRuns(ctx context.Context, request bench.Request, runs []run, hasDuet bool) error {
	for _, r := range runs {
		_, wasTimed := r.record.Values[result.SpawnMS]
		if !wasTimed || r.record.Error != "" || r.record.Crashed() {
			continue
		}
		r.record.Expect(checks.NoCrash, true, "")
		if request.Rep > 1 && !t.crashedInExtraRun[request.Cell] {
			continue
		}
		err := r.addStages(ctx)
		if err == nil && !hasDuet && proc.CanHold() {
			err = r.addPeakMemory(ctx)
		}
		if err != nil {
			return err
		}
		if r.record.Crashed() {
			t.crashedInExtraRun[request.Cell] = true
		}
	}
	return nil
}

// addStages fires the event once more, and asks for its stages. Writing them would slow a timed run.
func (r run) addStages(ctx context.Context) error {
	if !r.On.ReportsStages {
		return nil
	}
	session, err := r.Case.SetUp(ctx, r.On)
	if err != nil {
		return err
	}
	defer session.Stop()
	if err := session.AskForStages(); err != nil {
		return err
	}
	f, err := session.Fire(ctx, r.Case.Event)
	if err != nil {
		return err
	}
	r.checkExtraRun("when it is asked for its stages", f)
	stages, err := session.ReadStages()
	if err != nil || f.Failure != "" {
		return nil // a hook need not report on every event
	}
	if stages.Open != nil {
		r.record.Values[result.OpenMS] = *stages.Open
	}
	if stages.Write != nil {
		r.record.Values[result.WriteMS] = *stages.Write
		// Both terms come from this run, so a slow moment of the machine is in both.
		r.record.Values[result.ProcessTaxMS] = milliseconds(f.Elapsed) - *stages.Write
	}
	r.record.Stages = stages.Each
	return nil
}

func (r run) addPeakMemory(ctx context.Context) error {
	f, err := r.playAlone(ctx, 0)
	if err != nil || r.record.Crashed() {
		return err
	}
	if _, peak := f.Usage(); peak > 0 {
		r.record.Values[peakMB] = peak
	}
	return nil
}

// playAlone sends the event once more, on one CPU and in the side's own folders.
func (r run) playAlone(ctx context.Context, cpuSlot int) (*harness.Firing, error) {
	fired, err := playTogether(ctx, []Entry{r.Entry}, cpuSlot)
	if err != nil {
		return nil, err
	}
	r.checkExtraRun("when it has only one CPU", fired[0])
	return fired[0], nil
}

// checkExtraRun notes a crash or a hang. The setting says how that run differed from the event's own.
func (r run) checkExtraRun(setting string, f *harness.Firing) {
	if crash := r.record.CrashIn(f, r.Case.Wanted()); crash != "" && !r.record.Crashed() {
		r.record.NoteCrash(setting + ", " + crash)
		r.record.Expect(checks.NoCrash, false, "%s, %s", setting, crash)
	}
}
