// Package gateway is the one path for model traffic.
//
// It passes a trial's requests to the upstream that it is handed, shares responses within a pair,
// and measures the trial from the wire. It starts no subject and scores nothing: the suites do.
package gateway

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// Gateway serves any number of trials at once.
type Gateway struct {
	// pingEvery is the longest silence on a stream to an agent.
	pingEvery time.Duration
	relay     *http.Server
	sessions  sync.Map // by throwaway key
}

// Upstream answers requests: a *Provider, a Script or a *Remote.
type Upstream interface {
	answer(ctx context.Context, s *Session, c call) answer
}

// answer is what came back for one request.
type answer struct {
	status  int
	body    []byte
	reply   wire.Reply
	latency time.Duration
	// servedBy names the model that answered, if one did.
	servedBy string
	// estimated says that the provider gave no usage, so reply.Usage is our own count.
	estimated bool
	// signs says that the model signs its reasoning, in this answer or an earlier one.
	signs bool

	fault      *Fault
	retryAfter time.Duration // negative when the provider named no wait
}

// New returns a gateway. The caller must call Close.
func New() *Gateway { return &Gateway{pingEvery: 15 * time.Second} }

// Close stops the relay.
func (g *Gateway) Close() error {
	if g.relay == nil {
		return nil
	}
	return g.relay.Close()
}
