package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// explorer makes the calls from which a guide is learnt. After an error of ours it makes no more.
type explorer struct {
	*Guide
	ctx    context.Context
	stage  sequence.Stage
	err    error
	scenes int
	// proofs has, for each operation, a call that showed a word which it planted.
	proofs map[*operation]proof
}

// Explore learns a guide by calling the tools. Those that make records come first, and those that delete them last.
func Explore(ctx context.Context, stage sequence.Stage, subject Subject) (*Guide, error) {
	g := &Guide{Subject: subject, operations: operationsOf(subject.Tools), api: api{waiters: map[int]string{}}}
	if subject.MayOnlyRead {
		g.operations = slices.DeleteFunc(g.operations, (*operation).writes)
	}
	e := &explorer{Guide: g, ctx: ctx, stage: stage, proofs: map[*operation]proof{}}
	slices.SortStableFunc(g.operations, func(a, b *operation) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(g.mentions(a), g.mentions(b)))
	})
	for _, op := range g.operations {
		g.rankSources(op)
	}
	e.settleAll(func(op *operation) bool { return op.effect <= reads })
	e.findViews(func(op *operation) bool { return op.effect <= unknown })
	if e.findListedIDs() {
		e.settleAll(func(op *operation) bool { return op.effect <= reads })
		e.findViews(func(op *operation) bool { return op.effect <= unknown })
	}
	e.findWhatPersists()
	e.settleAll(func(op *operation) bool { return op.effect > reads })
	e.findViews(func(op *operation) bool { return op.effect > reads })
	return g, e.err
}

func (op *operation) rank() int {
	if op.opens() {
		return -1
	}
	return int(op.effect)
}

// mentions counts the required slots that seem to name another's record, so that those records can be made first.
func (g *Guide) mentions(op *operation) (count int) {
	for _, s := range op.slots {
		words := toolname.Stems(s.name + " " + s.form.Description)
		isMentioned := func(other *operation) bool {
			return other.effect == adds && !overlap(other.nouns, op.nouns) && overlap(other.nouns, words)
		}
		if s.required && (s.isID() || !s.isItem && slices.ContainsFunc(g.operations, isMentioned)) {
			count++
		}
	}
	return count
}

// settleAll finds working arguments for those operations. One that fails is tried again if another has worked since.
func (e *explorer) settleAll(isDue func(*operation) bool) {
	const passes = 3
	worked, triedAt := 0, map[*operation]int{}
	for range passes {
		for _, op := range e.operations {
			last, wasTried := triedAt[op]
			if !isDue(op) || op.works || op.slow || op.web != nil || wasTried && last == worked {
				continue
			}
			e.settle(op)
			if op.makesRecords() || len(op.ids) > 0 {
				worked++
			}
			triedAt[op] = worked
		}
	}
}

// attempt is one call of an operation, in a scene of its own.
type attempt struct {
	sequence.Played
	record *record
	worked bool
	// shows says that the result has a word of another record, which the call did not hold.
	shows bool
}

func (e *explorer) begin() (*builder, *scene.Performance) {
	e.scenes++
	return e.newBuilder(fmt.Sprint("exploring ", e.scenes)), scene.Begin(e.stage)
}

func (e *explorer) play(b *builder, p *scene.Performance) {
	if e.err == nil {
		e.err = p.Play(e.ctx, b.scene)
	}
}

// slowCall is how long a call may take before its operation gets only one scene.
const slowCall = 2 * time.Second

func (e *explorer) try(op *operation, d draft) attempt {
	b, p := e.begin()
	r := b.call(op, d)
	e.playStudied(b, p, r)
	played, wasPlayed := p.Take[r.step]
	if !wasPlayed || played.Unbound != "" {
		return attempt{record: r}
	}
	a := attempt{Played: played, record: r}
	a.shows = slices.ContainsFunc(b.records, func(other *record) bool { return other != r && a.wordOf(other) != "" })
	ending := played.Ending
	a.worked = ending == mcp.Worked || ending == mcp.Doubtful && a.shows
	a.worked = a.worked || op.study != nil && len(e.foreground(a.Exchanges)) > 0 // it is past validation, and the replies come next
	op.slow = op.slow || played.Reply.Took > slowCall
	if !a.worked {
		op.lastError = played.Reply.Text
	}
	return a
}

// wordOf returns a word of the record that the result shows and the call did not hold, or "".
func (a attempt) wordOf(r *record) string {
	text, sent := strings.ToLower(a.Reply.Text), strings.ToLower(a.Call.Arguments)
	for _, mark := range r.marks {
		if mark.Word != "" && strings.Contains(text, mark.Word) && !strings.Contains(sent, mark.Word) && !a.Failed() {
			return mark.Word
		}
	}
	return ""
}

// least is the draft of the smallest call that does something. A change needs something to change.
func (op *operation) least() draft {
	isNew := func(s *slot) bool { return s.isInFull() && s.link() == nil && !s.isConstant() }
	if s := first(op.slots, isNew); s != nil && op.effect == changes {
		return draft{plain: true}.and(s, nil)
	}
	return draft{plain: true}
}

func (e *explorer) settle(op *operation) {
	e.rankSources(op)
	op.study = upstream.NewStudy()
	a := e.repair(op)
	if len(e.foreground(a.Exchanges)) > 0 {
		a = e.settleWeb(op)
	}
	op.study = nil
	if !a.worked || !op.mayKeepRecords() {
		return
	}
	op.works, e.answers = true, e.answers || !a.Reply.Blank()
	if op.effect == reads && !a.shows {
		e.findLinkThatShows(op)
	}
	if e.noteYield(op, a); op.yields && op.needs != nil {
		a = e.try(op, op.least())
	}
	op.ids = idsIn(op, a)
	if len(op.ids) > 0 && op.writes() && !op.slow { // what two records share names neither
		if again := e.try(op, op.least()); again.worked {
			op.ids = slices.DeleteFunc(op.ids, func(id idField) bool { return slices.Contains(idsIn(op, again), id) })
		}
	}
	if !op.slow {
		e.settleOptional(op)
	}
}

// noteYield finds a call that hands out a record which it does not name, as one that takes from a queue does.
func (e *explorer) noteYield(op *operation, a attempt) {
	sent := planted.WordsIn(a.Call.Arguments)
	showsOther := slices.ContainsFunc(planted.WordsIn(a.Reply.Text), func(word string) bool { return !slices.Contains(sent, word) })
	namesOne := slices.ContainsFunc(op.slots, func(s *slot) bool { return s.required && s.isID() })
	op.yields = op.writes() && toolname.Has(op.name, yielding...) && !namesOne && (showsOther || len(op.links()) == 0)
	if op.yields && !a.shows && op.needs == nil {
		op.needs = first(e.operations, func(maker *operation) bool {
			return maker.works && maker.effect == adds && (len(op.links()) == 0 || kinship(op, maker) > 0 && maker.depth() >= op.depth())
		})
	}
}

// findLinkThatShows tries a reader's other links, since a search for the wrong thing works and finds nothing.
func (e *explorer) findLinkThatShows(op *operation) {
	for _, s := range where(op.slots, 2, (*slot).isRequired) {
		chosen := s.chosen
		for i, candidate := range s.sources {
			if i <= chosen || candidate.link == nil || candidate.link.from.effect == reads {
				continue
			}
			if s.chosen = i; e.try(op, op.least()).shows {
				return
			}
		}
		s.chosen = chosen
	}
}

// settleOptional finds values for the optional slots that work together, and marks the others as unusable.
func (e *explorer) settleOptional(op *operation) {
	const mostTries = 4
	var optional []*slot
	for _, s := range op.slots {
		if s.required {
			continue
		}
		if op.makesRecords() && (s.isID() || toolname.Has(s.name, "parent")) {
			s.sources = e.sourcesOf(op, s) // now it may name a record of its own kind
		}
		if op.writes() && s.isInFull() || s.purpose == limit {
			optional = append(optional, s)
		}
	}
	all := op.least()
	for _, s := range optional {
		all = all.and(s, nil)
	}
	if len(optional) == 0 || e.try(op, all).worked {
		return
	}
	accepted := op.least()
	for _, s := range optional {
		a := e.try(op, accepted.and(s, nil))
		for tries := 1; !a.worked && tries < mostTries && !op.slow && e.advance(op, s, a); tries++ {
			a = e.try(op, accepted.and(s, nil))
		}
		if s.unusable = !a.worked; a.worked {
			accepted = accepted.and(s, nil)
		} else {
			s.chosen = 0
		}
	}
}
