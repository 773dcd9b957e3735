package filerun

import (
	"context"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/internal/mcp"
)

// An agent allows only so many turns, and each is slow. So its cases are first run several to a turn, ahead of the
// requests for them. That can only pass a case: any other is run alone when it is asked for, as is every repetition
// that confirms a difference.

const (
	casesPerTurn = 16
	// casesAhead are run at one go, and the agent is not replaced among them.
	casesAhead = 160
	// maxHangsAhead end the attempt for a repetition, since each costs several timeouts.
	maxHangsAhead = 2
)

// ahead is one repetition's cases that may still be run so, and the trials of those that passed.
type ahead struct {
	planned  []string
	everyRep bool // runs every case, as a label's repetitions do

	rep     int
	untried []string
	passed  map[string]result.Trial
	hangs   int
}

func (a *ahead) beginRep(rep int) {
	if rep == a.rep {
		return
	}
	a.rep, a.untried, a.passed, a.hangs = rep, nil, map[string]result.Trial{}, 0
	if rep == 1 || a.everyRep {
		a.untried = slices.Clone(a.planned)
	}
}

// passedAhead returns the case's trial if it passes among others. It runs the next cases with it, if need be.
func (w *worker) passedAhead(ctx context.Context, id string) (_ result.Trial, passed bool, _ error) {
	if w.Agent == nil {
		return result.Trial{}, false, nil
	}
	w.ahead.beginRep(w.Rep)
	if at := slices.Index(w.ahead.untried, id); at >= 0 && w.ahead.hangs < maxHangsAhead {
		w.ahead.untried = slices.Insert(slices.Delete(w.ahead.untried, at, at+1), 0, id)
		if err := w.runAhead(ctx); err != nil && !live.IsStartError(err) {
			return result.Trial{}, false, err
		}
	}
	trial, passed := w.ahead.passed[id]
	delete(w.ahead.passed, id)
	return trial, passed, nil
}

func (w *worker) runAhead(ctx context.Context) error {
	session, err := w.Shared(ctx)
	if err != nil {
		return err
	}
	losses := w.Patience.Losses
	turns := &sharedTurns{agent: session.Agent, limit: 4 * w.Config.Timeout}
	ids := w.ahead.untried[:min(len(w.ahead.untried), casesAhead)]
	together, err := session.Checker().RunTogether(ctx, turns, ids, casesPerTurn)
	if err != nil {
		return err
	}
	w.ahead.untried = w.ahead.untried[together.Tried:]
	session.FileCases += together.Tried
	for id, outcome := range together.Outcomes {
		checks := fairChecks(session, outcome.Checks)
		if len(checks) > 0 && checks.AllPass() {
			w.ahead.passed[id] = live.TrialOf(checks, outcome.Steps, session.Mask, live.Each(live.ShortText))
		}
	}
	if turns.hung {
		w.ahead.hangs++
	}
	if turns.hung || session.Agent.Quit || w.Patience.Losses > losses {
		w.CloseShared()
	}
	return nil
}

// sharedTurns makes calls of several cases in one turn. A hang or a crash there is charged to none of them.
type sharedTurns struct {
	agent *agent.Session
	limit time.Duration
	hung  bool
}

func (t *sharedTurns) Call(ctx context.Context, calls ...mcp.Call) ([]mcp.Reply, error) {
	replies := t.agent.Turn(ctx, t.limit, calls)
	t.hung = t.hung || replies[0].TimedOut
	return replies, ctx.Err()
}
