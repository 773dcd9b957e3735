// Package patience shortens a timeout once a subject has hung, so that one which hangs on many cases still ends soon.
//
// It keeps no time itself. Its caller says how long the subject usually takes, and which kinds of call are alike.
package patience

import (
	"slices"
	"sync"
	"time"
)

// Rule gives a short limit from the subject's usual time.
type Rule struct {
	Factor int           // times the usual time
	Floor  time.Duration // and no less than this
	Round  time.Duration // to a multiple of this, if it is set
}

// Shorten gives the short limit, which is never more than the full one.
func (r Rule) Shorten(full, usual time.Duration) time.Duration {
	short := max(r.Floor, time.Duration(r.Factor)*usual)
	return min(full, short.Round(r.Round))
}

// Limiter remembers the kinds of call on which one side has hung, and applies its rule to them.
// Its methods may be called in parallel.
type Limiter struct {
	Rule

	mu   sync.Mutex
	hung []string
}

// Limit gives the full limit, or the short one if a call of any of these kinds has hung.
func (l *Limiter) Limit(full, usual time.Duration, kinds ...string) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, kind := range kinds {
		if slices.Contains(l.hung, kind) {
			return l.Shorten(full, usual)
		}
	}
	return full
}

// NoteHang remembers that a call of these kinds has hung.
func (l *Limiter) NoteHang(kinds ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hung = append(l.hung, kinds...)
}

// HasHung reports whether any call has hung.
func (l *Limiter) HasHung() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.hung) > 0
}
