package standin

import (
	"io"
	"log"
	"net"
	"net/http"

	"golang.org/x/net/netutil"

	"github.com/benchbot/benchbot/internal/contain"
)

// maxHeaderRead is well above MaxHeader, so that most requests that pass that limit can still be told of.
const maxHeaderRead = 4 * MaxHeader

// serve listens in a box for DNS, HTTP and HTTPS, until stop is called.
func (s *Server) serve(box *contain.Running) (stop func(), err error) {
	names, err := box.ListenPacket(net.JoinHostPort(nameServer, "53"))
	if err != nil {
		return nil, err
	}
	plain, err := box.Listen(net.JoinHostPort(address.String(), "80"))
	if err != nil {
		closeAll(names)
		return nil, err
	}
	secure, err := box.Listen(net.JoinHostPort(address.String(), "443"))
	if err != nil {
		closeAll(names, plain)
		return nil, err
	}
	go serveNames(names)
	web := s.serveWeb(plain, secure)
	return func() { closeAll(names, web, plain, secure) }, nil
}

// serveWeb serves HTTP on one listener and HTTPS on the other, until what it returns is closed.
func (s *Server) serveWeb(plain, secure net.Listener) io.Closer {
	web := &http.Server{
		Handler:                      http.HandlerFunc(s.handle),
		ReadHeaderTimeout:            s.readLimit,
		MaxHeaderBytes:               maxHeaderRead,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     log.New(io.Discard, "", 0), // a subject's mistakes are not for our stderr
	}
	plain = netutil.LimitListener(promptListener{plain}, MaxConnections)
	secure = netutil.LimitListener(promptListener{secure}, MaxConnections)
	for _, listener := range []net.Listener{plain, tlsListener{Listener: secure, server: s}} {
		go func() { _ = web.Serve(listener) }() // it returns when it is closed
	}
	return web
}

func closeAll(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}

// promptListener gives connections that acknowledge at once what they read. A client under Nagle's algorithm holds
// back a body until its headers are acknowledged, which the kernel would put off for 40 ms.
type promptListener struct{ net.Listener }

func (l promptListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return promptConn{conn}, nil
}

type promptConn struct{ net.Conn }

func (c promptConn) Read(buffer []byte) (int, error) {
	size, err := c.Conn.Read(buffer)
	if size > 0 {
		acknowledge(c.Conn.(*net.TCPConn))
	}
	return size, err
}
