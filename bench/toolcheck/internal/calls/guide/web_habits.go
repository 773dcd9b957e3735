package guide

import (
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/mcp"
)

// This file finds how an operation behaves beyond a plain call: what varies, what it does with an error, and what it can do without.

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
