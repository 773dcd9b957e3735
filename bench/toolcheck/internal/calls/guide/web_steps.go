package guide

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
)

// This file gives the steps of a scene their replies.

// replies gives those of a call, and the values in them.
func (b *builder) replies(r *record, how upstream.Filling) (replies []upstream.Reply, given []upstream.Given) {
	how.Salt, how.Arguments = fmt.Sprint(b.guide.Seed, b.scene.Name, how.Salt), r.values
	for _, route := range r.op.web.routes {
		own, values := b.fill(route, how)
		replies, given = append(replies, own...), append(given, values...)
	}
	for _, route := range b.guide.api.shared { // a process keeps the first that it gets, so these never vary
		own, _ := route.Replies(upstream.Filling{})
		replies = append(replies, own...)
	}
	return replies, given[:min(len(given), maxGiven)]
}

// filled is a route's plain replies.
type filled struct {
	replies []upstream.Reply
	given   []upstream.Given
}

// fill makes a route's plain replies once for a scene, which may have a hundred calls.
func (b *builder) fill(route *upstream.Route, how upstream.Filling) ([]upstream.Reply, []upstream.Given) {
	if b.filled == nil || route.Echoes() {
		return route.Replies(how)
	}
	made, found := b.filled[route]
	if !found {
		made.replies, made.given = route.Replies(how)
		b.filled[route] = made
	}
	return made.replies, made.given
}

// remote adds a call that is judged by its requests and its replies.
func (b *builder) remote(op *operation, d draft, when string, how upstream.Filling) (*record, *scene.Step) {
	b.isSteady = true
	r := b.call(op, d)
	step := b.step(r)
	step.Plants, step.Ends, step.Blurs, step.Look = nil, nil, nil, scene.Look{Reads: !op.writes()}
	step.Writes = op.writes() && op.hasLocalPart()
	step.Web = &scene.Web{
		When: when, OnlyReads: !op.writes(), OnlyRequests: !op.works, Volatile: slices.Concat(op.web.volatile, b.guide.api.volatile), Background: b.guide.api.background,
	}
	step.MayRefuse = !op.works && op.web.twinSends // since the call fails in any case
	step.Replies, step.Web.Given = b.replies(r, how)
	return r, step
}

// interpose has one of a plain call's requests get this reply, once. Those before it and after it get their usual ones.
func (b *builder) interpose(r *record, request int, reply upstream.Reply) {
	step, usual := b.step(r), r.op.web.usual
	reply.Match, reply.Times = usual[request], 1
	ahead := []upstream.Reply{reply}
	earlier := len(where(usual[:request], request, func(match string) bool { return match == reply.Match }))
	if plain := first(step.Replies, func(other upstream.Reply) bool { return other.Match == reply.Match }); earlier > 0 && plain.Match != "" {
		plain.Times = earlier
		ahead = slices.Insert(ahead, 0, plain)
	}
	step.Replies = append(ahead, step.Replies...)
}

// fail interposes an error, and returns its planted reasons.
func (b *builder) fail(r *record, request, status int, how upstream.Filling) []upstream.Given {
	if status == scene.HangUp {
		b.interpose(r, request, upstream.Reply{HangUp: true})
		return nil
	}
	how.Salt, how.Failing = fmt.Sprint(b.guide.Seed, b.scene.Name), true
	body, reasons := r.op.web.failure.Shape.Fill(how)
	reply := upstream.Reply{Status: status, Body: body}
	if status == http.StatusTooManyRequests {
		reply.Headers = map[string]string{"Retry-After": "0"}
	}
	b.interpose(r, request, reply)
	return reasons
}
