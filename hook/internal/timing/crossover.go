package timing

import (
	"errors"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/hook/internal/corpus"
)

// The two sides take turns with the memory that holds their corpora's large files.
//
// Where a file lies in memory changes how fast it is read, and it stays there for as long as the file exists.
// Two copies of one store have differed by 9% in this way, which more pairs only confirm. If each side has each
// place equally often, as in a crossover trial, that cancels out. Checkouts take no turns: a hook may cache
// their files under an inode number, and would then be timed with that cache missing.

// minCrossedSize leaves out the files that are read too fast for their place to matter.
const minCrossedSize = 64 << 10

// turn is a pair's place in the run.
type turn struct {
	rep, reps int // counted from 1, and how many the screen has
	// left is how many pairs follow in this repetition, of cells in all.
	left, cells int
}

// isCrossed reports whether each side has the other's places. The repetitions follow the pattern ABBA, which is
// balanced after any even number and needs few changes. The last of an odd number changes places half-way.
func (t turn) isCrossed() bool {
	crossed := t.rep/2%2 == 1
	if t.rep == t.reps && t.reps%2 == 1 && t.left < t.cells/2 {
		return !crossed
	}
	return crossed
}

// crossOver gives each side's corpus the places in memory that it has for this pair.
func (t *Timer) crossOver(request bench.Request, pair Pair) error {
	if len(pair.Entries) < 2 {
		return nil
	}
	base, head := pair.Entries[0].On, pair.Entries[1].On
	if base.Name == result.Head {
		base, head = head, base
	}
	crossed := turn{rep: request.Rep, reps: request.Reps, left: len(request.Next), cells: t.cells[pair.Size]}.isCrossed()
	err := t.cross(base, head, crossed)
	if pair.Twin != nil {
		err = errors.Join(err, t.cross(t.duetCopy(base), pair.Twin.On, crossed))
	}
	return err
}

func (t *Timer) cross(base, other *corpus.Corpus, crossed bool) error {
	if t.crossed[base] == crossed {
		return nil
	}
	t.crossed[base] = crossed
	return base.TradePlaces(other, minCrossedSize)
}

// duetCopy returns base's corpus with a second copy. One copy could not change places with both head's and the twin's.
func (t *Timer) duetCopy(base *corpus.Corpus) *corpus.Corpus {
	if t.forDuet[base] == nil {
		t.forDuet[base] = base.SecondCopy()
	}
	return t.forDuet[base]
}
