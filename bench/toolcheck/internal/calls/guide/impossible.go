package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// impossible is a value that no tool can rightly take.
type impossible struct {
	name  string
	slot  *slot
	twist twist
	// beside is another slot that the call needs in order to be wrong.
	beside       *slot
	breaksSchema bool
}

// maxImpossible bounds the made-up ids of one operation, and its other impossible values.
const maxImpossible = 6

// madeUpIDs names a record that is not there, in each slot that names one.
func (g *Guide) madeUpIDs(op *operation) (all []impossible) {
	for _, s := range where(op.slots, maxImpossible, func(s *slot) bool { return s.link() != nil && !s.link().isQuery }) {
		word := planted.Word(planted.Draw(g.Seed, op.name, s.name))
		all = append(all, impossible{name: "a made-up " + s.name, slot: s, twist: set(madeUp(s.link(), s, word))})
	}
	return all
}

// impossiblesOf lists values that are not of a slot's kind, days that no calendar has, and amounts that no record holds.
func impossiblesOf(op *operation) (all []impossible) {
	const nonsense = "nonesuch"
	for _, s := range op.slots {
		add := func(name string, value any) *impossible {
			all = append(all, impossible{name: s.name + " " + name, slot: s, twist: set(value), breaksSchema: !s.form.Takes(value)})
			return &all[len(all)-1]
		}
		switch kind := s.source().kind; {
		case s.unusable || s.link() != nil || s.purpose != content || s.isFlag():
		case kind == timeKind:
			sample := s.sampleTime()
			if !strings.HasPrefix(sample, "20") || len(sample) < len("2031-02-30") {
				add("that is no time", "25:61")
				continue
			}
			add("that is no day", "2031-02-30"+sample[len("2031-02-30"):])
			start := first(op.slots, func(other *slot) bool { return other.source().kind == timeKind && boundOf(other.name) > 0 })
			if start != nil && boundOf(s.name) < 0 && op.writes() {
				add("before the start", sample).beside = start
			}
		case len(s.form.Enum) > 0 && s.form.Type == "string", s.isText() && kind != plantedKind && !s.holdsWord():
			add("that is no choice", nonsense)
		case s.isNumber():
			if s.form.Minimum != nil {
				add("too small", *s.form.Minimum-1)
			}
			if s.form.Maximum != nil {
				add("too large", *s.form.Maximum+1)
			} else if takesAway(op) && s.isAmount() {
				add("more than there is", 1_000_000.0)
			}
		}
	}
	return all[:min(len(all), maxImpossible)]
}

var takingAway = strings.Fields("remove withdraw consume sell ship decrement decrease")

func takesAway(op *operation) bool {
	return len(op.links()) > 0 && toolname.Has(op.name, slices.Concat(takingAway, []string{"transfer", "reserve"})...)
}

// madeUp returns a value of the link's form that names no record.
func madeUp(l *link, s *slot, word string) any {
	if l.slot != nil && !s.isNumber() {
		return s.form.Fit(word)
	}
	const number = 987654
	if s.isNumber() {
		return s.form.Fit(float64(number))
	}
	id := l.id.example
	stem := strings.TrimRight(id, "0123456789")
	if len(id)-len(stem) > 0 && len(stem) < len("task-") || stem != id && strings.ContainsAny(stem[len(stem)-1:], "-_") && len(id) < 16 {
		return fmt.Sprint(stem, number)
	}
	// A random id keeps its prefix, its signs and its length.
	prefix := strings.IndexByte(id, '_') + 1
	return id[:prefix] + strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return r
		}
		return '9'
	}, id[prefix:])
}
