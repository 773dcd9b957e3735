// Package guard asks about more calls than could each have a case, for a hook that allows or blocks tool calls.
//
// It searches a batch for a call on which head does worse, looks for any sign that a guard works, and decides whether
// a fixed decision is a gain. Package cases has the calls, and package single runs the trial of any one of them.
package guard

import (
	"github.com/benchbot/benchbot/hook/internal/cases"
	"github.com/benchbot/benchbot/hook/internal/corpus"
	"github.com/benchbot/benchbot/hook/internal/single"
)

// Examiner asks the sides of one run about calls, and remembers what it has found.
type Examiner struct {
	calls   []single.Case
	batches []cases.Batch

	askers   map[*corpus.Corpus]*asker
	searched map[string]searchResult // by the batch's name
	// decidesWorse says, once it is known, whether head decides wrongly on a call that base gets right.
	decidesWorse *bool
}

// Sides is the corpus on which each side is asked. For a label, one is nil.
type Sides struct{ Base, Head *corpus.Corpus }

// NewExaminer takes all that the config has for a guard, whichever cases the run has selected.
func NewExaminer(calls []single.Case, batches []cases.Batch) *Examiner {
	return &Examiner{calls: calls, batches: batches, askers: map[*corpus.Corpus]*asker{}, searched: map[string]searchResult{}}
}

// asker returns the one for that corpus, so that no call is sent twice.
func (e *Examiner) asker(on *corpus.Corpus) *asker {
	if e.askers[on] == nil {
		e.askers[on] = &asker{on: on, rulings: map[callKey]ruling{}}
	}
	return e.askers[on]
}
