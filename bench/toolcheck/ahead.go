package toolcheck

import (
	"context"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/internal/agent"
	"github.com/benchbot/benchbot/bench/result"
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
	untried []string
	passed  map[string]result.Trial
	hangs   int
}

func (s *side) planAhead() {
	if s.agent != nil {
		s.ahead = ahead{untried: slices.Clone(s.planned), passed: map[string]result.Trial{}}
	}
}

// passedAhead returns the case's trial if it passes among others. It runs the next cases with it, if need be.
func (s *side) passedAhead(ctx context.Context, id string) (_ result.Trial, passed bool, _ error) {
	if at := slices.Index(s.ahead.untried, id); at >= 0 && s.ahead.hangs < maxHangsAhead {
		s.ahead.untried = slices.Insert(slices.Delete(s.ahead.untried, at, at+1), 0, id)
		if err := s.runAhead(ctx); err != nil && !isStartError(err) {
			return result.Trial{}, false, err
		}
	}
	trial, passed := s.ahead.passed[id]
	delete(s.ahead.passed, id)
	return trial, passed, nil
}

func (s *side) runAhead(ctx context.Context) error {
	session, err := s.sharedSession(ctx)
	if err != nil {
		return err
	}
	losses := s.patience.Losses
	turns := &sharedTurns{agent: session.agent, limit: 4 * s.config.Timeout}
	ids := s.ahead.untried[:min(len(s.ahead.untried), casesAhead)]
	together, err := s.checkerOf(session).RunTogether(ctx, turns, ids, casesPerTurn)
	if err != nil {
		return err
	}
	s.ahead.untried = s.ahead.untried[together.Tried:]
	session.cases += together.Tried
	for id, outcome := range together.Outcomes {
		trial := result.Trial{Checks: session.fairChecks(outcome.Checks), Transcript: &result.Transcript{Steps: outcome.Steps}}
		if len(trial.Checks) > 0 && !slices.ContainsFunc(trial.Checks, func(check result.Check) bool { return !check.Passed }) {
			session.tidy(&trial, func(int) int { return shortText })
			s.ahead.passed[id] = trial
		}
	}
	if turns.hung {
		s.ahead.hangs++
	}
	if turns.hung || session.agent.Quit || s.patience.Losses > losses {
		s.closeShared()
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
