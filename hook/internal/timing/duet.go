package timing

import (
	"context"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/hook/internal/harness"
)

// A duet runs an event on both sides at the same moment, on the same CPU. Whatever slows one side then slows the
// other, so their CPU times compare closely even on a busy machine. See Bulej and others, ICPE 2020.

// addDuet gives the runs of a pair, leader first, their CPU time and peak memory.
func (t *Timer) addDuet(ctx context.Context, runs []run, twin Entry, cpuSlot int) error {
	var players []Entry
	for _, r := range runs {
		switch {
		case r.record.Error != "":
			return nil
		case r.On.Name == result.Head:
			players = append(players, twin)
		default:
			players = append(players, Entry{r.Case, t.duetCopy(r.On)})
		}
	}
	fired, err := playTogether(ctx, players, cpuSlot)
	if err != nil {
		return err
	}
	// A side that failed may only have been in the other's way, so each gets a run alone.
	if failedOnlyInDuet(runs, fired) {
		for i, r := range runs {
			if fired[i], err = r.playAlone(ctx, cpuSlot); err != nil {
				return err
			}
		}
	}
	if endedAlike(fired) { // or else they did not do the same work
		for i, r := range runs {
			recordUsage(r.record, fired[i])
		}
	}
	return nil
}

func failedOnlyInDuet(runs []run, fired []*harness.Firing) bool {
	for i, r := range runs {
		if !r.record.Crashed() && r.record.CrashIn(fired[i], r.Case.Wanted()) != "" {
			return true
		}
	}
	return false
}

// playTogether sends each player's event at one moment, on one CPU.
func playTogether(ctx context.Context, players []Entry, cpuSlot int) ([]*harness.Firing, error) {
	var sessions []*harness.Session
	var events []fixtures.Event
	for _, player := range players {
		session, err := player.Case.SetUp(ctx, player.On)
		if err != nil {
			return nil, err
		}
		defer session.Stop()
		sessions, events = append(sessions, session), append(events, player.Case.Event)
	}
	return harness.FireTogether(ctx, sessions, events, cpuSlot)
}

// endedAlike reports whether every side ran, and either all or none ended in an error.
func endedAlike(fired []*harness.Firing) bool {
	firstFailed := fired[0].FailedExit() != nil
	return !slices.ContainsFunc(fired, func(f *harness.Firing) bool {
		failed := f.FailedExit() != nil
		return f.Failure != "" || len(f.Outcomes) == 0 || failed != firstFailed
	})
}
