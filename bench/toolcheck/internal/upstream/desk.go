package upstream

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/benchbot/benchbot/internal/standin"
)

// Exchange is a request, and the reply that it got.
type Exchange struct {
	standin.Request
	Reply Reply
	// IsOwn says that the call brought the reply along.
	IsOwn bool
}

// The most that one call may ask. Past that the stand-in refuses, which ends a loop, and keeps no more.
const (
	maxRequests     = 100
	maxRequestBytes = 16 << 20
)

// Desk answers the requests of one session, a call at a time.
type Desk struct {
	book *Book
	spy  *Spy // nil unless the session is watched

	mu        sync.Mutex
	study     *Study
	replies   []Reply // the call's, and then the config's
	own       int
	used      map[int]int
	exchanges []Exchange
	bytes     int
}

// NewDesk returns a desk that is ready for what the subject asks as it starts. The spy may be nil.
func NewDesk(book *Book, spy *Spy) *Desk {
	d := &Desk{book: book, spy: spy}
	d.Begin(nil)
	return d
}

// Begin starts a call, which brings these replies.
func (d *Desk) Begin(replies []Reply) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.replies, d.own = slices.Concat(replies, d.book.replies), len(replies)
	d.used, d.exchanges, d.bytes = map[int]int{}, nil, 0
}

// Exchanges returns those since Begin.
func (d *Desk) Exchanges() []Exchange {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.exchanges)
}

// IsProbing reports whether its replies are only good for learning from.
func (d *Desk) IsProbing() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.study != nil && d.study.isProbing && d.spy.isLoaded()
}

// Answer is what the stand-in calls.
func (d *Desk) Answer(request standin.Request) standin.Reply {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bytes += len(request.Body)
	if len(d.exchanges) == maxRequests || d.bytes > maxRequestBytes {
		refusal := fmt.Sprintf("the stand-in takes %d requests and %d MiB for one call", maxRequests, maxRequestBytes>>20)
		return standin.Reply{Status: http.StatusBadRequest, Body: d.book.bytesOf(Reply{Body: map[string]any{"message": refusal}})}
	}
	made := Exchange{Request: request}
	made.Reply, made.IsOwn = d.choose(request)
	d.exchanges = append(d.exchanges, made)

	body := d.book.bytesOf(made.Reply)
	header := map[string]string{}
	if len(body) > 0 && !json.Valid(body) {
		header["Content-Type"] = http.DetectContentType(body)
	}
	for name, value := range maps.All(made.Reply.Headers) {
		header[http.CanonicalHeaderKey(name)] = value
	}
	return standin.Reply{Status: cmp.Or(made.Reply.Status, http.StatusOK), Header: header, Body: body, HangUp: made.Reply.HangUp}
}

func (d *Desk) choose(request standin.Request) (_ Reply, isOwn bool) {
	if reply, found := d.listed(request, 0, d.own); found {
		return reply, true
	}
	if d.study != nil {
		if reply, found := d.study.answer(request); found {
			return reply, false
		}
	}
	if reply, found := d.listed(request, d.own, len(d.replies)); found {
		return reply, false
	}
	return d.book.fallback(request), false
}

// listed returns the first of that stretch of the replies that matches, and is not used up.
func (d *Desk) listed(request standin.Request, from, to int) (Reply, bool) {
	for at := from; at < to; at++ {
		reply := d.replies[at]
		if matches(reply, request) && (reply.Times == 0 || d.used[at] < reply.Times) {
			d.used[at]++
			return reply, true
		}
	}
	return Reply{}, false
}
