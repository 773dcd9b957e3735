package hook

import (
	"context"
	"slices"
	"sync"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/proc"
)

// A duet runs an event on both sides at the same moment, on the same CPU. Whatever slows one side then slows the
// other, so their CPU times compare closely even on a busy machine. See Bulej and others, ICPE 2020.
const (
	cpuMS  result.Metric = "cpu_ms"
	peakMB result.Metric = "peak_mb"
)

const twinFailed = "the hook did not work alike in a second set of folders"

// twin is head once more, in folders of its own, since sides that run at once cannot share theirs.
type twin struct {
	*side
	cases []testCase // with the twin's paths
}

func (t *twin) caseLike(c testCase) testCase {
	return t.cases[slices.IndexFunc(t.cases, func(own testCase) bool { return own.name() == c.name() })]
}

// newTwin names its folders as long as the others', so that the events of both sides are of one size.
func (s *Suite) newTwin() (*twin, error) {
	head := s.sides[len(s.sides)-1]
	dirs := newTrialDirs(s.scratch, "duet")
	again, err := newSide(head.name, head.checkout, head.host, dirs)
	if err != nil {
		return nil, err
	}
	return &twin{again, loadCases(head.config, dirs.session)}, nil
}

func (s *Suite) sidesAndTwin() []*side {
	if s.twin == nil {
		return s.sides
	}
	return append(slices.Clone(s.sides), s.twin.side)
}

// seedTwin readies duets, if both sides work and can run at once. It returns the twin's seeding, or nil.
func (s *Suite) seedTwin(ctx context.Context, seeds []*seeding) (*seeding, error) {
	if len(seeds) < 2 || seeds[1].fault != nil || seeds[1].side.untimed {
		return nil, nil
	}
	if s.inTurnBecause = s.whyNoDuet(); s.inTurnBecause != "" {
		return nil, nil
	}
	again, err := s.newTwin()
	if err != nil {
		return nil, err
	}
	seeded, err := again.seed(ctx, noLog)
	if err != nil || seeded.fault != nil || again.store.Kind() != seeds[1].side.store.Kind() {
		s.inTurnBecause = twinFailed
		return nil, ctx.Err()
	}
	head := seeds[1].side
	again.checksStore, again.storesNothing, again.unreadStore = head.checksStore, head.storesNothing, head.unreadStore
	again.usualTime, s.twin = head.usualTime, again
	return seeded, nil
}

func noLog(string, ...any) {}

// whyNoDuet says why the sides must run in turn, or returns "".
func (s *Suite) whyNoDuet() string {
	switch {
	case !proc.CanHold():
		return "this system cannot keep a program on one CPU"
	case slices.ContainsFunc(s.sides, func(side *side) bool { return side.resident }):
		return "the hook leaves a daemon running, and two might want the same port"
	}
	return ""
}

// Flags says, after Prepare, if CPU time is taken in turn.
func (s *Suite) Flags() []result.Flag {
	if s.inTurnBecause == "" {
		return nil
	}
	return []result.Flag{{Code: result.CPUInTurn,
		Message: "CPU time was taken with one side after the other, so small changes in it can be missed: " + s.inTurnBecause}}
}

// addDuet gives the trials of a pair, leader first, their CPU time and peak memory.
func (s *Suite) addDuet(ctx context.Context, request bench.Request, trials []*trial) error {
	var players []*trial
	for _, t := range trials {
		if t.Error != "" {
			return nil
		}
		player := &trial{ctx: ctx, tc: t.tc, side: t.side}
		if t.side.name == result.Head {
			player.tc, player.side, player.corpus = s.twin.caseLike(t.tc), s.twin.side, s.twin.corpora[t.size]
		} else {
			player.corpus = t.corpus.forDuets()
		}
		players = append(players, player)
	}
	fired, err := playTogether(ctx, players, request.Rep)
	if err != nil {
		return err
	}
	// A side that failed may only have been in the other's way, so each gets a run alone.
	for i, t := range trials {
		if t.crash == "" && t.crashIn(fired[i]) != "" {
			return playEachAlone(trials, request.Rep)
		}
	}
	recordUsages(trials, fired)
	return nil
}

func playEachAlone(trials []*trial, cpuSlot int) error {
	var fired []*firing
	for _, t := range trials {
		f, err := t.playAlone(cpuSlot)
		if err != nil {
			return err
		}
		fired = append(fired, f)
	}
	recordUsages(trials, fired)
	return nil
}

// recordUsages leaves out a pair whose sides did not end alike, since they did not do the same work.
func recordUsages(trials []*trial, fired []*firing) {
	if !endedAlike(fired) {
		return
	}
	for i, t := range trials {
		t.recordUsage(fired[i])
	}
}

// playTogether sends each trial's event at one moment, to the handlers that the agent would wait for.
func playTogether(ctx context.Context, players []*trial, cpuSlot int) ([]*firing, error) {
	for _, t := range players {
		t.session = &session{side: t.side}
		defer t.session.stop()
		if err := t.setUp(t.session); err != nil {
			return nil, err
		}
	}
	var fired []*firing
	for _, t := range players {
		handlers, err := t.side.handlersOf(t.tc.Event, t.session.at)
		if err != nil {
			return nil, err
		}
		handlers = slices.DeleteFunc(handlers, func(h handler) bool { return h.async })
		hold := func(command proc.Command) (*proc.Process, error) { return proc.StartHeld(command, cpuSlot) }
		f, err := t.session.startWith(hold, t.tc.Event, handlers)
		if err != nil {
			return nil, err
		}
		fired = append(fired, f)
	}
	for _, f := range fired {
		for _, process := range f.processes {
			process.Release()
		}
	}
	var playing sync.WaitGroup
	for i, t := range players {
		playing.Go(func() { t.session.finish(ctx, fired[i]) })
	}
	playing.Wait()
	for i, t := range players {
		t.session.noteHang(fired[i])
	}
	return fired, ctx.Err()
}

// endedAlike reports whether every side ran and ended alike.
func endedAlike(fired []*firing) bool {
	failedExit := func(f *firing) bool { return slices.ContainsFunc(f.outcomes, exitedBadly) }
	return !slices.ContainsFunc(fired, func(f *firing) bool {
		return f.failure != "" || len(f.outcomes) == 0 || failedExit(f) != failedExit(fired[0])
	})
}

// usage sums up the handlers that the agent waits for. A figure that is not known is 0.
func (f *firing) usage() (cpuMilliseconds, peakMegabytes float64) {
	for i, outcome := range f.outcomes {
		if !f.handlers[i].async {
			cpuMilliseconds += milliseconds(outcome.CPU)
			peakMegabytes = max(peakMegabytes, float64(outcome.PeakBytes)/1e6)
		}
	}
	return cpuMilliseconds, peakMegabytes
}

func (t *trial) recordUsage(f *firing) {
	cpu, peak := f.usage()
	if cpu > 0 {
		t.Values[cpuMS] = cpu
	}
	if peak > 0 {
		t.Values[peakMB] = peak
	}
}
