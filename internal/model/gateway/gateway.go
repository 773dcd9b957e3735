// Package gateway is the one path for model traffic.
//
// It holds the provider's key, retries, shares responses within a pair, serves
// the probe as a model, and measures each trial from the wire. It starts no
// subject and scores nothing: that is package readtool's work.
package gateway

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject/mask"
)

// Provider is where calls go. The zero Provider serves the probe alone.
type Provider struct {
	config.Provider
	Name string
	Key  string
	// Secrets are hidden in requests and replies, so that no key reaches another party.
	Secrets mask.Mask
}

// Gateway serves any number of trials at once.
type Gateway struct {
	provider Provider
	client   *http.Client
	counter  tokenCounter
	// firstWait is the pause before the first retry, unless the provider names one.
	firstWait time.Duration
	// pingEvery is the longest silence on a stream to an agent.
	pingEvery time.Duration

	reached  atomic.Bool // the provider has sent some response
	failing  atomic.Bool // the last call to end had outlasted its retries
	answered sync.Map    // the models that have given an answer

	relay    *http.Server
	sessions sync.Map // by throwaway key
}

// New returns a gateway to the provider. The caller must call Close.
func New(provider Provider) *Gateway {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	provider.BaseURL = strings.TrimRight(provider.BaseURL, "/")
	return &Gateway{provider: provider, firstWait: 250 * time.Millisecond, pingEvery: 15 * time.Second, client: &http.Client{
		Transport: transport,
		// A redirect could carry the key to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close stops the relay and drops idle connections.
func (g *Gateway) Close() error {
	g.client.CloseIdleConnections()
	if g.relay == nil {
		return nil
	}
	return g.relay.Close()
}

// HasAnswered reports whether any call to the model has succeeded.
func (g *Gateway) HasAnswered(model string) bool {
	_, ok := g.answered.Load(model)
	return ok
}

// PrefersResponses reports whether the config sends the model's calls to the Responses API.
func (g *Gateway) PrefersResponses(model string) bool {
	return cmp.Or(g.provider.Models[model].API, g.provider.API) == "responses"
}

func (p Provider) String() string { return fmt.Sprintf("provider %q", p.Name) }

func (p Provider) host() string {
	address, err := url.Parse(p.BaseURL)
	if err != nil {
		return ""
	}
	return address.Host
}
