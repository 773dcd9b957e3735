package gateway

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/benchbot/benchbot/bench/result"
)

const (
	// A provider that limits a third of calls outlasts this many attempts once in 500,000 calls.
	attemptsWhenLimited = 12
	attemptsWhenBroken  = 6
	// attemptsWhenDown keeps an outage from costing the full waits on every trial.
	attemptsWhenDown = 3

	longestBackoff = 8 * time.Second
	// patience is the most that one call waits in all, whatever Retry-After asks.
	patience = 5 * time.Minute
)

// answer calls the provider until it answers, or fails in a way that waiting will not mend.
func (p *Provider) answer(ctx context.Context, s *Session, c call) answer {
	if !c.auxiliary {
		s.waitFor(p.String())
		defer s.waitFor("")
	}
	waits := backoff.ExponentialBackOff{
		InitialInterval: p.firstWait, Multiplier: 2, RandomizationFactor: 0.25, MaxInterval: longestBackoff,
	}
	first := time.Now()
	for attempt := 1; ; attempt++ {
		began := time.Now()
		a := p.sendWithDefaults(ctx, c)
		if a.fault == nil {
			p.failing.Store(false)
			p.answered.Store(s.trial.Model, true)
			a.estimated = a.reply.Usage == nil
			if a.estimated {
				a.reply.Usage = s.count(c, a.reply)
			}
		}
		s.spend(p.bill(c, a))
		if a.fault == nil || !a.fault.retryable || ctx.Err() != nil {
			return a
		}
		wait := waits.NextBackOff()
		if a.retryAfter >= 0 {
			wait = a.retryAfter
		}
		if attempt >= p.attempts(a.fault) || time.Since(first)+wait > patience {
			p.giveUp(a, attempt)
			return a
		}
		s.spend(result.Usage{Retries: 1})
		if !c.auxiliary {
			s.clock.shift(-time.Since(began) - wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return a
		}
	}
}

func (p *Provider) attempts(fault *Fault) int {
	switch {
	case p.failing.Load() || !p.reached.Load():
		return attemptsWhenDown
	case fault.status == http.StatusTooManyRequests:
		return attemptsWhenLimited
	}
	return attemptsWhenBroken
}

func (p *Provider) giveUp(a answer, attempts int) {
	p.failing.Store(true)
	a.fault.Message += fmt.Sprintf("; gave up after attempt %d", attempts)
	if a.retryAfter > 0 {
		a.fault.Message += fmt.Sprintf(", when asked to wait %s", a.retryAfter.Round(time.Millisecond))
	}
	if !p.reached.Load() {
		a.fault.Kind = Fatal
	}
}

// retryAfter returns the wait that a response asks for, or a negative one.
func retryAfter(header http.Header) time.Duration {
	const longest = 24 * 60 * 60 // seconds; keeps a Duration from overflowing
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms/1000, longest) * float64(time.Second))
	}
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil && time.Until(date) > 0 {
		return min(time.Until(date), longest*time.Second)
	}
	return -1
}
