package mcp

import (
	"strconv"
	"sync"
	"time"

	"github.com/benchbot/benchbot/internal/subject/patience"
)

// Pace is the slowest answer that either side has given.
type Pace struct {
	mu      sync.Mutex
	slowest time.Duration
}

func (p *Pace) note(took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.slowest = max(p.slowest, took)
}

func (p *Pace) get() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.slowest
}

// Patience decides how long to wait for one side's calls, in all its sessions.
//
// The first hang of a repetition costs the whole timeout. After it, and in a case that has cost the whole
// timeout before, a call gets ten times the slowest answer so far. A tool that is only slow thus gets the
// whole timeout when its case is repeated, and its answer then raises the limit for all.
type Patience struct {
	// Timeout is the whole limit of a call.
	Timeout time.Duration
	// Losses counts the hangs and the crashes.
	Losses int

	full    bool // no limit is ever shortened
	limiter patience.Limiter
	pace    *Pace
	rep     int
	current string // the case that is running
	hangs   int
}

// The shortest limit, at first and once a side has hung this often.
const (
	shortLimit    = time.Second
	shortestLimit = 300 * time.Millisecond
	manyHangs     = 20
)

// NewPatience returns the patience for one side. The sides share the pace, so that both get the same limits.
func NewPatience(timeout time.Duration, pace *Pace) *Patience {
	rule := patience.Rule{Factor: 10, Floor: shortLimit}
	return &Patience{Timeout: timeout, pace: pace, limiter: patience.Limiter{Rule: rule}}
}

// FullPatience gives every call the whole timeout, for a trial in which the cost of a hang is measured.
func FullPatience(timeout time.Duration) *Patience {
	return &Patience{Timeout: timeout, pace: new(Pace), full: true}
}

// BeginRep says that the next calls belong to a new repetition.
func (p *Patience) BeginRep() { p.rep++ }

// BeginCase says that the next calls belong to this case.
func (p *Patience) BeginCase(id string) { p.current = id }

func (p *Patience) kinds() []string {
	return []string{"rep " + strconv.Itoa(p.rep), "case " + p.current}
}

// Limit is how long to wait for the next call.
func (p *Patience) Limit() time.Duration {
	return p.limiter.Limit(p.Timeout, p.pace.get(), p.kinds()...)
}

// Note takes account of the replies to calls that were made at once, with that limit for each.
func (p *Patience) Note(limit time.Duration, replies ...Reply) {
	hung, crashed := false, false
	for _, reply := range replies {
		hung, crashed = hung || reply.TimedOut, crashed || reply.Crashed
		if !reply.Lost() {
			p.pace.note(reply.Took)
		}
	}
	if hung || crashed {
		p.Losses++
	}
	if hung {
		p.noteHang(limit)
	}
}

func (p *Patience) noteHang(limit time.Duration) {
	if limit == p.Timeout && !p.full {
		p.limiter.NoteHang(p.kinds()...)
	}
	p.hangs++
	if p.hangs == manyHangs {
		p.limiter.Floor = shortestLimit
	}
}
