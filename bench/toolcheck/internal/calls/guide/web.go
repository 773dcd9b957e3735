package guide

import (
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
)

// This file has what is known of an operation that calls a web API.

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

// isVaried reports whether the operation can be given many calls.
func (w *web) isVaried() bool { return w.took < slowRequest && !w.isCached }

// slowRequest is how long a plain call may take before its operation gets only a few, as when a client spaces its requests.
const slowRequest = 500 * time.Millisecond

// full is the draft with every slot that may be given.
func (op *operation) full() draft {
	d := draft{}
	for _, s := range where(op.slots, maxSlots, func(s *slot) bool { return !s.unusable && s.purpose != setting }) {
		d = d.and(s, nil)
	}
	return d
}

// lacking is the filling in which the parts at those paths have that value.
func (w *web) lacking(paths []string, lack any) upstream.Filling {
	isLacking := func(part upstream.Part) bool { return slices.Contains(paths, part.Path) }
	parts := w.parts()
	return upstream.Changing(where(parts, len(parts), isLacking), set(lack))
}
