package hook

import (
	"cmp"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/internal/proc"
)

// A timed event is sent again for what its own run cannot give: CPU time, peak memory and stages.
// A crash in such a run counts as any other does.

// addExtraRuns makes the runs that a pair gets only once, since one for each event is a fair sample of a corpus size.
// After a crash, every pair gets them, which shows whether it repeats.
func (s *Suite) addExtraRuns(request bench.Request, trials []*trial) error {
	for _, t := range trials {
		if !t.wasTimed() || t.crash != "" {
			continue
		}
		t.checks.Expect(checks.NoCrash, true, "")
		if request.Rep > 1 && !s.crashedInExtraRun[request.Cell] {
			continue
		}
		if err := cmp.Or(t.addStages(), t.addPeakMemory()); err != nil {
			return err
		}
		if t.crash != "" {
			s.crashedInExtraRun[request.Cell] = true
		}
	}
	return nil
}

// addPeakMemory is for a side that has no duet.
func (t *trial) addPeakMemory() error {
	if !t.takesCPU || !proc.CanHold() {
		return nil
	}
	f, err := t.playAlone(0)
	if err != nil || t.crash != "" {
		return err
	}
	if _, peak := f.usage(); peak > 0 {
		t.Values[peakMB] = peak
	}
	return nil
}

// playAlone sends the event once more, on one CPU and in the side's own folders.
func (t *trial) playAlone(cpuSlot int) (*firing, error) {
	player := &trial{ctx: t.ctx, tc: t.tc, side: t.side, corpus: t.corpus}
	fired, err := playTogether(t.ctx, []*trial{player}, cpuSlot)
	if err != nil {
		return nil, err
	}
	t.checkExtraRun("when it has only one CPU", fired[0])
	return fired[0], nil
}

// checkExtraRun notes a crash or a hang. The setting says how that run differed from the event's own.
func (t *trial) checkExtraRun(setting string, f *firing) {
	crash := t.crashIn(f)
	if crash != "" && t.crash == "" {
		t.crash = setting + ", " + crash
		t.checks.Expect(checks.NoCrash, false, "%s", t.crash)
	}
}

// crashIn says how the event's handlers hung or ended in an error that the config does not expect, or returns "".
func (t *trial) crashIn(f *firing) string {
	if f.failure != "" {
		return f.failure
	}
	if ended, want := t.decisiveExit(f); ended.ExitCode != 0 && ended.ExitCode != want {
		return t.side.describeExit(ended)
	}
	return ""
}
