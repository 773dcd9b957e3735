package guide

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
)

// This file explores an operation that calls a web API.

// api is what holds for all the operations' requests.
type api struct {
	// background are the routes that play no part in a call. Shared are those that a process asks for only once.
	background, shared []*upstream.Route
	// waiters names, for each status that makes the subject wait before it tries again, the one operation that is given it.
	waiters map[int]string
	// volatile names the fields that differ from one process to the next. It is nil until that has been tried.
	volatile []string
}

// web is what an operation sends, and the replies that suit it.
type web struct {
	routes []*upstream.Route
	// usual are the matches of a plain call's requests, in order.
	usual []string
	// failure has the body of an error.
	failure  *upstream.Route
	volatile []string
	// nullable and omittable are the paths of the plain values that the tool can do without, all at once.
	nullable, omittable []string
	// isOptional says that the call succeeds even if the API fails, so the subject may keep records of its own.
	isOptional bool
	// twinSends says that the other side's operation sends requests too, given arguments that suit it.
	twinSends bool
	// isCached says that only a process's first call sends anything.
	isCached bool
	// pageSize is how many records its last request asks for, or 0.
	pageSize int
	took     time.Duration
}

func (w *web) route(match string) *upstream.Route {
	return first(w.routes, func(r *upstream.Route) bool { return r.Match == match })
}

// last returns the route that a plain call ends on.
func (w *web) last() *upstream.Route { return w.route(w.usual[len(w.usual)-1]) }

func (w *web) parts() (parts []upstream.Part) {
	for _, route := range w.routes {
		if slices.Contains(w.usual, route.Match) {
			parts = append(parts, route.Parts()...)
		}
	}
	return parts
}

// mayKeepRecords reports whether the subject may hold what the operation writes. The stand-in holds nothing.
func (op *operation) mayKeepRecords() bool { return op.web == nil || op.web.isOptional && op.writes() }

// hasLocalPart reports whether an operation that calls an API was also seen to write or to show the subject's own records.
func (op *operation) hasLocalPart() bool { return op.isShown || op.showsRecords }

// Sends reports whether a call of the tool sends a request that can be compared.
func (g *Guide) Sends(tool string) bool {
	return slices.ContainsFunc(g.operationsOf(tool), func(op *operation) bool { return op.web != nil })
}

// Consider makes the replies suit the other side too, which must get the same ones.
func (g *Guide) Consider(other *Guide) {
	g.api.background = slices.Concat(g.api.background, where(other.api.background, len(other.api.background), func(r *upstream.Route) bool {
		return !slices.ContainsFunc(g.operations, func(op *operation) bool { return op.web != nil && op.web.route(r.Match) != nil })
	}))
	g.api.shared = upstream.Merge(g.api.shared, other.api.shared)
	for status, name := range other.api.waiters {
		if _, waits := g.api.waiters[status]; g.api.waiters != nil && (!waits || name == "") {
			g.api.waiters[status] = name
		}
	}
	for _, op := range g.operations {
		twin := first(other.operations, func(theirs *operation) bool { return theirs.name == op.name && theirs.web != nil })
		if op.web == nil || twin == nil {
			continue
		}
		op.web.routes = upstream.Merge(op.web.routes, twin.web.routes)
		op.web.volatile = append(op.web.volatile, twin.web.volatile...)
		op.web.twinSends = true
		// An error with fields that only the other side knows might be one that it means to treat otherwise.
		if op.web.failure != nil && twin.web.failure != nil && !twin.web.failure.ReadsAllOf(op.web.failure) {
			op.web.failure = upstream.Merge([]*upstream.Route{op.web.failure}, []*upstream.Route{twin.web.failure})[0]
		}
	}
}

func (e *explorer) foreground(exchanges []upstream.Exchange) []upstream.Exchange {
	return upstream.Outside(e.api.background, exchanges)
}

func (a attempt) carriesValue() bool {
	return slices.ContainsFunc(a.Exchanges, func(e upstream.Exchange) bool { return e.Holds(a.Call.Arguments) })
}

// wordsShown lists the planted words of the result that the call did not hold.
func (a attempt) wordsShown() []string {
	sent := planted.WordsIn(a.Call.Arguments)
	return slices.DeleteFunc(planted.WordsIn(a.Reply.Text), func(word string) bool { return slices.Contains(sent, word) })
}

// playStudied plays a scene whose last call made the record. That operation's study answers its requests, if it has one.
func (e *explorer) playStudied(b *builder, p *scene.Performance, r *record) {
	if desk := e.stage.Desk(); desk != nil {
		desk.Attend(r.op.study, b.scene.Name, r.values)
		defer desk.Attend(nil, "", nil)
	}
	e.play(b, p)
}

// ask makes one call, with the study or else with the learnt replies. The function may change its step first.
func (e *explorer) ask(op *operation, d draft, change func(*builder, *record)) attempt {
	b, p := e.begin()
	b.isSteady = true
	r := b.call(op, d)
	if op.web != nil {
		b.step(r).Replies, _ = b.replies(r, upstream.Filling{})
	}
	if change != nil {
		change(b, r)
	}
	e.playStudied(b, p, r)
	a := attempt{Played: p.Take[r.step], record: r}
	a.Exchanges = e.foreground(a.Exchanges)
	a.worked = a.Call.Tool != "" && (a.Ending == mcp.Worked || a.Ending == mcp.Doubtful && op.works && op.soundsDoubtful)
	return a
}

// caller makes the call for a study, and keeps its attempt. With afresh, each call gets a new process.
func (e *explorer) caller(op *operation, d draft, afresh bool, last *attempt) upstream.Caller {
	return func() upstream.Outcome {
		*last = e.ask(op, d, func(b *builder, r *record) {
			if afresh {
				b.scene.Steps[0].When = toolcheckconfig.AfterRestart
			}
		})
		return upstream.Outcome{
			Worked: last.Call.Tool != "" && last.Ending == mcp.Worked, Doubtful: last.Ending == mcp.Doubtful,
			Lost: last.Reply.Lost() || e.err != nil, Text: last.Reply.Text,
		}
	}
}

// learnReplies has the study learn those of a plain call. What a process asks only once takes a new process for each try.
func (e *explorer) learnReplies(op *operation) (got upstream.Outcome, last attempt) {
	study := op.study
	got = study.Learn(e.caller(op, op.least(), false, &last), !op.writes())
	asked := study.Asked()
	isCached := func(r *upstream.Route) bool { return !slices.Contains(asked, r) && r.IsRead() && !r.TradesToken }
	if len(asked) > 0 && !slices.ContainsFunc(study.Routes, isCached) {
		return got, last
	}
	afresh := e.caller(op, op.least(), true, &last)
	study.Glance(afresh, func() bool { return false })
	if len(study.Asked()) > len(asked) {
		got = study.Learn(afresh, !op.writes())
	}
	return got, last
}

// settleWeb learns the replies of an operation that has sent a request, and returns a plain call under them.
// It leaves the operation with no web if none of its requests matters.
func (e *explorer) settleWeb(op *operation) attempt {
	study := op.study
	e.plantMore(op)
	got, learnt := e.learnReplies(op)
	w := &web{routes: study.Routes}
	op.web, op.study, op.works, op.soundsDoubtful = w, nil, got.Worked, got.Doubtful
	a := e.ask(op, op.least(), nil)
	w.isCached = len(a.Exchanges) == 0 && got.Shows()
	if w.isCached {
		a = learnt
	}
	e.sortRoutes(op, a, got)
	if len(w.usual) == 0 {
		op.web, op.works, op.soundsDoubtful = nil, false, false
		return e.try(op, op.least())
	}
	w.took, study.Routes = a.Reply.Took, w.routes
	op.slow, op.lastError, e.answers = w.took > slowCall, a.Reply.Text, true
	if w.isVaried() {
		op.web, op.study = nil, study
		e.studyOptions(op, got.Worked)
		op.web, op.study, w.routes = w, nil, study.Routes
		e.findVolatile(op)
	}
	if w.isVaried() && op.works {
		e.studyFailures(op)
		w.nullable, w.omittable = e.findSpared(op, nil), e.findSpared(op, upstream.Omitted{})
	}
	a.worked = op.works
	return a
}

// sortRoutes keeps those of the routes that matter to a plain call, and gives the others to the API as a whole.
func (e *explorer) sortRoutes(op *operation, plain attempt, learnt upstream.Outcome) {
	var own []*upstream.Route
	for _, route := range op.web.routes {
		isAsked := slices.ContainsFunc(plain.Exchanges, func(exchange upstream.Exchange) bool { return route.Covers(exchange.Request) })
		isKnown := slices.ContainsFunc(e.api.shared, func(shared *upstream.Route) bool { return shared.Match == route.Match })
		if !isKnown && (!isAsked || op.web.isCached || route.TradesToken) {
			e.api.shared = append(e.api.shared, route)
		}
		switch {
		case !isAsked, route.TradesToken && len(plain.Exchanges) > 1:
		case e.matters(op, route, plain, learnt):
			own = append(own, route)
		default:
			e.api.background = append(e.api.background, route)
		}
	}
	op.web.routes = own
	for _, exchange := range plain.Exchanges {
		if route := first(own, func(r *upstream.Route) bool { return r.Covers(exchange.Request) }); route != nil {
			op.web.usual = append(op.web.usual, route.Match)
			op.web.pageSize = pageSizeIn(exchange)
		}
	}
}

// pageSizeIn returns how many records a request asks for, or 0.
func pageSizeIn(exchange upstream.Exchange) int {
	for _, field := range exchange.Fields() {
		size, err := strconv.Atoi(strings.Trim(field.Value, `"`))
		if err == nil && upstream.IsPageSize(field.Name[strings.LastIndexAny(field.Name, ".(")+1:]) {
			return size
		}
	}
	return 0
}

// isVaried reports whether the operation can be given many calls.
func (w *web) isVaried() bool { return w.took < slowRequest && !w.isCached }

// slowRequest is how long a plain call may take before its operation gets only a few, as when a client spaces its requests.
const slowRequest = 500 * time.Millisecond

// plantMore gives a planted word to each text that would be one of the subject's own paths or records, if the API takes that too.
func (e *explorer) plantMore(op *operation) {
	for _, s := range where(op.slots, maxSlots, func(s *slot) bool { return s.isText() && (s.link() != nil || s.isLocal()) }) {
		chosen := s.chosen
		s.chosen = slices.IndexFunc(s.sources, func(candidate source) bool { return candidate.kind == plantedKind })
		if s.chosen < 0 || len(e.ask(op, op.least().and(s, nil), nil).Exchanges) == 0 {
			s.chosen = chosen
		}
	}
}

// matters reports whether a route carries the call's values, or has any bearing on its result.
func (e *explorer) matters(op *operation, route *upstream.Route, usual attempt, learnt upstream.Outcome) bool {
	carries := func(exchange upstream.Exchange) bool {
		return route.Covers(exchange.Request) && exchange.Holds(usual.Call.Arguments)
	}
	if slices.ContainsFunc(usual.Exchanges, carries) || len(route.Parts()) > 0 || op.web.isCached || learnt.Shows() && len(usual.Exchanges) == 1 {
		return true
	}
	failed := e.ask(op, op.least(), func(b *builder, r *record) {
		refusal := upstream.Reply{Match: route.Match, Status: http.StatusBadRequest, Times: 1}
		b.step(r).Replies = slices.Insert(b.step(r).Replies, 0, refusal)
	})
	if len(failed.Exchanges) > len(usual.Exchanges) || failed.worked != usual.worked {
		return true
	}
	return !usual.worked && gist(failed) != gist(usual) || len(failed.wordsShown()) < len(usual.wordsShown())
}

// studyOptions finds values for the optional slots that get as far as a request, and learns what those requests need.
func (e *explorer) studyOptions(op *operation, works bool) {
	const mostTries, mostChoices = 4, 12
	var a attempt
	reaches := func(d draft) bool {
		if works {
			op.study.Extend(e.caller(op, d, false, &a))
		} else {
			a = e.ask(op, d, nil)
		}
		return len(a.Exchanges) > 0
	}
	optional := where(op.slots, maxSlots, func(s *slot) bool { return !s.required })
	if len(optional) > 0 && (!reaches(op.full()) || works && a.Ending == mcp.Failed) {
		for _, s := range optional {
			chosen, d := s.chosen, op.least().and(s, nil)
			for tries := 1; !reaches(d) && tries < mostTries && e.advance(op, s, a); tries++ {
			}
			s.unusable = len(a.Exchanges) == 0
			if s.unusable {
				s.chosen = chosen
			}
		}
	}
	tried := 0
	for _, s := range op.slots {
		for i, choice := range s.choices() {
			if works && i > 0 && tried < mostChoices && s.purpose == content {
				tried++
				reaches(op.least().and(s, set(choice)))
			}
		}
	}
}

// full is the draft with every slot that may be given.
func (op *operation) full() draft {
	d := draft{}
	for _, s := range where(op.slots, maxSlots, func(s *slot) bool { return !s.unusable && s.purpose != setting }) {
		d = d.and(s, nil)
	}
	return d
}

// findVolatile notes the fields in which two equal calls differ. A label has no replay that would show what differs
// between processes, so its first operation is also tried across a restart.
func (e *explorer) findVolatile(op *operation) {
	op.web.volatile = e.differingFields(op, "")
	if !e.CanUpgrade && e.api.volatile == nil {
		e.api.volatile = append([]string{}, e.differingFields(op, toolcheckconfig.AfterRestart)...)
	}
}

func (e *explorer) differingFields(op *operation, when string) (names []string) {
	b, p := e.begin()
	r := b.call(op, op.least())
	repeat := *b.step(r)
	repeat.When = when
	again := b.add(repeat)
	e.play(b, p)
	for _, one := range p.Take[r.step].Exchanges {
		other := first(p.Take[again].Exchanges, func(later upstream.Exchange) bool { return later.Address() == one.Address() })
		was, is := one.Values(), other.Values()
		for _, name := range slices.Sorted(maps.Keys(is)) {
			if was[name] != "" && was[name] != is[name] && len(planted.WordsIn(is[name])) == 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

// studyFailures learns the body of an error, and which statuses make the subject wait. Only one operation is given those.
func (e *explorer) studyFailures(op *operation) {
	w, a := op.web, attempt{}
	note := func(status int) {
		const wait = 50 * time.Millisecond
		switch {
		case a.Reply.TimedOut:
			e.api.waiters[status] = ""
		case len(a.Exchanges) > len(w.usual) && a.Reply.Took > 3*w.took+wait:
			e.api.waiters[status] = op.name
		}
	}
	if _, waits := e.api.waiters[http.StatusBadRequest]; waits {
		return
	}
	study := upstream.NewStudy()
	study.Failure = http.StatusBadRequest
	op.web, op.study = nil, study
	// A tool that reads one field of an error has no more to show, and one that tries again would wait each time.
	study.Glance(e.caller(op, op.least(), false, &a), func() bool { return len(a.Exchanges) == 1 && len(study.Routes[0].Parts()) > 1 })
	op.web, op.study = w, nil
	note(http.StatusBadRequest)
	if len(study.Routes) == 0 {
		return
	}
	w.failure = study.Routes[0]
	w.isOptional = a.worked && len(a.Exchanges) <= len(w.usual) && len(a.wordsShown()) == 0
	for _, status := range []int{http.StatusTooManyRequests, http.StatusInternalServerError, scene.HangUp} {
		if _, waits := e.api.waiters[status]; !waits {
			a = e.ask(op, op.least(), func(b *builder, r *record) { b.fail(r, len(w.usual)-1, status, upstream.Filling{}) })
			note(status)
		}
	}
}

// findSpared returns the paths of the plain values that can all be null, or all be left out, with no harm to the result.
func (e *explorer) findSpared(op *operation, lack any) (spared []string) {
	calls := 24
	var try func(parts []upstream.Part)
	try = func(parts []upstream.Part) {
		if len(parts) == 0 || calls == 0 {
			return
		}
		calls--
		paths := slices.Clone(spared)
		for _, part := range parts {
			paths = append(paths, part.Path)
		}
		a := e.ask(op, op.least(), func(b *builder, r *record) {
			b.step(r).Replies, _ = b.replies(r, op.web.lacking(paths, lack))
		})
		blamed := upstream.Blamed(parts, a.Reply.Text)
		switch {
		case a.Ending != mcp.Failed && !facts.HasDebris(a.Reply.Text):
			spared = paths
		case a.Reply.Lost():
			calls = max(calls-8, 0)
		case len(blamed) > 0:
			try(slices.DeleteFunc(parts, func(part upstream.Part) bool { return slices.Contains(blamed, part) }))
		case len(parts) > 1:
			try(slices.Clone(parts[:len(parts)/2]))
			try(slices.Clone(parts[len(parts)/2:]))
		}
	}
	try(slices.DeleteFunc(op.web.parts(), func(part upstream.Part) bool { return part.IsContainer() || !part.MayLack() }))
	return spared
}

// lacking is the filling in which the parts at those paths have that value.
func (w *web) lacking(paths []string, lack any) upstream.Filling {
	isLacking := func(part upstream.Part) bool { return slices.Contains(paths, part.Path) }
	parts := w.parts()
	return upstream.Changing(where(parts, len(parts), isLacking), set(lack))
}
