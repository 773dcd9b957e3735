package hook

import (
	"context"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
)

// Scripted cases are not timed, so their first pair runs on both sides at once, with head in the twin's folders.
// A hook may answer differently there, so a pair that differs is run again on equal paths, as is every repetition.

// overlaps counts the pairs that were run at once.
type overlaps struct{ tied, differed int }

// worthwhile is false once so many pairs have had to be run again that no time is saved.
func (o overlaps) worthwhile() bool { return o.differed < 8+o.tied/2 }

func (s *Suite) mayOverlap(c testCase, request bench.Request) bool {
	isFirstPair := request.Rep == 1 && len(request.Order) == 2
	suits := c.scripted && c.sweep == nil && (c.scenario == nil || !c.scenario.inTurn)
	// Late writes and hangs are judged against a time limit, which the other side's load could move.
	isPrompt := !slices.ContainsFunc(s.sidesAndTwin(), func(side *side) bool { return len(side.lateWrites)+len(side.hangs) > 0 })
	return s.twin != nil && isFirstPair && suits && isPrompt && s.overlaps.worthwhile() &&
		s.keeper.dir == "" && runtime.NumCPU() > 1
}

// runOverlapped runs a first pair at once, and again in turn unless that is a clean tie.
func (s *Suite) runOverlapped(ctx context.Context, request bench.Request, c testCase, size int) ([]result.Trial, error) {
	older := s.sides[0].corpora[size]
	base := &trial{ctx: ctx, tc: c, side: s.sides[0], corpus: older, older: older, size: size}
	head := &trial{ctx: ctx, tc: s.twin.caseLike(c), side: s.twin.side, corpus: s.twin.corpora[size], older: older, size: size}
	var running errgroup.Group
	for _, t := range []*trial{base, head} {
		running.Go(func() error { return t.run(false) })
	}
	if err := running.Wait(); err != nil {
		return nil, err
	}
	atOnce := []result.Trial{base.result(false), head.result(false)}
	if request.Order[0] == result.Head {
		slices.Reverse(atOnce)
	}
	// Two sides that fail alike may have been in each other's way.
	judged := compared(request, atOnce)
	for i := range judged {
		judged[i].Own, judged[i].Observed = nil, nil
	}
	if !failed(judged[0], true) && reflect.DeepEqual(judged[0], judged[1]) {
		s.overlaps.tied++
		return atOnce, nil
	}
	s.overlaps.differed++
	inTurn, err := s.runInTurn(ctx, request, c, size)
	// A check that fails only now and then must not get a second chance to pass unseen.
	if err == nil && base.Error+head.Error == "" && !checksAgree(judged) && checksAgree(compared(request, inTurn)) {
		return atOnce, nil
	}
	return inTurn, err
}

func checksAgree(pair []result.Trial) bool {
	return slices.EqualFunc(pair[0].Checks, pair[1].Checks, func(a, b result.Check) bool {
		return a.Name == b.Name && a.Passed == b.Passed
	})
}
