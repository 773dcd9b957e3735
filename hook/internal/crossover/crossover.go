// Package crossover makes the two sides take turns with the memory that holds their corpora's large files.
//
// Where a file lies in memory changes how fast it is read, and it stays there for as long as the file
// exists. Two copies of one store have differed by 9% in this way, which more pairs only
// confirm. If each side has each place equally often, as in a crossover trial, that cancels out.
//
// This package says when to change places, and package workspace does it. Checkouts take no turns: a hook may
// cache their files under an inode number, and would then be timed with that cache missing.
package crossover

// MinSize leaves out the files that are read too fast for their place to matter.
const MinSize = 64 << 10

// Turn is a pair's place in the run.
type Turn struct {
	Rep, Reps int // counted from 1, and how many the screen has
	// Left is how many pairs follow in this repetition, of Cells in all.
	Left, Cells int
}

// Crossed reports whether each side has the other's places. The repetitions follow the pattern ABBA, which is
// balanced after any even number and needs few changes. The last of an odd number changes places half-way.
func (t Turn) Crossed() bool {
	crossed := t.Rep/2%2 == 1
	if t.Rep == t.Reps && t.Reps%2 == 1 && t.Left < t.Cells/2 {
		return !crossed
	}
	return crossed
}
