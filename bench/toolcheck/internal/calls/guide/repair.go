package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file gets a call past a tool's validation, by what its errors say.

// The most calls that one round of repairs makes, and the most of them that may get the same error.
const (
	maxAttempts   = 20
	maxSameErrors = 8
)

// repair calls the operation until it works, and changes one thing after each failure.
// If it never does, the operation is left as it was.
func (e *explorer) repair(op *operation) attempt {
	declared := where(op.slots, maxSlots, (*slot).isRequired)
	tried := map[*slot]int{} // the last source of each
	a := e.try(op, op.least())
	plainest := a
	for attempts, same := 1, 0; !a.worked && !op.slow && op.render == nil && attempts < maxAttempts && same < maxSameErrors; attempts++ {
		undo := e.changeOne(op, a, tried)
		if undo == nil {
			break
		}
		next := e.try(op, op.least())
		if isVindicated(plainest, next) {
			op.restore(declared)
			plainest.worked, op.soundsDoubtful = true, true
			return plainest
		}
		if !next.worked && gist(next) == gist(a) && first(op.slots, next.echoes) == first(op.slots, a.echoes) {
			undo()
			same++
			continue
		}
		a, same = next, 0
	}
	if !a.worked && !op.slow && op.render == nil {
		a = e.tryLastResorts(op, a)
	}
	if a.worked {
		return a
	}
	op.doubted = cmp.Or(blamedSlot(op, a), first(op.slots, (*slot).isRequired))
	op.lastError = cmp.Or(a.Reply.Text, op.lastError)
	op.restore(declared)
	return a
}

// restore gives each slot its first source, and has only those be required.
func (op *operation) restore(required []*slot) {
	for _, s := range op.slots {
		s.chosen, s.required = 0, slices.Contains(required, s)
	}
}

// isVindicated reports whether a result in doubtful words was a success, since the tool's own code marks its failures.
func isVindicated(doubted, failed attempt) bool {
	isDoubtful := doubted.Call.Tool != "" && doubted.Ending == mcp.Doubtful
	return isDoubtful && failed.Reply.IsError && !failed.Reply.Lost() && !mcp.IsValidatorsRefusal(failed.Reply.Text)
}

// gist is an error's words, less the values that the call held.
func gist(a attempt) string {
	sent := toolname.Words(a.Call.Arguments)
	isSent := func(word string) bool { return slices.Contains(sent, word) || len(planted.WordsIn(word)) > 0 }
	return strings.Join(slices.DeleteFunc(toolname.Words(a.Reply.Text), isSent), " ")
}

func (a attempt) mentions(s *slot) bool {
	return toolname.HasPhrase(a.Reply.Text, s.name)
}

func (a attempt) echoes(s *slot) bool {
	const leastTelling = 3
	text, _ := a.record.values[s.name].(string)
	return len(text) >= leastTelling && strings.Contains(a.Reply.Text, text)
}

func (a attempt) has(s *slot) bool {
	_, has := a.record.values[s.name]
	return has
}

// blamedSlot returns the slot whose value an error quotes, or else one that it names.
func blamedSlot(op *operation, a attempt) *slot {
	return cmp.Or(first(op.slots, a.echoes), first(op.slots, a.mentions))
}

// changeOne adds a slot that the error asks for, or gives a slot its next source: one that the error blames, if any.
// It returns what takes the change back, or nil if nothing is left to try.
func (e *explorer) changeOne(op *operation, a attempt, tried map[*slot]int) (undo func()) {
	if s := first(op.slots, func(s *slot) bool { return !a.has(s) && tried[s] == 0 && a.mentions(s) }); s != nil {
		s.required, tried[s] = true, -1
		return func() { s.required = false }
	}
	candidates := where(op.slots, maxSlots, a.has)
	suspicion := func(s *slot) int {
		return pointsIf(a.echoes(s), 2*maxAttempts) + pointsIf(a.mentions(s), maxAttempts) - tried[s]
	}
	slices.SortStableFunc(candidates, func(x, y *slot) int { return cmp.Compare(suspicion(y), suspicion(x)) })
	for _, s := range candidates {
		chosen := s.chosen
		s.chosen = max(tried[s], chosen)
		if e.advance(op, s, a) {
			tried[s] = s.chosen
			return func() { s.chosen = chosen }
		}
		s.chosen = chosen
	}
	return nil
}

// advance gives a slot its next source. What the error suggests comes before those that the slot had.
func (e *explorer) advance(op *operation, s *slot, a attempt) bool {
	isBlamed := a.echoes(s) || a.mentions(s) || blamedSlot(op, a) == nil
	if s.isText() && isBlamed && !s.hinted {
		var suggested []source
		if s.source().kind != timeKind {
			suggested = timeKinds(op, s, a.Reply.Text)
		}
		suggested = append(suggested, eachOf(hintsIn(e.Mask.Hide(a.Reply.Text), e.Mask.Hide(a.Call.Arguments))...)...)
		at := s.chosen + 1
		for at < len(s.sources) && s.sources[at].kind == timeKind {
			at++
		}
		s.sources, s.hinted = slices.Insert(slices.Clone(s.sources), at, suggested...), len(suggested) > 0
	}
	if s.chosen+1 == len(s.sources) {
		return false
	}
	s.chosen++
	return true
}

// tryLastResorts tries each optional slot, since the schema cannot say "one of these", and then a call that writes first.
func (e *explorer) tryLastResorts(op *operation, last attempt) attempt {
	const mostTries = 3
	for _, s := range where(op.slots, mostTries, func(s *slot) bool { return !last.has(s) && s.purpose == content && !s.isFlag() }) {
		s.required = true
		for s.chosen = 0; s.chosen < min(len(s.sources), 2) && !op.slow; s.chosen++ {
			if a := e.try(op, op.least()); a.worked {
				return a
			}
		}
		s.required, s.chosen = false, 0
	}
	for _, s := range op.slots {
		s.chosen = 0
	}
	writers := where(e.operations, len(e.operations), func(other *operation) bool {
		return other.works && !other.slow && other.writes() && other.effect != deletes && !other.dependsOn(op) && other.mayKeepRecords()
	})
	slices.SortStableFunc(writers, func(x, y *operation) int { return cmp.Compare(kinship(op, y), kinship(op, x)) })
	for _, writer := range writers[:min(len(writers), mostTries)] {
		op.needs = writer
		if a := e.try(op, op.least()); a.worked {
			return a
		}
	}
	op.needs = nil
	return last
}

// kinship scores the signs that two operations are about the same records.
func kinship(op, other *operation) (score int) {
	makers := func(of *operation) []*operation {
		all := []*operation{of}
		for _, l := range of.links() {
			all = append(all, l.from)
			for _, further := range l.from.links() {
				all = append(all, further.from)
			}
		}
		return all
	}
	if overlap(op.nouns, other.nouns) {
		score += 3
	}
	if overlap(makers(op), makers(other)) {
		score += 3
	}
	if overlap(toolname.Stems(op.lastError), append(toolname.Stems(other.name), other.nouns...)) && !op.works {
		score += 2
	}
	if slices.ContainsFunc(makers(op), func(maker *operation) bool { return overlap(maker.nouns, other.nouns) }) {
		score++
	}
	return score
}
