package contain

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"time"
)

// Dial connects to a TCP address in the box. The supervisor makes the socket, which stays in the box's network.
func (r *Running) Dial(ctx context.Context, address string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	socket, err := r.control.ask(request{Dial: address})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileConn(socket)
}

// Listen listens at a TCP address in the box, on any port. The caller must close the listener.
func (r *Running) Listen(address string) (net.Listener, error) {
	socket, err := r.control.ask(request{Listen: address})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileListener(socket)
}

// ListenPacket is Listen for UDP.
func (r *Running) ListenPacket(address string) (net.PacketConn, error) {
	socket, err := r.control.ask(request{ListenPacket: address})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FilePacketConn(socket)
}

// forwarder joins each connection to an address in the box to the same address outside.
type forwarder struct {
	listener net.Listener
	cancel   context.CancelFunc
}

func (r *Running) forward(port int) error {
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	listener, err := r.Listen(address)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.forwarders = append(r.forwarders, &forwarder{listener: listener, cancel: cancel})
	go func() {
		for {
			inside, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(ctx, inside, address)
		}
	}()
	return nil
}

func (f *forwarder) close() {
	f.cancel()
	_ = f.listener.Close()
}

// relay copies both ways until both have ended, or the context has.
func relay(ctx context.Context, inside net.Conn, address string) {
	defer inside.Close()
	outside, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	defer outside.Close()
	spare := context.AfterFunc(ctx, func() { _ = errors.Join(inside.Close(), outside.Close()) })
	defer spare()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		copyToEnd(outside, inside)
	}()
	copyToEnd(inside, outside)
	<-sent
}

func copyToEnd(to, from net.Conn) {
	_, _ = io.Copy(to, from) // either end learns of a failure from the close
	_ = to.(*net.TCPConn).CloseWrite()
}

// The rest runs in the supervisor.

// dialLimit bounds a connection to a program that accepts no more.
const dialLimit = 5 * time.Second

func dialInside(address string) (*os.File, error) {
	conn, err := net.DialTimeout("tcp", address, dialLimit)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.(*net.TCPConn).File()
}

func listenInside(address string) (*os.File, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	return listener.(*net.TCPListener).File()
}

func listenPacketInside(address string) (*os.File, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.(*net.UDPConn).File()
}
