package toolcheck

import (
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/suite"
)

// Prepare makes no call, but a subject that is slow to start is mostly slow to answer too.
const (
	ownTimePerCase = 4 * time.Millisecond
	casesPerStart  = 30 // that take as long as one start does
)

// Outlook says how long the suite should take.
func (s *Suite) Outlook() suite.Outlook {
	return suite.Outlook{PairTime: s.pairTime, Shortcut: "leave out groups of cases with toolcheck.skip, or choose some with --tasks"}
}

// pairTime estimates one case from the time that the subject took to start.
func (s *Suite) pairTime(result.CellID) time.Duration {
	if head := s.sides[result.Head]; head != nil && head.exclusive {
		return ownTimePerCase + 2*s.startTime
	}
	return ownTimePerCase + s.startTime/casesPerStart
}
