package upstream

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/standin"
)

// Study learns the replies under which one call works, and shows the most. It answers in the desk's place meanwhile.
type Study struct {
	Routes []*Route
	// Failure, if it is not 0, is the status of an error, whose body is then what is learnt.
	Failure int

	desk      *Desk
	isProbing bool
	isWatched bool // the spy has given a clue
	deadline  time.Time
	calls     int
	losses    int

	// What follows is about the latest call.
	salt      string
	arguments map[string]any
	given     []Given
	alike     map[string]int
	asked     []*Route
	anchor    *Shape // the part that was last read
}

// Outcome is how a call went.
type Outcome struct {
	// Worked and Doubtful go by the result's words. Lost says that it hung or crashed.
	Worked, Doubtful, Lost bool
	Text                   string

	routes, shown int
	// quoted names the fields whose values the result shows.
	quoted []string
}

// The most that one study spends.
const (
	maxCalls  = 60
	maxLosses = 2
	maxTime   = 5 * time.Second
	maxRoutes = 8
	maxLearnt = 2 * maxParts // in all its routes
	// maxAlike is how often a tool may ask the same but for a number, before it is told that there is no more.
	maxAlike = 2
)

// NewStudy returns a study that knows no route.
func NewStudy() *Study { return &Study{isProbing: true} }

// Attend has the study answer at a desk, for a call with these values. With a nil study the desk answers by itself.
func (d *Desk) Attend(s *Study, salt string, arguments map[string]any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.study != nil {
		d.study.heedClues() // while it still has that call's values
	}
	d.study = s
	if s != nil {
		s.desk, s.salt, s.arguments = d, salt, arguments
		s.given, s.alike, s.asked, s.anchor = nil, map[string]int{}, nil, nil
	}
}

var varyingPart = lazy.Pattern(`\d+|(?:[bdfgklmnprstvz][aeiou]){4}x`)

func (s *Study) answer(request standin.Request) (Reply, bool) {
	s.heedClues() // a tool that polls may have shown what it waits for
	route := s.routeFor(request)
	if route == nil || route.Shape == nil {
		return Reply{}, false
	}
	how := Filling{Salt: s.salt + route.Match, Arguments: s.arguments, Failing: s.Failure != 0}
	if s.isProbing && s.desk.spy.isLoaded() && !route.Shape.isSpelledOut {
		how.mark = s.mark
	}
	key := varyingPart().ReplaceAllString(request.String(), "")
	s.alike[key]++
	if s.alike[key] > maxAlike && s.Failure == 0 {
		how.Items, route.Loops = new(0), true
	}
	body, given := route.Shape.Fill(how)
	s.given = append(s.given, given...)
	return Reply{Match: route.Match, Status: route.Status, Body: body}, true
}

// routeFor returns nil for a request that the study leaves to the desk.
func (s *Study) routeFor(request standin.Request) *Route {
	if s.Failure != 0 {
		if len(s.asked) > 0 || IsTokenExchange(request) { // a retry gets no second error, which would mean another wait
			return nil
		}
		if len(s.Routes) == 0 {
			s.Routes = []*Route{{Match: "*", Status: s.Failure, Shape: &Shape{}}}
		}
		s.asked = s.Routes
		return s.Routes[0]
	}
	at := slices.IndexFunc(s.Routes, func(r *Route) bool { return r.Covers(request) })
	if at < 0 && len(s.Routes) == maxRoutes {
		return nil
	}
	if at < 0 {
		at, s.Routes = len(s.Routes), append(s.Routes, s.desk.book.routeFor(request, s.arguments))
	}
	if !slices.Contains(s.asked, s.Routes[at]) {
		s.asked = append(s.asked, s.Routes[at])
	}
	s.anchor = s.Routes[at].Shape
	return s.Routes[at]
}

// mark registers an object with the spy, and says which fields it is not to stand in for.
func (s *Study) mark(shape *Shape) any {
	spy := s.desk.spy
	spy.marked = append(spy.marked, shape)
	absent := []string{pagingNames}
	if s.Failure == 0 {
		absent = append(absent, errorNames)
	}
	for _, part := range shape.parts {
		if part.silence == leftOut && s.Failure == 0 {
			absent = append(absent, "^"+regexp.QuoteMeta(part.Name)+"$")
		}
	}
	return map[string]any{"id": len(spy.marked) - 1, "absent": strings.Join(absent, "|")}
}

func (s *Study) heedClues() {
	if s.desk.spy == nil {
		return
	}
	size := 0
	for at, c := range s.desk.spy.take() {
		const recount = 100 // clues
		s.isWatched = true
		if at%recount == 0 {
			size = s.size()
		}
		if size >= maxLearnt {
			return
		}
		marked := s.desk.spy.marked[c.ID]
		if part := c.apply(marked, s.arguments); part != nil && (part.IsContainer() || !part.isSure && !part.isScalar) {
			s.anchor = part
		}
	}
}

// heedComplaints changes the last reply that has the part which a complaint names. A text that a failure quotes is what it speaks of.
func (s *Study) heedComplaints(failure string) {
	if len(s.asked) == 0 || s.asked[len(s.asked)-1].Shape == nil {
		return
	}
	complaints := complaintsIn(failure)
	for _, c := range complaints {
		shape := s.asked[len(s.asked)-1].Shape
		for _, route := range s.asked {
			if route.Shape != nil && len(c.path) > 0 && !c.isMissing && len(route.Shape.find(c.path)) > 0 {
				shape = route.Shape
			}
		}
		if s.size() < maxLearnt {
			shape.answer(c, s.anchorIn(shape))
		}
	}
	for _, given := range s.given {
		before, after, isQuoted := strings.Cut(failure, given.Word)
		if given.Word != "" && isQuoted && len(complaints) == 0 && !given.shape.isSure {
			const around = 50 // bytes
			if words := before[max(len(before)-around, 0):] + " " + after[:min(len(after), around)]; aboutValue().MatchString(words) {
				given.shape.heed(words)
			}
		}
	}
}

var aboutValue = lazy.Pattern(`(?i)invalid|not of type|convert|pars|does not match`)

// anchorIn returns the part that was last read if the shape has it, and otherwise the whole.
func (s *Study) anchorIn(shape *Shape) *Shape {
	for _, part := range shape.all() {
		if part == s.anchor {
			return part
		}
	}
	return shape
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

func (s *Study) size() (count int) {
	for range s.parts() {
		count++
	}
	return count
}

// parts yields those of every route.
func (s *Study) parts() iter.Seq[*Shape] {
	return func(yield func(*Shape) bool) {
		for _, route := range s.Routes {
			if route.Shape != nil && !route.Shape.walk(nil, func(_ []string, part *Shape) bool { return yield(part) }) {
				return
			}
		}
	}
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

// Asked returns the routes of the latest call.
func (s *Study) Asked() []*Route {
	return slices.DeleteFunc(slices.Clone(s.Routes), func(r *Route) bool {
		return !slices.ContainsFunc(s.asked, func(asked *Route) bool { return asked.Match == r.Match })
	})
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
