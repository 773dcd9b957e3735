package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/secrets"
)

// Provider is an upstream that serves models over HTTP. It holds the key, and retries.
type Provider struct {
	config.Provider
	name, key string
	// secrets are hidden in requests and replies, so that no key reaches another party.
	secrets secrets.Set
	client  *http.Client
	// firstWait is the pause before the first retry, unless the provider names one.
	firstWait time.Duration

	reached  atomic.Bool // it has sent some response
	failing  atomic.Bool // the last call to end had outlasted its retries
	answered sync.Map    // the models that have given an answer
	signing  sync.Map    // the models that have signed their reasoning
	refused  sync.Map    // by refusal, the defaults that a model does not take
}

// NewProvider returns a provider. Hidden should hold its key. The caller must call Close.
func NewProvider(name string, settings config.Provider, key string, hidden secrets.Set) *Provider {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	client := &http.Client{
		Transport: transport,
		// A redirect could carry the key to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	settings.BaseURL = strings.TrimRight(settings.BaseURL, "/")
	return &Provider{
		Provider: settings, name: name, key: key, client: client, firstWait: 250 * time.Millisecond,
		secrets: hidden.WithoutShortWords(), // a local model's key is often "none", which is in every request
	}
}

// Close drops idle connections.
func (p *Provider) Close() { p.client.CloseIdleConnections() }

// HasAnswered reports whether any call to the model has succeeded.
func (p *Provider) HasAnswered(model string) bool {
	_, ok := p.answered.Load(model)
	return ok
}

// PrefersResponses reports whether the config sends the model's calls to the Responses API.
func (p *Provider) PrefersResponses(model string) bool {
	return cmp.Or(p.Models[model].API, p.API) == "responses"
}

func (p *Provider) String() string { return fmt.Sprintf("provider %q", p.name) }

// passedHeaders choose features of an API. An agent's other headers stop here.
var passedHeaders = []string{"Anthropic-Beta", "Anthropic-Version", "Openai-Beta"}

// send makes one attempt. It reads the whole reply, so that a broken stream can be retried unseen.
func (p *Provider) send(ctx context.Context, c call, body []byte) answer {
	request, err := p.newRequest(ctx, string(c.Protocol), c, body)
	if err != nil {
		return answer{fault: &Fault{Kind: Fatal, Message: fmt.Sprintf("%s has a bad base_url: %v", p, err)}}
	}
	began := time.Now()
	response, err := p.client.Do(request)
	if err != nil {
		return p.broken("cannot be reached", err)
	}
	defer response.Body.Close()
	p.reached.Store(true)
	data, err := readReply(response.Body)
	if errors.Is(err, errReplyTooLong) {
		return answer{fault: &Fault{Message: fmt.Sprintf("%s sent %v", p, err)}}
	}
	a := answer{status: response.StatusCode, latency: time.Since(began), retryAfter: retryAfter(response.Header)}
	succeeded := a.status < http.StatusMultipleChoices
	if err != nil && succeeded {
		return p.broken("broke off its reply", err)
	}
	a.body = []byte(p.secrets.Hide(data))
	a.reply = wire.ParseReply(c.Protocol, a.body)
	if wire.IsSigned(a.body) {
		p.signing.Store(c.Model, true)
	}
	_, a.signs = p.signing.Load(c.Model)
	a.servedBy = cmp.Or(a.reply.Model, c.Model)
	if a.reply.Upstream != "" {
		a.servedBy += " via " + a.reply.Upstream
	}
	if failure := a.reply.Failure; failure != nil || !succeeded {
		if failure == nil || failure.Incomplete && !succeeded {
			failure = &wire.Failure{Message: cmp.Or(string(a.body), http.StatusText(a.status))}
		}
		a.fault = p.classify(a.status, *failure)
	}
	return a
}

func (p *Provider) newRequest(ctx context.Context, path string, c call, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.BaseURL+"/"+path, bytes.NewReader(body))
	if err == nil {
		request.Header = p.header(c)
	}
	return request, err
}

func (p *Provider) host() string {
	address, err := url.Parse(p.BaseURL)
	if err != nil {
		return ""
	}
	return address.Host
}

func (p *Provider) broken(what string, err error) answer {
	message := fmt.Sprintf("%s %s: %s", p, what, p.quote(err.Error()))
	return answer{retryAfter: -1, fault: &Fault{retryable: true, Message: message}}
}

func (p *Provider) header(c call) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"benchbot"}}
	for _, name := range passedHeaders {
		if values := c.header.Values(name); len(values) > 0 {
			header[name] = values
		}
	}
	if p.key == "" {
		return header
	}
	if c.Protocol == wire.Messages {
		header.Set("X-Api-Key", p.key)
	}
	// Anthropic takes a bearer token for a login. Others who serve its protocol take either header.
	if c.Protocol != wire.Messages || p.host() != anthropicHost {
		header.Set("Authorization", "Bearer "+p.key)
	}
	return header
}

// bill returns what one attempt spent. A failed attempt is no answer, but its tokens may still be charged.
func (p *Provider) bill(c call, a answer) result.Usage {
	var spent result.Usage
	if usage := a.reply.Usage; usage != nil {
		spent.Tokens, spent.USD = usage.Input+usage.Output, p.cost(c.Model, *usage)
	}
	if a.fault == nil {
		spent.ModelCalls = 1
		if c.auxiliary {
			spent.SideCalls = 1
		}
	}
	return spent
}

// cost returns the dollars that the provider reported, or else those that the model's price gives, or nil.
func (p *Provider) cost(model string, usage wire.Usage) *float64 {
	price := p.Models[model].Price
	if usage.USD != nil || price == nil {
		return usage.USD
	}
	dollars := float64(usage.Input-usage.CacheRead-usage.CacheWrite)*price.Input + float64(usage.Output)*price.Output
	dollars += float64(usage.CacheRead) * *cmp.Or(price.CachedInput, &price.Input)
	dollars += float64(usage.CacheWrite) * *cmp.Or(price.CacheWrite, &price.Input)
	return new(dollars / 1e6)
}
