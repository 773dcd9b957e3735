package toolcheck

import (
	"time"

	"github.com/benchbot/benchbot/bench/result"
)

// Prepare makes no call, but a subject that is slow to start is mostly slow to answer too.
const (
	ownTimePerCase = 4 * time.Millisecond
	casesPerStart  = 30 // that take as long as one start does
)

// PairTime estimates one case from the time that the subject took to start.
func (s *Suite) PairTime(result.CellID) time.Duration {
	if head := s.sides[result.Head]; head != nil && head.exclusive {
		return ownTimePerCase + 2*s.startTime
	}
	return ownTimePerCase + s.startTime/casesPerStart
}

// Shortcut says how to make the suite shorter.
func (s *Suite) Shortcut() string {
	return "leave out groups of cases with toolcheck.skip, or choose some with --tasks"
}
