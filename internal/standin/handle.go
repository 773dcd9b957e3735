package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/benchbot/benchbot/internal/plainjson"
)

// refusal is the stand-in's own reply to a request that it does not take.
type refusal struct {
	status int
	reason string
}

func (s *Server) handle(w http.ResponseWriter, incoming *http.Request) {
	request := Request{
		Method: incoming.Method, Host: hostOf(incoming), Path: pathOf(incoming.URL),
		Query: parseQuery(incoming.URL.RawQuery), Header: incoming.Header.Clone(),
	}
	// Both versions of HTTP take a deadline. After a refusal it also bounds the wait for the rest of the body.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(s.readLimit))
	refused := checkHeader(incoming)
	if refused == nil {
		request.Body, refused = readBody(incoming)
	}
	if refused == nil {
		_ = control.SetReadDeadline(time.Time{})
		send(w, s.answer(request))
		return
	}
	request.Refused = refused.reason
	s.answer(request)
	reply := Reply{Status: refused.status, Body: []byte(plainjson.Text(map[string]string{"error": refused.reason}))}
	if incoming.ProtoMajor == 1 { // where what is left of the body would be taken for the next request
		reply.Header = map[string]string{"Connection": "close"}
	}
	send(w, reply)
}

// checkHeader refuses a request for what can be seen before its body.
func checkHeader(incoming *http.Request) *refusal {
	size := len(incoming.RequestURI) + len(incoming.Host)
	for name, values := range incoming.Header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	switch {
	case size > MaxHeader:
		return &refusal{http.StatusRequestHeaderFieldsTooLarge, fmt.Sprintf("the address and headers are over %d KiB", MaxHeader>>10)}
	case incoming.Method == http.MethodConnect:
		return &refusal{http.StatusNotImplemented, "the stand-in opens no tunnel"}
	case httpguts.HeaderValuesContainsToken(incoming.Header["Upgrade"], "websocket"):
		return &refusal{http.StatusNotImplemented, "the stand-in opens no WebSocket"}
	}
	return nil
}

func send(w http.ResponseWriter, reply Reply) {
	if reply.HangUp {
		panic(http.ErrAbortHandler) // which is how package http is told to
	}
	header := w.Header()
	header["Date"] = nil // so that a subject that passes headers on says the same each time
	if len(reply.Body) > 0 {
		header.Set("Content-Type", "application/json")
	}
	for name, value := range reply.Header {
		header.Set(name, value)
	}
	header.Set("Content-Length", strconv.Itoa(len(reply.Body)))
	if reply.Status == http.StatusNoContent || reply.Status == http.StatusNotModified {
		header.Del("Content-Length")
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = w.Write(reply.Body) // the client may have gone, or the status may allow no body
}
