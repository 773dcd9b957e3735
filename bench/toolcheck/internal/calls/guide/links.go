package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file guesses from names and descriptions which earlier record an argument names.

// A link with this score is tried before any other value. One with less is tried after them.
const (
	likelyScore = 10
	maxLinks    = 4
)

// linksOf ranks the records' fields that could fill the slot.
func (g *Guide) linksOf(op *operation, s *slot) (likely, possible []source) {
	if s.purpose != content || toolname.Has(s.name, "new") {
		return nil, nil
	}
	type scored struct {
		link  *link
		score int
	}
	var all []scored
	about := wordsAbout(op, s)
	for _, from := range g.operations {
		if !from.works || from.effect > reads || from.dependsOn(op) && (s.required || from != op) {
			continue
		}
		for _, id := range from.ids {
			all = append(all, scored{&link{from: from, id: id}, about.scoreID(from, id)})
		}
		for _, theirs := range from.slots {
			if from.makesRecords() && !theirs.unusable && theirs.purpose == content {
				isQuery := op.effect == reads && s.isQuery()
				all = append(all, scored{&link{from: from, slot: theirs, isQuery: isQuery}, about.scoreSlot(from, theirs)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, candidate := range where(all, maxLinks, func(c scored) bool { return c.score > 0 }) {
		if candidate.score >= likelyScore {
			likely = append(likely, source{link: candidate.link})
		} else {
			possible = append(possible, source{link: candidate.link})
		}
	}
	return likely, possible
}

// dependsOn reports whether the operation is the other, or needs one of its records.
func (op *operation) dependsOn(other *operation) bool {
	if op == other || op.needs != nil && op.needs.dependsOn(other) {
		return true
	}
	return slices.ContainsFunc(op.links(), func(l *link) bool { return l.from.dependsOn(other) })
}

// slotWords is what a slot's name and description say of the record that it may name.
type slotWords struct {
	op              *operation
	slot            *slot
	name, described []string
}

func wordsAbout(op *operation, s *slot) slotWords {
	return slotWords{op: op, slot: s, name: toolname.Stems(s.name), described: toolname.Stems(s.form.Description)}
}

// keyWords are the names of what tells one record from another, the surest first.
var keyWords = strings.Fields("id key slug sku code name title")

// nearness scores the signs that the slot is about that operation's records.
func (w slotWords) nearness(from *operation) (score int) {
	score += pointsIf(overlap(w.name, from.nouns), 5)
	score += pointsIf(overlap(w.described, from.nouns), 2)
	score += pointsIf(overlap(w.op.nouns, from.nouns), 2)
	score += pointsIf(from.effect == adds, 1)
	score += pointsIf(from.depth() == 0, 1)
	return score - pointsIf(from.isForbidden, 2)
}

func pointsIf(holds bool, points int) int {
	if holds {
		return points
	}
	return 0
}

// namesOnly reports whether the slot's name is the record's noun, with at most a word such as "id" or "name" beside it.
func (w slotWords) namesOnly(from *operation) bool {
	isOther := func(word string) bool { return !slices.Contains(from.nouns, word) && !slices.Contains(keyWords, word) }
	return overlap(w.name, from.nouns) && !slices.ContainsFunc(w.name, isOther)
}

// isOwnKey reports whether the slot may be the name that the caller gives to a new record.
func (w slotWords) isOwnKey(from *operation) bool {
	isBare := len(w.name) == 1 && slices.Contains(keyWords, w.name[0])
	isOfOthers := overlap(w.described, from.nouns) && !overlap(w.described, w.op.nouns) || overlap(w.op.nouns, from.nouns) && from != w.op
	isOfOthers = isOfOthers || overlap(w.described, from.nouns) && from.effect <= unknown && len(from.ids) > 0 && from.slotNamed(w.slot.name) == nil
	return w.op.effect == adds && (isBare || w.namesOnly(w.op)) && !isOfOthers
}

func (w slotWords) scoreID(from *operation, id idField) int {
	s := w.slot
	if len(s.form.Enum) > 0 || s.isFlag() || s.isNumber() && strings.Trim(id.example, "0123456789") != "" {
		return 0
	}
	score := w.nearness(from)
	if from.effect == reads { // a record of the subject's own has no planted word
		score -= 3
	}
	isSameName := toolname.Same(id.label, s.name)
	switch {
	case w.isOwnKey(from):
		return 1
	case isSameName && s.isID():
		return likelyScore + 4 + score
	case isSameName, output.IsID(id.label) && (s.isID() || slices.Contains(w.described, "id") && w.isIdentifying()):
		return likelyScore + 3 + score
	case output.IsID(id.label) && from.writes() && overlap(w.name, keyWords) && from.slotNamed(s.name) == nil && overlap(w.described, from.nouns):
		return likelyScore + 3 + score
	case output.IsID(id.label) && w.namesOnly(from) && from != w.op && from.effect != reads && !slices.Contains(w.described, "name"):
		return likelyScore - 1 + score
	case s.isText() && s.required:
		return min(score, likelyScore-1)
	}
	return 0
}

// isIdentifying reports whether the slot may say which record a call is about. A change's other slots hold new values.
func (w slotWords) isIdentifying() bool {
	if w.op.effect != changes {
		return true
	}
	return w.slot == w.op.key() || slices.Contains(w.name, "old") || w.slot.required && w.op.render != nil && !w.slot.isProse()
}

// key returns the slot that tells one record from another, or nil.
func (op *operation) key() *slot {
	isCandidate := func(s *slot) bool {
		isPlace := op.effect <= unknown && s.link() != nil || toolname.Has(s.name, "new", "repo", "cwd")
		return s.required && s.purpose == content && (s.isText() || s.isID()) && !isPlace
	}
	for _, word := range keyWords {
		if found := first(op.slots, func(s *slot) bool { return isCandidate(s) && toolname.Has(s.name, word) }); found != nil {
			return found
		}
	}
	return first(op.slots, isCandidate)
}

func (w slotWords) scoreSlot(from *operation, theirs *slot) int {
	s, score := w.slot, w.nearness(from)
	isKey, isSameName := theirs == from.key(), toolname.Same(theirs.name, s.name)
	isOwn := theirs.link() == nil
	isAlike := s.isText() == theirs.isText() && s.isNumber() == theirs.isNumber()
	isPlanted := theirs.source().kind == plantedKind
	switch {
	case s.namesColumn() && theirs.namesColumn() && isOwn && (w.op.effect != adds || !overlap(w.op.nouns, from.nouns)):
		return likelyScore + 9 + score
	case w.op.render != nil && !w.namesOnly(from) && !overlap(w.op.nouns, from.nouns):
		return 0
	case w.op.effect == reads && s.isQuery() && isPlanted && theirs.isInFull():
		return likelyScore + score + pointsIf(isKey, 1)
	case !isAlike || theirs.isConstant() || boundOf(s.name) != 0 && w.op.effect == reads && !isPlanted:
		return 0
	case w.op.effect == deletes && isSameName && (isOwn || overlap(w.op.nouns, from.nouns) && !s.isID()):
		return likelyScore + 6 + score
	case w.op.effect == reads && isSameName && isOwn && (isPlanted || overlap(w.op.nouns, from.nouns) || !s.required):
		return likelyScore + 6 + score
	case s.isScope && isSameName && isOwn && w.op.effect != adds:
		return likelyScore + 6 + score
	case !isOwn || !s.isText() && !s.isID():
		return 0
	case isKey && w.namesKey(from, theirs):
		return likelyScore + 2 + score
	case slices.Contains(w.name, "old") && isPlanted:
		return likelyScore + score
	case isKey && s.required:
		return min(1+score, likelyScore-1)
	}
	return 0
}

// isConstant reports whether the slot's values tell no records apart, as the workspace's path does not.
func (s *slot) isConstant() bool {
	return s.link() == nil && s.source().kind == "" && s.isText() && !s.holdsWord()
}

func (s *slot) holdsWord() bool {
	const probe = "probe"
	return s.link() == nil && strings.Contains(plainjson.Text(s.source().value(seat{word: probe})), probe)
}

// namesKey reports whether the slot asks for that key of the other operation's records.
func (w slotWords) namesKey(from *operation, key *slot) bool {
	isSameName := toolname.Same(key.name, w.slot.name)
	isKeyLike := overlap(w.name, keyWords) && !w.slot.isID()
	isDescribed := overlap(w.described, from.nouns) && overlap(w.described, []string{"name", "key", "existing"})
	switch {
	case from == w.op:
		return slices.Contains(w.name, "parent")
	case w.slot.isID() && len(from.ids) > 0 && !key.isID(), w.slot.isProse():
		return false
	case w.namesOnly(from):
		return w.isIdentifying() || !overlap(w.op.nouns, from.nouns)
	case w.op.effect == adds && w.isOwnKey(from):
		return isSameName && !toolname.Has(key.name, "name", "title", "id")
	case w.op.effect == adds:
		return isDescribed && !overlap(w.name, w.op.nouns) || isSameName && !toolname.Has(key.name, "name", "title")
	}
	return w.isIdentifying() && (isSameName || isDescribed || isKeyLike && w.slot.required)
}
