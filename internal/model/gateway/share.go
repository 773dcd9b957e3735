package gateway

import (
	"context"
	"sync"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// Tape carries the answers of a pair's first trial to its second. A tape serves one pair.
//
// Whether an answer is reused depends on the request and the model, never on what the answer says,
// and each is reused at most once. So the second trial is still a fair sample.
type Tape struct {
	mu       sync.Mutex
	takes    map[wire.Fingerprint][]take
	diverged bool
}

type take struct {
	answer answer
	scan   *volatile.Scan // the leader's paths and ids, as they stood in its request
	// unmasked is the request as it was sent, if the model signs its reasoning.
	unmasked wire.Fingerprint
}

// fits reports whether the provider would accept the answer in the call's history. A signature covers
// the request as it was sent, so a difference that masking hides still makes it invalid.
func (t take) fits(c call) bool { return !t.answer.signs || t.unmasked == c.unmasked() }

func (c call) unmasked() wire.Fingerprint {
	return c.Fingerprint(func(text string) string { return text })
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
	recorded := take{answer: a, scan: c.scan}
	if a.signs {
		recorded.unmasked = c.unmasked()
	}
	t.takes[c.fingerprint] = append(t.takes[c.fingerprint], recorded)
}

func (t *Tape) replay(c call) (answer, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	takes := t.takes[c.fingerprint]
	if len(takes) == 0 || t.diverged || !takes[0].fits(c) {
		t.diverged = t.diverged || !c.auxiliary // a title runs beside the task and is no part of it
		return answer{}, false
	}
	t.takes[c.fingerprint] = takes[1:]
	a := takes[0].answer
	if a.signs {
		return a, true
	}
	a.body = wire.Rewrite(c.Protocol, a.body, takes[0].scan.SwapTo(c.scan))
	usage := a.reply.Usage // which may be our estimate, and so not in the body
	a.reply = wire.ParseReply(c.Protocol, a.body)
	a.reply.Usage = usage
	return a, true
}
