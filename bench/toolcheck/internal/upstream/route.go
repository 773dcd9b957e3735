package upstream

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
	"github.com/benchbot/benchbot/internal/standin"
)

// Reply is one as a config or a script gives it.
type Reply = toolcheckconfig.Reply

// Route is the requests that differ only in a call's values, and what they are answered with.
type Route struct {
	Match string
	// Shape is nil where the config gives a reply that cannot be varied.
	Shape  *Shape
	Status int
	// Loops says that the tool asks again until it gets an empty list.
	Loops bool
	// TradesToken says that it gives a credential for another.
	TradesToken bool

	// containing narrows the route as a reply of the config's does. Exceptions are the config's replies for some of its requests.
	containing string
	exceptions []Reply
}

func matches(reply Reply, request standin.Request) bool {
	if !reply.Matches(request.Method, request.Host, request.Path) {
		return false
	}
	return reply.Containing == "" || strings.Contains(request.String(), reply.Containing)
}

// Covers reports whether the request is one of the route's.
func (r *Route) Covers(request standin.Request) bool {
	isExcepted := slices.ContainsFunc(r.exceptions, func(reply Reply) bool { return matches(reply, request) })
	return !isExcepted && matches(Reply{Match: r.Match, Containing: r.containing}, request)
}

var (
	looksLikeID = lazy.Pattern(`^(\d+|[0-9a-fA-F-]{16,}|x|undefined|None)$`) // a spy's text is x
	globSigns   = lazy.Pattern(`[*?\[\]{}\\ ]|^:`)
)

// matchOf gives the pattern for a request, with * for each part that holds a value of the call or of a reply.
func matchOf(request standin.Request, arguments map[string]any) string {
	general := func(parts []string) []string {
		for i, part := range parts {
			text, _ := url.PathUnescape(part) // the stand-in has escaped it
			isGiven := len(planted.WordsIn(text)) > 0 || looksLikeID().MatchString(text) || globSigns().MatchString(part)
			for _, value := range arguments {
				const leastTelling = 3
				given := fmt.Sprint(value)
				_, isNumber := value.(float64)
				isGiven = isGiven || given == text || isNumber && len(given) >= leastTelling && strings.Contains(text, given)
			}
			if isGiven && part != "" {
				parts[i] = "*"
			}
		}
		return parts
	}
	host := strings.Join(general(strings.Split(request.Host, ".")), ".")
	return request.Method + " " + host + strings.Join(general(strings.Split(request.Path, "/")), "/")
}

// Replies gives the route's for one call, and the values in the first.
func (r *Route) Replies(how Filling) ([]Reply, []Given) {
	if r.Shape == nil {
		return nil, nil
	}
	how.Salt += " " + r.Match
	body, given := r.Shape.Fill(how)
	replies := []Reply{{Match: r.Match, Status: r.Status, Body: body}}
	if r.Loops {
		how.Items = new(0)
		last, _ := r.Shape.Fill(how)
		replies[0].Times, replies = maxAlike, append(replies, Reply{Match: r.Match, Status: r.Status, Body: last})
	}
	return slices.Concat(r.exceptions, replies), given
}

// Merge returns the routes with what the other side's reads and asks for beside them. See Shape.merge.
func Merge(own, others []*Route) []*Route {
	own = cloneRoutes(own)
	for _, theirs := range others {
		at := slices.IndexFunc(own, func(r *Route) bool { return r.Match == theirs.Match })
		switch {
		case theirs.Shape == nil:
		case at < 0:
			copied := *theirs
			copied.Shape, own = theirs.Shape.asForeign(), append(own, &copied)
		case own[at].Shape != nil:
			own[at].Shape.merge(theirs.Shape)
			own[at].Loops = own[at].Loops || theirs.Loops
		}
	}
	return own
}

func cloneRoutes(routes []*Route) (copies []*Route) {
	for _, r := range routes {
		copied := *r
		copied.Shape = r.Shape.clone()
		copies = append(copies, &copied)
	}
	return copies
}

// Parts lists those of the route's reply that the tool reads, and that a plain reply has.
func (r *Route) Parts() (parts []Part) {
	if r.Shape == nil {
		return nil
	}
	var previous []string
	for path, s := range r.Shape.all() {
		isItem := slices.Equal(path, previous)
		previous = path
		if !isItem && !s.isForeign && (s.silence == spoken || r.Status >= http.StatusBadRequest) && s.echo == "" && (s.isRead || s.isReal && !r.Shape.isWatched()) {
			parts = append(parts, Part{Shape: s, Path: r.Match + " " + strings.Join(path, "."), Label: strings.Join(path, ".")})
		}
	}
	return parts
}

// Withheld lists the fields that a plain reply leaves out, since the tool shows nothing of a record that has one.
func (r *Route) Withheld() (names []string) {
	r.has(func(s *Shape) bool {
		if s.silence == leftOut && silenceOf(s.Name) == spoken {
			names = append(names, s.Name)
		}
		return false
	})
	return lists.Unique(names)
}

// Part is a field of a route's reply.
type Part struct {
	*Shape
	// Path tells it from the parts of every route, and Label from those of its own.
	Path, Label string
}

// OtherChoices are the values that the tool tells apart from the usual one. Those of a job in progress would make it wait.
func (p Part) OtherChoices() []any {
	return slices.DeleteFunc(slices.Clone(p.Choices), func(choice any) bool {
		return choice == p.value || !p.isRead || toolname.Has(fmt.Sprint(choice), unfinished...)
	})
}

// MayLack reports whether an API might give null for the part, or leave it out.
func (p Part) MayLack() bool { return !p.neverNull && !endsWith(p.Name, "id key uuid gid") }

func (s *Shape) isWatched() bool {
	return slices.ContainsFunc(s.parts, func(part *Shape) bool { return part.isRead })
}

// Pages reports whether the reply has a field that tells of another page.
func (r *Route) Pages() bool {
	return r.has(func(s *Shape) bool { return isPagingName(s.Name) || endsWith(s.Name, "pages total last") })
}

// TellsOfErrors reports whether the tool looks for an error in a reply whose status is good.
func (r *Route) TellsOfErrors() bool {
	return r.has(func(s *Shape) bool { return s.isRead && (isErrorName(s.Name) || saysSuccess(s.Name)) })
}

// IsRead reports whether the tool asks for any field of the reply.
func (r *Route) IsRead() bool { return r.has(func(s *Shape) bool { return s.isRead }) }

// ReadsAllOf reports whether the tool reads each field that it reads of the other route's reply.
func (r *Route) ReadsAllOf(other *Route) bool {
	own := lists.Keys(r.Parts(), func(part Part) string { return part.Label })
	return !slices.ContainsFunc(other.Parts(), func(part Part) bool { return !slices.Contains(own, part.Label) })
}

// Echoes reports whether the reply depends on the call's arguments.
func (r *Route) Echoes() bool { return r.has(func(s *Shape) bool { return s.echo != "" }) }

// HasList reports whether any part of the reply is a list.
func (r *Route) HasList() bool { return r.has(func(s *Shape) bool { return s.Kind() == List }) }

func (r *Route) has(matches func(*Shape) bool) bool {
	if r.Shape == nil {
		return false
	}
	for _, s := range r.Shape.all() {
		if matches(s) && !s.isForeign {
			return true
		}
	}
	return false
}

// Outside returns the exchanges that none of the routes covers.
func Outside(routes []*Route, exchanges []Exchange) []Exchange {
	return slices.DeleteFunc(slices.Clone(exchanges), func(e Exchange) bool {
		return slices.ContainsFunc(routes, func(r *Route) bool { return r.Covers(e.Request) })
	})
}

// Holds reports whether the request has a planted word or a telling number of the call's arguments.
func (e Exchange) Holds(arguments string) bool {
	sent := strings.ToLower(e.String())
	isSent := func(value string) bool { return strings.Contains(sent, value) }
	numbers := tellingNumber().FindAllString(arguments, -1)
	return slices.ContainsFunc(planted.WordsIn(arguments), isSent) ||
		slices.ContainsFunc(numbers, func(number string) bool { return slices.Contains(tellingNumber().FindAllString(sent, -1), number) })
}

var tellingNumber = lazy.Pattern(`\b[1-9]\d\d\b`)
