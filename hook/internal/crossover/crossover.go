// Package crossover makes the two sides take turns with the memory that holds their large files.
//
// Where a file lies in memory changes how fast it is read or run, and it stays there for as long as the file
// exists. Two copies of one program, or of one store, have differed by 9% in this way, which more pairs only
// confirm. If each side has each place equally often, as in a crossover trial, that cancels out.
//
// This package says when to change places, and does so for checkouts. Package backup does it for corpora.
package crossover

// MinSize leaves out the files that are read too fast for their place to matter.
const MinSize = 64 << 10

// Crossed reports whether each side has the other's places in a repetition, counted from 1.
// The pattern is ABBA, which is balanced after every even number of repetitions and needs few changes.
func Crossed(rep int) bool { return rep/2%2 == 1 }
