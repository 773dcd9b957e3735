package hook

import (
	"errors"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/hook/internal/crossover"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// crossOver gives each side's corpus the places in memory that it has for this pair. Package crossover says why.
func (s *Suite) crossOver(request bench.Request, size int) error {
	crossed := crossover.Turn{Rep: request.Rep, Reps: request.Reps, Left: len(request.Next), Cells: s.timedCells[size]}.Crossed()
	base, head := s.sides[0].corpora[size], s.sides[1].corpora[size]
	err := base.crossWith(head, crossed)
	if s.twin != nil {
		err = errors.Join(err, base.forDuets().crossWith(s.twin.corpora[size], crossed))
	}
	return err
}

func (c *corpus) crossWith(other *corpus, crossed bool) error {
	if c.crossed == crossed {
		return nil
	}
	c.crossed = crossed
	return workspace.Trade(c.copy(), other.copy(), crossover.MinSize)
}

func (c *corpus) copy() workspace.Copy {
	if c.side.dirs.active == c {
		return workspace.Copy{Of: c.saved, Dir: c.side.dirs.dir}
	}
	return workspace.Copy{Of: c.saved, Dir: c.parked}
}

// forDuets returns the corpus with a second copy. One copy could not change places with both head's and the twin's.
func (c *corpus) forDuets() *corpus {
	if c.second == nil {
		c.second = &corpus{side: c.side, saved: c.saved.Clone(), parked: c.parked + "-duet", baseline: c.baseline}
	}
	return c.second
}
