package guide

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
)

// This file finds the routes of an operation that calls a web API, and has their replies learnt.

func (e *explorer) foreground(exchanges []upstream.Exchange) []upstream.Exchange {
	return upstream.Outside(e.api.background, exchanges)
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
		return e.repair(op)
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
