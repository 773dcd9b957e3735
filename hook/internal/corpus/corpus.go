// Package corpus has each side's hook create its store, grows that to each size, and puts a fresh copy in place for a trial.
//
// Building a corpus is also where a wrong config shows, and where a hook's habits are learnt. Package harness sends
// the events, and package store reads and copies the records. No check is made here.
package corpus

import (
	"context"
	"errors"
	"fmt"

	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/hook/internal/store"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Side is a hook, with what the first events of both sides have shown.
type Side struct {
	*harness.Hook
	habits
	Store store.Store
	// ChecksStore says that the config names a store, whether or not this side made it.
	ChecksStore bool
	// StoresNothing says that no side's first events left a record.
	StoresNothing bool
	// UnreadStore is where the hook keeps events, though the config names no store.
	UnreadStore string
	// Untimed says that it lacks the corpora that the other side is timed on.
	Untimed bool

	seed    *seed
	corpora map[int]*Corpus // by size
}

// habits is how a hook took its first events.
type habits struct {
	// Resident says that a session's start leaves a daemon running.
	Resident      bool
	ReportsStages bool
	// AnswersEvents says that it stopped one of them, or told the model something.
	AnswersEvents bool
}

// At returns the side's corpus of that size, or nil if it was not built.
func (s *Side) At(size int) *Corpus { return s.corpora[size] }

// StartAfresh leaves the folders as they are before any hook has run.
func (s *Side) StartAfresh() error { return s.seed.shelf.startAfresh(s.Hook) }

// Corpus is one side's folders, saved with its store at some size.
type Corpus struct {
	*Side
	image *image
}

// Enter puts a fresh copy of the corpus in the side's folders.
func (c *Corpus) Enter() error {
	if err := c.seed.shelf.enter(c.image); err != nil {
		return fmt.Errorf("%s: cannot restore the corpus: %w", c.Name, err)
	}
	return nil
}

// Added returns what the store has gained since Enter. Observations are read only if asked for.
func (c *Corpus) Added(ctx context.Context, observe bool) (store.Writes, error) {
	return c.image.baseline.Added(ctx, observe)
}

// SecondCopy makes the same corpus with a copy of its own, which lies elsewhere in memory.
func (c *Corpus) SecondCopy() *Corpus {
	first := c.image
	return &Corpus{c.Side, &image{saved: first.saved.Clone(), parked: first.parked + "-second", baseline: first.baseline}}
}

// TradePlaces swaps the memory that holds two copies' files of at least that size. Each keeps its content.
func (c *Corpus) TradePlaces(other *Corpus, minSize int64) error {
	return workspace.Trade(c.seed.shelf.copyOf(c.image), other.seed.shelf.copyOf(other.image), minSize)
}

func (s *Side) close() error {
	var err error
	for _, corpus := range s.corpora {
		err = errors.Join(err, corpus.image.baseline.Close())
	}
	clear(s.corpora)
	return err
}
