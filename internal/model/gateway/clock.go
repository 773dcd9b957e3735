package gateway

import (
	"sync"
	"time"
)

// clock is a trial's own time: real time, less retries, plus the latency of shared answers.
type clock struct {
	mu    sync.Mutex
	began time.Time
	limit time.Duration
	alarm *time.Timer
}

func startClock(limit time.Duration, expire func()) *clock {
	return &clock{began: time.Now(), limit: limit, alarm: time.AfterFunc(limit, expire)}
}

// shift adds to the elapsed time, and so takes from what is left.
func (c *clock) shift(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.began = c.began.Add(-by)
	if c.alarm.Stop() {
		c.alarm.Reset(c.limit - time.Since(c.began))
	}
}

func (c *clock) expired() bool { return c.elapsed() >= c.limit }

// elapsed is never over the limit, so two trials that time out tie.
func (c *clock) elapsed() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return min(max(time.Since(c.began), 0), c.limit)
}

func (c *clock) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alarm.Stop()
}
