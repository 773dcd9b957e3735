// Package fakeprovider is a scripted model provider for tests.
//
// It speaks Chat Completions, Responses and Anthropic Messages, streamed or
// not, and counts what it served. Package wire writes its replies, but its
// counts are its own, so they check the gateway's.
package fakeprovider

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// Script answers a request. Calls may overlap.
type Script func(Request) Reply

// Request is what the provider was sent.
type Request struct {
	Number int    // from 1
	Path   string // such as /v1/responses
	Header http.Header
	Body   string
	// Results holds the text of every tool result in the history.
	Results []string
}

// Get returns a field of the body, by gjson path.
func (r Request) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Reply is an answer, or a failure if Status, Raw or Break is set.
type Reply struct {
	Text  string
	Calls []Call
	// Output is the output tokens; by default 10. Input is always a token for every 4 bytes of the request.
	Output          int
	NoUsage         bool
	USD             float64
	Model, Upstream string // by default the model that was asked for, and none
	Delay           time.Duration

	Status int
	Header http.Header
	Raw    string // the whole body, sent as it is
	Break  bool   // drop the connection halfway through the body
	// Endless sends Raw over and over, until the client goes.
	Endless bool
}

// Call is a tool call.
type Call struct{ Name, Arguments string }

// Counts are totals over all requests.
type Counts struct {
	Requests, Answers, ToolCalls, Tokens int
}

// Server is a running provider.
type Server struct {
	// URL is the base URL, ending in /v1.
	URL string

	script   Script
	mu       sync.Mutex
	requests []Request
	counts   Counts
}

// Start serves the script on loopback until the test ends. A request for an unknown path fails the test.
func Start(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wire.CountsTokens(r.URL.Path) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, `{"input_tokens":%d}`, Request{Body: string(body)}.inputTokens())
			return
		}
		protocol, ok := wire.ProtocolAt(r.URL.Path)
		if !ok || r.Method != http.MethodPost {
			t.Errorf("unexpected request to the provider: %s %s", r.Method, r.URL)
			http.NotFound(w, r)
			return
		}
		s.serve(w, r, protocol)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// CallThenEcho is a script that makes one tool call, then answers with the result.
func CallThenEcho(name, arguments string) Script {
	return func(r Request) Reply {
		if len(r.Results) == 0 {
			return Reply{Calls: []Call{{name, arguments}}}
		}
		return Reply{Text: r.Results[len(r.Results)-1]}
	}
}

// Served returns the totals so far.
func (s *Server) Served() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) receive(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	request := Request{Path: r.URL.Path, Header: r.Header, Body: string(body)}
	for _, path := range []string{
		`messages.#(role=="tool")#.content`, `input.#(type=="function_call_output")#.output`,
		`messages.#.content.#(type=="tool_result")#.content|@flatten`,
	} {
		for _, text := range request.Get(path).Array() {
			request.Results = append(request.Results, text.String())
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Requests++
	request.Number = s.counts.Requests
	s.requests = append(s.requests, request)
	return request
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, protocol wire.Protocol) {
	request := s.receive(r)
	reply := s.script(request)
	if reply.Delay > 0 {
		select {
		case <-time.After(reply.Delay):
		case <-r.Context().Done():
			return
		}
	}
	reply.Model, reply.Output = cmp.Or(reply.Model, request.Get("model").Str), cmp.Or(reply.Output, 10)
	body := reply.Raw
	if body == "" && reply.Status != 0 {
		body = fmt.Sprintf(`{"error":{"code":%d,"message":%q}}`, reply.Status, http.StatusText(reply.Status))
	} else if body == "" {
		body = write(protocol, request, reply)
		s.count(request, reply)
	}

	w.Header().Set("Content-Type", "application/json")
	if strings.HasPrefix(body, "data:") || strings.HasPrefix(body, "event:") {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if reply.Break {
		_, _ = io.WriteString(w, body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	_, err := io.WriteString(w, body)
	for reply.Endless && err == nil {
		_, err = io.WriteString(w, body)
	}
}

func (r Request) inputTokens() int { return len(r.Body) / 4 }

// write streams in short pieces with a comment between them, so that no reader can count on whole words.
func write(protocol wire.Protocol, request Request, reply Reply) string {
	form := wire.Form{ID: fmt.Sprint("reply_", request.Number), Stream: request.Get("stream").Bool(), PieceRunes: 7}
	written := wire.Reply{Text: reply.Text, Model: reply.Model, Upstream: reply.Upstream}
	for i, call := range reply.Calls {
		id := fmt.Sprintf("call_%d_%d", request.Number, i)
		written.Calls = append(written.Calls, wire.Call{ID: id, Name: call.Name, Arguments: call.Arguments})
	}
	unasked := protocol == wire.Chat && form.Stream && !request.Get("stream_options.include_usage").Bool()
	if !reply.NoUsage && !unasked {
		written.Usage = &wire.Usage{Input: request.inputTokens(), Output: reply.Output, CacheRead: request.inputTokens() / 3}
		if reply.USD > 0 {
			written.Usage.USD = &reply.USD
		}
	}
	return strings.Replace(string(wire.WriteReply(protocol, written, form)), "\n\n", "\n\n: PROCESSING\n\n", 1)
}

func (s *Server) count(request Request, reply Reply) {
	if reply.Break {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Answers++
	s.counts.ToolCalls += len(reply.Calls)
	s.counts.Tokens += request.inputTokens() + reply.Output
}
