package standin

import (
	"cmp"
	"crypto/tls"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

// tlsListener gives TLS connections, and notes how each one's handshake ends.
type tlsListener struct {
	net.Listener
	server *Server
}

func (l tlsListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	var offeredFor string // the host, once its certificate has been offered
	secure := tls.Server(conn, &tls.Config{
		NextProtos:             []string{"h2", "http/1.1"},
		SessionTicketsDisabled: true,
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			host := cmp.Or(strings.ToLower(hello.ServerName), upstreamHost)
			certificate, err := l.server.authority.certificate(host)
			if err == nil {
				offeredFor = host
				l.server.handshakes.begin()
			}
			return certificate, err
		},
	})
	// The HTTP server asks for the handshake too. It is made once, and both learn its result.
	go func() {
		err := secure.Handshake()
		if offeredFor != "" {
			l.server.handshakes.end(offeredFor, err == nil)
		}
	}()
	return secure, nil
}

const (
	// maxHosts bounds the hosts whose handshakes are remembered.
	maxHosts = 1024
	// settleLimit bounds the wait for handshakes that are under way.
	settleLimit = 200 * time.Millisecond
)

// handshakes remembers for which hosts a client accepted our certificate.
type handshakes struct {
	mu       sync.Mutex
	underWay int
	trusted  map[string]bool
}

func (h *handshakes) begin() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.underWay++
}

func (h *handshakes) end(host string, completed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.underWay--
	if h.trusted == nil {
		h.trusted = map[string]bool{}
	}
	trusted, known := h.trusted[host]
	if known || len(h.trusted) < maxHosts {
		h.trusted[host] = trusted || completed
	}
}

func (h *handshakes) areUnderWay() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.underWay > 0
}

// distrusted first waits for handshakes under way, since a client may report its refusal before we have read it.
func (h *handshakes) distrusted() []string {
	deadline := time.Now().Add(settleLimit)
	for h.areUnderWay() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	var hosts []string
	for host, trusted := range h.trusted {
		if !trusted {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return hosts
}
