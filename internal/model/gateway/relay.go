package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// Listen serves agent programs on loopback, and returns their base URL.
func (g *Gateway) Listen() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("the gateway cannot listen on loopback: %w", err)
	}
	g.relay = &http.Server{
		Handler: http.HandlerFunc(g.serve), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = g.relay.Serve(listener) }() // it returns at Close
	return "http://" + listener.Addr().String() + "/v1", nil
}

// response is what a client is told.
type response struct {
	status int
	body   []byte
	fault  *Fault
}

func (r response) contentType() string {
	if wire.IsStream(r.body) {
		return "text/event-stream"
	}
	return "application/json"
}

func (r response) writeTo(w http.ResponseWriter) {
	w.Header().Set("Content-Type", r.contentType())
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // the agent may have gone
}

// refuse words an error so that the clients of all three protocols can read it.
func refuse(status int, message string) response {
	body, _ := json.Marshal(map[string]any{
		"type": "error", "error": map[string]string{"type": "benchbot_gateway", "message": message},
	})
	return response{status: status, body: body}
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request) {
	protocol, known := wire.ProtocolAt(r.URL.Path)
	counts := wire.CountsTokens(r.URL.Path)
	if !known && !counts || r.Method != http.MethodPost {
		g.noteStray(r, false)
		// Agents guess the kind of server from which paths exist, so claim none.
		refuse(http.StatusNotFound, "the gateway serves POST /v1/chat/completions, /v1/responses and /v1/messages").writeTo(w)
		return
	}
	session := g.sessionOf(r.Header)
	if session == nil {
		g.noteStray(r, true)
		refuse(http.StatusUnauthorized, "the gateway wants this trial's key; pass $API_KEY to the agent").writeTo(w)
		return
	}
	body, err := io.ReadAll(session.hidden().Reader(http.MaxBytesReader(w, r.Body, maxRequest)))
	if err != nil {
		refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is incomplete or over %d MiB", maxRequest>>20)).writeTo(w)
		return
	}
	if counts {
		session.countTokens(r, body).writeTo(w)
		return
	}
	done := make(chan response, 1)
	go func() { done <- session.respond(r, protocol, body) }()
	if gjson.GetBytes(body, "stream").Bool() {
		g.keepAlive(w, done)
	} else {
		(<-done).writeTo(w)
	}
}

func (g *Gateway) sessionOf(header http.Header) *Session {
	for _, key := range []string{strings.TrimPrefix(header.Get("Authorization"), "Bearer "), header.Get("X-Api-Key")} {
		if session, ok := g.sessions.Load(key); ok {
			return session.(*Session)
		}
	}
	return nil
}

// keepAlive pings while a streamed answer is held back, since agents give up on a silent stream.
func (g *Gateway) keepAlive(w http.ResponseWriter, done <-chan response) {
	for pinged := false; ; pinged = true {
		select {
		case <-time.After(g.pingEvery):
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, ": waiting for the model\n\n")
			_ = http.NewResponseController(w).Flush()
		case r := <-done:
			switch {
			case !pinged:
				r.writeTo(w)
			case wire.IsStream(r.body):
				_, _ = w.Write(r.body)
			default: // the status has gone out, so an error must be an event
				fmt.Fprintf(w, "event: error\ndata: %s\n\n", bytes.Join(bytes.Fields(r.body), []byte(" ")))
			}
			return
		}
	}
}

// RoundTrip serves our own agent loop, with no socket between.
func (s *Session) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	protocol, known := wire.ProtocolAt(r.URL.Path)
	if !known {
		return nil, fmt.Errorf("the gateway does not serve %s", r.URL.Path)
	}
	told := s.respond(r, protocol, body)
	if told.fault != nil {
		return nil, told.fault
	}
	return &http.Response{
		StatusCode: told.status, Header: http.Header{"Content-Type": {told.contentType()}},
		Body: io.NopCloser(bytes.NewReader(told.body)), Request: r,
	}, nil
}

func (s *Session) respond(r *http.Request, protocol wire.Protocol, body []byte) response {
	request, err := wire.ParseRequest(protocol, body)
	if err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	a, err := s.exchange(r.Context(), request, r.Header)
	switch {
	case err != nil:
		return refuse(http.StatusGone, err.Error())
	case a.fault != nil && a.fault.Kind == Overflow: // in the provider's own words, by which an agent knows to compact
		return response{status: a.status, body: a.body, fault: a.fault}
	case a.fault != nil:
		told := refuse(cmp.Or(a.fault.status, http.StatusBadGateway), a.fault.Message)
		told.fault = a.fault
		return told
	case !request.AsksForUsage():
		a.body = wire.WithoutUsageChunk(a.body)
	}
	return response{status: a.status, body: a.body}
}
