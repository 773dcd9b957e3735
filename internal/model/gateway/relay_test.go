package gateway

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/model/wire"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

func TestMeteringEqualsWhatWasServed(t *testing.T) {
	eachProtocol(t, func(t *testing.T, a agent) {
		r := newRig(t, readThenEcho)
		record := a.run(r, Trial{})
		served := r.upstream.Served()
		if record.Err != nil || record.Turns != 2 || record.Tokens != served.Tokens || record.Estimated || record.Final != "contents" {
			t.Errorf("record %+v, served %+v", record, served)
		}
		steps := []result.Step{{Tool: "read", Arguments: `{"path":"a.txt"}`, Text: "contents"}, {Text: "contents"}}
		if diff := cmp.Diff(steps, record.Transcript.Steps) + cmp.Diff(result.Usage{ModelCalls: 2, Tokens: served.Tokens}, record.Usage); diff != "" {
			t.Error(diff)
		}
		header := r.upstream.Requests()[0].Header
		if header.Get("Authorization") != "Bearer "+providerKey || header.Get("Anthropic-Version") == "" || header.Get("Cookie") != "" ||
			(header.Get("X-Api-Key") == providerKey) != (a.protocol == wire.Messages) {
			t.Errorf("headers %v", header)
		}
	})
}

func TestRelayRefusesUnknownPathsAndKeys(t *testing.T) {
	r := newRig(t, readThenEcho)
	r.begin(Trial{Key: "ended"}).End()
	session := r.begin(Trial{Key: "live"})
	for _, c := range []struct {
		path, key string
		body      any
		want      int
	}{
		{"models", "live", nil, http.StatusNotFound},
		{"messages/count_tokens", "", nil, http.StatusUnauthorized},
		{"responses", "", chatAgent.body(), http.StatusUnauthorized},
		{"chat/completions", "ended", chatAgent.body(), http.StatusUnauthorized},
		{"chat/completions", providerKey, chatAgent.body(), http.StatusUnauthorized},
		{"chat/completions", "live", "text", http.StatusBadRequest},
	} {
		if status, body := r.post(c.path, c.key, c.body); status != c.want {
			t.Errorf("%s with key %q: %d %s", c.path, c.key, status, body)
		}
	}
	if record := session.End(); record.Protocol != "" || r.upstream.Served().Requests > 0 {
		t.Errorf("a refused request went through: %+v", record)
	}
}

func TestSideRequestsAndAnAgentsRetriesAreCountedApart(t *testing.T) {
	r := newRig(t, always(reply{Text: "answer"}))
	session := r.begin(Trial{})
	r.post("chat/completions", "throwaway", object{"model": "small", "messages": []object{{"role": "user", "content": "write a title"}}})
	r.post("chat/completions", "throwaway", chatAgent.body())
	before := r.upstream.Served().Tokens
	r.post("chat/completions", "throwaway", chatAgent.body())
	record, served := session.End(), r.upstream.Served()
	if record.Turns != 1 || record.Tokens != served.Tokens-before || len(record.Transcript.Steps) != 1 || record.Transcript.Prompt != "question" {
		t.Errorf("record %+v", record)
	}
	if diff := cmp.Diff(result.Usage{ModelCalls: 3, SideCalls: 1, Retries: 1, Tokens: served.Tokens}, record.Usage); diff != "" {
		t.Error(diff)
	}
}

func TestAgentWithNoToolsIsStillMeasured(t *testing.T) {
	r := newRig(t, always(reply{Text: "answer"}))
	session := r.begin(Trial{})
	r.post("responses", "throwaway", object{"input": "question"})
	if record := session.End(); record.Turns != 1 || record.Final != "answer" || record.Usage.SideCalls != 0 || record.Tokens == 0 {
		t.Errorf("record %+v", record)
	}
}

func TestUsageChunkGoesOnlyToAgentsThatAsked(t *testing.T) {
	r := newRig(t, always(reply{Text: "answer"}))
	defer r.begin(Trial{}).End()
	for _, asked := range []bool{false, true} {
		_, body := r.post("chat/completions", "throwaway", object{"stream": true, "stream_options": object{"include_usage": asked}})
		if strings.Contains(body, `"choices":[]`) != asked || !strings.HasSuffix(body, "[DONE]\n\n") {
			t.Errorf("asked %t, got %s", asked, body)
		}
	}
}

func TestSlowStreamIsKeptAlive(t *testing.T) {
	t.Parallel()
	slow := 200 * time.Millisecond
	r := newRig(t, failingFirst(reply{Text: "late", Delay: slow}, reply{Status: 400, Delay: slow}), func(g *rig) { g.pingEvery = time.Millisecond })
	defer r.begin(Trial{}).End()
	for _, fails := range []bool{false, true} {
		_, body := r.post("v1/messages", "throwaway", object{"stream": true})
		got := wire.ParseReply(wire.Messages, []byte(body))
		if !strings.HasPrefix(body, ": waiting") || (got.Failure != nil) != fails || fails && !strings.Contains(got.Failure.Message, "HTTP 400") {
			t.Errorf("got %+v from %s", got, body)
		}
	}
}

func TestParamsPinAndPrice(t *testing.T) {
	r := newRig(t, failingFirst(reply{Text: "a", Upstream: "DeepInfra"}, reply{Text: "b", USD: 0.25}), func(g *rig) {
		g.provider.Params = object{"temperature": 1, "max_tokens": 9, "provider": object{"require_parameters": true}}
		g.provider.Models = map[string]config.Model{"m": {
			Params: object{"temperature": 0, "max_tokens": nil}, Pin: "deepinfra/turbo", Price: &config.Price{Output: 1e5},
		}}
	})
	priced, reported := chatAgent.run(r, Trial{}), chatAgent.run(r, Trial{})
	want := `[0,{"require_parameters":true,"order":["deepinfra/turbo"],"allow_fallbacks":false}]`
	if got := r.upstream.Requests()[0].Get("[temperature,max_tokens,provider]").Raw; got != want {
		t.Errorf("sent %s", got)
	}
	if *priced.Usage.USD != 1 || *reported.Usage.USD != 0.25 || priced.Served[0] != "m via DeepInfra" {
		t.Errorf("cost %v and %v, served by %v", *priced.Usage.USD, *reported.Usage.USD, priced.Served)
	}
}

func TestNoKeyGoesToAnotherParty(t *testing.T) {
	const otherKey = "sk-another-providers-key"
	elsewhere := newRig(t, readThenEcho).upstream
	r := newRig(t, func(r request) reply {
		if r.Number == 1 {
			return reply{Text: "you sent " + providerKey}
		}
		return reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}}
	}, func(g *rig) {
		g.provider.secrets = secrets.New(map[string]string{"OTHER_KEY": otherKey, "FAKE_KEY": providerKey})
	})
	a := chatAgent
	a.prompt = "env says " + otherKey
	if record := a.run(r, Trial{}); record.Final != "you sent $FAKE_KEY" || strings.Contains(r.upstream.Requests()[0].Body, otherKey) {
		t.Errorf("the agent got %q; the provider got %s", record.Final, r.upstream.Requests()[0].Body)
	}
	if record := a.run(r, Trial{}); record.Err == nil || !strings.Contains(record.Err.Error(), "redirect") || elsewhere.Served().Requests > 0 {
		t.Errorf("a redirect gave %v, and %d requests elsewhere", record.Err, elsewhere.Served().Requests)
	}
}

func TestLimitsEndATrial(t *testing.T) {
	r := newRig(t, func(request) reply { return readThenEcho(request{}) })
	if record := chatAgent.run(r, Trial{MaxTurns: 3}); record.Turns != 3 || !strings.Contains(record.Err.Error(), "max_turns") {
		t.Errorf("record %+v", record)
	}
	session := r.begin(Trial{ToolTimeout: 20 * time.Millisecond})
	r.post("chat/completions", "throwaway", chatAgent.body())
	<-session.Context().Done()
	if record := session.End(); record.ToolTime != 20*time.Millisecond || !record.Transcript.Steps[0].TimedOut || !strings.Contains(record.Err.Error(), "read call timed out") {
		t.Errorf("record %+v", record)
	}
}

func TestAScriptAnswersInEveryProtocol(t *testing.T) {
	eachProtocol(t, func(t *testing.T, a agent) {
		r := newRig(t, readThenEcho)
		a.prompt = "What is in `data/report.txt`?"
		record := a.run(r, Trial{Upstream: Script(new(probe.Probe).Next)})
		if r.upstream.Served().Requests > 0 || record.Usage != (result.Usage{}) {
			t.Errorf("the probe spent %+v", record.Usage)
		}
		if record.Err != nil || record.Served != nil || record.Tokens == 0 || !strings.Contains(record.Transcript.Steps[0].Arguments, "data/report.txt") {
			t.Errorf("record %+v", record)
		}
	})
}

func TestProbeSendsRealPathsToAToolThatWantsThemAbsolute(t *testing.T) {
	r := newRig(t, readThenEcho)
	defer r.begin(Trial{Upstream: Script(new(probe.Probe).Next), Prompt: "Read `a.txt`.", Mask: volatile.NewMask(map[string]string{"WORKSPACE": "/real"})}).End()
	path := object{"type": "string", "description": "Must be an absolute path."}
	_, body := r.post("chat/completions", "throwaway", object{
		"messages": []object{{"role": "user", "content": "Notes from `other.txt`. Read `a.txt`."}},
		"tools":    []object{{"name": "read", "parameters": object{"properties": object{"path": path}}}},
	})
	if calls := wire.ParseReply(wire.Chat, []byte(body)).Calls; len(calls) != 1 || calls[0].Arguments != `{"path":"/real/a.txt"}` {
		t.Errorf("got %s", body)
	}
}
