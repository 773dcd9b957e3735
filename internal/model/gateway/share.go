package gateway

import (
	"context"
	"sync"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// Tape carries the answers of a pair's first trial to its second. A tape serves one pair.
//
// Whether an answer is reused depends on the request alone, never on the answer,
// and each is reused at most once. So the second trial is still a fair sample.
type Tape struct {
	mu       sync.Mutex
	takes    map[wire.Fingerprint][]take
	diverged bool
}

type take struct {
	answer answer
	scan   *mask.Scan // the leader's paths and ids, as they stood in its request
}

// answerShared gets the upstream's answer, through the pair's tape if there is one.
func (s *Session) answerShared(ctx context.Context, c call) answer {
	if tape := s.trial.Replay; tape != nil {
		if a, ok := tape.replay(c); ok {
			s.spend(result.Usage{SharedCalls: 1})
			if !c.auxiliary {
				s.clock.shift(a.latency)
			}
			return a
		}
	}
	a := s.trial.Upstream.answer(ctx, s, c)
	if tape := s.trial.Record; tape != nil && a.fault == nil {
		tape.record(c, a)
	}
	return a
}

func (t *Tape) record(c call, a answer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.takes == nil {
		t.takes = map[wire.Fingerprint][]take{}
	}
	t.takes[c.fingerprint] = append(t.takes[c.fingerprint], take{a, c.scan})
}

func (t *Tape) replay(c call) (answer, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	takes := t.takes[c.fingerprint]
	if len(takes) == 0 || t.diverged {
		t.diverged = t.diverged || !c.auxiliary // a title runs beside the task and is no part of it
		return answer{}, false
	}
	t.takes[c.fingerprint] = takes[1:]
	a, swap := takes[0].answer, takes[0].scan.SwapTo(c.scan)
	a.body = wire.Rewrite(c.Protocol, a.body, swap)
	usage := a.reply.Usage // which may be our estimate, and so not in the body
	a.reply = wire.ParseReply(c.Protocol, a.body)
	a.reply.Usage = usage
	return a, true
}
