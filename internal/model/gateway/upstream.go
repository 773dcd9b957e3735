package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// maxBody bounds a request from an agent and a reply from a provider.
const maxBody = 64 << 20

// answer is what came back for one request.
type answer struct {
	status  int
	body    []byte
	reply   wire.Reply
	latency time.Duration
	// estimated says that the provider gave no usage, so reply.Usage is our own count.
	estimated bool

	fault      *Fault
	retryAfter time.Duration // negative when the provider named no wait
}

// passedHeaders choose features of an API. An agent's other headers stop here.
var passedHeaders = []string{"Anthropic-Beta", "Anthropic-Version", "Openai-Beta"}

// send makes one attempt. It reads the whole reply, so that a broken stream can be retried unseen.
func (g *Gateway) send(ctx context.Context, c call, body []byte) answer {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.provider.BaseURL+"/"+string(c.Protocol), bytes.NewReader(body))
	if err != nil {
		return answer{fault: &Fault{Kind: Fatal, Message: fmt.Sprintf("%s has a bad base_url: %v", g.provider, err)}}
	}
	request.Header = g.provider.header(c)
	began := time.Now()
	response, err := g.client.Do(request)
	if err != nil {
		return g.broken("cannot be reached", err)
	}
	defer response.Body.Close()
	g.reached.Store(true)
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if len(data) > maxBody {
		return answer{fault: &Fault{Message: fmt.Sprintf("%s sent a reply of over %d MiB", g.provider, maxBody>>20)}}
	}
	a := answer{status: response.StatusCode, latency: time.Since(began), retryAfter: retryAfter(response.Header)}
	succeeded := a.status < http.StatusMultipleChoices
	if err != nil && succeeded {
		return g.broken("broke off its reply", err)
	}
	a.body = []byte(g.provider.Secrets.Hide(string(data)))
	a.reply = wire.ParseReply(c.Protocol, a.body)
	if failure := a.reply.Failure; failure != nil || !succeeded {
		if failure == nil || failure.Incomplete && !succeeded {
			failure = &wire.Failure{Message: cmp.Or(string(a.body), http.StatusText(a.status))}
		}
		a.fault = g.provider.classify(a.status, *failure)
	}
	return a
}

func (g *Gateway) broken(what string, err error) answer {
	return answer{retryAfter: -1, fault: &Fault{retryable: true, Message: fmt.Sprintf("%s %s: %s", g.provider, what, g.provider.quote(err.Error()))}}
}

func (p Provider) header(c call) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"benchbot"}}
	for _, name := range passedHeaders {
		if values := c.header.Values(name); len(values) > 0 {
			header[name] = values
		}
	}
	if p.Key == "" {
		return header
	}
	if c.Protocol == wire.Messages {
		header.Set("X-Api-Key", p.Key)
	}
	// Anthropic takes a bearer token for a login. Others who serve its protocol take either header.
	if c.Protocol != wire.Messages || p.host() != "api.anthropic.com" {
		header.Set("Authorization", "Bearer "+p.Key)
	}
	return header
}

// outgoing returns the request's body with the config's parameters added.
func (p Provider) outgoing(request *wire.Request) ([]byte, error) {
	model := p.Models[request.Model]
	params := map[string]any{}
	maps.Copy(params, p.Params)
	maps.Copy(params, model.Params)
	body := []byte(p.Secrets.Hide(string(request.Body)))
	var err error
	set := func(path string, value any) {
		var raw []byte
		switch {
		case err != nil:
		case value == nil:
			body, err = sjson.DeleteBytes(body, path)
		default:
			if raw, err = json.Marshal(value); err == nil {
				body, err = sjson.SetRawBytes(body, path, raw)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		set(gjson.Escape(name), params[name])
	}
	if model.Pin != "" {
		set("provider.order", []string{model.Pin})
		set("provider.allow_fallbacks", false)
	}
	if !request.AsksForUsage() {
		set("stream_options.include_usage", true)
	}
	return body, err
}

// cost returns the dollars that the provider reported, or else those that the model's price gives, or nil.
func (p Provider) cost(model string, usage wire.Usage) *float64 {
	price := p.Models[model].Price
	if usage.USD != nil || price == nil {
		return usage.USD
	}
	return new((float64(usage.Input)*price.Input + float64(usage.Output)*price.Output) / 1e6)
}
