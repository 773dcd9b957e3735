package upstream

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/lazy"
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

// Asked returns the routes of the latest call.
func (s *Study) Asked() []*Route {
	return slices.DeleteFunc(slices.Clone(s.Routes), func(r *Route) bool {
		return !slices.ContainsFunc(s.asked, func(asked *Route) bool { return asked.Match == r.Match })
	})
}
