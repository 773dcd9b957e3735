package upstream

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// This file makes the calls of a study, and keeps what gets the tool further.

// Outcome is how a call went.
type Outcome struct {
	// Worked and Doubtful go by the result's words. Lost says that it hung or crashed.
	Worked, Doubtful, Lost bool
	Text                   string

	routes, shown int
	// quoted names the fields whose values the result shows.
	quoted []string
}

// freezeFields gives a value to the fields that seem to be plain, since a spy in place of one may be what stops the tool.
// It reports whether there was any. Lists and their items wait, as the code that looks into them may lie further on.
func (s *Study) freezeFields() (found bool) {
	for part := range s.parts() {
		for _, field := range part.parts {
			if part.kind == Object && !field.isFrozen && field.kind == unknown && !field.IsContainer() {
				field.isFrozen, found = true, true
			}
		}
	}
	return found
}

// freeze gives the parts that the spy stands in for a value of their own. An object with no field gets two,
// so that it can be seen in a result.
func (s *Study) freeze() {
	for _, route := range s.Routes {
		if route.Shape == nil {
			continue
		}
		for _, part := range route.Shape.all() {
			part.isFrozen = true
			if part.kind == unknown && part.Kind() == List {
				part.settle(List)
				part.isSure = false
			}
			if part.Kind() == Object && len(part.parts) == 0 && !part.isSpelledOut && part.takesFiller() {
				part.pad("id", "name")
			}
		}
		if s.Failure != 0 {
			route.Shape.pad("message")
		}
	}
}

func (s *Shape) takesFiller() bool {
	return s.form == nil || s.form.Takes(map[string]any{"id": "", "name": ""})
}

// state is a text that differs whenever something has been learnt.
func (s *Study) state() string {
	var text strings.Builder
	for _, route := range s.Routes {
		text.WriteString(route.Match)
		if route.Shape == nil {
			continue
		}
		for _, part := range route.Shape.all() {
			fmt.Fprint(&text, part.Name, part.kind, part.value, part.format, part.echo, part.isFrozen, part.silence, len(part.Choices))
		}
	}
	return text.String()
}

// A Caller makes the call afresh, once it has had the study attend a desk.
type Caller func() Outcome

func (s *Study) canGoOn() bool {
	return s.calls < maxCalls && s.losses < maxLosses && !s.isLate()
}

func (s *Study) isLate() bool { return time.Now().After(s.deadline) }

// observe makes a call, and learns from it.
func (s *Study) observe(call Caller) Outcome {
	got := call()
	if s.desk != nil {
		s.desk.Attend(nil, "", nil)
	}
	s.calls++
	if got.Lost {
		s.losses++
	}
	shown := planted.WordsIn(got.Text)
	for _, given := range s.given {
		if slices.Contains(shown, given.Word) || given.IsSpelledOut && IsTelling(given.Value) && strings.Contains(got.Text, fmt.Sprint(given.Value)) {
			got.shown++
			got.quoted = append(got.quoted, given.Name)
		}
	}
	got.routes = len(s.asked)
	got.Worked = got.Worked || got.Doubtful && got.shown > 0 && !Complains(got.Text)
	return got
}

// IsTelling reports whether a value with no planted word is still unlikely to show by chance.
func IsTelling(value any) bool {
	const leastText, leastNumber = len(`"abcde"`), len("100")
	if _, isText := value.(string); isText {
		return len(plainjson.Text(value)) >= leastText
	}
	_, isFlag := value.(bool)
	return !isFlag && len(plainjson.Text(value)) >= leastNumber
}

// converge calls until nothing more is learnt, and then once with a plain reply.
func (s *Study) converge(call Caller) Outcome {
	for s.isProbing = true; s.canGoOn(); {
		before := s.state()
		got := s.observe(call)
		if !got.Worked {
			s.heedComplaints(got.Text)
		}
		if got.Worked || s.state() == before && !s.freezeFields() {
			s.freeze()
		}
		if s.state() != before {
			continue
		}
		if s.desk == nil || !s.desk.spy.isLoaded() { // so the reply was a plain one
			s.isProbing = false
			return got
		}
		break
	}
	s.freeze()
	s.isProbing = false
	return s.observe(call)
}

// Learn finds the replies, and says how the call went under them. With mustShow it is not content until the result shows
// something of them. It may be called again, with other arguments.
func (s *Study) Learn(call Caller, mustShow bool) Outcome {
	s.deadline, s.calls = time.Now().Add(maxTime), 0
	best := s.converge(call)
	if s.Failure == 0 && len(s.Routes) > 0 {
		best = s.tryStructs(call, best)
	}
	s.calls = min(s.calls, maxCalls/2)
	tried := map[string]bool{}
	for s.canGoOn() && (!best.Worked || mustShow && best.shown == 0) {
		guesses := s.guesses(best)
		at := slices.IndexFunc(guesses, func(g guess) bool { return !tried[g.name] })
		if at < 0 {
			break
		}
		tried[guesses[at].name] = true
		routes, asked := cloneRoutes(s.Routes), s.asked
		guesses[at].apply()
		if got := s.converge(call); got.beats(best) {
			best = got
		} else {
			s.Routes, s.asked = routes, asked
		}
	}
	return best
}

// Extend makes a call with other arguments, and learns again if it fails or reads anything new.
func (s *Study) Extend(call Caller) {
	before := s.state()
	s.isProbing = true
	if got := s.observe(call); s.state() != before || !got.Worked && got.routes > 0 {
		s.Learn(call, false)
	}
}

// Glance learns what a call reads. It calls again only while that brings something new and the function allows it.
func (s *Study) Glance(call Caller, mayRepeat func() bool) {
	const mostCalls = 6
	for range mostCalls {
		before := s.state()
		s.observe(call)
		if s.state() == before || !mayRepeat() {
			break
		}
		s.freezeFields()
	}
	s.freeze()
}

// Shows reports whether the result had a value of any reply.
func (o Outcome) Shows() bool { return o.shown > 0 }

func (o Outcome) beats(other Outcome) bool {
	switch {
	case o.Worked != other.Worked:
		return o.Worked
	case o.Worked:
		return o.shown > other.shown
	}
	return o.routes > other.routes
}
