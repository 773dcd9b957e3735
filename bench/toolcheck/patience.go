package toolcheck

import (
	"sync"
	"time"
)

// pace is the slowest answer that either side has given.
type pace struct {
	mu      sync.Mutex
	slowest time.Duration
}

// patience decides how long to wait for one side, so that a subject which hangs on many cases still ends soon.
//
// The first hang of a repetition costs the whole timeout. After it, and in a case that has cost the whole
// timeout before, a call gets ten times the slowest answer so far. A tool that is only slow thus gets the
// whole timeout when its case is repeated, and its answer then raises the limit for all.
type patience struct {
	timeout time.Duration
	pace    *pace

	current   string          // the case that is running
	hungInRep bool            // a call has had the whole timeout in this repetition
	hungCases map[string]bool // the cases that had it
	hangs     int
	losses    int // hangs and crashes
}

// The shortest limit, at first and once a side has hung this often.
const (
	shortLimit    = time.Second
	shortestLimit = 300 * time.Millisecond
	manyHangs     = 20
)

func newPatience(timeout time.Duration, pace *pace) *patience {
	return &patience{timeout: timeout, pace: pace, hungCases: map[string]bool{}}
}

func (p *patience) beginRep()           { p.hungInRep = false }
func (p *patience) beginCase(id string) { p.current = id }

func (p *patience) limit() time.Duration {
	if !p.hungInRep && !p.hungCases[p.current] {
		return p.timeout
	}
	floor := shortLimit
	if p.hangs >= manyHangs {
		floor = shortestLimit
	}
	p.pace.mu.Lock()
	defer p.pace.mu.Unlock()
	return min(p.timeout, max(floor, 10*p.pace.slowest))
}

func (p *patience) noteAnswer(took time.Duration) {
	p.pace.mu.Lock()
	defer p.pace.mu.Unlock()
	p.pace.slowest = max(p.pace.slowest, took)
}

func (p *patience) noteHang(limit time.Duration) {
	p.hangs++
	p.losses++
	if limit == p.timeout {
		p.hungInRep, p.hungCases[p.current] = true, true
	}
}

func (p *patience) noteCrash() { p.losses++ }
